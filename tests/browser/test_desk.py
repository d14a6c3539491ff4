import pytest
from django.utils import timezone
from playwright.sync_api import expect

from ingestion.models import Article, Feed, Source
from labeling.models import Label
from newsrooms.alerts.models import Alert
from newsrooms.alerts.watching import watch
from tests.factories import FERRY_TALK, HEADLINE, MINUTE, make_article, make_posts, rank_due
from tests.reaction_factories import sharing

OTHER = "Library roof to be mended"


@pytest.fixture
def article(transactional_db):
    now = timezone.now()
    make_posts(*FERRY_TALK, at=now - 20 * MINUTE)
    article = make_article(at=now - 15 * MINUTE, section="Transport")
    make_article(OTHER, ["library", "roof"], at=now - MINUTE)
    sharing(article, 20, end=now)
    rank_due(now)
    watch(now)
    return article


def test_the_first_visit_takes_a_site_and_a_network(page, site):
    page.goto("/")
    page.get_by_label("Your site's address").fill("not an address")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("Enter a web address")

    page.get_by_label("Your site's address").fill(site.feed_url)
    page.get_by_role("radio", name="Mastodon").check()
    page.get_by_label("Mastodon server").fill(site.url)
    page.get_by_role("button", name="Start").click()

    expect(page.get_by_text("Articles appear here with their hashtags")).to_be_visible()
    assert Feed.objects.get().url == site.feed_url
    assert list(Source.objects.values_list("network", "url")) == [("mastodon", site.url)]


def test_the_desk_leads_with_reaction_copies_tags_filters_and_refreshes(page, article):
    page.goto("/admin/")
    rows = page.locator(".desk-now")
    expect(rows).to_contain_text([HEADLINE, OTHER])
    expect(rows.first).to_contain_text("20 sharing")

    page.get_by_role("button", name="Copy #FerryStrike").click()
    expect(rows.first).to_contain_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == "#FerryStrike"

    page.keyboard.press("/")
    page.keyboard.type("library")
    expect(rows).to_have_count(1)
    make_article("Library opens on Sundays", ["library", "sundays"], at=timezone.now())
    expect(rows).to_have_count(2)
    expect(page.get_by_text(HEADLINE)).to_have_count(Alert.objects.count())


def test_the_desk_says_when_it_cannot_refresh(page, article):
    page.goto("/admin/")
    page.context.set_offline(True)
    expect(page.get_by_text("this list is out of date")).to_be_visible()


def test_the_desk_keeps_its_list_through_a_proxys_error(page, article):
    page.goto("/admin/")
    page.route("**/admin/", lambda route: route.fulfill(status=502, body="Bad gateway"))
    expect(page.get_by_text("this list is out of date")).to_be_visible()
    expect(page.locator("#now")).to_contain_text(article.headline)
    page.unroute("**/admin/")
    expect(page.get_by_text("this list is out of date")).to_be_hidden()


def test_the_desk_asks_for_a_log_in_when_the_session_ends(page, article):
    page.goto("/admin/")
    page.context.clear_cookies()
    page.wait_for_url("**/admin/login/**")


def test_an_editor_corrects_an_article(page, article):
    page.goto(f"/admin/ingestion/article/{article.pk}/change/")
    page.get_by_role("button", name="Reject #FerryStrike").click()
    expect(page.get_by_text("Editors have rejected or blocked")).to_be_visible()
    page.get_by_label("A tag to add").fill("#NoBoats")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Copy #NoBoats")).to_be_visible()
    page.get_by_label("Keywords").fill("Night rota, crews")
    page.keyboard.press("Enter")
    expect(page.get_by_text("An editor chose them")).to_be_visible()

    assert dict(Label.objects.values_list("hashtag__name", "grade")) == {
        "ferrystrike": 0,
        "noboats": 2,
    }
    assert Article.objects.get(pk=article.pk).phrases() == ["night rota"]


def test_an_outlet_is_added_from_a_feeds_form(page):
    page.goto("/admin/ingestion/feed/add/")
    page.locator(".related-widget-wrapper").get_by_text("more_vert").click()
    expect(page.locator("#delete_id_outlet")).to_have_count(0)
    page.locator("#add_id_outlet").click()
    form = page.frame_locator(".related-modal-frame")
    form.get_by_label("Name").fill("The Courier")
    form.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator("#id_outlet option:checked")).to_have_text("The Courier")


def test_a_draft_gets_tags(page, article):
    page.goto("/admin/")
    page.get_by_role("link", name="Tags for a draft").click()
    page.get_by_label("Headline").fill("Ferry strike enters a second day at the harbour")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Copy #FerryStrike")).to_be_visible()


def test_a_drafts_headline_has_the_focus_even_if_the_theme_is_slow(page):
    def slowly(route):
        page.wait_for_timeout(500)
        route.fallback()

    page.route("**/alpine.js", slowly)
    page.goto("/admin/draft/")
    expect(page.get_by_label("Headline")).to_be_focused()


def test_pages_fit_a_phone(page, article):
    page.set_viewport_size({"width": 360, "height": 740})
    tag = article.pairs.first().hashtag_id
    for path in ("", f"ingestion/article/{article.pk}/change/", f"ingestion/hashtag/{tag}/change/"):
        page.goto(f"/admin/{path}")
        assert page.evaluate("document.documentElement.scrollWidth") == 360
