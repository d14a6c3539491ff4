import pytest

from ingestion.sources.formats import read_payload
from ingestion.sources.mastodon.statuses import read_mastodon_status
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
    (post,) = read_x_payload(message).posts
    assert (post.text, post.hashtags) == ("Fish & chips&copy #Food", ["Food"])
    assert (post.author_id, post.author_handle, post.created_at) == ("7", "ansa", NOW)


@pytest.mark.parametrize("word", ["tweet", "post"])
def test_a_retweet_cut_short_takes_its_tags_and_links_from_the_original(word):
    reference = {f"referenced_{word}s": [{"type": "retweeted", "id": ORIGINAL["id"]}]}
    message = {"data": x_post("RT @a: A long…", **reference), "includes": {f"{word}s": [ORIGINAL]}}
    (post,) = read_x_payload(message).posts
    assert (post.hashtags, post.links) == (["FerryStrike"], ["https://lantern.example/ferry"])
    assert post.repost_of == ORIGINAL["id"]
    assert count_billed(message) == 2


def test_a_flattened_retweet_does_too():
    flattened = x_post("RT @a: A long…", referenced_tweets=[ORIGINAL | {"type": "retweeted"}])
    assert read_x_payload(flattened).posts[0].hashtags == ["FerryStrike"]


@pytest.mark.parametrize("field", ["note_tweet", "note_post"])
def test_a_long_post_is_read_in_full(field):
    (post,) = read_x_payload(x_post("A long…", **{field: ORIGINAL})).posts
    assert (post.text, post.hashtags) == (ORIGINAL["text"], ["FerryStrike"])


def test_a_page_gives_all_its_posts():
    assert [p.text for p in read_x_payload({"data": [x_post("a"), x_post("b")]}).posts] == [
        "a",
        "b",
    ]


STATUS = {
    "uri": "https://social.example/users/ansa/statuses/1",
    "created_at": "2026-06-15T12:00:00.000Z",
    "content": '<p>No boats</p><p><a href="https://s.example">#<span>FerryStrike</span></a></p>',
    "visibility": "public",
    "account": {"acct": "ansa@social.example", "url": "https://social.example/@ansa"},
    "tags": [{"name": "ferrystrike"}],
}


def test_a_mastodon_status_is_keyed_by_its_global_address():
    (post,) = read_mastodon_status(STATUS).posts
    assert (post.external_id, post.text) == (STATUS["uri"], "No boats #FerryStrike")


def test_a_boost_is_a_repost_with_the_originals_text():
    boost = STATUS | {"uri": "https://social.example/2", "content": "", "reblog": STATUS}
    (post,) = read_mastodon_status(boost).posts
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
    assert read_mastodon_status(STATUS | change).posts == ()


def test_a_servers_own_people_get_its_name_in_their_handles():
    local = STATUS | {"account": {"acct": "ansa", "url": "https://social.example/@ansa"}}
    assert read_mastodon_status(local).posts[0].author_handle == "ansa@social.example"


def test_a_link_that_mastodon_splits_into_spans_is_whole():
    spans = '<span class="invisible">https://</span><span>lantern.example/fer</span><span>ry</span>'
    (post,) = read_mastodon_status(STATUS | {"content": f"<p>See <a>{spans}</a>.</p>"}).posts
    assert post.links == ["https://lantern.example/ferry"]


def bluesky_view(text, **record):
    return {
        "uri": "at://did:plc:ansa/app.bsky.feed.post/3k",
        "author": {"did": "did:plc:ansa", "handle": "ansa.example"},
        "record": {"text": text, "createdAt": NOW.isoformat()} | record,
    }


def read_one(payload):
    (post,) = read_payload(payload).posts
    return post


def test_a_bluesky_post_with_a_quote_has_its_link_card_found():
    card = {"external": {"uri": "https://lantern.example/ferry", "title": "Ferry strike"}}
    embed = {"record": {"record": {"uri": "at://did:plc:bram/app.bsky.feed.post/1"}}, "media": card}
    post = read_one(bluesky_view("So true", embed=embed, tags=["FerryStrike"]))
    assert (post.links, post.hashtags) == (["https://lantern.example/ferry"], ["FerryStrike"])
    assert post.url == "https://bsky.app/profile/did:plc:ansa/post/3k"


def test_facets_after_emoji_give_whole_tags_and_links():
    features = [{"tag": "no-boats"}, {"tag": "$FERRY"}, {"uri": "https://lantern.example/ferry"}]
    facets = [{"index": {"byteStart": 9, "byteEnd": 18}, "features": [one]} for one in features]
    post = read_one(bluesky_view("🚢🚢 #no-boats $FERRY lantern.example/fe...", facets=facets))
    assert (post.links, post.hashtags) == (["https://lantern.example/ferry"], ["no-boats"])


def test_a_bluesky_post_without_facets_is_read_from_its_text():
    post = read_one(bluesky_view("🚢 #FerryStrike (https://lantern.example/ferry)"))
    assert (post.links, post.hashtags) == (["https://lantern.example/ferry"], ["FerryStrike"])


@pytest.mark.parametrize(
    "payload",
    [
        x_post("Look", possibly_sensitive=True),
        STATUS | {"sensitive": True},
        STATUS | {"spoiler_text": "Injuries"},
        bluesky_view("Look", labels={"values": [{"val": "graphic-media"}]}),
        bluesky_view("Look") | {"labels": [{"val": "porn"}]},
    ],
)
def test_each_networks_mark_for_sensitive_posts_is_read(payload):
    assert read_one(payload).is_sensitive
    assert not any(read_one(plain).is_sensitive for plain in (STATUS, ORIGINAL, bluesky_view("Hi")))


def test_an_edit_on_x_removes_the_earlier_versions():
    edit = x_post("Fixed", id="3", edit_history_tweet_ids=["1", "2", "3"])
    assert [removal.key for removal in read_x_payload(edit).removals] == ["1", "2"]
