"""The step that keeps a record of each article that an evaluation will want."""

from collections.abc import Collection
from dataclasses import replace
from datetime import datetime

import msgspec
from django.conf import settings
from django.db.models import Exists, F, OuterRef, Q, QuerySet

from ingestion.base.leases import claim
from ingestion.base.meaning_model import meaning_model
from ingestion.models import Article, Post
from ingestion.posts.links import posts_linking_to
from ingestion.timing import POST_RETENTION
from labeling.evaluation.contenders import View
from labeling.evaluation.models import Record, Recording
from labeling.models import Label
from linking.evidence import Subject
from linking.rankers import METHODS, shipped_ranker
from linking.ranking import describe, rank
from linking.subjects import subject_of, window_of

BATCH = 5
# Three in twenty, as the paper's 15%. Seven scatters them, since a feed's ids run together.
SAMPLED, OUT_OF, STRIDE = 3, 20, 7


def is_sampled(article_id: int) -> bool:
    return article_id * STRIDE % OUT_OF < SAMPLED


def unrecorded(now: datetime) -> QuerySet[Article]:
    """Ranked articles that are labelled or in the sample, while they still have their posts."""
    is_whole = Q(ranking__whole_until__gt=now) | Q(
        ranking__whole_until=None, ranking__ranked_at__gt=now - POST_RETENTION
    )
    is_labelled = Exists(Label.objects.filter(article=OuterRef("pk")))
    return (
        Article.objects.alias(lot=F("id") * STRIDE % OUT_OF)
        .filter(is_whole, is_labelled | Q(lot__lt=SAMPLED), record=None)
        .order_by("published_at", "id")
    )


def keep_records(now: datetime) -> None:
    """Record a batch of those that have had their last ranking."""
    wanted = list(unrecorded(now).filter(rank_at=None).values_list("pk", flat=True))
    Recording.objects.exclude(pk__in=wanted).delete()
    due = (Recording(article_id=id, record_at=now) for id in wanted)
    Recording.objects.bulk_create(due, ignore_conflicts=True)
    in_turn = Recording.objects.select_related("article").order_by("article__published_at", "pk")
    for lease in claim(in_turn, "record_at", now, BATCH, needs=meaning_model):
        with lease.logging_failure() as recording:
            keep(record_of(recording.article, now))
            lease.finish()


def keep(record: Record) -> None:
    Record.objects.bulk_create([record], ignore_conflicts=True)


def record_of(article: Article, now: datetime) -> Record:
    subject = subject_of(article)
    record = Record(article=article, view=_view(subject, now))
    if linking := _linking_posts(article):
        record.view_without_links = _view(replace(subject, unseen_posts=frozenset(linking)), now)
    return record


def _linking_posts(article: Article) -> Collection[int]:
    """Those with tags, and their reposts, which do not always repeat the link."""
    linking = dict(posts_linking_to(article).exclude(tags=[]).values_list("id", "external_id"))
    reposts = Post.objects.filter(repost_of__in=linking.values()).exclude(repost_of="")
    return {*linking, *reposts.values_list("id", flat=True)}


def _view(subject: Subject, now: datetime) -> object:
    paper = METHODS["paper"]
    window = window_of(subject.published_at, now)
    bag = [] if subject.is_foreign else describe(paper.gather(subject, window), paper)
    ranked = rank(subject, now, shipped_ranker(settings.RANKER)).tags
    return msgspec.to_builtins(
        View(
            {tag.tag: tag.features for tag in bag},
            [(tag.tag, round(tag.score, 4), tag.is_sure) for tag in ranked],
        )
    )
