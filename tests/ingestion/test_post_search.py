import pytest

from ingestion.models import Account, Post
from ingestion.posts import searching
from tests.factories import DAY, HOUR, NOW, make_posts

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("latest", [1, 1000])
@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("FERRIES", ["Ferry again", "Ferry strike #Harbour"]),
        ("ferry #harbour", ["Ferry strike #Harbour"]),
        ("@Ansa", ["Ferry strike #Harbour"]),
        ("@bram.example ferry", ["Ferry again"]),
        ("the", []),
        ("whale", []),
    ],
)
def test_posts_are_found_by_words_tags_and_authors(monkeypatch, latest, typed, expected):
    monkeypatch.setattr(searching, "LATEST", latest)
    make_posts("Ferry strike #Harbour", at=NOW - HOUR, author_handle="ansa")
    make_posts("Ferry again", "Lunch", network="bluesky", author_id="did:plc:b")
    Account.objects.create(
        network="bluesky", author_id="did:plc:b", handle="bram.example", expires_at=NOW + DAY
    )
    found = searching.search_posts(Post.objects.order_by("text"), typed)
    assert [post.text for post in found] == expected
