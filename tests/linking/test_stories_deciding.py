import numpy as np
import pytest

from ingestion.base.meaning_model import DIMENSIONS
from linking.meanings import unit
from linking.stories.deciding import Item, Neighbourhood
from linking.stories.wording import Wording, own_text
from tests.factories import DAY, HOUR, NOW

AXES = np.eye(DIMENSIONS, dtype=np.float32)


def item(number, meaning):
    return Item(number, number, NOW, unit(meaning), frozenset([f"word{number}"]), {})


def grouped(items):
    around = Neighbourhood([])
    for one in items:
        around.put(one, next(iter(around.stories_for(one)), one.id))
    return around.story_of


def test_a_chain_of_similar_articles_does_not_join_its_ends():
    angles = np.linspace(0, np.pi / 2, 10)
    stories = grouped(
        item(n, np.cos(a) * AXES[0] + np.sin(a) * AXES[1]) for n, a in enumerate(angles)
    )
    assert stories[0] == stories[1] != stories[9]


def test_likeness_that_would_join_two_articles_is_not_enough_inside_a_saga():
    def saga(numbers):
        return [item(n, 0.78**0.5 * AXES[0] + 0.22**0.5 * AXES[n]) for n in numbers]

    earlier = [(one, one.id) for one in saga(range(2, 40))]
    (new,) = saga([1])
    assert Neighbourhood(earlier[:1]).stories_for(new) == [2]
    assert Neighbourhood(earlier).stories_for(new) == []


@pytest.mark.parametrize(
    ("earlier", "age", "headline", "expected"),
    [
        ("Quay Talk: Cod is dear", DAY, "Quay Talk: Nets are cheap", "Nets are cheap"),
        ("Your Monday Briefing", DAY, "Your Tuesday Briefing", ""),
        ("Corrections, June 14", DAY, "Corrections, June 15", ""),
        ("Mayor resigns", HOUR, "Mayor resigns", "Mayor resigns"),
        ("Cod is dear", DAY, "Storm Ada: Pier is lost", "Storm Ada: Pier is lost"),
    ],
)
def test_only_titles_that_recur_are_left_out(earlier, age, headline, expected):
    assert own_text(Wording(headline, "", NOW), [Wording(earlier, "", NOW - age)]) == expected


def test_a_stock_summary_is_left_out_from_its_third_use():
    stock = "Get the news of the harbour in your inbox before the first boat sails."
    first, second, third = (
        Wording(f"{goods} cost more than they ever have", stock, NOW)
        for goods in ("Nets", "Leeks", "Oars")
    )
    assert stock in own_text(second, [first])
    assert own_text(third, [first, second]) == third.headline
