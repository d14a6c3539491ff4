import pytest
from django.urls import reverse
from django.utils import timezone

from ingestion.base.leases import LEASE_TIME, MOST_ATTEMPTS, claim
from ingestion.base.setbacks import set_aside
from ingestion.models import Article, Post, Setback
from ingestion.posts.expiry import forget_old_notes
from linking.models import PostVector, Ranking
from linking.reaction.models import Period
from tests.factories import DAY, NOW, make_article, make_posts, rank_due
from tests.health.conftest import checked

pytestmark = pytest.mark.usefixtures("running")

PAGE, ANSWER = reverse("health"), reverse("answer_setbacks")


def never_finish(model, due_field):
    for turn in range(MOST_ATTEMPTS + 1):
        claim(model.objects.all(), due_field, NOW + LEASE_TIME * turn, 1)


def test_an_article_is_shown_and_can_be_tried_again(admin_client):
    article = make_article("<b>Poison</b>")
    claim(Article.objects.all(), "rank_at", NOW - DAY, 1)
    assert not checked("set_aside").is_trouble
    never_finish(Article, "rank_at")
    assert checked("set_aside").is_trouble
    page = admin_client.get(PAGE).text
    assert "&lt;b&gt;Poison" in page
    assert "Tried 5 times, and each time the work hung or its process died." in page

    form = {"step": Setback.Step.RANKING, "key": article.pk, "answer": "retry"}
    assert "1 item will be tried again" in admin_client.post(ANSWER, form, follow=True).text
    rank_due(timezone.now())
    assert Ranking.objects.filter(article=article).exists()
    assert not Setback.objects.exists()


def test_all_that_can_be_is_tried_again_and_the_rest_dismissed(admin_client):
    make_posts("Ferry")
    post = Post.objects.get()
    PostVector.objects.create(post=post, vector=b"\0")
    set_aside(Setback.Step.MEANING, str(post.pk), "", NOW)
    set_aside(Setback.Step.STORING, "x 17", "DataError", NOW)
    set_aside(Setback.Step.GROUPING, "0", "KeyError", NOW)
    Period.objects.create(end=NOW, measure_at=NOW)
    never_finish(Period, "measure_at")
    page = admin_client.get(PAGE).text
    for words in (f"Post {post.pk}", "x 17", "since been deleted", "half hour to 15 Jun, 13:00"):
        assert words in page

    admin_client.post(ANSWER, {"answer": "retry"})
    assert Period.objects.get().measure_at
    assert not PostVector.objects.exists()
    assert checked("set_aside").figures == {"set_aside": 1}
    admin_client.post(ANSWER, {"answer": "dismiss"})
    assert not checked("set_aside").is_trouble


def test_it_is_forgotten_after_a_month():
    set_aside(Setback.Step.STORING, "x 17", "DataError", NOW)
    for days, left in ((29, 1), (31, 0)):
        forget_old_notes(NOW + days * DAY)
        assert Setback.objects.count() == left
