"""Keywords: the names and nouns of a headline and its sub-headline."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import TYPE_CHECKING

from ingestion.text.casing import NAME_LABELS, sentence_case
from ingestion.text.phrases import make_phrases, phrase_terms
from ingestion.text.terms import terms, words

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc, Token

MOST_KEYWORDS = 8
LONGEST_TYPED = 60
LONGEST_NAME = 4  # terms; a longer run is a mistake of the tagger, and no post would match it

# Every day's news has these, whatever it is about.
CALENDAR_WORDS = frozenset(
    """
    monday tuesday wednesday thursday friday saturday sunday today tonight tomorrow yesterday
    day days week weeks weekend month months year years time
    """.split()  # noqa: SIM905
)


@dataclass(frozen=True)
class FoundKeyword:
    text: str
    is_name: bool


def extract_keywords(nlp: Language, headline: str, sub_headline: str) -> list[FoundKeyword]:
    """Best first: names before nouns, then the most repeated, then in reading order."""
    found: dict[tuple[str, ...], FoundKeyword] = {}
    for text in (sentence_case(nlp, headline, sub_headline), sub_headline):
        for keyword in _names_and_nouns(nlp(text)):
            key = tuple(terms(keyword.text))
            if not key or keyword.text in CALENDAR_WORDS:
                continue
            if key not in found or keyword.is_name > found[key].is_name:
                found[key] = keyword

    counts = Counter(terms(f"{headline} {sub_headline}"))
    best = sorted(found, key=lambda key: (not found[key].is_name, -max(counts[t] for t in key)))
    return [found[key] for key in best[:MOST_KEYWORDS]]


def typed_keywords(typed: str) -> list[str]:
    """An editor's, with commas or lines between them. Raises ValueError for what cannot work."""
    parts = (" ".join(words(part)) for part in re.split(r"[,;\n]", typed))
    keywords = list(dict.fromkeys(filter(None, parts)))
    if len(keywords) > MOST_KEYWORDS:
        raise ValueError(f"Give at most {MOST_KEYWORDS}.")
    for keyword in keywords:
        if len(keyword) > LONGEST_TYPED:
            raise ValueError(f"Put commas between them: each has at most {LONGEST_TYPED} letters.")
        if not phrase_terms(keyword):
            raise ValueError(f"“{keyword}” is too common a word to look for.")
    if keywords and not make_phrases(keywords):
        raise ValueError("One word alone matches too much. Give two or more.")
    return keywords


def _names_and_nouns(doc: Doc) -> Iterator[FoundKeyword]:
    for is_name, run in groupby(doc, key=_is_part_of_name):
        if not is_name:
            yield from (FoundKeyword(_wording(t.text), False) for t in run if _is_noun(t))
            continue
        for name in _split_at_entities(list(run)):
            whole = _wording(doc[name[0].i : name[-1].i + 1].text)
            if len(terms(whole)) <= LONGEST_NAME:
                yield FoundKeyword(whole, True)
            else:
                yield from (FoundKeyword(_wording(t.text), True) for t in name if _is_noun(t))


def _is_noun(token: Token) -> bool:
    return token.pos_ in ("NOUN", "PROPN")


def _is_part_of_name(token: Token) -> bool:
    # The model's entities miss names such as "Fine Gael" and "FG", which its tagger gets right.
    proper_noun = token.pos_ == "PROPN" and not token.text.islower()
    return proper_noun or token.ent_type_ in NAME_LABELS


def _split_at_entities(tokens: list[Token]) -> list[list[Token]]:
    """Keep "President" apart from "Ada Quill", and one name from the name that follows it."""
    names = [[tokens[0]]]
    for previous, token in pairwise(tokens):
        if token.ent_iob_ == "B" or previous.tag_ == "POS":
            names.append([])
        names[-1].append(token)
    return names


def _wording(text: str) -> str:
    """Folded, and without a leading "the" or a trailing possessive."""
    plain = [word.removesuffix("'s") for word in words(text)]
    meaningful = [index for index, word in enumerate(plain) if terms(word)]
    return " ".join(plain[meaningful[0] : meaningful[-1] + 1]) if meaningful else ""
