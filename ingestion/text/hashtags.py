"""Finding hashtags, by the rules of X's twitter-text, and giving each one name."""

import regex

from ingestion.text.terms import fold
from ingestion.text.urls import URL_IN_TEXT

LONGEST_TAG = 100

_JOINERS = r"\u200c\u200d\u00b7\u05be\u05f3\u05f4\u0f0b\u0f0c\u3003\u301c\u309b\u309c\u30a0\u30fb"
_BODY = rf"\p{{L}}\p{{M}}\p{{Nd}}_{_JOINERS}\ua67e\uff5e"
HASHTAG = regex.compile(
    rf"(?:(?<![&{_BODY}])|(?<=[\ufe0e\ufe0f]))[#＃](?![\ufe0f\u20e3])([{_BODY}]++)(?![#＃]|://)"
)
LETTER = regex.compile(r"[\p{L}\p{M}]")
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
