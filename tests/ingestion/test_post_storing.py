import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ingestion.models import Hashtag, Post, PostTag
from ingestion.posts.expiry import delete_expired_posts
from ingestion.posts.storing import store_posts
from tests.factories import DAY, NOW, incoming_post, make_posts

pytestmark = pytest.mark.django_db


def test_a_post_is_stored_once_for_each_network():
    post = incoming_post("Ferry strike #Ferry #ferry", external_id="1")
    elsewhere = incoming_post("Ferry strike", external_id="1", network="mastodon")
    assert store_posts([post, post], NOW) == 1
    assert store_posts([post, elsewhere], NOW) == 1
    assert PostTag.objects.get().post.terms == ["ferri", "strike", "ferri", "ferri"]


def test_spellings_make_one_tag():
    make_posts("#café", "#Café", "#Café", "#cafe\u0301", "#CAFÉ")
    hashtag = Hashtag.objects.get()
    assert (hashtag.name, str(hashtag), hashtag.uses.count()) == ("café", "#Café", 5)


def test_one_bad_post_never_loses_its_batch():
    bad = incoming_post("N\0UL \ud83d", hashtags=["x" * 10_000, "a\0"], url="javascript:alert(1)")
    assert store_posts([bad, incoming_post("Fine #fine")], NOW) == 2
    assert set(Post.objects.values_list("text", "url")) == {("NUL ", ""), ("Fine #fine", "")}
    assert Hashtag.objects.get().name == "fine"


ANY_TEXT = st.text(st.characters(exclude_categories=()))


@settings(max_examples=50, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(ANY_TEXT, st.lists(ANY_TEXT, max_size=3))
def test_any_text_can_be_stored(text, tags):
    post = incoming_post(text, hashtags=tags, links=tags, author_handle=text, language=text)
    assert store_posts([post], NOW) == 1


def test_posts_expire_a_week_after_they_were_stored_whatever_their_age():
    store_posts([incoming_post("Archive #old", NOW - 900 * DAY)], NOW)
    make_posts("Newer #new", at=NOW + 2 * DAY)
    assert delete_expired_posts(NOW + 7 * DAY) == 0
    assert delete_expired_posts(NOW + 8 * DAY) == 1
    assert Post.objects.get().tags == [PostTag.objects.get().hashtag.name] == ["new"]


def test_a_tag_takes_the_spelling_that_becomes_commonest():
    shown = []
    for text in ("#ferrystrike", "#ferrystrike", *["#FerryStrike"] * 3, "#FERRYSTRIKE"):
        make_posts(text)
        shown.append(str(Hashtag.objects.get()))
    assert (shown[2], shown[4], shown[5]) == ("#ferrystrike", "#FerryStrike", "#FerryStrike")
