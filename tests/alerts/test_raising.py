"""From posts to alerts, under the default rule."""

from datetime import time
from functools import partial

import pytest

from ingestion.models import Gap, Outlet, Post, Source, Throttle
from linking.reaction.turns import take_turn
from linking.stories.editing import add_article
from newsrooms.alerts.brief import brief_message
from newsrooms.alerts.models import Alert, Delivery, Rule
from newsrooms.alerts.previewing import preview
from newsrooms.alerts.raising import raise_alerts
from newsrooms.alerts.watching import watch
from newsrooms.alerts.wording import alert_message
from tests.alerts.receivers import deliver_all
from tests.factories import (
    DAY,
    FERRY_TALK,
    FERRY_VOICES,
    HEADLINE,
    HOUR,
    MINUTE,
    NOW,
    make_article,
    make_posts,
    rank_due,
    tags_of,
)
from tests.reaction_factories import OFF_TOPIC, crowd, own_words, refreshed, sharing, steadily

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("rule")]


def live_since(moment):
    return Source.objects.create(network="bluesky", heard_from=moment, heard_until=NOW + 9 * DAY)


def one_story(*articles):
    story = None
    for article in articles:
        story = add_article(article, story)
    return story


def test_an_alert_says_what_and_how_much_with_tags_posts_and_a_link(article, mail, web):
    mail.channel()
    web.channel()
    make_posts(*FERRY_TALK, at=NOW - 2 * HOUR)
    rank_due()
    link = {"links": [article.url], "network": "mastodon"}
    crowd(3, FERRY_VOICES[:3], **link)
    crowd(1, ["Ferry strike harbour horror, the blood is everywhere"], is_sensitive=True, **link)
    sharing(article, 80, repost_of="1")
    (alert,) = watch(NOW)
    message = alert_message(alert)
    text = "\n".join(message.paragraphs)
    assert message.title == f"Your article is being shared: {HEADLINE}"
    assert text.startswith("84 people in 30 minutes, ")
    assert all(part in text for part in (" times the usual", "#FerryStrike", *FERRY_VOICES[:3]))
    assert "blood" not in text
    assert message.link.endswith(f"/admin/alerts/alert/{alert.pk}/change/")
    deliver_all(NOW)
    assert [delivery.state for delivery in Delivery.objects.all()] == ["sent", "sent"]

    Post.objects.filter(text=FERRY_VOICES[0]).delete()
    assert FERRY_VOICES[0] not in str(alert_message(Alert.objects.get()))


def test_posts_on_x_travel_as_links(article):
    crowd(20, FERRY_VOICES, links=[article.url], url="https://x.example/1")
    message = str(alert_message(*watch(NOW)))
    assert "On X: https://x.example/1" in message
    assert not any(voice in message for voice in FERRY_VOICES)


def test_a_subject_surges_without_hashtags_or_links(article):
    live_since(NOW - DAY)
    assert steadily(partial(crowd, 2), NOW - 3 * HOUR, NOW - 30 * MINUTE) == []
    crowd(30)
    assert str(*watch(NOW)) == f"This subject is surging: {HEADLINE}"


@pytest.mark.parametrize("fields", [{"author_id": "one"}, {"author_weight": 0}])
def test_one_account_or_many_bots_never_make_an_alert(article, fields):
    crowd(500, links=[article.url], **fields)
    assert watch(NOW) == []


def test_keywords_alone_make_no_alert(article):
    crowd(200, own_words([OFF_TOPIC]))
    assert watch(NOW) == []


def test_five_articles_of_one_story_make_one_alert_that_lists_them():
    articles = [make_article(f"Report number {n}", [], NOW - HOUR) for n in range(5)]
    one_story(*articles)
    for article in articles:
        sharing(article, 40)
    (alert,) = watch(NOW)
    assert all(
        article.headline in str(alert_message(alert).paragraphs) + str(alert)
        for article in articles
    )


def test_articles_found_through_the_same_posts_make_one_alert(article):
    make_article("Harbour closed by ferry strike", at=NOW - HOUR)
    crowd(40)
    assert watch(NOW)[0].articles.count() == 2 == Alert.objects.count() + 1


def test_a_restart_or_a_second_worker_alerts_no_more(article):
    sharing(article, 40)
    assert (len(watch(NOW)), raise_alerts(NOW), watch(NOW + 5 * MINUTE)) == (1, [], [])


def test_old_data_raises_nothing_whether_imported_or_caught_up_on():
    old = make_article(at=NOW - 20 * HOUR)
    for hours in (19, 10, 1):
        sharing(old, 100, NOW - hours * HOUR)
        crowd(100, end=NOW - hours * HOUR)
    assert watch(NOW) + watch(NOW + 10 * MINUTE) == []
    assert old.readings.filter(sharing=100).count() == 3


def test_a_new_rule_previews_what_is_under_way_and_does_not_alert_on_it(article, rule):
    rule.delete()
    sharing(article, 40)
    watch(NOW)
    new = Rule.objects.create(name="New", watching_since=NOW + MINUTE)
    other = make_article("Whale draws crowds", [], NOW - HOUR)
    sharing(other, 40, NOW + 5 * MINUTE)
    assert [alert.article for alert in watch(NOW + 5 * MINUTE)] == [other]
    assert [one.article for one in preview(new, [], NOW + HOUR).fired] == [other, article]
    assert preview(Rule(least_people=50), [], NOW + HOUR).fired == []


def test_the_ordinary_morning_rise_raises_nothing(article):
    live_since(NOW - DAY)
    articles = [article, *(make_article(f"Report {n}", [], NOW - 3 * HOUR) for n in range(7))]

    def everybody(times, **when):
        crowd(30 * times, ["Lunch #food"], **when)
        crowd(3 * times, **when)
        for one in articles:
            sharing(one, 3 * times, **when)

    assert steadily(partial(everybody, 1), NOW - 3 * HOUR, NOW) == []
    assert steadily(partial(everybody, 8), NOW, NOW + HOUR) == []
    sharing(articles[3], 150, NOW + 65 * MINUTE)
    assert [alert.article for alert in watch(NOW + 65 * MINUTE)] == [articles[3]]


def steady_talk(start, minutes):
    alerts = []
    for minute in range(2, minutes, 2):
        crowd(10, end=start + minute * MINUTE, over=2 * MINUTE)
        alerts += watch(start + minute * MINUTE)
    return alerts


def test_a_phrase_that_has_just_begun_to_be_matched_raises_nothing():
    live_since(NOW - DAY)
    make_article(at=NOW)
    assert steady_talk(NOW, 100) == []


def test_collection_resuming_after_a_gap_raises_nothing(article):
    gap = {"start": NOW - 4 * HOUR, "end": NOW, "cause": "outage"}
    Gap.objects.create(source=live_since(NOW - DAY), **gap)
    assert steadily(lambda **when: None, NOW - 3 * HOUR, NOW) + steady_talk(NOW, 80) == []


def test_a_story_so_big_that_it_is_sampled_alerts_as_at_least():
    live_since(NOW - DAY)
    make_article(at=NOW - MINUTE)
    crowd(30, over=MINUTE)
    Throttle.objects.create(
        phrase="ferry strike", percent=1, posts_per_hour=9000, start=NOW, end=NOW + HOUR
    )
    assert watch(NOW)[0].figures.startswith("At least 30 people")


def test_a_week_old_article_that_is_suddenly_shared_is_ranked_again_and_alerts():
    old = make_article(at=NOW - 7 * DAY)
    rank_due(NOW - 5 * DAY)
    make_posts(*FERRY_TALK)
    sharing(old, 40)
    assert watch(NOW)[0].article == old
    assert tags_of(old) == []
    rank_due()
    assert tags_of(refreshed(old)) == ["ferrystrike"]


def test_it_alerts_again_only_when_it_has_grown_several_times_over(article):
    occasions = []
    for step, people in enumerate([20, 40, 200]):
        sharing(article, people, NOW + step * 31 * MINUTE)
        occasions += [alert.occasion for alert in watch(NOW + step * 31 * MINUTE)]
    assert occasions == ["first", "grown"]


@pytest.mark.parametrize(("is_muted", "expected"), [(False, ["development"]), (True, [])])
def test_a_new_development_with_a_new_surge_alerts_again_unless_muted(article, is_muted, expected):
    story = one_story(article)
    sharing(article, 40)
    watch(NOW)
    Alert.objects.update(is_muted=is_muted)
    sharing(article, 40, NOW + 2 * HOUR)
    assert watch(NOW + 2 * HOUR) == []
    follow_up = make_article("Ferry crews vote to go back", [], NOW + 4 * HOUR)
    add_article(follow_up, story)
    sharing(follow_up, 60, NOW + 5 * HOUR)
    assert [alert.occasion for alert in watch(NOW + 5 * HOUR)] == expected


@pytest.mark.parametrize(
    ("settings", "count"),
    [
        ({"sections": "Sport, transport "}, 1),
        ({"sections": "Sport"}, 0),
        ({"words": "whale, Ferries"}, 1),
        ({"words": "ferry whale"}, 0),
        ({"least_people": 41}, 0),
        ({"is_active": False}, 0),
    ],
)
def test_a_rule_chooses_its_articles(settings, count):
    Rule.objects.update(**settings)
    sharing(make_article(at=NOW - HOUR, section="Transport"), 40)
    assert len(watch(NOW)) == count


def test_rivals_alert_only_a_rule_that_names_them(article, rule):
    Outlet.objects.update(is_ours=False)
    sharing(article, 40)
    assert watch(NOW) == []
    rule.outlets.add(article.outlet)
    assert str(*raise_alerts(NOW)).startswith("A rival's article is being shared")


def test_quiet_hours_and_the_cap_hold_back_the_message_but_not_the_entry(web, settings):
    settings.TIME_ZONE = "Pacific/Auckland"  # where it is midnight
    web.channel()
    Rule.objects.update(quiet_from=time(22), quiet_until=time(0, 30), daily_cap=1)
    for hours in range(3):
        at = NOW + hours * HOUR
        sharing(make_article(f"Report {hours}", [], at - HOUR), 20 * 3**hours, at)
        watch(at)
    assert [alert.held for alert in Alert.objects.reverse()] == ["quiet", "", "cap"]
    assert Delivery.objects.count() == 1
    brief = brief_message(NOW + 7 * HOUR)
    assert len(brief.data["alerts"]) == len(brief.data["busiest"]) == 3
    assert "No source is collecting" in brief.paragraphs[0]


def test_the_brief_counts_the_half_hour_that_is_still_running(article):
    at = NOW + 15 * MINUTE
    sharing(article, 40, at)
    watch(at)
    (line,) = brief_message(at - MINUTE).data["busiest"]
    assert "at its peak, 40 sharing" in line


def test_a_turn_with_nothing_new_measures_nothing(article):
    sharing(article, 40)
    assert take_turn(NOW)
    assert take_turn(NOW + MINUTE * 0.9) == []
