"""Finding posts by what a person types, without reading them all."""

from django.db.models import Q, QuerySet

from ingestion.models import Account, Post
from ingestion.posts.standing import ids_by_authors
from ingestion.text.hashtags import tag_name
from ingestion.text.terms import terms

# Words that are this common among the latest posts are found soonest by reading back in time.
LATEST, COMMON = 20_000, 50


def search_posts(posts: QuerySet[Post], typed: str) -> QuerySet[Post]:
    """Those with all of it: words in any form, #hashtags and an @author."""
    words = []
    for part in typed.split():
        if part.startswith("#"):
            posts = posts.filter(tag_uses__hashtag__name=tag_name(part))
        elif part.startswith("@"):
            posts = _by(posts, part[1:])
        else:
            words.append(part)
    return _with_terms(posts, terms(" ".join(words))) if words else posts


def _by(posts: QuerySet[Post], handle: str) -> QuerySet[Post]:
    """A stream that names authors only by id has their handles in their accounts."""
    accounts = Account.objects.filter(handle__iexact=handle).values_list("network", "author_id")
    named = Post.objects.by_handle(handle).values_list("pk", flat=True)
    return posts.filter(pk__in=[*ids_by_authors(accounts), *named])


def _with_terms(posts: QuerySet[Post], wanted: list[str]) -> QuerySet[Post]:
    if not wanted:
        return posts.none()
    latest = Post.objects.order_by("-created_at").values_list("created_at", flat=True)
    since = latest[LATEST:].first()
    # Both halves are spelled out, since each has an index of its own.
    matching = Q(terms__contains=wanted, tags=[]) | Q(terms__contains=wanted) & ~Q(tags=[])
    if not since or Post.objects.filter(matching, created_at__gt=since).count() >= COMMON:
        return posts.filter(terms__contains=wanted)
    return posts.filter(pk__in=list(Post.objects.filter(matching).values_list("pk", flat=True)))
