"""The paper's user labels: the tags that people put on posts that link to an article."""

from collections import defaultdict
from dataclasses import asdict, replace
from datetime import datetime

from django.db import transaction
from django.db.models import BooleanField, Exists, F, Func, OuterRef

from ingestion.base.locks import lock_for_transaction
from ingestion.models import Article, Post, PostTag
from ingestion.posts.links import posts_linking_to
from ingestion.timing import POST_RETENTION
from labeling.models import Gathering, Grade, Label, Origin
from labeling.snapshots import Snapshot, snapshots_of
from linking.models import Ranking
from linking.ranking import EXAMPLES

BATCH = 50

# Whether a post is one that the label rests on.
_IS_EXAMPLE = Func(
    F("id"),
    OuterRef("example_ids"),
    arg_joiner=" = ANY(",
    template="%(expressions)s)",
    output_field=BooleanField(),
)
HAS_UNCOUNTED_POST = Exists(Post.objects.filter(_IS_EXAMPLE, weight=0))


@transaction.atomic
def gather_due_labels(now: datetime) -> int:
    """For one batch of the articles that were ranked since last time. Returns how many."""
    lock_for_transaction("gathering labels")
    is_done = Gathering.objects.filter(pk=OuterRef("pk"), ranked_at__gte=OuterRef("ranked_at"))
    due = list(Ranking.objects.filter(~Exists(is_done)).order_by("-ranked_at")[:BATCH])
    for ranking in due:
        snapshots = snapshots_of(ranking.article_id)
        _gather(ranking.article, snapshots, now)
        _complete_imported(ranking.article, snapshots)
        done = {"ranked_at": ranking.ranked_at}
        Gathering.objects.update_or_create(article=ranking.article, defaults=done)
    return len(due)


def doubt_uncounted(now: datetime) -> None:
    """An account may be listed, or turn out to be a bot, after its tags became labels."""
    recent = Label.objects.filter(origin=Origin.READER, given_at__gt=now - POST_RETENTION)
    doubted = recent.filter(HAS_UNCOUNTED_POST).values("article")
    Gathering.objects.filter(article__in=doubted).delete()


def _gather(article: Article, snapshots: dict[int, Snapshot], now: datetime) -> None:
    # A repost's tags are its original's, which may be the newsroom's own.
    posts = posts_linking_to(article).filter(weight__gt=0, repost_of="")
    uses = PostTag.objects.filter(post__in=posts, hashtag__block=None).order_by("created_at")
    post_ids = defaultdict(list)
    for hashtag, post in uses.values_list("hashtag", "post"):
        post_ids[hashtag].append(post)
    labels = article.labels.filter(origin=Origin.READER)
    # A label whose posts have merely expired stays.
    labels.filter(HAS_UNCOUNTED_POST).exclude(hashtag__in=post_ids).delete()
    for hashtag, ids in post_ids.items():
        snapshot = replace(snapshots.get(hashtag, Snapshot()), example_ids=ids[:EXAMPLES])
        # Features from an earlier ranking stay, should the tag have dropped out of the list.
        changes = asdict(snapshot) if snapshot.features else {"example_ids": snapshot.example_ids}
        article.labels.update_or_create(
            hashtag_id=hashtag,
            origin=Origin.READER,
            who="",
            defaults=changes,
            # Readers say that it is relevant, but not how specific it is.
            create_defaults=changes | {"grade": Grade.GENERAL, "given_at": now},
        )


def _complete_imported(article: Article, snapshots: dict[int, Snapshot]) -> None:
    """Labels may be imported before their articles are ranked."""
    bare = article.labels.filter(origin=Origin.IMPORT, shipped_score=None, hashtag__in=snapshots)
    for pk, hashtag in bare.values_list("pk", "hashtag"):
        bare.filter(pk=pk).update(**asdict(snapshots[hashtag]))
