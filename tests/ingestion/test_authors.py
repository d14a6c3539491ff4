import pytest

from ingestion.sources.authors import author_weight
from ingestion.sources.mastodon.statuses import read_mastodon_status
from ingestion.sources.x.posts import read_x_payload
from tests.factories import DAY, NOW, x_post

YESTERDAY = (NOW - DAY).isoformat()


@pytest.mark.parametrize(
    ("joined", "followers", "weight"),
    [
        (YESTERDAY, 0, 0.1),
        (YESTERDAY, 15, 0.5),
        (YESTERDAY, 10**400, 1),
        ((NOW - 400 * DAY).isoformat(), 0, 1),
        (None, 0, 1),
        (YESTERDAY, None, 1),
        ("some day", 0, 1),
    ],
)
def test_only_an_account_known_to_be_new_and_unfollowed_counts_for_less(joined, followers, weight):
    assert author_weight(NOW, joined, followers) == weight


def test_x_says_how_old_and_how_followed_an_author_is():
    user = {"id": "7", "created_at": YESTERDAY, "public_metrics": {"followers_count": 0}}
    (post,) = read_x_payload(
        {"data": x_post("Hi", author_id="7"), "includes": {"users": [user]}}
    ).posts
    assert post.author_weight == 0.1


@pytest.mark.parametrize(
    ("account", "weight"),
    [({}, 1), ({"bot": True}, 0), ({"created_at": YESTERDAY, "followers_count": 0}, 0.1)],
)
def test_mastodon_also_says_who_is_a_bot(account, weight):
    status = {"uri": "https://m.example/1", "created_at": NOW.isoformat(), "content": "Hi"}
    (post,) = read_mastodon_status(status | {"visibility": "public", "account": account}).posts
    assert post.author_weight == weight
