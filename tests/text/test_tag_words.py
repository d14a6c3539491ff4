import pytest

from ingestion.text.hashtags import as_prose, spelled_tags, spelling_in, tag_words


@pytest.mark.parametrize(
    ("spelling", "words"),
    [
        ("OdileBrannock", "odile brannock"),
        ("ferrystrike", "ferry strike"),
        ("FERRYSTRIKE", "ferry strike"),
        ("TVLicence2026", "tv licence 2026"),
        ("ferry_strike", "ferry strike"),
        ("CaféStrike", "café strike"),
        ("渡轮", "渡轮"),
    ],
)
def test_a_tag_is_split_by_its_capitals_or_else_by_a_guess(spelling, words):
    assert tag_words(spelling) == words


def test_a_post_reads_as_prose():
    assert (
        as_prose("Join the #FerryStrike https://l.example/#top now") == "Join the ferry strike now"
    )


def test_the_tags_that_a_headline_spells():
    assert spelled_tags("Marrowby's ferry") == {"marrowby", "ferry", "marrowbyferry"}
    assert ("who" in spelled_tags("WHO warns"), "who" in spelled_tags("Man who")) == (True, False)
    assert spelling_in("On #Strike: #FerryStrike", "ferrystrike") == "FerryStrike"
