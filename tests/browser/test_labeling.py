import pytest
from playwright.sync_api import expect

from labeling.agreed import agreed_examples
from labeling.models import Label
from tests.factories import FERRY_TALK, HEADLINE, make_article, make_posts, rank_due
from tests.label_factories import make_label, score_again, scored_article

QUEUES = "/admin/labeling/label/queues/"


def grades():
    return {str(label.hashtag): label.grade for label in Label.objects.filter(who="admin")}


def press(page, key):
    """Returns the tag that was on screen."""
    tag = page.locator(".label-tag").inner_text()
    page.keyboard.press(key)
    return tag


def test_a_whole_day_by_keyboard(page):
    for n in range(4):
        scored_article({f"tag{n}x{m}": 0.5 for m in range(4)})
    page.goto(QUEUES)
    page.get_by_role("button", name="Start the day").click()
    expect(page.locator("#progress")).to_have_text("0 graded, 16 left")

    mistaken, skipped = press(page, "0"), press(page, "s")
    page.keyboard.type("uu")
    expect(page.locator(".label-tag")).to_have_text(mistaken)
    given = {press(page, "2"): 2}
    assert press(page, "s") == skipped
    given |= {press(page, str(n % 3)): n % 3 for n in range(14)}

    expect(page.get_by_text("Nothing left to grade")).to_be_visible()
    assert (len(given), grades()) == (15, given)
    page.get_by_role("button", name="Bring back what I skipped").click()
    expect(page.locator(".label-tag")).to_have_text(skipped)


@pytest.mark.parametrize("trouble", ["is not answering", "have been logged out"])
def test_keys_do_not_wait_for_the_server_and_no_grade_is_lost(page, trouble):
    article = scored_article({"ferry": 0.6, "boats": 0.5, "news": 0.4})
    page.goto(f"{QUEUES}useful/")
    expect(page.locator(".label-tag")).to_be_visible()
    cookies = page.context.cookies()
    if trouble == "is not answering":
        page.context.set_offline(True)
    else:
        page.context.clear_cookies(name="sessionid")

    given = {press(page, str(grade)): grade for grade in range(3)}
    expect(page.get_by_text(trouble)).to_be_visible()
    assert (len(given), grades()) == (3, {})

    score_again(article, {})
    page.context.set_offline(False)
    page.context.add_cookies(cookies)
    expect(page.get_by_text("Nothing left to grade")).to_be_visible()
    assert grades() == given
    assert {label.shipped_score for label in Label.objects.all()} == {0.6, 0.5, 0.4}


def test_settling_a_disagreement_on_a_phone(page):
    make_posts(*FERRY_TALK)
    article = make_article()
    rank_due()
    make_label(article, "ferrystrike", 2, "ann")
    make_label(article, "ferrystrike", 0, "bo")
    page.set_viewport_size({"width": 360, "height": 640})
    page.goto(QUEUES)
    page.get_by_role("link", name="Settle", exact=True).click()

    for text in (HEADLINE, "ann: specific", "bo: irrelevant", FERRY_TALK[2]):
        expect(page.locator("#card")).to_contain_text(text)
    expect(page.locator("#card mark").first).to_have_text("#FerryStrike")
    button = page.get_by_role("button", name="General")
    expect(button).to_be_in_viewport(ratio=1)
    place = button.bounding_box()
    assert place["height"] >= 44
    button.click()
    expect(page.get_by_text("Nothing left to settle")).to_be_visible()
    # Under the thumb, however long the card is.
    assert button.bounding_box()["y"] == place["y"]
    assert [example.grade for example in agreed_examples()] == [1]
