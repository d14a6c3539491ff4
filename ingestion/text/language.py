"""Which language an article is in. In doubt it is English, as the other mistake costs its tags."""

import re
from functools import cache
from typing import Any

import regex

from ingestion.text.terms import words

ENGLISH = "en"
LANGUAGE_TAG = re.compile(r"\s*([a-z]{2,3})(?![a-z])")
CAPITALISED_WORD = regex.compile(r"\p{Lu}[\p{Lu}\p{Ll}]*")

# Common in English and in no other language. Where these abound the model need not be loaded.
TELLTALE_WORDS = frozenset(
    """
    about after and are been but could from has his how its says that the their they this were
    what when which who why with would you your
    """.split()  # noqa: SIM905
)
TELLTALE_SHARE = 0.1

# The model takes terse headlines for Nigerian Pidgin, and figures for "no language".
AS_GOOD_AS_ENGLISH = (ENGLISH, "pcm", "zxx")
# Leads over English, in log-likelihood. No English headline of 12,700 had a lead of 30.
CONVINCING_LEAD = 30
CONVINCING_LEAD_IF_DECLARED = 10


def language_code(tag: str) -> str:
    """The "pt" of "pt-BR", or nothing for what is not a language tag."""
    found = LANGUAGE_TAG.match(tag.lower())
    return found[1] if found else ""


def language_of(text: str, declared: str = "") -> str:
    """An ISO 639 code. Feeds often declare the wrong one, so that only lowers the bar."""
    plain = words(text)
    if sum(word in TELLTALE_WORDS for word in plain) >= TELLTALE_SHARE * len(plain):
        return ENGLISH
    leads = _leads_over_english(text)
    likeliest = max(leads, key=leads.__getitem__)
    if likeliest == declared:
        return likeliest if leads[likeliest] > CONVINCING_LEAD_IF_DECLARED else ENGLISH
    # Names alone can make a headline look foreign, so the other words have to agree.
    others_agree = _leads_over_english(CAPITALISED_WORD.sub("", text))[likeliest] > 0
    return likeliest if leads[likeliest] > CONVINCING_LEAD and others_agree else ENGLISH


def _leads_over_english(text: str) -> dict[str, float]:
    scores = dict(_identifier().rank(text.lower()))
    english = max(scores[code] for code in AS_GOOD_AS_ENGLISH)
    return {code: score - english for code, score in scores.items()}


@cache
def _identifier() -> Any:
    # Half a second and 80 MB, which most processes never need.
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE)
