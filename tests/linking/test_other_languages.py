import pytest

from ingestion.articles.keywords import extract_due_keywords
from ingestion.articles.phrases import refresh_phrases
from ingestion.models import Article, StreamPhrase
from linking.drafts import suggest
from linking.rankers import shipped_ranker
from newsrooms.local.standins.server import Answer
from newsrooms.local.standins.site import FEED_PATH
from tests.factories import FERRY_TALK, HEADLINE, NOW, make_posts, rank_due, tags_of
from tests.feeds import poll, rss

pytestmark = pytest.mark.django_db

# It shares a word with the posts, so it would otherwise be given their tag.
FRENCH = "La grève du ferry paralyse le port depuis ce matin, selon les syndicats"


def publish(feed, site, headline, declared):
    item = f"<item><title>{headline}</title><link>/ferry</link></item>"
    site.scripted[FEED_PATH] = Answer(rss(f"<language>{declared}</language>{item}"))
    poll(feed)
    extract_due_keywords(feed.polled_at)
    refresh_phrases(feed.polled_at)
    rank_due(feed.polled_at)
    return Article.objects.get()


def test_another_language_is_stored_and_marked_but_not_tagged(feed, site):
    make_posts(*FERRY_TALK)
    article = publish(feed, site, FRENCH, "en-US")
    assert (article.language, article.ranking.silence) == ("fr", "not_english")
    assert (article.keywords.count(), article.pairs.count()) == (0, 0)
    assert not StreamPhrase.objects.exists()


def test_the_language_follows_the_headline(feed, site):
    make_posts(*FERRY_TALK)
    publish(feed, site, FRENCH, "fr")
    article = publish(feed, site, HEADLINE, "fr")
    assert (article.language, tags_of(article)[0]) == ("en", "ferrystrike")
    assert not publish(feed, site, FRENCH, "fr").pairs.exists()


@pytest.mark.parametrize("ranker", ["meaning", "paper"])
def test_a_draft_in_another_language_says_so(ranker):
    make_posts(*FERRY_TALK)
    suggestions = suggest(FRENCH, "", NOW, shipped_ranker(ranker))
    assert (suggestions.pairs, suggestions.why_nothing) == ([], "not_english")
