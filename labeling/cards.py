"""What a labeler is shown of a pair. It holds no score, so no page can let one slip."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from ingestion.models import Article, Hashtag, Post
from ingestion.posts.profiles import shown_posts
from labeling.agreed import PAIR, deciding_labels
from labeling.models import Label, Offer, Queue
from linking.gathering.tags import look_up_tags
from linking.subjects import window_of
from linking.voices import independent

MOST_POSTS = 5


@dataclass(frozen=True)
class Card:
    offer_id: int
    article: Article
    hashtag: Hashtag
    posts: list[Post]
    in_dispute: list[Label]  # only for whoever settles it


def cards_of(offers: Sequence[Offer], now: datetime) -> list[Card]:
    article_ids = {offer.article_id for offer in offers}
    articles = Article.objects.select_related("outlet").defer("body").in_bulk(article_ids)
    hashtags = Hashtag.objects.in_bulk({offer.hashtag_id for offer in offers})
    post_ids = [
        [*offer.example_ids, *_sample(articles[offer.article_id], hashtags[offer.hashtag_id], now)]
        for offer in offers
    ]
    posts = {post.pk: post for post in shown_posts([id for ids in post_ids for id in ids], now)}
    return [
        Card(
            offer.pk,
            articles[offer.article_id],
            hashtags[offer.hashtag_id],
            [posts[id] for id in dict.fromkeys(ids) if id in posts][:MOST_POSTS],
            _in_dispute(offer) if offer.queue == Queue.DISAGREEMENTS else [],
        )
        for offer, ids in zip(offers, post_ids, strict=True)
    ]


def _sample(article: Article, hashtag: Hashtag, now: datetime) -> list[int]:
    """The ranker's examples are the tag at its best. These show how else it was used."""
    uses = look_up_tags([hashtag.name], [], window_of(article.current_from, now))
    return [post.id for use in uses for post in independent(use.sample, MOST_POSTS)]


def _in_dispute(offer: Offer) -> list[Label]:
    article, hashtag = PAIR(offer)
    labels = Label.objects.filter(article=article, hashtag=hashtag).order_by("given_at", "id")
    return deciding_labels(list(labels))
