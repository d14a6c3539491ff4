"""Finding hashtags, by the rules of X's twitter-text, and giving each one name."""

from functools import lru_cache

import regex

from ingestion.text.terms import STOP_WORDS, WORD, fold, words
from ingestion.text.urls import URL_IN_TEXT

LONGEST_TAG = 100
MOST_WORDS_SPELLED = 4

_JOINERS = r"\u200c\u200d\u00b7\u05be\u05f3\u05f4\u0f0b\u0f0c\u3003\u301c\u309b\u309c\u30a0\u30fb"
_BODY = rf"\p{{L}}\p{{M}}\p{{Nd}}_{_JOINERS}\ua67e\uff5e"
HASHTAG = regex.compile(
    rf"(?:(?<![&{_BODY}])|(?<=[\ufe0e\ufe0f]))[#＃](?![\ufe0f\u20e3])([{_BODY}]++)(?![#＃]|://)"
)
LETTER = regex.compile(r"[\p{L}\p{M}]")
PART_OF_TAG = regex.compile(r"\p{Lu}+(?![\p{Ll}\p{M}])|\p{Lu}?[\p{Ll}\p{Lo}\p{M}]+|\p{Nd}+")
NEVER_IN_A_TAG = regex.compile(r"[\s#/\p{Cc}\p{Cs}]")


def find_hashtags(text: str) -> list[str]:
    """The hashtags of a text as they are spelled, without the #."""
    if "#" not in text and "＃" not in text:
        return []
    return [tag for tag in HASHTAG.findall(URL_IN_TEXT.sub(" ", text)) if LETTER.search(tag)]


def tag_name(spelling: str) -> str:
    """The name that all spellings of a tag share, or "" for something that cannot be a tag."""
    name = fold(spelling).strip().removeprefix("#").rstrip(".,;:!?")
    usable = len(name) <= LONGEST_TAG and LETTER.search(name) and not NEVER_IN_A_TAG.search(name)
    return name if usable else ""


def spelling_in(text: str, name: str) -> str:
    """How a text spells the tag of that name."""
    return next((tag for tag in find_hashtags(text) if tag_name(tag) == name), name)


def spelled_tags(text: str) -> set[str]:
    """The names that a few consecutive words of a text would make."""
    run = [word.removesuffix("'s").replace("'", "") for word in words(text)]
    lengths = range(1, MOST_WORDS_SPELLED + 1)
    spelled = {"".join(run[start : start + size]) for size in lengths for start in range(len(run))}
    # "WHO" spells #WHO, and "who" does not.
    return spelled - (STOP_WORDS - {fold(word) for word in WORD.findall(text) if word.isupper()})


@lru_cache(maxsize=50_000)
def tag_words(spelling: str) -> str:
    """A tag as the words that it runs together: by its capitals if it has any, else by a guess."""
    import wordninja  # loads its dictionary, which most processes never need

    parts = PART_OF_TAG.findall(spelling)
    if spelling.isascii() and sum(part.isalpha() for part in parts) == 1:
        parts = wordninja.split(spelling)
    return fold(" ".join(parts) or spelling)


def as_prose(text: str) -> str:
    """A post without its links, and with its hashtags as words."""
    return " ".join(HASHTAG.sub(lambda tag: tag_words(tag[1]), URL_IN_TEXT.sub(" ", text)).split())
