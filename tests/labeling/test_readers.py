import pytest

from ingestion.base.sweeps import exhaust
from ingestion.models import Account, ListedAccount, Post, ShortLink
from ingestion.posts.removal import delete_rows
from ingestion.posts.standing import reweigh
from labeling.models import Label
from labeling.readers import doubt_uncounted, gather_due_labels
from linking.overrides.editing import set_blocked
from tests.factories import HOUR, NOW, make_posts
from tests.label_factories import hashtag, make_label, score_again, scored_article

pytestmark = pytest.mark.django_db


def gathered():
    doubt_uncounted(NOW)
    exhaust(gather_due_labels, NOW)
    return {label.hashtag.name: label.shipped_score for label in Label.objects.all()}


def test_tags_on_linking_posts_are_labels():
    article = scored_article({"ferry": 0.8, "elsewhere": 0.6})
    target = article.url.removeprefix("https://")
    ShortLink.objects.create(key="bit.ly/Ab1", targets=[target], seen_at=NOW)
    make_posts("Read this #Ferry", "So true #ferry", links=[f"{article.url}?utm_source=x"])
    make_posts("Look #Unranked", links=["https://bit.ly/Ab1"])
    make_posts("Other news #elsewhere", links=["https://lantern.example/other"])
    assert gathered() == {"ferry": 0.8, "unranked": None}
    assert set(Label.objects.values_list("origin", "grade", "who")) == {("reader", 1, "")}
    assert gather_due_labels(NOW) == 0


def test_bots_listed_accounts_their_reposts_and_blocked_tags_do_not_count():
    links = [scored_article({}).url]
    ListedAccount.objects.create(network="x", handle="lantern")
    Account.objects.create(network="x", author_id="robot", is_bot=True, expires_at=NOW)
    set_blocked(hashtag("blocked"), True, NOW)
    make_posts("Ours #own", links=links, author_handle="Lantern", external_id="original")
    make_posts("Ours #own", links=links, author_handle="fan", repost_of="original")
    make_posts("Beep #robot", links=links, author_id="robot")
    make_posts("Hello #blocked #honest", links=links)
    assert list(gathered()) == ["honest"]


def test_a_label_goes_when_its_account_is_blocked_but_outlives_its_post_and_pair():
    article = scored_article({"ferry": 0.8})
    make_posts("Buy #pills", links=[article.url], author_handle="seller")
    make_posts("Read #ferry", links=[article.url])
    assert set(gathered()) == {"ferry", "pills"}

    score_again(article, {}, NOW + HOUR)
    assert gathered()["ferry"] == 0.8
    delete_rows([Post.objects.get(tags=["ferry"]).pk])
    ListedAccount.objects.create(network="x", handle="seller", reason="blocked")
    reweigh([Post.objects.get().pk])
    assert gathered() == {"ferry": 0.8}


def test_a_label_imported_early_gets_its_features_with_the_ranking():
    make_label(scored_article({"ferry": 0.8}), "ferry", 2, origin="import")
    assert gathered() == {"ferry": 0.8}
