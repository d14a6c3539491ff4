import pytest

from ingestion.posts.expiry import drop_unchecked_text
from ingestion.posts.storing import store_posts
from linking.rankers import METHODS
from linking.voices import independent, without_echoes
from tests.factories import (
    DAY,
    FERRY_VOICES,
    HOUR,
    NOW,
    incoming_post,
    make_article,
    make_posts,
    ranked,
    recommended,
    seen_post,
)

pytestmark = pytest.mark.django_db

ON_TOPIC = "The ferry strike has closed the harbour and all boats are cancelled"
FIVE_TAGS = "#FerryStrike #harbour #ferry #strike #boats"
VARIED = [f"Ferry strike at the harbour. {text} #FerryStrike" for text in FERRY_VOICES]


def one_account():
    return [incoming_post(VARIED[n % 6] + f" word{n}", author_id="1") for n in range(500)]


def reposts():
    original = incoming_post(f"{FIVE_TAGS} {ON_TOPIC}")
    whole, cut = original.text, f"RT @someone: {original.text[:-12]}…"
    copies = [incoming_post(text, repost_of=original.external_id) for text in [whole, cut] * 250]
    return [original, *copies]


def pasted():
    endings = [
        "",
        " please share",
        " {n}",
        " @friend{n}",
        " https://t.example/{n}",
        " so true",
        " wake up",
    ]
    return [
        incoming_post(f"{ON_TOPIC} #FerryStrike{endings[n % 7].format(n=n)}") for n in range(50)
    ]


def stuffed():
    return [incoming_post(f"{text} #win #deal #sale #free #crypto #nft #love") for text in VARIED]


def bots():
    return [incoming_post(text, author_weight=0) for text in VARIED]


def new_accounts():
    return [incoming_post(text, author_weight=0.1) for text in VARIED]


ABUSES = [one_account, reposts, pasted, stuffed, bots, new_accounts]


@pytest.mark.parametrize("ranker", METHODS)
def test_the_same_words_from_ordinary_people_are_recommended(ranker):
    store_posts([incoming_post(text) for text in VARIED], NOW)
    assert recommended(make_article(), ranker) == ["ferrystrike"]


@pytest.mark.parametrize("ranker", METHODS)
@pytest.mark.parametrize("abuse", ABUSES)
def test_abuse_alone_gets_nothing_recommended(abuse, ranker):
    store_posts(abuse(), NOW)
    assert recommended(make_article(), ranker) == []


@pytest.mark.parametrize("abuse", [one_account, reposts, pasted, new_accounts])
def test_passers_by_do_not_vouch_for_abuse(abuse):
    posts = abuse()
    repost = incoming_post(posts[0].text, repost_of=posts[0].external_id)
    store_posts([*posts, repost, incoming_post("What is this spam? #FerryStrike")], NOW)
    assert recommended(make_article()) == []


@pytest.mark.parametrize("author", ["", "1"])
def test_a_flood_past_the_cap_does_not_bar_a_real_conversation(author, monkeypatch):
    monkeypatch.setattr("linking.gathering.tags.MOST_COUNTED", 100)
    real = [incoming_post(f"{text} #FerryStrike", NOW - HOUR) for text in FERRY_VOICES]
    flood = [incoming_post(f"{ON_TOPIC} #FerryStrike", author_id=author) for _ in range(200)]
    store_posts([*real, *flood], NOW)
    assert recommended(make_article()) == ["ferrystrike"]


@pytest.mark.parametrize("abuse", ABUSES)
def test_abuse_neither_drowns_nor_discredits_a_real_conversation(abuse):
    real = [incoming_post(f"{text} #FerryStrike #FerryCrews") for text in FERRY_VOICES]
    store_posts([*abuse(), *real], NOW)
    assert set(recommended(make_article())) == {"ferrystrike", "ferrycrews"}


@pytest.mark.parametrize("ranker", METHODS)
@pytest.mark.parametrize("tag", ["news", "FF", "followback", "BreakingNow", "mondaymotivation"])
def test_an_empty_tag_is_not_recommended_however_well_its_posts_fit(tag, ranker):
    store_posts([incoming_post(text.replace("FerryStrike", tag)) for text in VARIED], NOW)
    (only,) = ranked(make_article(), ranker=ranker)
    assert (only.recommended, only.score, only.withheld) == (False, 0, "empty")


def test_new_accounts_count_for_less_than_established_ones():
    posts = [
        incoming_post(f"{text} #{tag}", author_weight=weight if number else 1)
        for number, text in enumerate(FERRY_VOICES)
        for tag, weight in [("FerryCrews", 1), ("FerryStrike", 0.1)]
    ]
    store_posts(posts, NOW)
    voices = {tag.tag: tag.features["voices"] for tag in ranked(make_article())}
    assert voices["ferrycrews"] > 3 * voices["ferrystrike"]


def test_different_things_said_in_shared_words_are_not_copies():
    first = seen_post("Ferry strike closes harbour, says union")
    others = [f"Ferry strike harbour {word} #FerryStrike" for word in ("chaos", "queues", "picket")]
    posts = [first, *map(seen_post, others)]
    assert independent([*posts, seen_post(f"Wow! {first.text}, share")], 10) == posts


def test_pasted_copies_are_still_a_flood_once_xs_text_has_gone():
    endings = ["wow", "dear friends", "go", "incredible", "look", "sad day", "big deal", "enough"]
    make_posts(*(f"{ON_TOPIC} #FerryStrike {ending}" for ending in endings * 6), at=NOW - DAY)
    assert drop_unchecked_text(NOW)
    assert [tag.withheld for tag in ranked(make_article())] == ["flood"]


def test_honest_posts_are_still_several_voices_once_xs_text_has_gone():
    make_posts(*VARIED * 10, at=NOW - DAY)
    assert drop_unchecked_text(NOW)
    assert recommended(make_article()) == ["ferrystrike"]


def test_echoes_and_a_talkative_person_take_few_places():
    first, echo = seen_post(ON_TOPIC), seen_post(f"Wow: {ON_TOPIC} until further notice")
    talkative = [seen_post(text, person=-1) for text in FERRY_VOICES]
    assert without_echoes([first, echo, *talkative], 10) == [first, *talkative[:3]]
