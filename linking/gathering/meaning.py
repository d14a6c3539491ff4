"""The default ranker's evidence: posts are found by their words, then judged by their meaning."""

from collections.abc import Iterable, Sequence
from itertools import chain

from ingestion.base.meaning_model import Vector
from ingestion.text.hashtags import spelled_tags, spelling_in, tag_words
from linking.evidence import (
    TYPICAL_EMBEDDED,
    Background,
    EmbeddedEvidence,
    SeenPost,
    Subject,
    Watch,
    Window,
)
from linking.gathering.nearest import nearest_posts
from linking.gathering.posts import bag_of, sample_background
from linking.gathering.tags import SAMPLE, by_tag, commonest, look_up_tags
from linking.gathering.vectors import post_vectors
from linking.meanings import meaning_of, stacked, unit
from linking.voices import without_echoes

NEWEST_OF_BAG = 100
POSTS_EMBEDDED = 100
NEAREST = 30
# How many candidates each way of proposing them may add.
FROM_NEAREST, FROM_NAMES, FROM_POPULAR = 30, 14, 10
POPULAR_TAGS = 100
EMBEDDED_PER_POPULAR_TAG = 3
CLOSEST_EMBEDDED = 3


def gather_meanings(subject: Subject, window: Window) -> EmbeddedEvidence:
    article = meaning_of(subject.text)
    background = sample_background(window, subject.unseen_posts)
    matches, watch = _matches(subject, background, window)
    distinct = without_echoes(matches, POSTS_EMBEDDED)
    embedded = by_tag(distinct)
    everyday = by_tag(background.posts)
    popular = {
        tag: everyday[tag][-EMBEDDED_PER_POPULAR_TAG:] for tag in commonest(everyday, POPULAR_TAGS)
    }
    vectors = post_vectors(chain(distinct, *popular.values()))

    def by_meaning(posts: Iterable[SeenPost]) -> list[SeenPost]:
        return sorted(posts, key=lambda post: -float(vectors[post.id] @ article))

    nearest = by_meaning(distinct)[:NEAREST]
    stems = [term for term in subject.terms if len(term) > 3]
    alike = {tag: posts for tag, posts in by_tag(matches).items() if any(s in tag for s in stems)}
    names = {
        tag: meaning_of(tag_words(spelling_in(posts[0].text, tag)))
        for tag, posts in (everyday | alike | embedded).items()
    }
    uses = {
        tag: unit(names[tag] + stacked(vectors[post.id] for post in posts).mean(axis=0))
        for tag, posts in popular.items()
    }
    proposed = {
        *list(by_tag(nearest))[:FROM_NEAREST],
        *spelled_tags(subject.text),
        *_nearest_to(article, names, FROM_NAMES),
        *_nearest_to(article, uses, FROM_POPULAR),
    }
    candidates = look_up_tags(proposed, matches, window, subject.unseen_posts)

    typical = {one.tag: without_echoes(one.sample, SAMPLE, per_person=SAMPLE) for one in candidates}
    read = {
        one.tag: [
            *typical[one.tag][:TYPICAL_EMBEDDED],
            *without_echoes(one.matches, CLOSEST_EMBEDDED),
            *embedded.get(one.tag, []),
        ]
        for one in candidates
    }
    vectors |= post_vectors(post for post in chain(*read.values()) if post.id not in vectors)
    closest = {tag: without_echoes(by_meaning(posts), SAMPLE) for tag, posts in read.items()}
    return EmbeddedEvidence(
        subject, background, matches, candidates, watch, vectors, nearest, typical, closest
    )


def _matches(
    subject: Subject, background: Background, window: Window
) -> tuple[list[SeenPost], Watch]:
    """The posts that are most like the article in their words, and what it takes to join them."""
    profile = background.article_profile(subject)
    weights = background.profile(profile)
    # Where every word is too common to look up alone, the bag still finds them in pairs.
    bag = bag_of(subject, window, NEWEST_OF_BAG)
    by_words = nearest_posts(weights, background, window, subject.unseen_posts)
    found = {post.id: post for post in [*by_words, *bag]}
    matches = sorted(found.values(), key=lambda post: -background.likeness(profile, post))
    sums = sorted(Watch(weights, 0).weight_of(post.terms) for post in matches)
    return matches, Watch(weights, sums[-NEAREST] if len(sums) >= NEAREST else 0)


def _nearest_to(article: Vector, tags: dict[str, Vector], most: int) -> Sequence[str]:
    likeness = dict(zip(tags, (stacked(tags.values()) @ article).tolist(), strict=True))
    return sorted(tags, key=lambda tag: (-likeness[tag], tag))[:most]
