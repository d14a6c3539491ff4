"""The real collector, against the Jetstream stand-in."""

import random

import pytest
from django.utils import timezone

from ingestion.collecting.editing import save_source
from ingestion.models import Account, Gap, ListedAccount, Post, ShortLink, Source
from ingestion.posts.citing import cite
from ingestion.posts.profiles import show_handles
from ingestion.sources.bluesky.jetstream import BlueskyConnector
from newsrooms.health.sources import source_trouble
from newsrooms.local.standins.bluesky import PROFILES_PATH, V1_PATH, V2_PATH
from tests.collecting.running import calls_to, collector, deliver, in_state, stored, texts
from tests.factories import HOUR, eventually, make_article

pytestmark = pytest.mark.django_db(transaction=True)

both_versions = pytest.mark.parametrize("path", [V1_PATH, V2_PATH], ids=["v1", "v2"])


@pytest.fixture
def path():
    return V2_PATH


@pytest.fixture(autouse=True)
def source(bluesky, path):
    return Source.objects.create(network="bluesky", url=bluesky.url.replace("http", "ws") + path)


def an_hour_passes(bluesky):
    for event in bluesky.events:
        event["time_us"] -= 3600 * 10**6
    Source.objects.update(heard_until=Source.objects.get().heard_until - HOUR)


@both_versions
def test_it_keeps_tagged_english_posts_matches_and_links_to_outlets(bluesky):
    make_article(at=timezone.now())
    card = {"external": {"uri": "https://elsewhere.example/a", "title": "Ferry strike goes on"}}
    with collector():
        eventually(lambda: bluesky.is_connected)
        bluesky.post("Strikes stop the ferries")
        bluesky.post("Wow", embed=card)
        bluesky.post("Lest das https://www.lantern.example/alt", langs=["de"])
        bluesky.post("Guten Morgen #Kaffee", langs=["de"])
        bluesky.post("Only a ferry")
        deliver(bluesky, "Cake #baking")
        source = in_state("collecting")
    assert [text[:4] for text in texts()] == ["Cake", "Lest", "Stri", "Wow"]
    assert Source.objects.get().posts_per_minute == 4
    assert timezone.now() - source.heard_until < HOUR


def test_a_new_articles_phrases_match_from_its_arrival(bluesky):
    with collector():
        deliver(bluesky, "#first")
        make_article(keywords=["whale", "estuary"], at=timezone.now())
        deliver(bluesky, "#second")
        deliver(bluesky, "A whale in the estuary")


def test_a_bare_address_finds_the_version_that_the_server_speaks(bluesky):
    del bluesky.streams[V2_PATH]
    Source.objects.update(url=bluesky.url)
    with collector():
        deliver(bluesky, "#hello")
    assert [call.path for call in bluesky.calls] == [V2_PATH, V1_PATH]


@both_versions
def test_it_resumes_after_a_restart_with_no_duplicate_and_no_gap(bluesky):
    with collector():
        deliver(bluesky, "#one")
    an_hour_passes(bluesky)
    bluesky.post("#two")
    with collector():
        eventually(lambda: stored("#two"))
        bluesky.hang_up()
        bluesky.post("#three")
        eventually(lambda: stored("#three"))
    assert texts() == ["#one", "#three", "#two"]
    assert not Gap.objects.exists()


@both_versions
def test_beyond_the_replay_window_the_gap_is_recorded(bluesky):
    with collector():
        deliver(bluesky, "#one")
    an_hour_passes(bluesky)
    heard_until = Source.objects.get().heard_until
    bluesky.events.clear()
    bluesky.post("#two")
    with collector():
        eventually(lambda: stored("#two"))
    gap = Gap.objects.get()
    assert (gap.start, gap.end) == (heard_until, Post.objects.get(text="#two").created_at)
    assert Source.objects.get().unreadable == 0


@both_versions
def test_reposts_of_stored_posts_are_rows_until_they_are_undone(bluesky):
    with collector():
        uri = deliver(bluesky, "No boats #FerryStrike")
        undone = bluesky.repost(uri, "ansa")
        bluesky.repost(uri, "bram")
        bluesky.repost(bluesky.post("Of no interest"), "cleo")
        bluesky.commit("delete", undone)
        deliver(bluesky, "#done")
    repost = Post.objects.exclude(repost_of="").get()
    assert (repost.repost_of, repost.author_id, repost.tags) == (
        uri,
        "did:plc:bram",
        ["ferrystrike"],
    )


@both_versions
def test_shuffled_and_repeated_events_give_each_post_once_and_deletes_win(bluesky):
    uris = [bluesky.post(f"#tag{number}") for number in range(30)]
    for uri in uris[10:]:
        bluesky.commit("delete", uri)
    events = bluesky.events * 2
    random.Random(1).shuffle(events)
    with collector():
        for number, part in enumerate((events[:40], events[40:])):
            eventually(lambda: bluesky.is_connected)
            for event in part:
                bluesky.send(event)
            deliver(bluesky, f"#part{number}")
    assert texts() == ["#part0", "#part1", *(f"#tag{number}" for number in range(10))]


@both_versions
def test_an_accounts_standing_reaches_its_posts(bluesky):
    statuses = ["deleted", "takendown", "suspended", "deactivated", "throttled"]
    with collector():
        for status in statuses:
            deliver(bluesky, f"#{status}", status)
            bluesky.set_status(status, status)
        bluesky.set_status("deactivated", None)
        bluesky.set_status("suspended", "desynchronized")
        deliver(bluesky, "#zzz")
    assert texts() == ["#deactivated", "#suspended", "#throttled", "#zzz"]
    assert Post.objects.get(is_hidden=True).text == "#suspended"


@pytest.mark.parametrize("created", ["2009-01-01T00:00:00Z", "2999-01-01T00:00:00Z", "soon"])
def test_the_authors_own_date_is_not_believed(bluesky, created):
    started = timezone.now()
    with collector():
        eventually(lambda: bluesky.is_connected)
        bluesky.post("#when", createdAt=created)
        eventually(lambda: stored("#when"))
    assert started <= Post.objects.get().created_at <= timezone.now()


@both_versions
def test_bad_messages_are_counted_and_skipped_without_reconnecting(bluesky):
    with collector():
        eventually(lambda: bluesky.is_connected)
        for message in (b'{"did": "did:plc:a", "ti', b"[]", b'{"payload": 5}'):
            bluesky.send_raw(message)
        bluesky.publish("did:plc:a", "newfangled", {})
        bluesky.commit("create", bluesky.new_uri("a"), {"text": 5})
        bluesky.post("N\0UL \ud83d #fine", "a\0", tags=["x" * 10_000])
        deliver(bluesky, "#last")
    assert texts() == ["#last", "NUL  #fine"]
    assert (Source.objects.get().unreadable, len(bluesky.calls)) == (5, 1)


def test_jetstreams_reason_for_closing_is_shown(bluesky):
    with collector():
        eventually(lambda: bluesky.is_connected)
        bluesky.send_raw(b'{"$type": "error", "error": "ConsumerTooSlow", "message": "Keep up"}')
        eventually(lambda: len(bluesky.calls) == 2)
        deliver(bluesky, "#again")
    assert "ConsumerTooSlow" in Source.objects.get().last_error


@pytest.mark.parametrize("has_deletes", [False, True])
def test_a_socket_without_posts_is_reopened_and_shown_as_unwell(bluesky, monkeypatch, has_deletes):
    monkeypatch.setattr(BlueskyConnector, "longest_lull_seconds", 0.6)

    def is_reopened():
        if has_deletes:
            bluesky.commit("delete", bluesky.new_uri("ansa"))
        return len(bluesky.calls) > 1

    with collector():
        eventually(is_reopened)
        quiet = in_state("quiet")
        eventually(lambda: bluesky.post("#back") and Source.objects.get().state == "collecting")
    assert source_trouble(quiet, timezone.now())
    assert "no posts" in quiet.last_error


def test_handles_are_looked_up_once_and_bots_stop_counting(bluesky):
    bluesky.bots = {"robot"}
    with collector():
        for author in ("ansa", "robot", "never_shown"):
            deliver(bluesky, f"#{author}", author)
        posts = list(Post.objects.order_by("id")[:2])
        cite([post.pk for post in posts], "article 1", timezone.now())
        eventually(lambda: Account.objects.exclude(handle="").count() == 2)
        show_handles(posts, timezone.now())
        deliver(bluesky, "#beep", "robot")
    assert [post.author for post in posts] == ["@ansa.example", "@robot.example"]
    assert len(calls_to(bluesky, PROFILES_PATH)) == 1
    assert {post.text for post in Post.objects.filter(weight=0)} == {"#robot", "#beep"}


def test_a_listed_handle_is_matched_to_the_id_that_the_stream_gives(bluesky):
    with collector():
        deliver(bluesky, "#before", "lantern")
        ListedAccount.objects.create(network="bluesky", handle="lantern.example")
        eventually(lambda: Post.objects.filter(weight=0).exists())
        deliver(bluesky, "#after", "lantern")
        deliver(bluesky, "#reader")
    assert Post.objects.get(weight__gt=0).text == "#reader"


def test_a_post_with_only_a_short_link_is_kept_and_its_link_queued(bluesky):
    with collector():
        deliver(bluesky, "Worth a read https://lnt.rn/4Xy9")
    assert ShortLink.objects.get().key == "lnt.rn/4Xy9"


def test_several_sources_run_at_once_and_one_is_paused_alone(bluesky, mastodon, source):
    with collector():
        deliver(bluesky, "#one")
        Source.objects.create(network="mastodon", url=mastodon.url, token=mastodon.token)
        deliver(mastodon, "#two")
        source.is_active = False
        save_source(source)
        eventually(lambda: not bluesky.is_connected)
        bluesky.post("#missed")
        deliver(mastodon, "#three")
        source.is_active = True
        save_source(source)
        eventually(lambda: stored("#missed"))
