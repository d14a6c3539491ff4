import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from ingestion.feeds.opml import read_opml
from ingestion.models import Article, Feed
from newsrooms.local.standins.server import Answer, Call
from newsrooms.local.standins.site import FEED_PATH
from tests.desk import HOSTILE, staff_client, url
from tests.factories import make_article
from tests.feeds import by_another_name, opml, page

pytestmark = pytest.mark.django_db

IMPORT, EXPORT = url(Feed, "import_opml"), url(Feed, "export_opml")
LIST = opml('text="Courier" xmlUrl="https://courier.example/rss"', f'text="{HOSTILE}" xmlUrl="?"')


def upload(content=LIST):
    return SimpleUploadedFile("feeds.opml", content)


def test_a_feed_needs_only_its_sites_name(admin_client, site, django_capture_on_commit_callbacks):
    with django_capture_on_commit_callbacks() as asks_for_a_poll:
        typed = {"url": site.url.removeprefix("http://")}
        shown = admin_client.post(url(Feed, "add"), typed, follow=True).text
    feed = Feed.objects.get()
    assert (feed.outlet.name, feed.is_active, feed.moved_to) == ("127.0.0.1", True, site.feed_url)
    assert f"Its feed is at {site.feed_url}" in shown
    assert len(asks_for_a_poll) == 1


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (None, "already have this feed"),
        (page(), "No feed was found"),
        (LIST, "Import it as a list"),
    ],
)
def test_the_form_says_why_an_address_adds_nothing(admin_client, feed, site, answer, cause):
    if answer:
        site.scripted |= {"/": Answer(answer), FEED_PATH: Answer(status=404)}
    assert cause in admin_client.post(url(Feed, "add"), {"url": site.url}).text
    assert Feed.objects.count() == 1


def test_saving_a_listed_feed_neither_fetches_nor_trusts_it(admin_client, feed, site):
    Feed.objects.update(url=by_another_name(feed.url), listed_by="lists.example")
    form = {"url": by_another_name(feed.url), "outlet": feed.outlet_id}
    admin_client.post(url(Feed, "change", feed.pk), form)
    feed.refresh_from_db()
    assert (feed.is_active, feed.trusted_host, site.calls) == (False, "lists.example", [])


def test_an_uploaded_list_is_imported_and_its_text_stays_text(admin_client):
    shown = admin_client.post(IMPORT, {"file": upload(), "rival": "on"}, follow=True).text
    assert "Added 1 feed: 0 ours and 1 of rivals" in shown
    assert "has no web address" in shown
    assert HOSTILE not in shown


def test_a_list_is_imported_from_its_address(admin_client, site):
    site.scripted["/list"] = Answer(opml('xmlUrl="https://courier.example/rss"'))
    admin_client.post(IMPORT, {"address": f"{site.url}/list"})
    assert Feed.objects.get().trusted_host == "127.0.0.1"


def test_the_import_form_says_what_is_wrong(admin_client, feed):
    for form, cause in [
        ({}, "Choose a file or give an address"),
        ({"file": upload(b"Hello")}, "not an OPML list"),
        ({"address": feed.url}, "one feed, not a list"),
        ({"file": upload(), "outlet": feed.outlet_id, "rival": "on"}, "This outlet is ours"),
    ]:
        assert cause in admin_client.post(IMPORT, form).text
    assert Feed.objects.get().outlet.is_ours


def test_all_feeds_or_those_selected_are_exported(admin_client, feed):
    Feed.objects.create(outlet=feed.outlet, url=f"{feed.url}?sport")
    action = {"action": "export_selected", "_selected_action": feed.pk}
    selected = admin_client.post(url(Feed, "changelist"), action)
    assert [listed.url for listed in read_opml(selected.content)] == [feed.url]
    assert len(read_opml(admin_client.get(EXPORT).content)) == 2


def test_strangers_and_staff_without_permission_get_no_lists(client, django_user_model):
    assert [client.get(view).status_code for view in (IMPORT, EXPORT)] == [302, 302]
    staff_client(client, django_user_model)
    assert [client.get(view).status_code for view in (IMPORT, EXPORT)] == [403, 403]


def test_those_who_may_only_look_cannot_import_or_see_a_password(client, django_user_model, feed):
    Feed.objects.update(url=feed.url.replace("//", "//desk:secret@"))
    staff_client(client, django_user_model, "view_feed")
    assert client.post(IMPORT, {"file": upload()}).status_code == 403
    assert client.get(EXPORT).status_code == 403  # it keeps any key in an address's query
    for view in (url(Feed, "changelist"), url(Feed, "change", feed.pk)):
        shown = client.get(view).text
        assert str(feed) in shown
        assert "secret" not in shown
    assert not client.get(url(Feed, "changelist"), {"q": "desk:sec"}).context["cl"].result_list
    assert client.get(url(Feed, "changelist"), {"url__contains": "desk:sec"}).status_code == 400


def test_articles_in_other_languages_are_marked_and_can_be_listed(admin_client):
    make_article()
    german = make_article("Streik im Hafen", keywords=[])
    Article.objects.filter(pk=german.pk).update(language="de")
    listing = admin_client.get(url(Article, "changelist"), {"english": "no"})
    assert list(listing.context["cl"].result_list) == [german]
    assert "German. Only English" in admin_client.get(url(Article, "change", german.pk)).text


def test_a_feed_is_added_as_a_rivals_but_never_turns_us_into_one(admin_client, feed, site):
    site.scripted["/other"] = site.answer(Call.of("GET", FEED_PATH, [], b""))
    form = {"url": f"{site.url}/other", "rival": "on"}
    assert "is ours" in admin_client.post(url(Feed, "add"), form).text
    feed.delete()
    admin_client.post(url(Feed, "add"), form)
    assert not Feed.objects.get().outlet.is_ours
