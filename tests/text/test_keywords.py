import string

import pytest

from ingestion.text.casing import sentence_case
from ingestion.text.keywords import MOST_KEYWORDS, extract_keywords


def keywords(nlp, headline, summary=""):
    return [keyword.text for keyword in extract_keywords(nlp, headline, summary)]


def test_names_come_first_then_repeated_nouns(nlp):
    found = keywords(nlp, "A storm closed the bridge in Dublin", "The bridge will reopen soon.")
    assert found == ["dublin", "bridge", "storm"]


def test_a_name_keeps_its_small_words_but_not_its_article(nlp):
    assert "bank of england" in keywords(nlp, "Savers are angry with the Bank of England")


def test_days_of_the_week_are_not_keywords(nlp):
    assert keywords(nlp, "The bridge closed on Tuesday for a week") == ["bridge"]


def test_singular_and_plural_are_one_keyword(nlp):
    assert keywords(nlp, "The bridge is closed", "Other bridges are open.") == ["bridge"]


def test_a_long_summary_gives_only_the_best_few(nlp):
    summary = "They sold apples, pears, plums, figs, dates, limes, melons, grapes and cherries."
    assert len(keywords(nlp, "The market reopens", summary)) == MOST_KEYWORDS


@pytest.mark.parametrize("headline", ["?!", "It is what it is", "🙂"])
def test_a_headline_may_have_none(nlp, headline):
    assert keywords(nlp, headline) == []


def test_the_summary_says_which_words_are_names(nlp):
    restored = sentence_case(nlp, "Voters Turn Against Baker Over Taxes", "Many say Baker lied.")
    assert restored == "Voters turn against Baker over taxes"


def test_sentence_case_is_left_alone(nlp):
    assert sentence_case(nlp, "Voters turn against Baker", "") == "Voters turn against Baker"


@pytest.mark.parametrize("recase", [string.capwords, str.upper])
@pytest.mark.parametrize(
    ("headline", "summary"),
    [
        ("Ferry strike closes the harbour", ""),
        ("Fire closes Texas hospital for a week", ""),
        ("Farmers can’t sell their milk in France", ""),
        ("Voters turn against Baker over taxes", "Many say Baker lied."),
    ],
)
def test_title_case_and_capitals_give_the_keywords_of_sentence_case(nlp, headline, summary, recase):
    assert keywords(nlp, recase(headline), summary) == keywords(nlp, headline, summary)
