"""The example that the paper works through (Shi, Ifrim and Hurley, 2014)."""

import pytest

from ingestion.text.keywords import extract_keywords
from ingestion.text.phrases import make_phrases

HEADLINE = "FG fears day of reckoning over Enda Kenny's Seanad gamble"
SUB_HEADLINE = (
    "There is deep concern within the Fine Gael ranks that its populist referendum campaign "
    "misfired so badly"
)


def test_the_papers_keywords_are_the_best_four(nlp):
    # The paper's fifth, "fears", is a verb that its tagger took for a noun.
    keywords = extract_keywords(nlp, HEADLINE, SUB_HEADLINE)
    assert {keyword.text for keyword in keywords[:4]} == {"enda kenny", "fine gael", "fg", "seanad"}


def test_the_papers_keywords_give_the_papers_phrases():
    phrases = make_phrases(["enda kenny", "fine gael", "fg", "fears", "seanad"])
    assert phrases == ["enda kenny", "fine gael", "fg fears", "fg seanad", "fears seanad"]


@pytest.mark.parametrize(
    "headline", ["FG Fears Day of Reckoning Over Enda Kenny’s Seanad Gamble", HEADLINE.upper()]
)
def test_capitals_do_not_change_its_keywords(nlp, headline):
    expected = {keyword.text for keyword in extract_keywords(nlp, HEADLINE, SUB_HEADLINE)}
    assert {keyword.text for keyword in extract_keywords(nlp, headline, SUB_HEADLINE)} == expected
