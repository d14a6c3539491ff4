"""What must hold of any address, hashtag, post, phrase or rule. conftest.py seeds them."""

import unicodedata
from urllib.parse import quote, urlencode

from hypothesis import assume, given
from hypothesis import strategies as st

from ingestion.sources.x.rules import Rule, clauses_for, pack
from ingestion.text.hashtags import as_prose, find_hashtags, tag_name
from ingestion.text.phrases import PhraseMatcher, make_phrases, phrase_terms
from ingestion.text.plain import html_to_text, one_line, shorten, storable
from ingestion.text.terms import fold, terms
from ingestion.text.urls import LONGEST_URL, find_links, link_key

ANY_TEXT = st.text(st.characters(exclude_categories=()))
# Random characters would hardly ever make a link, a tag or an element.
PIECES = ["http://", "https://", "www.", "a.example", "/", "?", "=", "&", "#", "＃", "%", "%e9"]
PIECES += [":", "80", "@", "[", "]", "amp", ".", " ", "\n", "<b>", "<", "é", "ß", "İ", "\0", "Tag"]
MESS = st.lists(st.sampled_from(PIECES) | ANY_TEXT, max_size=12).map("".join)

# None of these letters spells "amp", "www" or a tracking parameter.
NAME = st.text("bdfghé", min_size=1, max_size=6)
PAGES = st.tuples(
    st.sampled_from(["lantern.example", "news.lantern.example", "courier.example:8000"]),
    st.lists(NAME, max_size=3).map(tuple),
    st.dictionaries(NAME, NAME, max_size=3),
)
TAGS = st.text("abcXYZéÑßΣж漢_19", max_size=12).map(lambda rest: f"t{rest}")
WORDS = st.sampled_from(["ferry", "Ferries", "strike", "harbour", "crew", "night", "the", "café"])
SENTENCES = st.lists(WORDS, max_size=5).map(" ".join)


@st.composite
def spelled(draw, page):
    """One of the ways in which a page's address gets written."""
    host, path, query = page

    def either(*ways):
        return draw(st.sampled_from(ways))

    tracking = either([], [("utm_source", "x")], [("fbclid", "1"), ("CMP", "share")])
    parameters = urlencode(draw(st.permutations([*query.items(), *tracking])))
    return (
        either("http://", "https://")
        + either("", "www.", "m.")
        + either(host, host.upper())
        + "".join(f"/{either(part, quote(part))}" for part in path)
        + either("", "/", "/amp/" if path else "")
        + (f"?{parameters}" if parameters else either("", "?"))
        + either("", "#top")
    )


@given(PAGES, PAGES, st.data())
def test_two_addresses_share_a_key_only_if_they_name_one_page(page, other, data):
    key, again, others = (link_key(data.draw(spelled(one))) for one in (page, page, other))
    assert key == again == link_key(f"https://{key}") != ""
    assert (key == others) == (page == other)


@given(MESS)
def test_any_link_has_a_storable_key_or_none(text):
    for link in (text, f"https://{text}", *find_links(text)):
        key = link_key(link)
        assert storable(key) == key
        assert len(key.encode()) <= LONGEST_URL


@given(st.lists(TAGS, max_size=4), st.sampled_from([" ", ", ", "! ", "\n", ") ("]))
def test_the_tags_that_were_written_are_the_tags_that_are_found(tags, between):
    text = between.join(["https://lantern.example/#not ", *(f"#{tag}" for tag in tags)])
    assert find_hashtags(text) == tags
    assert "#" not in as_prose(text)


@given(TAGS, st.sampled_from([str.upper, str.lower, str.title]), st.sampled_from(["NFC", "NFD"]))
def test_case_and_composition_make_no_new_tag(tag, case, form):
    assert tag_name(f"#{unicodedata.normalize(form, case(tag))}") == tag_name(tag) != ""


@given(MESS)
def test_the_tags_and_terms_of_any_post_can_be_stored_and_found_again(text):
    names = [tag_name(tag) for tag in find_hashtags(text)]
    assert [tag_name(name) for name in names] == names
    assert all(term and storable(term) == term and " " not in term for term in terms(text))
    assert terms(fold(text)) == terms(text)


@given(MESS, st.integers(1, 40))
def test_tidy_text_is_one_storable_line_that_tidying_leaves_alone(text, length):
    for tidy in (one_line(text), html_to_text(text)):
        assert one_line(tidy) == storable(tidy) == tidy
        assert "\n" not in tidy
        assert tidy.startswith(short := shorten(tidy, length))
        assert len(short) <= length


@given(SENTENCES, NAME)
def test_links_names_and_capitals_do_not_change_a_posts_terms(text, name):
    assert terms(f"RT @{name}: {text.upper()} https://t.example/{name}") == terms(text)


@given(st.lists(SENTENCES, max_size=20), SENTENCES)
def test_the_matcher_finds_what_trying_every_phrase_would(phrases, post):
    present = set(terms(post))
    expected = {phrase for phrase in phrases if set() < set(terms(phrase)) <= present}
    assert sorted(PhraseMatcher(phrases).matches(terms(post))) == sorted(expected)


@given(st.lists(SENTENCES, max_size=6))
def test_an_articles_phrases_are_distinct_and_match_a_post_with_all_its_keywords(keywords):
    phrases = make_phrases(keywords)
    assert len({phrase_terms(phrase) for phrase in phrases}) == len(phrases)
    assert all(len(phrase_terms(phrase)) > 1 for phrase in phrases)
    assert set(PhraseMatcher(phrases).matches(terms(" ".join(keywords)))) == set(phrases)


@given(st.dictionaries(MESS, st.sampled_from([100, 5]), max_size=15), st.integers(30, 200))
def test_packed_rules_fit_read_back_and_lose_only_what_could_never_fit(phrases, longest):
    clauses = clauses_for(phrases)
    assume(clauses)
    rules = pack(clauses, longest)
    assert all(len(str(rule)) <= longest and Rule.parse(str(rule)) == rule for rule in rules)
    fitting = [one for one in clauses.items() if len(str(Rule(one[:1], one[1]))) <= longest]
    assert sorted((one, rule.percent) for rule in rules for one in rule.clauses) == sorted(fitting)
