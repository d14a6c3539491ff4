from functools import partial

import pytest

from ingestion.models import Gap, ListedAccount, Post, ShortLink, Source
from ingestion.posts.expiry import delete_expired_posts
from linking.reaction.models import Period, Reaction, Reading
from linking.reaction.reports import report_on
from linking.reaction.turns import take_turn
from tests.factories import DAY, FERRY_VOICES, HOUR, MINUTE, NOW, make_article, make_posts
from tests.reaction_factories import OFF_TOPIC, crowd, own_words, sharing, steadily

pytestmark = pytest.mark.django_db


@pytest.fixture
def article():
    return make_article(at=NOW - 3 * HOUR)


def reaction(article, now=NOW):
    take_turn(now)
    return Reaction.objects.get(article=article)


def test_sharing_is_distinct_people_who_link_to_it(article):
    ListedAccount.objects.create(network="x", handle="lantern")
    (original,) = sharing(article, 1)
    sharing(article, 50, author_id="one keen reader")
    sharing(article, 3, repost_of=original.external_id)
    sharing(article, 4, author_weight=0)
    sharing(article, 1, author_handle="Lantern")
    ShortLink.objects.create(key="lnt.rn/4Xy9", seen_at=NOW, targets=[article.url[8:]])
    crowd(2, ["Look"], links=["https://lnt.rn/4Xy9"])
    sharing(article, 9, NOW - HOUR)
    now = reaction(article)
    assert (now.sharing, now.reposts, now.discussing) == (7, 3, 0)
    assert report_on(article, NOW).sharers == 16


def test_discussion_is_by_meaning_and_needs_no_hashtag(article):
    (original, *_) = crowd(8)
    crowd(12, own_words([OFF_TOPIC]))
    crowd(5, [original.text], repost_of=original.external_id)
    now = reaction(article)
    assert (now.discussing, now.is_estimate, now.reposts, now.sharing) == (8, False, 5, 0)


def test_a_post_that_quotes_the_headline_is_on_its_subject_whatever_else_it_says():
    article = make_article("Ferry strike closes Saltmarsh harbour", at=NOW - HOUR)
    aside = "My sister's wedding cake is melting, the bridesmaids are crying and the band is drunk"
    crowd(1, [f"{aside}. QT Ferry strike closes Saltmarsh"])
    crowd(1, [f"{aside}. Ferry strike"])
    assert reaction(article).discussing == 1


def test_a_big_conversation_is_estimated_from_a_sample(article):
    loosely = "Nobody can get home because of this ferry strike, it has closed the port"
    crowd(400, own_words([loosely]))
    crowd(600, own_words([OFF_TOPIC]))
    crowd(300)
    now = reaction(article)
    assert now.is_estimate
    assert 550 < now.discussing < 850


def test_a_new_outlet_has_a_baseline_at_once_and_then_learns_its_own(article):
    others = [make_article(f"Report {n}", [], NOW - 3 * HOUR) for n in range(19)]

    def everyday(**when):
        crowd(200, ["Lunch"], **when)
        for one in (article, *others):
            sharing(one, 20, **when)

    steadily(everyday, NOW - 3 * HOUR, NOW - 2.5 * HOUR)
    first = Reaction.objects.get(article=article).sharing_multiple
    steadily(everyday, NOW - 2.5 * HOUR, NOW + 5 * HOUR)
    assert first == 1
    assert 0.9 < Reaction.objects.get(article=article).sharing_multiple < 1.1


def test_the_trend_compares_with_the_half_hour_before(article):
    steadily(partial(sharing, article, 10), NOW - HOUR, NOW)
    assert Reaction.objects.get().trend == "steady"
    sharing(article, 60, NOW + 15 * MINUTE)
    assert reaction(article, NOW + 15 * MINUTE).trend == "rising"
    assert reaction(article, NOW + 55 * MINUTE).trend == "falling"


def test_a_gap_reads_as_not_collected_and_is_not_learned_from(article):
    source = Source.objects.create(network="bluesky", heard_from=NOW - DAY, heard_until=NOW)
    Gap.objects.create(source=source, start=NOW - 2 * HOUR, end=NOW - 15 * MINUTE, cause="budget")
    steadily(partial(sharing, article, 10), NOW - 3 * HOUR, NOW - 2 * HOUR)
    steadily(lambda **when: None, NOW - 2 * HOUR, NOW - 30 * MINUTE)
    sharing(article, 5)
    assert reaction(article).is_partial
    series = [counts and counts.sharing for _, counts in report_on(article, NOW).series]
    assert series == [10, 10, None, None, None, 5]


def test_an_import_fills_in_the_past_whichever_came_first():
    crowd(6, end=NOW - 5 * DAY)
    take_turn(NOW)
    article = make_article(at=NOW - 5 * DAY - HOUR)
    take_turn(NOW + MINUTE)
    crowd(3, end=NOW - 5 * DAY)
    take_turn(NOW + 2 * MINUTE)
    take_turn(NOW + 10 * MINUTE)
    assert Reading.objects.get(article=article).discussing == 9


def test_readings_outlive_their_posts(article):
    crowd(6)
    take_turn(NOW)
    delete_expired_posts(NOW + 8 * DAY)
    Period.objects.update(measure_at=NOW)
    take_turn(NOW + 8 * DAY)
    assert not Post.objects.exists()
    assert Reading.objects.get(end=NOW).discussing == 6


def test_highlights_are_informative_distinct_and_credited(article):
    link = {"links": [article.url]}
    crowd(3, [article.headline], **link)
    crowd(3, [FERRY_VOICES[2]], **link)
    make_posts(FERRY_VOICES[3], author_handle="union", external_id="union", **link)
    crowd(2, [FERRY_VOICES[3]], repost_of="union", **link)
    take_turn(NOW)
    found = report_on(article, NOW).highlights
    texts = [post.text for post in found.posts]
    assert (sorted(texts[:2]), texts[2:]) == (sorted(FERRY_VOICES[2:4]), [article.headline])
    assert [(one.post.author, one.reposts) for one in found.accounts] == [("@union", 2)]
    assert found.mood is None


def test_the_mood_counts_voices(article):
    glad = ["wonderful", "brilliant", "lovely", "superb", "excellent", "delightful", "great"]
    cross = ["awful", "horrible", "terrible"]
    crowd(10, [word.capitalize() for word in glad + cross], links=[article.url])
    take_turn(NOW)
    assert report_on(article, NOW).highlights.mood == (7, 0, 3)


def test_the_articles_own_words_are_no_mood():
    article = make_article("Supreme Court justice honoured", at=NOW - HOUR)
    cross = ["sad", "grim", "shameful", "wrong", "awful", "cruel", "bad", "ugly", "rotten", "vile"]
    texts = [f"{word} {word}! Supreme justice {n} day{n}" for n, word in enumerate(cross)]
    crowd(10, texts, links=[article.url])
    take_turn(NOW)
    assert report_on(article, NOW).highlights.mood == (0, 0, 10)
