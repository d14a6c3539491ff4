from hypothesis import given
from hypothesis import strategies as st

from ingestion.sources.x.rules import LONGEST_RULE, Rule, clause_for, clauses_for, pack, rules_for

WORDS = st.text(st.sampled_from('abcdé"()\\ OR-:'), min_size=2, max_size=40)
PHRASES = st.dictionaries(WORDS, st.sampled_from([100, 100, 5]), max_size=80)


def test_headline_words_are_never_operators():
    assert clause_for('bank of "england" OR (-from:ansa)') == '"bank" "england" "-from:ansa"'


def test_the_papers_400_phrases_take_a_dozen_rules_or_so():
    phrases = {f"ferry{number} strike": 100 for number in range(400)}
    assert len(pack(clauses_for(phrases), LONGEST_RULE)) == 10


@given(PHRASES, PHRASES)
def test_a_change_gives_each_phrase_one_rule_and_keeps_the_rules_that_it_can(before, added):
    present = [Rule.parse(str(rule)) for rule in rules_for(clauses_for(before), [])]
    wanted = clauses_for(dict(list(before.items())[1:]) | added)
    rules = rules_for(wanted, present)
    got = [(clause, rule.percent) for rule in rules for clause in rule.clauses]
    assert sorted(got) == sorted(wanted.items())
    assert all(len(str(rule)) <= LONGEST_RULE for rule in rules)
    assert rules_for(clauses_for(before), present) == present
