from hypothesis import given
from hypothesis import strategies as st

from ingestion.text.phrases import choose_phrases, make_phrases, phrase_terms


def test_one_word_is_never_a_phrase():
    assert make_phrases(["ferry"]) == []


def test_a_pair_that_repeats_a_name_is_dropped():
    assert make_phrases(["ferry strike", "strike", "ferries"]) == ["ferry strike"]


def test_a_shared_phrase_is_paid_for_once():
    wanted = {"a": ["ferry strike", "ferry crews"], "b": ["strikes ferry", "night rotas"]}
    assert choose_phrases(wanted, 3) == {
        "ferry strike": "a",
        "ferry crews": "a",
        "night rotas": "b",
    }


PHRASES = st.tuples(st.integers(0, 9), st.integers(0, 9)).map(lambda n: f"red{n[0]} blue{n[1]}")


@given(st.lists(st.lists(PHRASES, min_size=1, max_size=6), max_size=12), st.integers(1, 20))
def test_nobody_gets_a_second_phrase_until_everyone_has_their_best(lists, budget):
    chosen = choose_phrases(dict(enumerate(lists)), budget)
    bests = {phrases[0] for phrases in lists}
    distinct = {phrase_terms(phrase) for phrases in lists for phrase in phrases}
    assert len(chosen) == min(budget, len(distinct))
    assert bests <= chosen.keys() or chosen.keys() <= bests
