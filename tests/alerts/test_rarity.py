"""Alerts stay rare, and are still raised, when collection or the stream is out of the ordinary."""

from functools import partial

import pytest

from ingestion.models import Gap, Source, Throttle
from linking.reaction.models import Period
from linking.reaction.periods import note_what_is_new
from linking.reaction.reports import report_on
from linking.stories.editing import add_article
from newsrooms.alerts.brief import brief_message
from newsrooms.alerts.deciding import Rise, decide
from newsrooms.alerts.models import Alert, Delivery, Rule
from newsrooms.alerts.previewing import preview
from newsrooms.alerts.watching import watch
from tests.alerts.test_raising import live_since, one_story
from tests.factories import DAY, FERRY_VOICES, HOUR, MINUTE, NOW, make_article
from tests.reaction_factories import ON_TOPIC, crowd, refreshed, sharing, steadily

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("rule")]


def a_quiet_morning():
    live_since(NOW - DAY)
    steadily(partial(crowd, 2), NOW - 3 * HOUR, NOW - 30 * MINUTE)


def test_steady_sharing_beside_wider_talk_is_not_growth(article, rule):
    a_quiet_morning()
    alerts = []
    for step in range(7):
        at, thirds = NOW + step * 10 * MINUTE, 1 if step else 3
        sharing(article, 6 * thirds, at, 10 * MINUTE * thirds)
        crowd(30 * thirds, end=at, over=10 * MINUTE * thirds)
        alerts += watch(at)
    assert len(alerts) == len(preview(rule, [], at).fired) == 1


def test_a_rise_is_not_held_to_its_own_beginning():
    live_since(NOW - DAY)
    young = make_article(at=NOW - HOUR - MINUTE)
    steadily(partial(crowd, 4), NOW - HOUR, NOW - 30 * MINUTE)
    steadily(partial(crowd, 14), NOW - 30 * MINUTE, NOW)
    crowd(10, end=NOW + 15 * MINUTE, over=15 * MINUTE)
    assert [alert.article for alert in watch(NOW + 15 * MINUTE)] == [young]


@pytest.mark.parametrize(("usual", "occasions"), [(1, ["grown"]), (3, [])])
def test_after_a_lull_a_surge_alerts_again_only_if_far_more_unusual(usual, occasions):
    def rise(people, usual):
        return Rise(1, 1, "sharing", people, people / usual, NOW)

    episodes = []
    (first,) = decide([rise(16, 4)], episodes, NOW)
    (later,) = decide([rise(18, usual)], episodes, NOW + 6 * HOUR)
    assert [one.occasion for one in (first, later) if one.occasion] == ["first", *occasions]


def test_two_rules_give_one_channel_one_message(article, web):
    web.channel()
    Rule.objects.create(name="Transport", words="ferry", watching_since=NOW - DAY)
    sharing(article, 40)
    assert (len(watch(NOW)), Delivery.objects.count()) == (2, 1)


def test_muting_what_a_channel_was_sent_stops_other_rules_telling_it_too(article, web):
    both, transport_only = web.channel(), web.channel()
    transport = Rule.objects.create(name="Transport", words="ferry", watching_since=NOW - DAY)
    transport_only.rules.add(transport)
    sharing(article, 40)
    watch(NOW)
    Alert.objects.filter(deliveries__channel=both).update(is_muted=True)
    sharing(article, 200, NOW + 30 * MINUTE)
    assert [alert.rule for alert in watch(NOW + 30 * MINUTE)] == [transport]
    assert (both.deliveries.count(), transport_only.deliveries.count()) == (1, 2)


def test_a_spent_budget_does_not_make_other_networks_look_busy():
    live_since(NOW - DAY)
    x = Source.objects.create(network="x", heard_from=NOW - DAY, heard_until=NOW + DAY)
    articles = [make_article(f"Report {n}", [], NOW - 13 * HOUR) for n in range(8)]

    def people(on_x, **when):
        crowd(on_x, ["Lunch"], **when)
        for article in articles:
            sharing(article, 20, network="bluesky", **when)

    steadily(partial(people, 1200), NOW - 2 * HOUR, NOW + HOUR)
    Gap.objects.create(source=x, start=NOW + HOUR, end=NOW + DAY, cause="budget")
    assert steadily(partial(people, 0), NOW + HOUR, NOW + 5 * HOUR) == []


def test_a_big_unrelated_event_hides_no_surge():
    live_since(NOW - 2 * DAY)
    articles = [make_article(f"Report {n}", [], NOW - 13 * HOUR) for n in range(8)]

    def as_usual(**when):
        crowd(100, ["Lunch"], **when)
        for article in articles:
            sharing(article, 5, **when)

    at = NOW + 90 * MINUTE
    crowd(140, ["Lunch"], at - DAY)
    steadily(as_usual, NOW - 2 * HOUR, NOW + HOUR)
    as_usual(end=at, over=30 * MINUTE)
    crowd(1000, ["What a goal in the cup final"], at)
    sharing(articles[0], 70, at)
    assert [alert.article for alert in watch(at)] == articles[:1]


def test_the_end_of_sampling_is_no_rise(article):
    live_since(NOW - DAY)
    sampled = {"start": NOW - 3 * HOUR, "end": NOW, "percent": 10, "posts_per_hour": 100}
    Throttle.objects.create(phrase="ferry strike", **sampled)
    steadily(partial(crowd, 5), NOW - 3 * HOUR, NOW)
    assert steadily(partial(crowd, 50), NOW, NOW + HOUR) == []


def test_an_outage_is_no_lull(article):
    source = live_since(NOW - DAY)
    sharing(article, 40)
    watch(NOW)
    Gap.objects.create(source=source, start=NOW, end=NOW + 13 * HOUR, cause="outage")
    sharing(article, 25, NOW + 13.5 * HOUR, 30 * MINUTE)
    assert watch(NOW + 13.5 * HOUR) == []


def test_a_gap_has_no_figure_rather_than_a_falling_zero(article):
    live_since(NOW - DAY)
    steadily(partial(sharing, article, 40), NOW - HOUR, NOW)
    Source.objects.update(heard_until=NOW - 2 * MINUTE)
    watch(NOW + 35 * MINUTE)
    assert report_on(article, NOW + 35 * MINUTE).now is None


def test_a_follow_up_alerts_while_the_story_lingers(article):
    story = one_story(article)
    steadily(partial(sharing, article, 40), NOW, NOW + 30 * MINUTE)
    assert steadily(partial(sharing, article, 18), NOW + 30 * MINUTE, NOW + 4 * HOUR) == []
    follow_up = make_article("Ferry crews vote to go back", [], NOW + 4 * HOUR)
    add_article(follow_up, story)
    sharing(follow_up, 110, NOW + 4.5 * HOUR)
    (alert,) = watch(NOW + 4.5 * HOUR)
    assert (alert.article, alert.occasion) == (follow_up, "development")


def test_a_new_rule_passes_over_what_is_under_way_until_it_grows(article, rule, web):
    web.channel()
    rule.delete()
    sharing(article, 40)
    watch(NOW)
    Rule.objects.create(name="New", watching_since=NOW + MINUTE)
    assert steadily(partial(sharing, article, 20), NOW, NOW + 7 * HOUR) == []
    assert not Delivery.objects.exists()
    sharing(article, 200, NOW + 7.5 * HOUR)
    assert [alert.occasion for alert in watch(NOW + 7.5 * HOUR)] == ["grown"]


def test_the_brief_lists_held_alerts_first_and_counts_the_rest():
    for number in range(14):
        sharing(make_article(f"Report {number}", [], NOW - HOUR), 60 - number)
    for number in range(20):
        make_article(f"Dull {number}", [], NOW - HOUR)
    watch(NOW)
    lines = brief_message(NOW + HOUR).data["alerts"]
    assert [f"Report {10 + n} " in line for n, line in enumerate(lines[:4])] == [True] * 4
    assert lines[0].endswith(Alert.objects.get(article__headline="Report 10").get_absolute_url())
    assert (Alert.objects.filter(held="cap").count(), lines[-1]) == (4, "and 4 more, in the inbox")


def test_a_pasted_text_is_no_discussion(article):
    a_quiet_morning()
    crowd(50, [ON_TOPIC[0]])
    assert watch(NOW) == []


def test_an_alert_made_of_reposts_cites_their_original(article):
    post = {"links": [article.url], "network": "mastodon"}
    crowd(1, FERRY_VOICES[:1], NOW - HOUR, external_id="original", **post)
    crowd(60, FERRY_VOICES[:1], repost_of="original", **post)
    assert len(watch(NOW)[0].post_ids) == 1


def test_a_revived_article_keeps_its_first_day():
    article = make_article(at=NOW - HOUR)
    sharing(article, 300)
    watch(NOW)
    sharing(article, 7, NOW + 25 * HOUR)
    watch(NOW + 25 * HOUR)
    series = report_on(refreshed(article), NOW + 25 * HOUR).collected
    assert [counts.sharing for counts in series if counts.sharing] == [300, 7]


def test_an_old_article_has_only_its_own_day_measured_again():
    Period.objects.bulk_create(Period(end=NOW - n * 30 * MINUTE, people=5) for n in range(1, 4000))
    make_article("Old evergreen", [], NOW - 80 * DAY)
    make_article(at=NOW)
    note_what_is_new(NOW)
    assert Period.objects.filter(measure_at__lte=NOW).count() == 50
