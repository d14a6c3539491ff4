import pytest

from ingestion.models import PostTag
from linking.evidence import Background
from linking.gathering import nearest
from linking.gathering.tags import LOW_HASH, SAMPLE, look_up_tags
from tests.factories import DAY, NOW, make_posts

pytestmark = pytest.mark.django_db

WINDOW = (NOW - DAY, NOW)
WEIGHTS = {"quay": 9.0, "boat": 4.0, "crew": 3.0, "union": 2.0, "wage": 1.0}


def nearest_texts():
    posts = nearest.nearest_posts(WEIGHTS, Background([]), WINDOW)
    return [post.text.partition(" #")[0] for post in posts]


def test_the_nearest_posts_are_tagged_in_the_window_and_in_order_of_weight_for_their_length():
    make_posts("wage #aa", "quay #aa", "boat crew #aa", "quay at dawn in thick fog, very cold #aa")
    make_posts("quay boat crew", "cake #aa")
    make_posts("quay boat #aa", at=NOW - 2 * DAY)
    long = "quay at dawn in thick fog, very cold"
    assert nearest_texts() == ["quay", long, "boat crew", "wage"]


def test_a_term_that_is_too_common_is_looked_up_with_another_and_then_with_two(monkeypatch):
    monkeypatch.setattr(nearest, "ROUNDS", (5, 5, 5))
    make_posts("quay #aa", "boat wage #aa", "crew union wage #aa")
    make_posts(*(f"{text} #n{n}" for text in ("boat", "crew union") for n in range(6)))
    assert nearest_texts() == ["quay", "crew union wage", "boat wage"]


def test_copies_and_one_persons_posts_do_not_crowd_out_the_rest(monkeypatch):
    monkeypatch.setattr(nearest, "MOST_NEAREST", 16)
    make_posts(*["quay boat #aa"] * 20)
    make_posts(*(f"quay #n{n}" for n in range(20)), author_id="1")
    make_posts("wage #aa")
    assert nearest_texts() == [*["quay boat"] * 5, *["quay"] * 10, "wage"]


def lettered(number):
    return "".join("bcdfghjklm"[int(digit)] for digit in str(number))


def test_a_busy_tags_sample_is_its_lowest_hashes():
    make_posts(*(f"Ferry x{lettered(n)} #busy" for n in range(900)))
    lowest = PostTag.objects.order_by("wording")[:SAMPLE]
    assert lowest[SAMPLE - 1].wording < LOW_HASH
    (tag,) = look_up_tags(["busy"], [], WINDOW)
    assert [post.id for post in tag.sample] == [use.post_id for use in lowest]


def test_a_flood_of_different_texts_leaves_everyone_else_a_place_in_the_sample():
    make_posts(*(f"Ferry x{lettered(n)} #busy" for n in range(900)), author_id="flooder")
    make_posts(*(f"Strike x{lettered(n)} #busy" for n in range(10)))
    (tag,) = look_up_tags(["busy"], [], WINDOW)
    assert (tag.posts, tag.people, len({post.person for post in tag.sample})) == (910, 11, 11)
