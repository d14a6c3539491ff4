from playwright.sync_api import expect

from newsrooms.api.models import Token
from tests.factories import HEADLINE, make_article


def test_an_integrator_tries_a_call_from_the_manual(visitor):
    make_article()
    visitor.goto("/api/v1/docs/")
    expect(visitor.get_by_role("heading", name="Follow changes")).to_be_visible()
    visitor.get_by_role("button", name="Authorize", exact=True).click()
    visitor.locator(".modal-ux input").fill(f"Token {Token(name='CMS').issue()}")
    visitor.get_by_role("button", name="Apply credentials").click()
    visitor.get_by_role("button", name="Close", exact=True).last.click()
    visitor.get_by_text("List articles, or find one").click()
    visitor.get_by_role("button", name="Try it out").click()
    visitor.get_by_role("button", name="Execute").click()
    expect(visitor.locator(".live-responses-table")).to_contain_text(HEADLINE)
