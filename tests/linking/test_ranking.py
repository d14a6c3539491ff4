from datetime import timedelta

import pytest

from ingestion.models import Post
from ingestion.posts.expiry import delete_expired_posts
from linking.gathering import nearest
from linking.models import PostVector
from linking.rankers import METHODS
from tests.factories import (
    DAY,
    FERRY_TALK,
    FERRY_VOICES,
    HOUR,
    MINUTE,
    NOW,
    make_article,
    make_posts,
    ranked,
    recommended,
)

pytestmark = pytest.mark.django_db

SECOND = timedelta(seconds=1)


def test_a_tag_is_found_from_posts_that_match_no_phrase():
    make_posts(
        "No ferry sailings, the crews have walked out #FerryWalkout",
        "Boat crews are on strike and every crossing is cancelled #FerryWalkout",
        "Stuck at the harbour, not one boat is leaving until they get a deal #FerryWalkout",
    )
    article = make_article()
    assert (recommended(article), recommended(article, "paper")) == (["ferrywalkout"], [])


def test_a_word_of_the_headline_in_another_sense_is_not_recommended():
    make_posts(
        "Three in a row at the bowling alley, my best game #strike",
        "Bowling night with the office and I knocked down all ten pins #strike",
        "New bowling shoes, new ball, same old gutter #strike",
        *(f"{text} #FerryStrike" for text in FERRY_VOICES),
    )
    assert recommended(make_article()) == ["ferrystrike"]


@pytest.mark.parametrize(
    "post",
    [
        "Lovely sunset over the harbour tonight #photography",
        "Teachers vote to strike over class sizes #education",
        "Reading my book on the ferry, nearly finished it #amreading",
    ],
)
def test_the_only_tag_in_a_new_stream_is_not_recommended_for_want_of_a_better(post):
    make_posts(post)
    assert recommended(make_article()) == []


def test_a_specific_tag_comes_before_a_general_one_that_is_used_more():
    make_posts(*(f"{text} #FerryStrike #transport" for text in FERRY_VOICES[:4]))
    make_posts(
        "New bus timetable starts on Monday #transport",
        "Rail fares are going up again #transport",
        "The ring road will be shut for repairs #transport",
        "Cycle lanes are coming to the high street #transport",
    )
    first, second = ranked(make_article())
    assert (first.tag, first.specific) == ("ferrystrike", True)
    assert (second.tag, second.specific) == ("transport", False)


def test_a_recommendation_has_three_examples_by_different_people():
    make_posts(
        *(f"Ferry strike closes harbour, part {n} #FerryStrike" for n in "abc"), author_id="1"
    )
    make_posts(*(f"{text} #FerryStrike" for text in FERRY_VOICES[:2]))
    (best,) = ranked(make_article())
    examples = Post.objects.filter(pk__in=best.example_ids)
    assert (best.posts, best.people, len({post.person for post in examples})) == (5, 3, 3)
    assert 1 <= len(best.reasons) <= 3


@pytest.mark.parametrize("ranker", METHODS)
def test_evidence_runs_from_two_days_before_to_one_day_after(ranker):
    times = {"early": -2 * DAY - SECOND, "first": -2 * DAY, "last": DAY, "late": DAY + SECOND}
    for tag, offset in times.items():
        make_posts(f"Ferry strike #{tag}ferry", at=NOW + offset)
    tags = ranked(make_article(), NOW + 5 * DAY, ranker)
    assert {tag.tag for tag in tags} == {"firstferry", "lastferry"}


@pytest.mark.parametrize("ranker", METHODS)
def test_nothing_from_the_future_changes_a_ranking_not_even_a_tags_spelling(ranker):
    make_posts(*FERRY_TALK, at=NOW - MINUTE)
    article = make_article()
    before = ranked(article, NOW, ranker)
    make_posts(*FERRY_TALK, *["Harbour ferry cake #FerRyStRike #later"] * 20, at=NOW + SECOND)
    assert ranked(article, NOW, ranker) == before != ranked(article, NOW + HOUR, ranker)


def test_a_story_whose_every_word_is_too_common_to_look_up_is_found_by_its_phrases(monkeypatch):
    monkeypatch.setattr(nearest, "ROUNDS", (2, 2, 2))
    make_posts("Lemon cake #baking", at=NOW - MINUTE)  # takes the background's one place
    make_posts(
        *(f"Ferry strike at the harbour. {text} #BoatsOut" for text in FERRY_VOICES),
        at=NOW - SECOND,
    )
    article = make_article("Ferry strike at harbour")
    assert recommended(article) == ["boatsout"]
    article.keywords.all().delete()
    assert recommended(article) == []


def test_a_posts_meaning_is_kept_until_the_post_goes():
    make_posts(*FERRY_TALK)
    article = make_article()
    assert ranked(article) == ranked(article)
    PostVector.objects.earliest("post").post.delete()
    assert PostVector.objects.exists()
    delete_expired_posts(NOW + 8 * DAY)
    assert not PostVector.objects.exists()
