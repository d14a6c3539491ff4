"""A newsroom that began on the first tables is upgraded, and carries on."""

from hashlib import sha256

import pytest
from django.apps import apps
from django.contrib import admin
from django.contrib.auth.models import User
from django.contrib.contenttypes.models import ContentType
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.urls import reverse

from ingestion.models import Article, Post, PostTag
from ingestion.posts.storing import store_posts
from ingestion.text.hashtags import find_hashtags
from ingestion.text.terms import terms
from ingestion.text.urls import url_key
from linking.models import Ranking
from linking.scratch import scratch_database
from linking.stories.grouping import group_due_articles
from linking.stories.models import Story
from tests.factories import FERRY_TALK, HEADLINE, MINUTE, NOW, incoming_post, rank_due, tags_of

FIRST = [(app, "0001_initial") for app in ("ingestion", "linking", "api")]
SECRET = "itk_from_the_first_day"
URL = "https://lantern.example/ferry"
STUFFED = "Buy #a #b #c #d #e #f #g #h"
TEXTS = [*FERRY_TALK, STUFFED]


@pytest.fixture
def old(transactional_db):
    """The first models, with their tables, in a database that has had no others."""
    with scratch_database(), connection.cursor() as cursor:
        cursor.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
        ContentType.objects.clear_cache()
        yield MigrationExecutor(connection).migrate(FIRST).apps
    ContentType.objects.clear_cache()


def populate(old):
    def add(model, **fields):
        return old.get_model(model).objects.get_or_create(**fields)[0]

    outlet = add("ingestion.Outlet", name="The Lantern")
    feed = add("ingestion.Feed", outlet=outlet, url="https://lantern.example/rss")
    add("ingestion.Source", network="x", token="old", is_active=False)
    add("api.Token", name="CMS", digest=sha256(SECRET.encode()).hexdigest())
    times = {"published_at": NOW, "first_seen_at": NOW}
    article = add(
        "ingestion.Article", outlet=outlet, feed=feed, url=URL, headline=HEADLINE, **times
    )
    add("ingestion.ArticleAlias", article=article, key=url_key(URL))
    add("ingestion.StreamPhrase", article=article, position=1, text="ferry strike")
    for position, text in enumerate(("ferry", "strike", "harbour"), 1):
        add("ingestion.Keyword", article=article, position=position, text=text, is_name=False)
    for number, text in enumerate(TEXTS):
        tags = {spelling.lower(): spelling for spelling in find_hashtags(text)}
        ids = {"network": "x", "external_id": f"old{number}", "author_id": str(number)}
        content = {"text": text, "terms": terms(text), "tags": list(tags)}
        post = add("ingestion.Post", created_at=NOW, stored_at=NOW, **ids, **content)
        for name, spelling in tags.items():
            hashtag = add("ingestion.Hashtag", name=name, spelling=spelling)
            add("ingestion.PostTag", post=post, hashtag=hashtag, spelling=spelling, created_at=NOW)
    add("linking.Ranking", article=article, ranker="paper", as_of=NOW, ranked_at=NOW, bag_size=5)
    hashtag = add("ingestion.Hashtag", name="ferrystrike")
    scored = {"position": 1, "score": 0.9, "recommended": True, "posts": 4, "features": {}}
    add("linking.Pair", article=article, hashtag=hashtag, **scored)


def contents(old, models):
    """The values of every column that both the first and the latest tables have."""
    rows = {}
    for model in old.get_models():
        latest = {field.name for field in apps.get_model(model._meta.label)._meta.concrete_fields}
        kept = [field.name for field in model._meta.concrete_fields if field.name in latest]
        table = models.get_model(model._meta.label).objects
        rows[model._meta.label] = list(table.order_by(*kept).values(*kept))
    return rows


def uses():
    return sorted(PostTag.objects.values_list("spelling", "network", "wording", "person"), key=str)


def test_the_first_tables_data_is_whole_and_usable_after_an_upgrade(old, client):
    populate(old)
    before = contents(old, old)
    assert all(before.values())

    call_command("migrate", verbosity=0)

    assert contents(old, apps) == before
    article = Article.objects.get()
    assert (tags_of(article), Ranking.objects.get().matches) == (["ferrystrike"], 5)
    assert Post.objects.get(weight=0).text == STUFFED
    answer = client.get(
        f"/api/v1/articles/{article.pk}/hashtags/", headers={"Authorization": f"Token {SECRET}"}
    )
    assert [(tag["tag"], tag["recommended"]) for tag in answer.json()["results"]] == [
        ("ferrystrike", True)
    ]

    client.force_login(User.objects.create_superuser("admin"))
    pages = [reverse("admin:index"), reverse("health")]
    for model in filter(admin.site.is_registered, apps.get_models()):
        if model._meta.label in before:
            name = f"admin:{model._meta.app_label}_{model._meta.model_name}"
            row = model.objects.order_by("pk").first()
            pages += [reverse(f"{name}_changelist"), reverse(f"{name}_change", args=[row.pk])]
    statuses = {page: client.get(page, follow=True).status_code for page in pages}
    assert statuses == dict.fromkeys(pages, 200)

    Article.objects.update(rank_at=NOW)
    rank_due(NOW + MINUTE)
    group_due_articles(NOW + MINUTE)
    assert (tags_of(article), Ranking.objects.get().ranker) == (["ferrystrike"], "meaning")
    assert article.membership.story

    # What was filled in for old posts is what storing them today would give.
    upgraded = uses()
    Post.objects.all().delete()
    store_posts([incoming_post(text, author_id=str(n)) for n, text in enumerate(TEXTS)], NOW)
    assert uses() == upgraded


def test_stories_from_before_sizes_were_stored_are_counted(old):
    populate(old)
    before = MigrationExecutor(connection).migrate([("linking", "0016_no_source_wording")]).apps
    stories = before.get_model("linking.Story").objects
    story = stories.create(started_at=NOW, latest_at=NOW)
    stories.create(started_at=NOW, latest_at=NOW, merged_into=story)
    article_id = before.get_model("ingestion.Article").objects.get().pk
    before.get_model("linking.Membership").objects.create(article_id=article_id, story=story)

    call_command("migrate", verbosity=0)

    assert list(Story.objects.order_by("pk").values_list("size", flat=True)) == [1, 0]
