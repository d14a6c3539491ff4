"""The real collector, against the Mastodon stand-in."""

import json

import pytest
from django.utils import timezone

from ingestion.models import Gap, Post, Source
from ingestion.posts.citing import cite
from ingestion.sources.web import AFTER_HTTP_ERROR, StatusError
from newsrooms.local.standins.mastodon import STREAM_PATH, MastodonStandIn
from newsrooms.local.standins.server import Answer
from tests.collecting.running import (
    calls_to,
    collector,
    deliver,
    in_state,
    listen_for,
    stored,
    texts,
)
from tests.factories import DAY, HOUR, eventually

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def source(mastodon):
    return Source.objects.create(network="mastodon", url=mastodon.url, token=mastodon.token)


def streaming(mastodon):
    """Past the catching up, so that what is posted now comes by the stream."""
    eventually(lambda: len(calls_to(mastodon, "/api/v1/timelines/public")) >= 2)
    deliver(mastodon, "#streaming")


def test_only_public_posts_of_people_who_have_not_opted_out_are_kept(mastodon):
    with collector():
        streaming(mastodon)
        mastodon.post("#unlisted", visibility="unlisted")
        mastodon.post("#shy", account={"acct": "shy", "indexable": False})
        mastodon.post("#robot", account={"acct": "robot", "bot": True})
        deliver(mastodon, "#zzz")
    assert texts() == ["#robot", "#streaming", "#zzz"]
    assert Post.objects.get(weight=0).text == "#robot"


def test_deletes_and_edits_are_followed(mastodon):
    with collector():
        streaming(mastodon)
        deleted, edited, closed = (deliver(mastodon, f"#{tag}") for tag in ("a", "b", "c"))
        mastodon.delete(deleted)
        mastodon.announce("update", json.dumps(deleted))
        edit = edited | {"content": "Now #better", "tags": []}
        mastodon.announce("status.update", json.dumps(edit))
        mastodon.announce("status.update", json.dumps(closed | {"visibility": "private"}))
        mastodon.announce("filters_changed", "")
        deliver(mastodon, "#zzz")
    assert texts() == ["#streaming", "#zzz", "Now #better"]
    assert Post.objects.get(text="Now #better").tags == ["better"]
    assert Source.objects.get().unreadable == 1


def test_a_status_seen_on_two_servers_is_one_post_that_either_can_delete(mastodon):
    with MastodonStandIn() as second, collector():
        Source.objects.create(network="mastodon", url=second.url, token=second.token)
        first_copy = deliver(mastodon, "#shared")
        deliver(second, "#other", "bram")
        second_copy = second.post("#shared", uri=first_copy["uri"])
        deliver(second, "#then")
        assert texts() == ["#other", "#shared", "#then"]
        second.delete(second_copy)
        eventually(lambda: not stored("#shared"))
    assert texts() == ["#other", "#then"]


def test_an_old_date_on_the_stream_becomes_the_time_received(mastodon):
    with collector():
        streaming(mastodon)
        mastodon.post("#old", created_at="2019-01-01T00:00:00Z")
        eventually(lambda: stored("#old"))
    assert timezone.now() - Post.objects.get(text="#old").created_at < HOUR


@pytest.mark.parametrize("has_token", [True, False])
def test_what_was_posted_while_it_was_down_is_read_from_the_timeline(mastodon, has_token):
    if not has_token:
        Source.objects.update(token="")
    mastodon.post("#first")
    with collector():
        eventually(lambda: stored("#first"))
    for number in range(100):
        mastodon.post(f"#missed{number}")
    with collector():
        eventually(lambda: Post.objects.count() == 101)
        mastodon.post("#live")
        eventually(lambda: stored("#live"))
    assert bool(calls_to(mastodon, STREAM_PATH)) == has_token
    assert not Gap.objects.exists()


def test_an_outage_too_long_to_read_through_is_a_gap(mastodon):
    Source.objects.update(heard_until=timezone.now() - 3 * DAY, cursor="1")
    with collector():
        gap = eventually(Gap.objects.first)
    assert gap.end - gap.start >= 3 * DAY


def test_where_live_feeds_are_off_the_phrases_tags_are_polled(mastodon):
    mastodon.live_feeds = "disabled"
    listen_for("ferry strike")
    with collector():
        mastodon.post("Cake #baking")
        mastodon.post("No boats #FerryStrike")
        eventually(lambda: stored("No boats #FerryStrike"))
    assert Post.objects.count() == 1


def test_the_token_is_not_sent_to_a_private_host_that_the_server_names(mastodon):
    with MastodonStandIn() as inside, collector():
        mastodon.streaming_url = inside.url.replace("http://127.0.0.1", "ws://localhost")
        Source.objects.get().save()
        eventually(lambda: len(calls_to(mastodon, "/api/v1/timelines/public")) > 4)
        mastodon.post("#polled")
        eventually(lambda: stored("#polled"))
    assert inside.calls == []


def test_a_bad_token_stops_the_source(mastodon, caplog):
    Source.objects.update(token="out-of-date")
    with collector():
        assert "did not accept the access token" in in_state("refused").last_error
    assert "out-of-date" not in caplog.text


def test_a_rate_limit_is_waited_out():
    reset = {"x-ratelimit-reset": (timezone.now() + HOUR / 20).isoformat()}
    assert 170 < StatusError("social.example", 429, b"", reset).backoff.seconds(0) <= 180
    assert StatusError("social.example", 503, b"", reset).backoff == AFTER_HTTP_ERROR


def test_cited_posts_are_rechecked_since_polling_brings_no_deletes(mastodon):
    Source.objects.update(token="")
    gone = mastodon.post("#gone")
    mastodon.post("#stays")
    with collector():
        eventually(lambda: Post.objects.count() == 2)
        mastodon.delete(gone)
        cite(Post.objects.values_list("id", flat=True), "article 1", timezone.now())
        Post.objects.update(stored_at=timezone.now() - DAY)
        eventually(lambda: Post.objects.filter(checked_at=None).count() == 0)
    assert texts() == ["#stays"]


def test_a_stream_that_would_not_open_is_shown_and_tried_again(mastodon):
    mastodon.stream_faults = [Answer(status=502)]
    with collector():
        deliver(mastodon, "#streamed")
    assert "Polling, because the stream would not open" in Source.objects.get().last_error


def test_an_edit_that_overtakes_its_post_is_what_is_kept(mastodon):
    status = MastodonStandIn().post("#first wording", "ansa", id="999")
    with collector():
        streaming(mastodon)
        mastodon.announce("status.update", json.dumps(status | {"content": "#second wording"}))
        deliver(mastodon, "#between", "bram")
        mastodon.announce("update", json.dumps(status))
        deliver(mastodon, "#zzz", "bram")
    assert texts() == ["#between", "#second wording", "#streaming", "#zzz"]
