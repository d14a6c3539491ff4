"""Terms: the stemmed words by which posts, phrases and articles are compared."""

import re
import unicodedata
from functools import lru_cache
from itertools import chain

import Stemmer

from ingestion.text.urls import URL_IN_TEXT

LONGEST_WORD = 60
LONGEST_REMEMBERED = 30  # characters between spaces; what is longer is seldom seen twice

# Function words only. Stock lists also drop words that carry news, such as "bill" and "fire".
STOP_WORDS = frozenset(
    """
    a about above after again against all also am amp an and any are aren't as at be because been
    before being below between both but by can can't cannot could couldn't did didn't do does
    doesn't doing don't down during each few for from further had hadn't has hasn't have haven't
    having he her here hers herself him himself his how i i'd i'll i'm i've if in into is isn't it
    its itself just me might more most mr mrs ms must my myself no nor not now of off on once only
    or other our ours ourselves out over own rt same she should shouldn't so some such than that
    the their theirs them themselves then there these they they're they've this those through to
    too under until up us very via was wasn't we we'll we're we've were weren't what when where
    which while who whom why will with won't would wouldn't you you'll you're you've your yours
    yourself
    """.split()  # noqa: SIM905
)

USER_NAME = re.compile(r"@(?<!\w@)\w+(?:[.@-]\w+)*")
WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*")
DOTTED_INITIALS = re.compile(r"\b(?:[a-z]\.){2,}")


def fold(text: str) -> str:
    """The form in which text is compared: case and Unicode composition do not matter."""
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold())


def words(text: str) -> list[str]:
    """The folded words of a text, without its links and user names."""
    text = fold(text).replace("’", "'")
    text = USER_NAME.sub(" ", URL_IN_TEXT.sub(" ", text))
    text = DOTTED_INITIALS.sub(lambda initials: initials[0].replace(".", "") + " ", text)
    return WORD.findall(text)


def terms(text: str) -> list[str]:
    """The paper's cleaning: no stop words, punctuation, links or user names; the rest stemmed."""
    # No rule of `words` reaches across a space, and most of what lies between spaces recurs.
    runs = text.split()
    each = [_remembered(run) if len(run) <= LONGEST_REMEMBERED else _terms(run) for run in runs]
    return list(chain.from_iterable(each))


def _terms(run: str) -> tuple[str, ...]:
    bare = (word.removesuffix("'s") for word in words(run))
    kept = [word for word in bare if word not in STOP_WORDS and 1 < len(word) <= LONGEST_WORD]
    # A stemmer must not be shared between threads, and costs a microsecond to make.
    return tuple(Stemmer.Stemmer("english", 0).stemWords(kept))


_remembered = lru_cache(maxsize=100_000)(_terms)
