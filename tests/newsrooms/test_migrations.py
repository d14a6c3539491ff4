import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from ingestion.models import Post, PostTag
from linking.models import Ranking
from linking.scratch import scratch_database
from tests.factories import NOW, make_posts

FIRST = [("ingestion", "0001_initial"), ("linking", "0001_initial")]


def migrate(targets=None):
    executor = MigrationExecutor(connection)
    latest = [node for node in executor.loader.graph.leaf_nodes() if node[0] in dict(FIRST)]
    executor.migrate(targets or latest)
    return executor.loader.project_state(targets or latest).apps.get_model


@pytest.mark.django_db(transaction=True)
def test_rows_of_the_first_schema_come_through_whole():
    with scratch_database():
        make_posts("Ferry strike 1 #Ferry", author_id="7")
        make_posts("Buy #a #b #c #d #e #f #g #h")
        uses = list(PostTag.objects.order_by("post", "hashtag").values())
        old = migrate(FIRST)
        outlet = old("ingestion.Outlet").objects.create(name="The Lantern")
        times = {"published_at": NOW, "first_seen_at": NOW}
        article = old("ingestion.Article").objects.create(outlet=outlet, headline="Ferry", **times)
        old("linking.Ranking").objects.create(article=article, as_of=NOW, ranked_at=NOW, bag_size=5)

        migrate()
        assert list(PostTag.objects.order_by("post", "hashtag").values()) == uses
        assert sorted(Post.objects.values_list("weight", flat=True)) == [0, 1]
        assert Ranking.objects.get().matches == 5
