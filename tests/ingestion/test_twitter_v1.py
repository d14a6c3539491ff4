import pytest

from ingestion.sources.deliveries import Removal
from ingestion.sources.formats import read_payload
from tests.factories import NOW

LONG = {
    "full_text": "Fish &amp; chips at the harbour #Lunch https://t.co/a",
    "entities": {
        "hashtags": [{"text": "Lunch"}],
        "urls": [{"url": "https://t.co/a", "expanded_url": "https://lantern.example/fish"}],
    },
}


def status(**fields):
    user = {"id": 7, "id_str": "7", "screen_name": "ann"}
    dated = {"created_at": "Mon Jun 15 12:00:00 +0000 2026", "user": user}
    return {"id": 1.3e18, "id_str": "1300000000000000001", "text": "Fish…"} | dated | fields


@pytest.mark.parametrize(
    ("payload", "original"),
    [
        (status(**LONG), ""),
        (status(extended_tweet=LONG), ""),
        ({"statuses": [status(**LONG)], "search_metadata": {}}, ""),
        (status(retweeted_status=status(id_str="20", user={"id": 8}, extended_tweet=LONG)), "20"),
    ],
)
def test_the_full_text_is_read_wherever_it_is(payload, original):
    (post,) = read_payload(payload).posts
    assert (post.external_id, post.created_at) == ("1300000000000000001", NOW)
    assert (post.author_id, post.author_handle, post.repost_of) == ("7", "ann", original)
    assert post.text.startswith("Fish & chips")
    assert (post.hashtags, post.links) == (["Lunch"], ["https://lantern.example/fish"])


def test_a_streams_delete_notice_is_a_removal():
    notice = {"delete": {"status": {"id": 20, "id_str": "20", "user_id": 7}, "timestamp_ms": "1"}}
    assert read_payload(notice).removals == [Removal("x", "20")]


@pytest.mark.parametrize("payload", [{"limit": {"track": 5}}, status(user={"protected": True})])
def test_other_notices_and_protected_posts_give_nothing(payload):
    assert len(read_payload(payload)) == 0


@pytest.mark.parametrize("followers", [3, 3.0, "3"])
def test_a_count_is_read_however_a_tool_rewrote_it(followers):
    user = {"created_at": "Mon Jun 15 11:00:00 +0000 2026", "followers_count": followers}
    assert read_payload(status(user=user)).posts[0].author_weight == 0.1


@pytest.mark.parametrize(
    ("fields", "cause"), [({"id_str": ""}, "has been rounded"), ({"text": None}, "no text")]
)
def test_a_post_that_has_lost_a_part_is_refused(fields, cause):
    with pytest.raises(ValueError, match=cause):
        read_payload(status(**fields))
