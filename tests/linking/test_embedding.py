import pytest

from ingestion.base.sweeps import finish
from ingestion.models import Post
from linking import embedding
from linking.gathering import vectors
from linking.models import PostVector
from tests.factories import DAY, FERRY_TALK, NOW, make_article, make_posts, ranked

pytestmark = pytest.mark.django_db


def embed_all():
    finish(embedding.embed_new_posts, NOW, "Meanings", 1)


def test_only_posts_that_a_new_article_could_use_are_embedded(monkeypatch):
    monkeypatch.setattr(embedding, "BATCH", 2)
    make_posts("Last week's boats #old", at=NOW - 3 * DAY)
    make_posts("No tag here", "Nor here", "First boat #early")
    make_posts("Beep #bot", author_weight=0)
    embed_all()
    make_posts("Second boat #late")
    embed_all()
    embedded = Post.objects.filter(pk__in=PostVector.objects.values("post")).order_by("pk")
    assert [post.tags for post in embedded] == [["early"], ["late"]]


def test_ranking_then_embeds_no_post_and_finds_the_same(monkeypatch):
    article = make_article()
    make_posts(*FERRY_TALK)
    unprepared = ranked(article)
    PostVector.objects.all().delete()
    embed_all()
    monkeypatch.setattr(vectors, "_embed", pytest.fail)
    assert ranked(article) == unprepared != []
