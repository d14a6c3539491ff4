"""Which pairs to put before a labeler next. No order gives away a score or another's grade."""

import random
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import asdict, dataclass
from datetime import date, datetime, time, timedelta

from django.db.models import Exists, F, OuterRef, QuerySet, TextField, Value
from django.db.models.functions import MD5, Abs, Cast, Concat
from django.utils import timezone

from ingestion.models import Article
from labeling.agreed import PAIR, disputes
from labeling.models import Label, Offer, Origin, Queue
from labeling.snapshots import Snapshot
from linking.models import Pair
from linking.overrides.models import Verdict
from linking.ranking import MOST_RECOMMENDED
from linking.scoring import PAIRS_KEPT_WHEN_SETTLED

BATCH = 10
# By count rather than by age, so that an imported archive can be labelled too.
LATEST_ARTICLES = 500
SECOND_OPINIONS = 2  # in a batch; without them, agreement could not be measured
MOST_OF_ONE_ARTICLE = 3  # in a batch
TAKEN_FOR = timedelta(minutes=10)  # after a pair is offered to someone else

# Orders that are random, yet the same for everyone and at every visit.
ARTICLES_LOT = MD5(Cast("article_id", TextField()))
PAIRS_LOT = MD5(Concat("article_id", Value(" "), "hashtag_id", output_field=TextField()))
SAME_PAIR = {"article": OuterRef("article"), "hashtag": OuterRef("hashtag")}


@dataclass(frozen=True)
class Sitting:
    """One person at one queue."""

    who: str
    queue: str
    day: date | None = None
    holding: Collection[int] = ()  # the offers that their page has already

    def offers(self) -> QuerySet[Offer]:
        return Offer.objects.filter(who=self.who, queue=self.queue)

    def set_aside(self) -> QuerySet[Offer]:
        return self.offers().filter(is_skipped=True) | self.offers().filter(pk__in=self.holding)


def next_offers(sitting: Sitting, now: datetime) -> list[Offer]:
    """One batch, unsaved."""
    rows: Iterable[Pair | Label]
    match sitting.queue:
        case Queue.USEFUL:
            rows = _most_useful(sitting, now)
        case Queue.DAY:
            rows = _whole_day(sitting)[:BATCH]
        case Queue.AUDIT:
            rows = _open_to(sitting, _auditable()).order_by(ARTICLES_LOT, PAIRS_LOT)[:BATCH]
        case _:
            rows = _unsettled(sitting)[:BATCH]
    return [
        Offer(
            article_id=row.article_id,
            hashtag_id=row.hashtag_id,
            who=sitting.who,
            queue=sitting.queue,
            offered_at=now,
            **asdict(Snapshot.of_pair(row) if isinstance(row, Pair) else Snapshot.kept_in(row)),
        )
        for row in rows
    ]


def pairs_left(sitting: Sitting) -> int | None:
    """None for a queue that is not meant to be finished."""
    if sitting.queue == Queue.DAY:
        return _whole_day(sitting).count()
    return len(_unsettled(sitting)) if sitting.queue == Queue.DISAGREEMENTS else None


def latest_day() -> date | None:
    """On which an article with something to grade was published."""
    articles = Article.objects.filter(Exists(_gradable().filter(article=OuterRef("pk"))))
    published_at = articles.values_list("published_at", flat=True).first()
    return timezone.localdate(published_at) if published_at else None


def count_in_audit(reached: Offer) -> None:
    """The audit passes over what its labeler graded elsewhere, which must not bias the sample."""
    passed = (
        _auditable().alias(lot=ARTICLES_LOT).filter(lot__lte=MD5(Value(str(reached.article_id))))
    )
    own = Label.objects.filter(who=reached.who, origin=Origin.LABELER).exclude(queue=Queue.AUDIT)
    own.filter(Exists(passed.filter(**SAME_PAIR))).update(queue=Queue.AUDIT)


def _most_useful(sitting: Sitting, now: datetime) -> list[Pair | Label]:
    """What the ranker is least sure of, where a label moves it most."""
    by_people = Label.objects.filter(**SAME_PAIR).exclude(origin=Origin.READER)
    is_taken = Exists(
        Offer.objects.filter(**SAME_PAIR, offered_at__gt=now - TAKEN_FOR).exclude(who=sitting.who)
    )
    fresh = _open_to(sitting, _gradable()).filter(~Exists(by_people), article__in=_latest())
    doubtful = fresh.order_by(is_taken, Abs(F("score") - 0.5), PAIRS_LOT)[: BATCH * 10]
    graded_once = Label.objects.filter(
        ~Exists(by_people.exclude(pk=OuterRef("pk"))),
        ~Exists(sitting.set_aside().filter(**SAME_PAIR)),
        origin=Origin.LABELER,
        article__in=_latest(),
        hashtag__block=None,
    ).exclude(who=sitting.who)
    again = list(graded_once.order_by(PAIRS_LOT)[:BATCH])
    rows: list[Pair | Label] = [
        *again[:SECOND_OPINIONS],
        *_varied(doubtful),
        *again[SECOND_OPINIONS:],
    ]
    random.shuffle(chosen := rows[:BATCH])
    articles = [row.article_id for row in chosen]
    return sorted(chosen, key=lambda row: articles.index(row.article_id))  # each is read once


def _varied(pairs: Iterable[Pair]) -> Iterator[Pair]:
    articles: Counter[int] = Counter()
    tags = set()
    for pair in pairs:
        if articles[pair.article_id] < MOST_OF_ONE_ARTICLE and pair.hashtag_id not in tags:
            articles[pair.article_id] += 1
            tags.add(pair.hashtag_id)
            yield pair


def _whole_day(sitting: Sitting) -> QuerySet[Pair]:
    if sitting.day is None:
        return Pair.objects.none()
    zone = timezone.get_current_timezone()
    day = [datetime.combine(sitting.day, clock, zone) for clock in (time.min, time.max)]
    pairs = _gradable().filter(
        article__published_at__range=day, rankers_position__lte=PAIRS_KEPT_WHEN_SETTLED
    )
    return _open_to(sitting, pairs).order_by("article__published_at", "article_id", PAIRS_LOT)


def _auditable() -> QuerySet[Pair]:
    """Recommended or not, so that precision can be told at any threshold."""
    return _gradable().filter(article__in=_latest(), rankers_position__lte=MOST_RECOMMENDED)


def _unsettled(sitting: Sitting) -> list[Label]:
    aside = set(sitting.set_aside().values_list("article", "hashtag"))
    best_seen = (max(labels, key=lambda label: bool(label.ranker)) for labels in disputes())
    return [label for label in best_seen if PAIR(label) not in aside]


def _latest() -> QuerySet[Article]:
    return Article.objects.filter(ranking__isnull=False)[:LATEST_ARTICLES]


def _gradable() -> QuerySet[Pair]:
    scored = Pair.objects.filter(rankers_position__isnull=False, withheld="")
    return scored.exclude(verdict=Verdict.BLOCKED)


def _open_to(sitting: Sitting, pairs: QuerySet[Pair]) -> QuerySet[Pair]:
    own = Label.objects.filter(**SAME_PAIR, who=sitting.who, origin=Origin.LABELER)
    unseen = pairs.filter(~Exists(own), ~Exists(sitting.set_aside().filter(**SAME_PAIR)))
    return unseen.select_related("article__ranking").defer("article__body")
