import pytest

from ingestion.sources.mastodon import read_mastodon_status
from ingestion.sources.x.posts import count_billed, read_x_payload
from tests.factories import NOW, x_post

ORIGINAL = x_post(
    "A long thought that ends with #FerryStrike https://t.example/1",
    entities={
        "hashtags": [{"tag": "FerryStrike"}],
        "urls": [{"url": "https://t.example/1", "expanded_url": "https://lantern.example/ferry"}],
    },
)


def test_x_text_is_unescaped_and_its_author_found():
    message = {
        "data": x_post("Fish &amp; chips&copy #Food", author_id="7", lang="en"),
        "includes": {"users": [{"id": "7", "username": "ansa"}]},
    }
    (post,) = read_x_payload(message)
    assert (post.text, post.hashtags) == ("Fish & chips&copy #Food", ["Food"])
    assert (post.author_id, post.author_handle, post.created_at) == ("7", "ansa", NOW)


@pytest.mark.parametrize("word", ["tweet", "post"])
def test_a_retweet_cut_short_takes_its_tags_and_links_from_the_original(word):
    reference = {f"referenced_{word}s": [{"type": "retweeted", "id": ORIGINAL["id"]}]}
    message = {"data": x_post("RT @a: A long…", **reference), "includes": {f"{word}s": [ORIGINAL]}}
    (post,) = read_x_payload(message)
    assert (post.hashtags, post.links) == (["FerryStrike"], ["https://lantern.example/ferry"])
    assert post.repost_of == ORIGINAL["id"]
    assert count_billed(message) == 2


def test_a_flattened_retweet_does_too():
    flattened = x_post("RT @a: A long…", referenced_tweets=[ORIGINAL | {"type": "retweeted"}])
    assert read_x_payload(flattened)[0].hashtags == ["FerryStrike"]


@pytest.mark.parametrize("field", ["note_tweet", "note_post"])
def test_a_long_post_is_read_in_full(field):
    (post,) = read_x_payload(x_post("A long…", **{field: ORIGINAL}))
    assert (post.text, post.hashtags) == (ORIGINAL["text"], ["FerryStrike"])


def test_a_page_gives_all_its_posts():
    assert [p.text for p in read_x_payload({"data": [x_post("a"), x_post("b")]})] == ["a", "b"]


STATUS = {
    "uri": "https://social.example/users/ansa/statuses/1",
    "created_at": "2026-06-15T12:00:00.000Z",
    "content": '<p>No boats</p><p><a href="https://s.example">#<span>FerryStrike</span></a></p>',
    "visibility": "public",
    "account": {"acct": "ansa@social.example", "url": "https://social.example/@ansa"},
    "tags": [{"name": "ferrystrike"}],
}


def test_a_mastodon_status_is_keyed_by_its_global_address():
    (post,) = read_mastodon_status(STATUS)
    assert (post.external_id, post.text) == (STATUS["uri"], "No boats #FerryStrike")


def test_a_boost_is_a_repost_with_the_originals_text():
    boost = STATUS | {"uri": "https://social.example/2", "content": "", "reblog": STATUS}
    (post,) = read_mastodon_status(boost)
    assert (post.repost_of, post.text) == (STATUS["uri"], "No boats #FerryStrike")


@pytest.mark.parametrize(
    "change",
    [
        {"visibility": "private"},
        {"account": {"indexable": False}},
        {"account": {"noindex": True}},
        {"account": {"note": "<p>#<span>NoBot</span></p>"}},
    ],
)
def test_statuses_that_are_private_or_opted_out_are_not_kept(change):
    assert read_mastodon_status(STATUS | change) == []
