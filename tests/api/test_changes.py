import subprocess
import threading

import pytest
from django.db import connection, transaction
from django.utils import timezone

from ingestion.models import Article, Hashtag, Outlet
from linking.models import Pair
from linking.overrides.editing import set_blocked, set_override
from linking.stories.editing import add_article, merge_stories, rename_story, split_story
from newsrooms.api.changes.models import Change, Touch
from newsrooms.api.changes.recording import KEPT_FOR, expire_changes, record_changes
from newsrooms.local.programs import programs_folder
from tests.factories import (
    DAY,
    FERRY_VOICES,
    MINUTE,
    NOW,
    make_article,
    make_posts,
    on_other_connections,
    rank_due,
)
from tests.story_factories import give_tags

pytestmark = pytest.mark.django_db


class Follower:
    def __init__(self, api):
        self.api = api
        self.cursor = api.get("changes/", cursor="latest").json()["cursor"]

    def read(self):
        page = self.api.get("changes/", cursor=self.cursor).json()
        self.cursor = page["cursor"]
        return page["results"]

    def news(self):
        return [(change["type"], change["id"]) for change in self.read()]

    def tags(self):
        return [[tag["tag"] for tag in one["article"]["hashtags"]] for one in self.read()]

    def refusal(self):
        response = self.api.get("changes/", cursor=self.cursor)
        return response.status_code, response.json().get("code")


def retitle(article, headline):
    Article.objects.filter(pk=article.pk).update(headline=headline)


def test_an_article_is_followed_from_its_arrival_to_its_deletion(api):
    follower = Follower(api)
    article = make_article()
    (change,) = follower.read()
    assert change["article"] == api.get(f"articles/{article.pk}/").json()
    assert follower.read() == []
    Outlet.objects.update(name="The Lantern")
    assert [change["article"]["outlet"] for change in follower.read()] == ["The Lantern"]
    Article.objects.all().delete()
    assert follower.news() == [("article.deleted", article.pk)]


def test_tags_are_followed_however_they_come_and_go(api):
    article = make_article()
    follower = Follower(api)
    give_tags(article, "ferry", "harbour")
    assert follower.tags() == [["ferry", "harbour"]]
    ferry, harbour = Hashtag.objects.order_by("name")
    set_override(article, harbour, True, NOW)
    assert follower.tags() == [["harbour", "ferry"]]
    set_blocked(ferry, True, NOW)
    assert follower.tags() == [["harbour"]]
    give_tags(article)
    assert follower.tags() == [[]]


def test_a_recommended_tags_new_spelling_is_one_change_however_many_articles_have_it(api):
    make_posts("No boats #ferry #cake")
    for _ in range(3):
        give_tags(make_article(), "ferry")
    follower = Follower(api)
    make_posts("Still none #Ferry #Cake", "None at all #Ferry #Cake")
    (change,) = follower.read()
    assert change["type"] == "hashtag.respelled"
    assert [change["hashtag"]] == api.get("articles/").json()["results"][0]["hashtags"]
    assert change["hashtag"]["spelling"] == "Ferry"


def test_a_ranking_that_recommends_the_same_is_no_change(api):
    make_posts(*(f"{text} #FerryStrike" for text in FERRY_VOICES[:4]))
    make_article()
    follower = Follower(api)
    rank_due()
    assert follower.tags() == [["ferrystrike"]]
    make_posts(*(f"{text} #FerryStrike" for text in FERRY_VOICES[4:]))
    Article.objects.update(rank_at=NOW)
    rank_due(NOW + MINUTE)
    assert (Pair.objects.get().posts, follower.read()) == (6, [])


def test_stories_are_followed_through_merging_splitting_and_emptying(api):
    one, other = make_article(), make_article()
    kept, absorbed = add_article(one, None), add_article(other, None)
    follower = Follower(api)
    merge_stories([kept, absorbed])
    grown, merged, moved = follower.read()
    assert (grown["story"]["size"], moved["id"], moved["article"]["story"]) == (
        2,
        other.pk,
        kept.pk,
    )
    assert (merged["type"], merged["id"], merged["merged_into"]) == (
        "story.merged",
        absorbed.pk,
        kept.pk,
    )
    rename_story(kept, "The strike")
    assert [change["story"]["name"] for change in follower.read()] == ["The strike"]
    new = split_story(kept, [other.pk])
    assert follower.news() == [
        ("story.changed", kept.pk),
        ("story.changed", new.pk),
        ("article.changed", other.pk),
    ]
    Article.objects.filter(pk=other.pk).delete()
    assert follower.news() == [("story.deleted", new.pk), ("article.deleted", other.pk)]


def test_a_transaction_that_commits_late_is_not_missed(transactional_db, api):
    early, late = make_article(), make_article()
    follower = Follower(api)
    has_written, may_commit = threading.Event(), threading.Event()

    @transaction.atomic
    def write_first_and_commit_last():
        retitle(late, "Begun first")
        has_written.set()
        assert may_commit.wait(30)

    (writer,) = on_other_connections(write_first_and_commit_last)
    assert has_written.wait(30)
    retitle(early, "Committed first")
    seen_meanwhile = follower.news()
    may_commit.set()
    writer.result()
    assert seen_meanwhile == [("article.changed", early.pk)]
    assert follower.news() == [("article.changed", late.pk)]


def test_a_follower_ends_up_right_amid_writers_and_recorders(transactional_db, api):
    ids = [make_article().pk for _ in range(5)]
    follower, copy = Follower(api), {}

    def write_and_record():
        for turn in range(30):
            with transaction.atomic():
                headline = f"{threading.get_ident()} {turn}"
                Article.objects.filter(pk=ids[turn % 5]).update(headline=headline)
            record_changes(timezone.now())

    def apply():
        changes = follower.read()
        copy.update({change["id"]: change["article"]["title"] for change in changes})
        return changes

    writers = on_other_connections(write_and_record, 3)
    while not all(writer.done() for writer in writers) or Touch.objects.exists():
        apply()
    while apply():
        pass
    assert [writer.exception() for writer in writers] == [None] * 3
    assert copy == dict(Article.objects.values_list("pk", "headline"))


def test_changes_come_in_pages(api):
    ids = [make_article().pk for _ in range(5)]
    assert [change["id"] for change in api.every_row("changes/", limit=2)] == ids


def test_old_changes_go_and_only_a_follower_who_missed_some_is_told(api):
    absent = Follower(api)
    article = make_article()
    behind = Follower(api)
    retitle(article, "Second")
    up_to_date = Follower(api)
    later = timezone.now() + KEPT_FOR + DAY
    retitle(article, "Third")
    record_changes(later)
    expire_changes(later)
    assert Change.objects.count() == 2
    assert absent.refusal() == behind.refusal() == (410, "cursor_expired")
    assert [change["article"]["title"] for change in up_to_date.read()] == ["Third"]


def test_a_cursor_outlives_a_restore_unless_it_is_newer_than_the_dump(transactional_db, api):
    def run(program, *options, **streams):
        database = connection.settings_dict
        place = ["-h", database["HOST"], "-U", database["USER"], "-d", database["NAME"]]
        command = [programs_folder() / program, *place, *options]
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, **streams).stdout

    article = make_article()
    before = Follower(api)
    dump = run("pg_dump", "--format=custom")
    retitle(article, "Lost with the disk")
    after = Follower(api)
    run("pg_restore", "--clean", "--single-transaction", input=dump)
    retitle(article, "Written since")
    assert [change["article"]["title"] for change in before.read()] == ["Written since"]
    assert after.refusal() == (410, "cursor_expired")
