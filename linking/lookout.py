"""The step that notices when new posts have changed an article's evidence."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta

from django.db.models import Max, Q

from ingestion.base.leases import LEASE_TIME
from ingestion.models import Article, Post, Source
from linking.evidence import Watch
from linking.models import Ranking, Silence

# With more than this waiting, as after an outage, nearly every article has news.
MOST_POSTS_READ = 20_000
# Between two rankings an article rests for a share of the time that we have known it.
REST_SHARE = 0.25
SHORTEST_REST = timedelta(seconds=5)
LONGEST_REST = timedelta(minutes=5)
# These can be put right by posts without tags.
NOTHING_HEARD = (Silence.NO_SOURCE, Silence.NO_CONVERSATION)

type NewPost = tuple[int, list[str], list[str]]  # id, terms, tags


def newest_post_id() -> int:
    return int(Post.objects.aggregate(newest=Max("id", default=0))["newest"])


def notice_new_evidence(now: datetime) -> int:
    """Bring forward the next ranking of each article that has news. Returns how many moved."""
    if Source.objects.running().exists():
        unheard = Q(ranking__silence=Silence.NO_SOURCE, ranking__watch__isnull=False)
        Article.objects.filter(unheard, rank_at__gt=now + LEASE_TIME).update(rank_at=now)
    newest = newest_post_id()
    behind = Ranking.objects.filter(watch__isnull=False, last_post_id__lt=newest)
    rankings = list(behind.select_related("article").defer("article__body", "article__summary"))
    if not rankings:
        return 0
    oldest = min(ranking.last_post_id for ranking in rankings)
    unread = Post.objects.filter(id__gt=oldest, id__lte=newest, weight__gt=0)
    posts = list(unread.values_list("id", "terms", "tags")[: MOST_POSTS_READ + 1])
    # On a busy day most are as far forward as they can be, and need no reading.
    movable = [one for one in rankings if (one.article.rank_at or now) > _soonest(one, now)]
    changed = movable if len(posts) > MOST_POSTS_READ else list(_with_news(movable, posts))
    for ranking in changed:
        due = _soonest(ranking, now)
        Article.objects.filter(pk=ranking.pk, rank_at__gt=due).update(rank_at=due)
    # Not one that was ranked meanwhile: the posts have yet to be read for its new watch.
    unchanged = behind.filter(ranked_at__lte=max(ranking.ranked_at for ranking in rankings))
    unchanged.filter(pk__in=[ranking.pk for ranking in rankings]).update(last_post_id=newest)
    return len(changed)


def _with_news(rankings: Sequence[Ranking], posts: Sequence[NewPost]) -> Iterable[Ranking]:
    posts_with: dict[str, list[NewPost]] = defaultdict(list)
    for post in posts:
        for term in set(post[1]):
            posts_with[term].append(post)
    for ranking in rankings:
        watch = Watch(**ranking.watch or {})
        sharing = (post for term in watch.weights for post in posts_with.get(term, ()))
        if ranking.silence == Silence.NO_SOURCE or any(
            id > ranking.last_post_id
            and (tags or ranking.silence in NOTHING_HEARD)
            and watch.is_met_by(terms)
            for id, terms, tags in sharing
        ):
            yield ranking


def _soonest(ranking: Ranking, now: datetime) -> datetime:
    known_for = ranking.ranked_at - ranking.article.first_seen_at
    rest = min(max(known_for * REST_SHARE, SHORTEST_REST), LONGEST_REST)
    return max(now, ranking.ranked_at + rest)
