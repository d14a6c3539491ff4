from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from ingestion.base.leases import LEASE_TIME
from ingestion.models import Article
from linking.deleting import delete_articles
from linking.stories import grouping, profiles
from linking.stories.editing import EditError, merge_stories, rename_story, split_story
from linking.stories.grouping import group_due_articles
from linking.stories.models import Membership, Story
from linking.stories.timelines import timeline_of
from tests.factories import DAY, FERRY_TALK, HOUR, MINUTE, NOW, make_posts, rank_due
from tests.story_factories import (
    STRIKE,
    STRIKE_AGAIN,
    WALKOUT,
    WHALE,
    give_tags,
    group_due,
    publish,
    story_of,
)

pytestmark = pytest.mark.django_db


def test_one_event_is_one_story_across_outlets_before_there_are_tags():
    first, whale = publish(STRIKE, at=NOW - HOUR), publish(WHALE)
    second = publish(STRIKE_AGAIN, "courier")
    assert group_due_articles(NOW) == 3
    story = story_of(first)
    assert story == story_of(second) != story_of(whale)
    assert (story.name, story.started_at, story.latest_at) == (STRIKE[0], NOW - HOUR, NOW)
    assert group_due_articles(NOW) == 0


def test_an_article_that_ranking_settled_first_still_gets_a_story():
    make_posts(*FERRY_TALK)
    article = publish(STRIKE)
    rank_due(NOW + 2 * DAY)
    group_due(NOW + 2 * DAY)
    tags = timeline_of(story_of(article), NOW + 2 * DAY).tags
    assert [tag.hashtag.name for tag in tags] == ["ferrystrike"]


def test_an_old_article_waits_for_its_story_only_from_when_it_was_ranked():
    article = publish(STRIKE)
    rank_due(NOW + 400 * DAY)
    assert article.profile.group_at == NOW + 400 * DAY


def test_articles_wait_for_their_keywords_and_other_languages_get_no_story():
    waiting, foreign = publish(STRIKE), publish(("Le port est fermé", ""))
    Article.objects.filter(pk=waiting.pk).update(extract_keywords_at=NOW)
    Article.objects.filter(pk=foreign.pk).update(language="fr")
    profiles.make_due([foreign.pk], NOW)
    group_due()
    assert not Membership.objects.exists()


def test_a_narrow_tag_joins_what_wording_does_not_and_the_older_story_keeps_its_id():
    first, second = publish(STRIKE), publish(WALKOUT, "courier")
    group_due()
    older, newer = story_of(first), story_of(second)
    assert older != newer
    for article in (first, second):
        give_tags(article, "ferrystrike")
    group_due()
    newer.refresh_from_db()
    assert story_of(first) == story_of(second) == newer.merged_into == older


def test_a_general_tag_joins_nothing():
    for article in (publish(STRIKE), publish(WALKOUT, "courier")):
        give_tags(article, "transport", specific=False)
    group_due()
    assert Story.objects.standing().count() == 2


def test_a_tag_that_is_on_many_stories_joins_nothing_even_if_it_is_called_specific():
    for headline in ("Schools shut for a month", "Theatre goes dark", "Vaccine trial begins"):
        give_tags(publish((headline, ""), at=NOW - HOUR), "covid19")
    for article in (publish(STRIKE), publish(WALKOUT, "courier")):
        give_tags(article, "covid19")
    group_due()
    assert Story.objects.standing().count() == 5


def test_a_recurring_title_joins_nothing():
    for day, firms in enumerate(("Acme and Borel", "Corvid and Dunlin", "Egret and Fulmar")):
        for sector in ("Shipping", "Fishing"):
            summary = f"{firms} and more in the latest Quay Talks covering {sector}."
            publish((f"{sector} Roundup: Quay Talk", summary), at=NOW + day * DAY)
    group_due(NOW + 3 * DAY)
    assert Story.objects.standing().count() == Membership.objects.count() == 6


def test_nothing_after_now_is_used():
    first, second = publish(STRIKE), publish(WALKOUT, "courier")
    later = publish(STRIKE_AGAIN, "gazette", at=NOW + HOUR)
    for article in (first, second):
        give_tags(article, "ferrystrike", at=NOW + HOUR)
        profiles.make_due([article.pk], NOW)
    group_due(NOW)
    assert story_of(first) != story_of(second)
    assert not Membership.objects.filter(article=later).exists()


def test_a_story_does_not_grow_for_ever():
    daily = [publish(STRIKE, f"outlet{day}", at=NOW + day * DAY) for day in range(17)]
    group_due(NOW + 17 * DAY)
    assert story_of(daily[0]) == story_of(daily[14]) != story_of(daily[15]) == story_of(daily[16])


def test_a_corrected_headline_renames_the_story_unless_an_editor_named_it():
    article = publish(STRIKE)

    def name_after(headline):
        Article.objects.update(headline=headline)
        profiles.make_due([article.pk], NOW)
        group_due()
        return story_of(article).name

    assert name_after("Ferry strike begins") == "Ferry strike begins"
    rename_story(story_of(article), "The strike")
    assert name_after("Ferry strike has begun") == "The strike"
    rename_story(story_of(article), "")
    assert story_of(article).name == "Ferry strike has begun"


def test_a_story_takes_our_own_headline_once_we_have_one():
    theirs = publish(STRIKE_AGAIN, "courier", at=NOW - HOUR)
    publish(STRIKE)
    group_due()
    assert story_of(theirs).name == STRIKE[0]


def test_a_split_stands_against_new_tags_and_new_articles():
    first, second = publish(STRIKE), publish(STRIKE_AGAIN, "courier")
    group_due()
    kept = story_of(first)
    new = split_story(kept, [second.pk])
    third = publish(STRIKE, "gazette")
    for article in (first, second, third):
        give_tags(article, "ferrystrike")
    group_due()
    assert (story_of(first), story_of(second), story_of(third)) == (kept, new, kept)
    assert new.name == STRIKE_AGAIN[0]


def test_a_merge_stands_and_every_old_id_leads_straight_to_the_survivor():
    articles = [publish(text) for text in (STRIKE, WHALE, ("Leek rules revised", ""))]
    group_due()
    first, second, third = map(story_of, articles)
    assert merge_stories([third, second]) == second
    rename_story(first, "Harbour week")
    assert merge_stories([third, first]) == first
    give_tags(articles[1], "whale")
    group_due()
    assert set(map(story_of, articles)) == {first}
    assert set(first.absorbed.all()) == {second, third}


def test_sizes_follow_every_change_of_articles():
    def sizes():
        return list(Story.objects.order_by("pk").values_list("size", flat=True))

    first, second, third = (publish(STRIKE, name) for name in ("lantern", "courier", "gazette"))
    group_due()
    assert sizes() == [3]
    new = split_story(story_of(first), [third.pk])
    assert sizes() == [2, 1]
    merge_stories([story_of(first), new])
    assert sizes() == [3, 0]
    delete_articles([second.pk])
    assert sizes() == [2, 0]


def test_edits_that_make_no_sense_change_nothing():
    strike, whale = publish(STRIKE), publish(WHALE)
    group_due()
    story = story_of(strike)
    with pytest.raises(EditError, match="two or more"):
        merge_stories([story, story])
    for ids, why in (([], "Tick"), ([whale.pk], "no longer"), ([strike.pk], "at least one")):
        with pytest.raises(EditError, match=why):
            split_story(story, ids)
    assert list(Story.objects.values_list("is_curated", flat=True)) == [False, False]


def test_a_tag_is_new_if_it_came_lately_and_after_the_storys_first():
    article = publish(STRIKE)
    give_tags(article, "ferrystrike")
    group_due()
    give_tags(article, "ferrystrike", "rotadeal", at=NOW + 2 * HOUR)
    group_due(NOW + 2 * HOUR)

    def new_tags(at):
        return [tag.hashtag.name for tag in timeline_of(story_of(article), at).new_tags]

    assert [new_tags(NOW + hours * HOUR) for hours in (1, 3, 9)] == [[], ["rotadeal"], []]


def test_an_article_that_fails_spares_the_rest_and_is_tried_again(monkeypatch):
    bad, good = publish(STRIKE, at=NOW - MINUTE), publish(STRIKE_AGAIN, "courier")
    place = grouping._place

    def fail_late(article, *arguments):
        place(article, *arguments)
        assert article != bad

    with monkeypatch.context() as patch:
        patch.setattr(grouping, "_place", fail_late)
        group_due()
    assert [member.article for member in Membership.objects.all()] == [good]
    group_due(NOW + LEASE_TIME)
    assert story_of(bad) == story_of(good)


@pytest.mark.django_db(transaction=True)
def test_two_workers_make_one_story(monkeypatch):
    monkeypatch.setattr(grouping, "BATCH", 1)
    for number in range(8):
        publish(STRIKE, f"outlet{number}")

    def work():
        try:
            group_due()
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as pool:
        for worker in [pool.submit(work), pool.submit(work)]:
            worker.result()
    assert Story.objects.get().memberships.count() == 8
