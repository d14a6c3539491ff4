"""Tags that are never recommended, whatever they score."""

from ingestion.text.hashtags import tag_words
from linking.evidence import Candidate
from linking.models import Withheld
from linking.voices import independent

# A tag made only of these asks for followers, marks the day or labels a post as news. A filtered
# stream shows only its posts on our own subjects, so its use cannot give it away.
EMPTY_WORDS = frozenset(
    """
    f4f fb ff fyp l4l rt tbt
    back follow for like me page please repost retweet share team trending viral you 4
    alert breaking daily headline headlines latest live news now top update updates world
    monday tuesday wednesday thursday friday saturday sunday today weekend
    feeling flashback funday mood morning motivation thoughts throwback vibes wisdom
    """.split()  # noqa: SIM905
)
# A flood is this many posts for each of a few voices. Fewer is how ordinary people repost.
FLOOD = 10
FEW_VOICES = 5
VOICES_THAT_CLEAR_IT = 3  # the flood itself may be one
ORDINARY_WEIGHT = 0.5


def withheld(candidate: Candidate) -> Withheld | None:
    if candidate.tag in EMPTY_WORDS or set(tag_words(candidate.spelling).split()) <= EMPTY_WORDS:
        return Withheld.EMPTY
    # Passers-by, such as someone who reposts a flood or complains of it, do not vouch for a tag.
    vouching = [
        post for post in candidate.matches if post.weight >= ORDINARY_WEIGHT and not post.repost_of
    ]
    new = sum(post.weight < ORDINARY_WEIGHT for post in candidate.sample)
    if new > len(candidate.sample) / 2 and not vouching:
        return Withheld.NEW_ACCOUNTS
    if _is_flooded(candidate):
        cleared = len(independent(vouching, VOICES_THAT_CLEAR_IT)) == VOICES_THAT_CLEAR_IT
        return None if cleared else Withheld.FLOOD
    return None


def _is_flooded(candidate: Candidate) -> bool:
    if candidate.posts < FLOOD:
        return False
    voices = len(independent(candidate.sample, FEW_VOICES + 1))
    return voices <= FEW_VOICES and candidate.posts >= FLOOD * voices
