from django.utils import timezone
from playwright.sync_api import expect

from linking.reaction.models import Surge
from newsrooms.alerts.models import Rule
from tests.factories import HEADLINE, HOUR, make_article


def test_a_rule_is_previewed_as_it_is_typed_and_then_saved(page):
    at = timezone.now() - HOUR
    figures = {"people": 20, "multiple": 6, "is_estimate": False, "is_partial": False}
    Surge.objects.create(article=make_article(at=at), kind="sharing", at=at, post_ids=[], **figures)

    page.goto("/admin/alerts/rule/add/")
    expect(page.get_by_text("Would have fired 1 time in")).to_be_visible()
    expect(page.get_by_role("link", name=HEADLINE)).to_be_visible()
    page.get_by_label("Name").fill("Sport desk")
    page.get_by_label("Words").fill("hurling")
    expect(page.get_by_text("Would have fired 0 times")).to_be_visible()
    page.get_by_role("button", name="Save", exact=True).click()

    expect(page.get_by_text("was added successfully")).to_be_visible()
    assert Rule.objects.get(name="Sport desk").words == "hurling"
