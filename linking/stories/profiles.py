"""Reading articles into the form that grouping compares."""

import hashlib
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta

from django.db.models import QuerySet

from ingestion.models import Article
from ingestion.models.articles import LONGEST_SUB_HEADLINE
from ingestion.text.plain import shorten
from ingestion.text.terms import terms
from linking.meanings import meaning_of, packed, unpacked
from linking.models import Pair
from linking.stories.deciding import Item, Neighbourhood
from linking.stories.models import Profile, TagSighting
from linking.stories.wording import Wording, own_text

# These bound the work for one article, however large the archive.
REACH = timedelta(days=7)
MOST_EARLIER = 3_000
MOST_LATER = 1_000
MOST_OF_OUTLET = 500


def make_due(article_ids: Iterable[int], at: datetime) -> None:
    """Have grouping look at the articles again."""
    Profile.objects.bulk_create(
        [Profile(article_id=id, group_at=at) for id in sorted(article_ids)],
        update_conflicts=True,
        unique_fields=["article"],
        update_fields=["group_at"],
    )


def update_profile(profile: Profile, now: datetime) -> Item | None:
    """Read the article and its tags again. None if neither has changed."""
    article = profile.article
    known = Pair.objects.filter(article=article, recommended=True, article__ranking__as_of__lte=now)
    pairs = list(known.select_related("hashtag", "article__ranking").defer("article__body"))
    tags = {pair.hashtag.name: pair.trust * pair.specific for pair in pairs}
    # To a tenth, since scores move a little at every ranking.
    rounded = sorted((tag, round(score, 1)) for tag, score in tags.items())
    read = (article.headline, article.sub_headline, article.published_at.timestamp(), rounded)
    digest = hashlib.sha256(ascii(read).encode()).hexdigest()
    if digest == profile.digest:
        return None
    TagSighting.objects.bulk_create(
        (
            TagSighting(article=article, hashtag=pair.hashtag, seen_at=pair.article.ranking.as_of)
            for pair in pairs
        ),
        ignore_conflicts=True,
    )
    text = _own_text(article)
    profile.digest, profile.tags, profile.terms = digest, tags, sorted(set(terms(text)))
    profile.meaning = packed(meaning_of(text))
    profile.save(update_fields=["digest", "tags", "terms", "meaning"])
    meaning, own_terms = unpacked([profile.meaning])[0], frozenset(profile.terms)
    return Item(article.pk, article.outlet_id, article.published_at, meaning, own_terms, tags)


def neighbourhood_at(moment: datetime, now: datetime) -> Neighbourhood:
    """Later articles count too, since an old one may be found late or be looked at again."""
    earlier = Article.objects.filter(published_at__range=(moment - REACH, moment))
    later = Article.objects.filter(
        published_at__gt=moment, published_at__lte=min(moment + REACH, now)
    ).reverse()
    return Neighbourhood([*placed_items(earlier, MOST_EARLIER), *placed_items(later, MOST_LATER)])


def placed_items(articles: QuerySet[Article], most: int) -> Iterator[tuple[Item, int]]:
    """The first of these articles that have a story, each with its story's id."""
    rows = articles.filter(membership__isnull=False, profile__isnull=False).values_list(
        *("id", "outlet", "published_at", "profile__terms", "profile__tags"),
        *("membership__story", "profile__meaning"),
    )[:most]
    for row, meaning in zip(rows, unpacked(row[-1] for row in rows), strict=True):
        id, outlet, published_at, own_terms, tags, story, _ = row
        yield Item(id, outlet, published_at, meaning, frozenset(own_terms), tags), story


def _own_text(article: Article) -> str:
    earlier = Article.objects.filter(
        outlet=article.outlet_id,
        published_at__range=(article.published_at - REACH, article.published_at),
    ).exclude(pk=article.pk)
    rows = earlier.values_list("headline", "summary", "published_at")[:MOST_OF_OUTLET]
    others = (
        Wording(headline, shorten(text, LONGEST_SUB_HEADLINE), at) for headline, text, at in rows
    )
    return own_text(Wording(article.headline, article.sub_headline, article.published_at), others)
