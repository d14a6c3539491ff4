"""Why an article has no recommended hashtag."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from ingestion.base.meaning_model import ON_TOPIC
from ingestion.models import Post, Source
from linking.evidence import SeenPost, Subject, Window
from linking.gathering.posts import matching_posts, seen
from linking.gathering.vectors import post_vectors
from linking.meanings import meaning_of
from linking.models import Silence, Withheld
from linking.ranking import Ranked
from linking.subjects import window_of
from linking.voices import independent

MOST_UNTAGGED = 1000
POSTS_READ = 20  # of those with tags, and of those without
FEWEST_VOICES = 2
# With no source of our own, posts this recent mean that something else is supplying them.
STILL_ARRIVING = timedelta(hours=1)


def why_nothing(ranked: Ranked, as_of: datetime, now: datetime) -> str:
    """A `Silence`, or "" if a tag is recommended."""
    if any(tag.recommended for tag in ranked.tags):
        return ""
    subject = ranked.evidence.subject
    if subject.is_foreign:
        return Silence.NOT_ENGLISH
    window = window_of(subject.published_at, as_of)
    untagged = matching_posts(subject.phrases, window, tagged=False).filter(repost_of="")
    with_tags = _on_topic(subject, ranked.evidence.matches)
    without_tags = _on_topic(subject, seen(untagged[:MOST_UNTAGGED]))
    pushed = {tag.tag for tag in ranked.tags if tag.withheld not in ("", Withheld.EMPTY)}
    honest = [post for post in with_tags if not pushed.issuperset(post.tags)]
    if len(without_tags) >= FEWEST_VOICES > len(honest):
        return Silence.NO_HASHTAGS
    if len(independent(honest + without_tags, FEWEST_VOICES)) == FEWEST_VOICES:
        return Silence.NO_FIT
    if len(honest) < len(with_tags):
        return Silence.ONLY_SPAM
    if not subject.phrases:
        return Silence.NO_KEYWORDS
    return Silence.NO_CONVERSATION if _was_listening(window, now) else Silence.NO_SOURCE


def _on_topic(subject: Subject, posts: Iterable[SeenPost]) -> list[SeenPost]:
    read = independent(posts, POSTS_READ)
    vectors = post_vectors(read)
    return [post for post in read if vectors[post.id] @ meaning_of(subject.text) >= ON_TOPIC]


def _was_listening(window: Window, now: datetime) -> bool:
    _, end = window
    if end < now:
        return Post.objects.filter(created_at__range=window).exists()
    recent = Post.objects.filter(created_at__range=(end - STILL_ARRIVING, end))
    return Source.objects.running().exists() or recent.exists()
