"""Files that the networks, and other people's programs, really wrote."""

from datetime import UTC, datetime

import pytest
from django.core.management import CommandError, call_command

from ingestion.models import Article, Post
from tests.samples import samples

pytestmark = pytest.mark.django_db

POSTS = samples("posts")
COUNTS = {
    "bluesky-appview/bluesky_data.json": 50,
    "bluesky-jetstream/expected_v1.jsonl": 17,
    "bluesky-jetstream/golden_v1.jsonl": 1,
    "mastodon/mastodonsocial.json": 48,
    "mastodon/timeline_hashtag.json": 2,  # of 5; the other authors opted out
    "mastodon/timeline_public.json": 12,  # of 20
    "twitter-v1/original_format_examples.json": 25,
    "twitter-v1/public_api_sample.json": 20,
    "twitter-v1/tweepy_search_tweets.json": 15,
    "x-v2-sdk/search_tweets_for_nyc.json": 10,
    "x-v2-sdk/search_tweets_query.json": 4,
    "x-v2-sdk/tweepy_search_recent.json": 10,
    "x-v2-sdk/tweet_stream_example.json": 1,
    "x-v2-twarc/brexit.jsonl": 100,
    "x-v2-twarc/cashtags.jsonl": 1,
    "x-v2-twarc/edited.jsonl": 1,
    "x-v2-twarc/geo_tweets.jsonl": 2,
    "x-v2-twarc/many_urls.jsonl": 1,
    "x-v2-twarc/noflat.jsonl": 100,
    "x-v2-twarc/quoted_edit.jsonl": 1,
    "x-v2-twarc/streaming_output_with_error.jsonl": 7,
    "x-v2-twarc/tweets_compliance.jsonl": 0,  # deletions only
    "x-v2-twarc/two_tweets.jsonl": 1,
}
RULE_REPLIES = [
    f"x-v2-sdk/{name}.json"
    for name in ("delete_error", "delete_rules", "get_rules", "post_rules", "stream_rules_example")
]


def imported(name):
    call_command("import_posts", POSTS / name)
    return Post.objects.all()


def test_no_sample_is_overlooked():
    names = {str(path.relative_to(POSTS)) for path in POSTS.glob("*/*.json*")}
    assert names == {*COUNTS, *RULE_REPLIES}


@pytest.mark.parametrize(("name", "count"), COUNTS.items())
def test_every_post_is_stored_once(name, count, capsys):
    assert imported(name).count() == imported(name).count() == count
    assert ("bad record" in capsys.readouterr().out) == ("with_error" in name)


@pytest.mark.parametrize("name", RULE_REPLIES)
def test_a_reply_about_rules_fails(name):
    with pytest.raises(CommandError, match=r"has no usable posts: .*not a (whole )?post"):
        imported(name)


def test_a_line_cut_short_is_named(capsys):
    imported("x-v2-twarc/streaming_output_with_error.jsonl")
    assert "line 8: not JSON" in capsys.readouterr().err


def test_a_retweet_has_the_tag_that_was_cut_from_its_text():
    post = imported("x-v2-twarc/brexit.jsonl").get(external_id="1440716856763977732")
    assert (post.repost_of, "brexit" in post.tags) == ("1440713161355583489", True)


def test_a_v1_retweet_has_its_originals_extended_text():
    posts = imported("twitter-v1/original_format_examples.json")
    retweet = posts.get(external_id="867475059358683136")
    assert retweet.text == posts.get(external_id=retweet.repost_of).text
    assert len(retweet.text) > 140


def test_a_bluesky_page_gives_handles_and_times():
    post = imported("bluesky-appview/bluesky_data.json").get(external_id__endswith="3lgjelrorok2c")
    assert post.author_handle.endswith(".bsky.social")
    assert post.created_at == datetime(2025, 1, 24, 21, 45, 0, 572_000, tzinfo=UTC)


def test_a_hashtags_timeline_has_its_tag():
    assert ["rstats" in post.tags for post in imported("mastodon/timeline_hashtag.json")] == [
        True
    ] * 2


def test_the_time_in_an_id_is_the_time_that_x_gives(tmp_path):
    name = "x-v2-twarc/brexit.jsonl"
    given = dict(imported(name).values_list("external_id", "created_at"))
    Post.objects.all().delete()
    (tmp_path / "undated").write_bytes((POSTS / name).read_bytes().replace(b"created_at", b"gone"))
    posts = imported(tmp_path / "undated")
    assert {post.external_id: post.created_at.replace(microsecond=0) for post in posts} == given


@pytest.mark.parametrize(
    ("name", "count"), [("rss-parser/guardian.rss", 55), ("rsparser/inessential.json", 20)]
)
def test_a_saved_feed_gives_its_articles(name, count):
    call_command("import_articles", samples("feeds") / name)
    assert Article.objects.count() == count
