import pytest

from ingestion.articles.keywords import edit_keywords, extract_due_keywords
from ingestion.models import Article, Hashtag, Post
from ingestion.posts.expiry import delete_expired_posts
from linking.drafts import suggest
from linking.models import Ranking
from linking.overrides.editing import set_blocked, set_override
from linking.rankers import shipped_ranker
from tests.factories import (
    DAY,
    FERRY_TALK,
    HEADLINE,
    HOUR,
    NOW,
    make_article,
    make_posts,
    rank_due,
    tags_of,
)
from tests.story_factories import give_tags

pytestmark = pytest.mark.django_db


@pytest.fixture
def article():
    make_posts(*FERRY_TALK, "Lovely morning for a swim #seaside")
    article = make_article()
    rank_due()
    return article


def tag(name):
    return Hashtag.objects.get(name=name)


def rank_again(now=NOW + HOUR):
    Article.objects.update(rank_at=now)
    rank_due(now)


@pytest.mark.parametrize("later", [HOUR, 2 * DAY])
def test_decisions_take_effect_at_once_and_outlast_rankings(article, later):
    set_override(article, tag("ferrystrike"), False, NOW)
    set_override(article, tag("seaside"), True, NOW)
    assert tags_of(article) == ["seaside"]
    rank_again(NOW + later)
    assert tags_of(article) == ["seaside"]
    assert article.pairs.get(hashtag__name="seaside").people == 1


def test_a_pinned_tags_examples_are_kept_like_any_recommended_tags(article):
    set_override(article, tag("seaside"), True, NOW)
    delete_expired_posts(NOW + 8 * DAY)
    assert Post.objects.filter(tags=["seaside"]).exists()


def test_undoing_restores_the_rankers_own_order(article):
    before = list(article.pairs.values_list("hashtag__name", "position", "recommended"))
    unused = Hashtag.objects.create(name="unused", spelling="Unused")
    for hashtag, pinned in ((tag("ferrystrike"), False), (unused, True)):
        set_override(article, hashtag, pinned, NOW)
    for hashtag in (tag("ferrystrike"), unused):
        set_override(article, hashtag, None, NOW)
    assert list(article.pairs.values_list("hashtag__name", "position", "recommended")) == before


def test_the_next_sure_tag_takes_a_rejected_ones_place():
    article = make_article()
    give_tags(article, "one", "two", "three", "four")
    set_override(article, tag("two"), False, NOW)
    assert tags_of(article) == ["one", "three", "four"]


def test_the_reason_for_silence_follows_the_decisions(article):
    set_override(article, tag("ferrystrike"), False, NOW)
    assert Ranking.objects.get().why_nothing == "overruled"
    set_override(article, tag("seaside"), True, NOW)
    assert Ranking.objects.get().why_nothing == ""


def test_a_blocked_tag_is_recommended_nowhere_until_it_is_unblocked(article):
    set_override(article, tag("ferrystrike"), True, NOW)
    set_blocked(tag("ferrystrike"), True, NOW)
    later = make_article()
    rank_due()
    draft = suggest(HEADLINE, "", NOW, shipped_ranker("meaning"))
    assert (tags_of(article), tags_of(later), draft.why_nothing) == ([], [], "overruled")
    assert not any(pair.recommended for pair in draft.pairs)
    set_blocked(tag("ferrystrike"), False, NOW)
    assert tags_of(article) == tags_of(later) == ["ferrystrike"]


def test_edited_keywords_outlast_a_new_headline_until_they_are_cleared(article):
    edit_keywords(article, ["night rota", "crews"], NOW)
    Article.objects.update(headline="Ferry strike ends at the harbour", extract_keywords_at=NOW)
    extract_due_keywords(NOW)
    assert [keyword.text for keyword in article.keywords.all()] == ["night rota", "crews"]
    edit_keywords(article, [], NOW)
    extract_due_keywords(NOW)
    assert "harbour" in [keyword.text for keyword in article.keywords.all()]
