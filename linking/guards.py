"""Tags that are never recommended, whatever they score."""

from itertools import combinations

from linking.evidence import Candidate
from linking.models import Withheld
from linking.voices import is_copy

# Habits of the networks: they ask for followers or label a post as news, and name no subject.
# A filtered stream shows only their posts on our own subjects, so their use cannot give them away.
EMPTY_TAGS = frozenset(
    """
    f4f fb ff follow follow4follow followback followforfollow followfriday followme
    foryou foryoupage fyp l4l like4like likeforlike pleasert repost retweet rt teamfollowback
    trending viral
    breaking breakingnews headlines latestnews news newsupdate topnews
    """.split()  # noqa: SIM905
)
FLOOD = 5  # posts
ORDINARY_WEIGHT = 0.5


def withheld(candidate: Candidate) -> Withheld | None:
    posts = [*candidate.sample, *candidate.matches[: len(candidate.sample)]]
    if candidate.tag in EMPTY_TAGS:
        return Withheld.EMPTY
    if all(post.weight < ORDINARY_WEIGHT for post in posts):
        return Withheld.NEW_ACCOUNTS
    pairs = combinations(posts, 2)
    if candidate.posts >= FLOOD and all(a.person == b.person or is_copy(a, b) for a, b in pairs):
        return Withheld.ONE_VOICE
    return None
