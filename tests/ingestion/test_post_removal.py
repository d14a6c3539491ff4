import pytest

from ingestion.models import Account, Citation, ListedAccount, Post, PostTag, Tombstone
from ingestion.posts.citing import cite
from ingestion.posts.expiry import delete_expired_posts, drop_unchecked_text, forget_old_notes
from ingestion.posts.intake import Intake
from ingestion.posts.profiles import recount
from ingestion.sources.deliveries import AccountChange, Delivery, Removal, Standing
from linking.models import PostVector
from linking.pairs import with_examples
from tests.factories import (
    DAY,
    FERRY_TALK,
    FERRY_VOICES,
    HOUR,
    NOW,
    incoming_post,
    make_article,
    make_posts,
    rank_due,
    recommended,
)

pytestmark = pytest.mark.django_db

ORIGINAL = incoming_post("Secret #FerryStrike", external_id="1", author_id="ansa")
RETWEET = incoming_post("Secret #FerryStrike", external_id="2", author_id="bram", repost_of="1")


def apply(now=NOW, **parts):
    return Intake.of([Delivery(**parts)]).store(now)


def change(standing, at=NOW):
    apply(accounts=[AccountChange("x", "ansa", standing, at)])


def test_a_delete_takes_the_text_out_of_every_copy_for_good():
    apply(posts=[ORIGINAL, RETWEET])
    assert apply(removals=[Removal("x", "1")]).removed == 2
    forget_old_notes(NOW + 30 * DAY)
    assert apply(posts=[ORIGINAL, RETWEET]).new == 0
    assert not PostTag.objects.exists()


def test_a_delete_that_came_first_wins_but_only_on_its_own_network():
    apply(removals=[Removal("x", "1")])
    apply(posts=[ORIGINAL, RETWEET, incoming_post("Other", external_id="1", network="bluesky")])
    assert Post.objects.get().text == "Other"


def test_a_deleted_account_loses_its_posts_and_their_reposts():
    apply(posts=[ORIGINAL, RETWEET, incoming_post("Other", author_id="bram")])
    change(Standing.DELETED)
    apply(posts=[incoming_post("Late", author_id="ansa")])
    assert Post.objects.get().text == "Other"


def test_a_hidden_account_counts_for_nothing_until_it_is_back():
    apply(posts=[ORIGINAL, RETWEET])
    change(Standing.HIDDEN)
    apply(posts=[incoming_post("Late #FerryStrike", author_id="ansa")])
    assert not Post.objects.shown().exists()
    assert not PostTag.objects.exclude(person=None).exists()
    change(Standing.ACTIVE, NOW + HOUR)
    change(Standing.HIDDEN)  # replayed
    assert (
        Post.objects.filter(weight=1).count() == PostTag.objects.exclude(person=None).count() == 3
    )


@pytest.mark.parametrize("standing", [Standing.HIDDEN, Standing.DELETED])
def test_its_posts_leave_the_evidence_that_was_shown(standing):
    article = make_article()
    make_posts(*FERRY_TALK, author_id="ansa")
    rank_due()
    assert any(pair.examples for pair in with_examples(article.pairs.all()))
    change(standing)
    assert not any(pair.examples for pair in with_examples(article.pairs.all()))
    assert PostVector.objects.exists() == (standing == Standing.HIDDEN)


def test_the_newsrooms_own_accounts_are_not_people():
    article = make_article()
    for number, text in enumerate(FERRY_VOICES):
        make_posts(f"{text} #FerryStrike", author_handle=f"Lantern{number}")
    assert recommended(article) == ["ferrystrike"]
    listed = [ListedAccount.objects.create(network="x", handle=f"lantern{n}") for n in range(6)]
    recount(listed, NOW)
    make_posts("Ferry strike closes the harbour #FerryStrike", author_handle="LANTERN1")
    assert recommended(article) == []
    ListedAccount.objects.all().delete()
    recount(listed, NOW)
    assert recommended(article) == ["ferrystrike"]


@pytest.mark.parametrize(
    ("network", "typed", "handle"),
    [
        ("x", " @Lantern", "lantern"),
        ("x", "https://twitter.com/Lantern?lang=en", "lantern"),
        ("bluesky", "https://bsky.app/profile/lantern.example/", "lantern.example"),
        ("mastodon", "https://social.example/@News", "news@social.example"),
        ("mastodon", "@news@social.example", "news@social.example"),
    ],
)
def test_an_account_may_be_listed_as_people_copy_it(network, typed, handle):
    listed = ListedAccount(network=network, handle=typed)
    listed.full_clean()
    assert listed.handle == handle


def test_a_handle_on_a_newly_added_network_is_listed_in_the_form_that_posts_are_matched_in():
    listed = ListedAccount(network="another", handle=" @Lantern ")
    listed.clean()
    assert listed.handle == "lantern"


def test_the_examples_of_recommended_tags_are_kept_for_90_days():
    article = make_article()
    make_posts(*FERRY_TALK, network="bluesky")
    rank_due()
    delete_expired_posts(NOW + 8 * DAY)
    kept = article.pairs.get(recommended=True).example_ids
    assert sorted(Post.objects.values_list("id", flat=True)) == sorted(kept) != []
    delete_expired_posts(NOW + 91 * DAY)
    assert not Post.objects.exists()


def test_citing_again_lets_go_of_the_earlier_posts():
    make_posts("One", "Two")
    first, second = Post.objects.values_list("id", flat=True)
    cite([first], "article 1", NOW)
    cite([second, 10**9], "article 1", NOW)
    assert Citation.objects.get().post_id == second


def test_x_posts_lose_their_text_within_a_day_and_still_rank():
    make_posts(*FERRY_TALK)
    make_posts("Stays", network="mastodon")
    assert drop_unchecked_text(NOW + 22 * HOUR) == 0
    assert drop_unchecked_text(NOW + DAY) == len(FERRY_TALK)
    assert Post.objects.exclude(text="").get().text == "Stays"
    assert recommended(make_article()) == ["ferrystrike"]


def test_notes_on_what_we_never_held_are_soon_forgotten():
    apply(removals=[Removal("x", "1")])
    change(Standing.ACTIVE)
    forget_old_notes(NOW + 2 * DAY)
    assert Tombstone.objects.count() == Account.objects.count() == 1
    forget_old_notes(NOW + 4 * DAY)
    assert Tombstone.objects.count() == Account.objects.count() == 0


def test_an_original_outlives_its_week_while_it_has_reposts():
    apply(posts=[ORIGINAL])
    apply(NOW + 5 * DAY, posts=[RETWEET])
    assert delete_expired_posts(NOW + 8 * DAY) == 0
    assert [delete_expired_posts(NOW + 13 * DAY) for _ in range(2)] == [1, 1]
