"""Why an article has no recommended hashtag."""

from datetime import datetime, timedelta

from ingestion.models import Post, Source
from linking.evidence import Evidence, SeenPost, Subject, Window
from linking.gathering.posts import matching_posts, seen
from linking.gathering.vectors import post_vectors
from linking.meanings import meaning_of
from linking.models import Silence
from linking.subjects import window_of
from linking.voices import without_echoes

POSTS_READ = 20  # of those with tags, and of those without
ON_TOPIC = 0.4  # the cosine of a post's meaning and the article's
FEWEST_VOICES = 2
# With no source of our own, posts this recent mean that something else is supplying them.
STILL_ARRIVING = timedelta(hours=1)


def why_nothing(evidence: Evidence, as_of: datetime, now: datetime) -> Silence:
    window = window_of(evidence.subject.published_at, as_of)
    subject = evidence.subject
    untagged = seen(matching_posts(subject.phrases, window, tagged=False)[: POSTS_READ * 5])
    with_tags = _on_topic(subject, list(evidence.matches))
    without_tags = _on_topic(subject, untagged)
    if len({post.person for post in with_tags}) >= FEWEST_VOICES:
        return Silence.NO_FIT
    if len({post.person for post in with_tags + without_tags}) >= FEWEST_VOICES:
        return Silence.NO_HASHTAGS
    if not subject.phrases:
        return Silence.NO_KEYWORDS
    return Silence.NO_CONVERSATION if _was_listening(window, now) else Silence.NO_SOURCE


def _on_topic(subject: Subject, posts: list[SeenPost]) -> list[SeenPost]:
    read = without_echoes(posts, POSTS_READ)
    vectors = post_vectors(read)
    return [post for post in read if vectors[post.id] @ meaning_of(subject.text) >= ON_TOPIC]


def _was_listening(window: Window, now: datetime) -> bool:
    _, end = window
    if end < now:
        return Post.objects.filter(created_at__range=window).exists()
    recent = Post.objects.filter(created_at__range=(end - STILL_ARRIVING, end))
    return Source.objects.running().exists() or recent.exists()
