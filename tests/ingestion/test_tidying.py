import pytest
from django.core.management import call_command
from django.db import IntegrityError, connection, transaction

from ingestion import tasks
from ingestion.base.locks import lock_when_free
from ingestion.files import posts
from ingestion.models import Hashtag, Post
from ingestion.posts import tidying
from ingestion.posts.expiry import delete_expired_posts
from ingestion.posts.standing import TENDING_POSTS
from linking.overrides.editing import set_blocked
from linking.stories.models import TagSighting
from tests.factories import (
    DAY,
    FERRY_VOICES,
    NOW,
    eventually,
    make_article,
    make_posts,
    on_other_connections,
    rank_due,
    write_lines,
    x_post,
)

pytestmark = pytest.mark.django_db

SIZE = "pg_relation_size('{}')".format


def answer(query):
    with connection.cursor() as cursor:
        cursor.execute(query)
        return cursor.fetchone()[0]


def test_a_hashtag_goes_with_its_last_post_unless_something_refers_to_it(monkeypatch):
    monkeypatch.setattr(tidying, "BATCH", 2)
    make_posts(*(f"{text} #FerryStrike" for text in FERRY_VOICES))
    article = make_article()
    rank_due()
    make_posts("#gone #too #also", "#blocked", "#sighted", "#fresh")
    set_blocked(Hashtag.objects.get(name="blocked"), True, NOW)
    sighted = Hashtag.objects.get(name="sighted")
    TagSighting.objects.create(article=article, hashtag=sighted, seen_at=NOW)
    make_posts("#fresh", at=NOW + 90 * DAY)
    assert tidying.delete_unused_hashtags() == 0

    delete_expired_posts(NOW + 91 * DAY)
    assert tidying.delete_unused_hashtags() == 3
    kept = {"ferrystrike", "blocked", "sighted", "fresh"}
    assert set(Hashtag.objects.values_list("name", flat=True)) == kept


def test_a_hashtag_that_is_used_again_while_it_waits_to_be_deleted_stays(monkeypatch):
    Hashtag.objects.create(name="back", spelling="Back")
    monkeypatch.setattr(tidying, "lock_for_transaction", lambda name: make_posts("#Back"))
    assert tidying.delete_unused_hashtags() == 0
    assert Hashtag.objects.get().uses.count() == 1


def test_rebuilding_forgets_expired_words_and_clears_up_an_interrupted_try(transactional_db):
    make_posts(*(f"word{number} other{number}" for number in range(2000)))
    make_posts(*["#ferry"] * 2000)
    make_posts("Ferry strike", at=NOW + 5 * DAY)
    answer("SELECT gin_clean_pending_list('untagged_post_terms')")
    with pytest.raises(IntegrityError):
        answer("CREATE UNIQUE INDEX CONCURRENTLY tag_over_time_ccnew ON ingestion_post (network)")
    delete_expired_posts(NOW + 8 * DAY)
    sizes = f"SELECT ARRAY[{SIZE('untagged_post_terms')}, {SIZE('tag_over_time')}]"
    before = answer(sizes)

    tasks.rebuild_indexes()

    assert all(now < was / 4 for now, was in zip(answer(sizes), before, strict=True))
    assert answer("SELECT count(*) FROM pg_index WHERE NOT indisvalid") == 0
    assert Post.objects.get(terms__contains=["ferri"], tags=[]).text == "Ferry strike"


def test_an_import_does_not_wait_for_a_rebuild(transactional_db, tmp_path, monkeypatch):
    monkeypatch.setattr(posts, "BATCH", 1)  # only a large import analyses the tables
    file = write_lines(tmp_path / "posts.jsonl", [x_post("Ferry strike")])
    with transaction.atomic():
        Post.objects.update(text="")  # an unfinished write, which holds the rebuild up
        (rebuild,) = on_other_connections(tasks.rebuild_indexes)
        eventually(lambda: answer("SELECT count(*) FROM pg_locks WHERE NOT granted"))
        (importing,) = on_other_connections(lambda: call_command("import_posts", file))
        importing.result(30)
    rebuild.result(30)
    assert Post.objects.count() == 1


def test_a_rebuild_waits_for_an_import_and_a_second_one_stands_down(transactional_db):
    file_of_index = "SELECT pg_relation_filenode('tag_over_time')"
    before = answer(file_of_index)
    with lock_when_free(TENDING_POSTS):
        (first,) = on_other_connections(tasks.rebuild_indexes)
        eventually(lambda: answer("SELECT count(*) FROM pg_locks WHERE NOT granted"))
        (second,) = on_other_connections(tasks.rebuild_indexes)
        second.result(30)
        assert answer(file_of_index) == before
    first.result(30)
    assert answer(file_of_index) != before
