"""Restoring sentence case to headlines. In Title Case the tagger takes every word for a name."""

import re
from functools import cache
from typing import TYPE_CHECKING

from ingestion.text.terms import STOP_WORDS

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Token

WORD = re.compile(r"[^\W\d_]+")
MID_SENTENCE_WORD = re.compile(r"(?<=[\w,;] )[^\W\d_]+")
SENTENCE_START = re.compile(r"(?:^|(?<=[a-z\d]{2}[.?!] ))\W*\w")
NAME_LABELS = frozenset(
    {"EVENT", "FAC", "GPE", "LAW", "LOC", "NORP", "ORG", "PERSON", "PRODUCT", "WORK_OF_ART"}
)
PLACE_LABELS = frozenset({"GPE", "LOC", "NORP"})
# In a headline in capitals, an unknown word this short is taken for an acronym.
LONGEST_ACRONYM = 3


def sentence_case(nlp: Language, headline: str, context: str) -> str:
    """The headline with capitals only where a sentence has them. `context` is ordinary prose."""
    if not _is_capitalised(headline):
        return headline
    as_in_context: dict[str, str] = {
        word.lower(): word for word in MID_SENTENCE_WORD.findall(context)
    }
    in_capitals = headline.isupper()
    lowered = WORD.sub(lambda word: _lower(word[0], in_capitals), headline)

    def restore(token: Token) -> str:
        word = token.text
        if not word.islower() or word in STOP_WORDS or not WORD.match(word) or _is_negation(token):
            return word
        if word in as_in_context:
            return as_in_context[word]
        if not _in_dictionary(nlp, token):
            short = in_capitals and len(word) <= LONGEST_ACRONYM
            return word.upper() if short else word.capitalize()
        return word.capitalize() if _is_named(token) else word

    restored = "".join(restore(token) + token.whitespace_ for token in nlp(lowered))
    return SENTENCE_START.sub(lambda start: start[0].upper(), restored)


def _is_capitalised(headline: str) -> bool:
    # Title Case leaves short words and function words alone.
    telling = [w for w in headline.split()[1:] if len(w) > 3 and w.lower() not in STOP_WORDS]
    return bool(telling) and not any(word.islower() and word[0].isalpha() for word in telling)


def _lower(word: str, in_capitals: bool) -> str:
    # Title Case does not change FG or McCain, so their capitals are their own.
    return word.lower() if in_capitals or (word.istitle() and len(word) > 1) else word


def _is_negation(token: Token) -> bool:
    """Either half of "can't", which the tokenizer splits into "ca" and "n't"."""
    return any(half.text in ("n't", "n’t") for half in token.doc[token.i : token.i + 2])


def _is_named(token: Token) -> bool:
    if token.ent_type_ in NAME_LABELS:
        return True
    # With no capitals to go by, the tagger runs a place into the noun after it: "Gaza hospital".
    follows_place = token.i > 0 and token.nbor(-1).ent_type_ in PLACE_LABELS
    return token.pos_ == "PROPN" and not follows_place


def _in_dictionary(nlp: Language, token: Token) -> bool:
    return token.is_stop or token.text in _dictionary(nlp) or token.lemma_ in _dictionary(nlp)


@cache
def _dictionary(nlp: Language) -> frozenset[str]:
    """The common words of English, from the lemmatizer's tables."""
    index = nlp.get_pipe("lemmatizer").lookups.get_table("lemma_index")  # type: ignore[attr-defined]
    return frozenset(word for words in index.values() for word in words)
