"""A poisonous row is set aside, and an innocent one never is."""

import subprocess
import sys
from dataclasses import replace

import pytest
from django.db import OperationalError, connection

from ingestion.articles import keywords
from ingestion.base.downloads import DownloadError
from ingestion.base.leases import LEASE_TIME, MOST_ATTEMPTS, claim
from ingestion.base.meaning_model import MeaningModel
from ingestion.collecting.inbox import Inbox
from ingestion.collecting.interests import Interests
from ingestion.feeds import polling
from ingestion.models import Article, Feed, Post, Setback, Source
from ingestion.posts import storing
from ingestion.posts.intake import Intake
from ingestion.posts.sifting import MOST_REFUSED
from ingestion.sources.deliveries import Delivery, Removal
from linking.meanings import meaning_of
from linking.models import PostVector
from linking.reaction.measuring import measure_now
from linking.reaction.models import Reaction
from tests.factories import (
    DAY,
    FERRY_TALK,
    MINUTE,
    NOW,
    incoming_post,
    make_article,
    make_posts,
    rank_due,
    tags_of,
)

pytestmark = pytest.mark.django_db

TURNS = [NOW + LEASE_TIME * turn for turn in range(MOST_ATTEMPTS * 3)]


def aside():
    return list(Setback.objects.filter(is_set_aside=True).values_list("key", flat=True))


def work(now, outcome=lambda article: None):
    """Gives the headlines that were begun. Work that exits has killed its worker."""
    begun = []
    while leases := claim(Article.objects.order_by("pk"), "rank_at", now, 10):
        try:
            for lease in leases:
                with lease.isolated() as article:
                    begun.append(article.headline)
                    outcome(article)
                    lease.finish()
        except SystemExit:
            continue
    return begun


def failing(error):
    def outcome(article=None):
        if article is None or article.headline == "Poison":
            raise error

    return outcome


@pytest.mark.parametrize(("error", "noted"), [(KeyError, "KeyError"), (SystemExit, "")])
def test_a_row_that_raises_or_kills_is_set_aside_and_its_neighbours_are_done(error, noted):
    _, poison, _ = (make_article(headline) for headline in ("Before", "Poison", "After"))
    begun = [headline for now in TURNS for headline in work(now, failing(error))]
    assert sorted(begun) == ["After", "Before", *["Poison"] * MOST_ATTEMPTS]
    assert aside() == [str(poison.pk)]
    assert Setback.objects.get().error == noted
    assert not Article.objects.exclude(rank_at=None).exists()


def test_a_few_kills_are_forgotten_once_the_work_is_done():
    make_article("Poison")
    for now in TURNS[: MOST_ATTEMPTS - 1]:
        work(now, failing(SystemExit))
    assert work(NOW + DAY) == ["Poison"]
    assert not Setback.objects.exists()


@pytest.mark.parametrize("error", [OperationalError, DownloadError, OSError])
def test_an_outage_sets_nothing_aside(error):
    make_article("Poison")
    for now in TURNS:
        assert work(now, failing(error)) == ["Poison"]
    assert aside() == []


def test_a_missing_model_sets_nothing_aside(monkeypatch):
    make_article()
    Article.objects.update(extract_keywords_at=NOW)
    monkeypatch.setattr(keywords, "language_model", failing(DownloadError))
    for now in TURNS:
        with pytest.raises(DownloadError):
            keywords.extract_due_keywords(now)
    assert not Setback.objects.exists()


def test_a_row_that_comes_due_again_gets_one_more_go():
    make_article("Poison")
    for now in TURNS:
        work(now, failing(KeyError))
    Article.objects.update(rank_at=NOW + DAY)
    assert sum(len(work(now + DAY, failing(KeyError))) for now in TURNS) == 1
    assert len(aside()) == 1


def test_a_poisonous_feed_rests_and_comes_back_by_itself(feed, monkeypatch):
    with monkeypatch.context() as broken:
        broken.setattr(polling, "_read", lambda *_: 1 / 0)
        assert sum(map(polling.poll_due_feeds, TURNS)) == MOST_ATTEMPTS
    assert aside() == [str(feed.pk)]
    assert polling.poll_due_feeds(Feed.objects.get().poll_at) == 1
    assert not Setback.objects.exists()


HANGING = """
import re, sys, threading, django
from datetime import timedelta
django.setup()
from ingestion.base.watchdog import watchdog
with watchdog(timedelta(seconds=0.2)):
    pass
threading.Event().wait(0.4)
print("finished work is left alone", flush=True)
with watchdog(timedelta(seconds=0.5)):
    with watchdog(timedelta(hours=1)):
        pass
    re.match("(a+)+b", "a" * 80)
"""


def test_work_that_hangs_ends_its_process_and_says_where():
    done = subprocess.run(
        [sys.executable, "-c", HANGING], capture_output=True, text=True, timeout=120
    )
    assert (done.returncode, done.stdout) == (1, "finished work is left alone\n")
    assert "in match" in done.stderr


def refuse_in_postgres(monkeypatch):
    with connection.cursor() as cursor:
        cursor.execute("ALTER TABLE ingestion_post ADD CHECK (text NOT LIKE '%poison%')")


def outgrow_an_index(monkeypatch):
    """Which psycopg raises as an OperationalError, as it does an outage."""
    with connection.cursor() as cursor:
        cursor.execute(
            "CREATE INDEX ON ingestion_post (repeat(text, 900000)) WHERE text LIKE '%poison%'"
        )


def refuse_in_python(monkeypatch):
    for module in (storing, sys.modules[Interests.__module__]):
        monkeypatch.setattr(module, "terms", lambda text: [][0] if "poison" in text else ["word"])


@pytest.mark.parametrize("refuse", [refuse_in_postgres, outgrow_an_index, refuse_in_python])
def test_a_refused_post_costs_neither_its_batch_nor_the_cursor(refuse, monkeypatch):
    refuse(monkeypatch)
    posts = [incoming_post(f"Ferry {number} #ferry", network="bluesky") for number in range(20)]
    posts[7] = replace(posts[7], text="A poison pen #ferry")
    inbox = Inbox(Source.objects.create(network="bluesky"))
    inbox.waiting += [Delivery([post], at=NOW, cursor=post.external_id) for post in posts]
    inbox.waiting.append(Delivery(removals=[Removal("bluesky", posts[0].external_id)]))
    inbox.commit(Interests.current(NOW), NOW)

    assert (Post.objects.count(), len(inbox.waiting)) == (18, 0)
    assert Source.objects.get().cursor == posts[-1].external_id
    assert aside() == [f"bluesky {posts[7].external_id}"]
    assert "poison" not in str(Setback.objects.values())


def test_when_every_post_is_refused_none_is_given_up(monkeypatch):
    refuse_in_python(monkeypatch)
    posts = [incoming_post("poison") for _ in range(MOST_REFUSED + 1)]
    with pytest.raises(IndexError):
        Intake.of([Delivery(posts)]).store(NOW)
    assert aside() == []


@pytest.fixture
def refused_word(monkeypatch):
    """Makes the meaning model fail on any text that has this word."""
    word, embed = ["poison"], MeaningModel._embed

    def refusing(model, text):
        if word[0] in text.lower():
            raise RuntimeError
        return embed(model, text)

    monkeypatch.setattr(MeaningModel, "_embed", refusing)
    yield word
    meaning_of.cache_clear()


def test_a_text_that_the_model_refuses_stops_neither_ranking_nor_measuring(refused_word):
    article, poison = make_article(), make_article("Poison found in the ferry strike's harbour")
    make_posts(*FERRY_TALK, "The ferry strike at the harbour is poison #FerryStrike #Poison")
    for now in TURNS:
        rank_due(now)
    measure_now(NOW + MINUTE)

    assert tags_of(article) == ["ferrystrike"]
    assert Reaction.objects.get(article=article).discussing > 0
    assert set(Setback.objects.filter(is_set_aside=True).values_list("step", "key")) == {
        (Setback.Step.RANKING, str(poison.pk)),
        (Setback.Step.MEANING, str(Post.objects.get(text__contains="poison").pk)),
    }


def test_a_model_that_refuses_everything_is_not_taken_for_bad_posts(refused_word):
    make_article("Ferry strike shuts the harbour tonight")
    make_posts(*FERRY_TALK)
    refused_word[0] = ""
    for now in TURNS:
        rank_due(now)
    assert (aside(), PostVector.objects.count()) == ([], 0)
