import pytest
from hypothesis import given
from hypothesis import strategies as st

from ingestion.text.hashtags import find_hashtags, tag_name
from ingestion.text.phrases import phrase_terms
from ingestion.text.plain import html_to_text, shorten
from ingestion.text.terms import terms


def test_cleaning_drops_stop_words_punctuation_links_and_names_and_stems_the_rest():
    post = (
        "RT @ansa: The crews’ ferries aren’t sailing! https://t.example/ferry #Strikes @b@c.example"
    )
    assert terms(post) == ["crew", "ferri", "sail", "strike"]


def test_initials_match_with_or_without_stops():
    assert terms("The F.B.I. chief") == terms("the FBI's chief") == ["fbi", "chief"]


def test_phrases_match_whole_words_only():
    assert not phrase_terms("iot air") & set(terms("Patriot games with Claire"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("#1st (#café) ＃wide #covid-19", ["1st", "café", "wide", "covid"]),
        ("#2027 a#b #a#b https://example.com/#x &#39;", []),
        ("#हिन्दी", ["हिन्दी"]),
        ("☀️#sun #️⃣", ["sun"]),
    ],
)
def test_hashtags_are_found_by_the_rules_of_x(text, expected):
    assert find_hashtags(text) == expected


def test_spellings_of_a_tag_share_a_name():
    assert {tag_name(tag) for tag in ("#Café", "cafe\u0301", "CAFÉ", "＃café")} == {"café"}


@pytest.mark.parametrize("spelling", ["", "2027", "two words", "a\0b", "\ud83d", "a" * 10_000])
def test_what_cannot_be_a_tag_has_no_name(spelling):
    assert tag_name(spelling) == ""


@given(st.text())
def test_a_name_is_its_own_name(spelling):
    assert tag_name(tag_name(spelling)) == tag_name(spelling)


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<p>One</p><p>two&nbsp;&amp; <b>th</b>ree<br>four</p>", "One two & three four"),
        ("Safe<script>alert(1)</script><style>p{}</style>", "Safe"),
        ("3 < 4 and N\0UL", "3 < 4 and NUL"),
        ("Before <![ odd ]> after", "Before after"),
    ],
)
def test_html_becomes_one_line_of_text(markup, text):
    assert html_to_text(markup) == text


def test_shortening_keeps_words_whole_where_it_can():
    assert [shorten("ferry strike", n) for n in (3, 5, 11, 12)] == [
        "fer",
        "ferry",
        "ferry",
        "ferry strike",
    ]
