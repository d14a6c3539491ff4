import pytest

from linking.stories import rising
from linking.stories.editing import merge_stories
from linking.stories.missing import find_leads, set_dismissed
from linking.stories.models import Lead
from linking.stories.rising import rising_tags
from tests.factories import DAY, FERRY_VOICES, HOUR, MINUTE, NOW, make_posts
from tests.story_factories import (
    STRIKE,
    STRIKE_AGAIN,
    WHALE,
    give_tags,
    group_due,
    publish,
    story_of,
)

pytestmark = pytest.mark.django_db

FARES = ("Marrowby ferry fares to rise", "Passengers will pay more, as crews and fuel cost more.")
BAKING = ["Sourdough is rising", "Lemon cake with almonds", "My scones came out flat"]


def talk(tag, people, at=NOW - MINUTE, texts=FERRY_VOICES):
    for person in range(people):
        make_posts(f"{texts[person % len(texts)]} #{tag}", at=at, author_id=f"{tag}{person}")


def collected(*hours_back):
    for hours in hours_back:
        talk("weather", 1, NOW - hours * HOUR - MINUTE)


def open_leads(now=NOW):
    group_due(now)
    find_leads(now)
    return sorted(map(str, Lead.objects.filter(dismissed_at=None)))


@pytest.fixture
def beat():
    collected(2, 3, 4)
    return publish(FARES, at=NOW - 3 * DAY)


def test_a_rise_is_in_people_against_the_hours_that_were_collected():
    for hours in (2, 3):
        talk("steady", 10, NOW - hours * HOUR - MINUTE)
        talk("surging", 2, NOW - hours * HOUR - MINUTE)
    talk("steady", 12)
    talk("surging", 12)
    talk("later", 12, NOW + MINUTE)
    make_posts(*(f"Look {n} #onevoice" for n in range(30)), at=NOW - MINUTE, author_id="1")
    assert [(rise.people, rise.usual_people) for rise in rising_tags(NOW)] == [(12, 2)]


def test_nothing_rises_when_collection_has_just_begun():
    talk("ferrystrike", 12)
    assert rising_tags(NOW) == []


def test_a_tag_of_every_noon_is_not_rising(beat):
    talk("lunch", 11, NOW - DAY - MINUTE)
    talk("lunch", 12)
    assert rising_tags(NOW) == []


def test_a_tag_too_busy_to_count_is_estimated(beat, monkeypatch):
    monkeypatch.setattr(rising, "MOST_USES_READ", 10)
    for minute in range(1, 60, 2):
        make_posts("No boats #ferrystrike", at=NOW - minute * MINUTE, author_id=str(minute))
    assert rising_tags(NOW)[0].people == pytest.approx(30, abs=3)


def test_only_conversations_near_our_beats_and_with_a_subject_are_leads(beat):
    talk("ferrystrike", 12)
    talk("baking", 12, texts=BAKING)
    talk("breakingnews", 12)
    assert open_leads() == ["#ferrystrike"]
    assert (Lead.objects.get().people, Lead.objects.get().nearest) == (12, beat)
    assert open_leads(NOW + 2 * HOUR) == []


def test_a_conversation_closes_when_its_tag_is_recommended_for_an_article_of_ours(beat):
    talk("ferrystrike", 12)
    assert open_leads() == ["#ferrystrike"]
    give_tags(publish(("What now?", "")), "ferrystrike")
    assert open_leads() == []


def test_a_rivals_story_near_our_beats_is_a_lead_until_we_cover_it(beat):
    publish(STRIKE, "courier")
    publish(("Violinist wins a prize in Vienna", "The jury praised her Brahms."), "courier")
    assert open_leads() == [STRIKE[0]]
    publish(STRIKE_AGAIN)
    assert open_leads() == []


def test_a_dismissal_outlasts_a_lull_and_a_merge_until_it_is_restored(beat):
    whale = publish(WHALE, "courier", at=NOW - HOUR)
    strike = publish(STRIKE, "courier")
    talk("ferrystrike", 12)
    assert {"#ferrystrike", STRIKE[0]} <= set(open_leads())
    for lead in Lead.objects.exclude(story=story_of(whale)):
        set_dismissed(lead.pk, NOW)
    survivor = merge_stories([story_of(whale), story_of(strike)])
    assert open_leads(NOW + 2 * DAY) == open_leads() == []
    assert survivor.lead.dismissed_at == NOW
    set_dismissed(Lead.objects.get(story=None).pk, None)
    assert open_leads() == ["#ferrystrike"]
