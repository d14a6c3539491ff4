from playwright.sync_api import expect

from linking.rankers import live_version
from tests.factories import DAY, FERRY_TALK, NOW, make_article, make_posts, rank_due
from tests.lesson_factories import label_articles


def test_retraining_setting_the_threshold_from_the_plot_and_rolling_back(page):
    make_posts(*FERRY_TALK)
    make_article()
    rank_due()
    label_articles(36, [("a", 0.97, True), ("b", 0.8, True), ("c", 0.8, False)], NOW - 9 * DAY)
    page.goto("/admin/linking/rankerversion/")
    page.get_by_role("button", name="Retrain").click()
    expect(page.get_by_text("It has learned from 72 of your labels")).to_be_visible()
    trained = live_version()

    page.get_by_role("link", name="Threshold 0.50").press("Enter")
    expect(page.get_by_label("Threshold", exact=True)).to_have_value("0.5")
    page.get_by_role("button", name="Set the threshold").click()
    expect(page.get_by_text("above 0.50 are recommended")).to_be_visible()

    page.get_by_role("button", name="Roll back").click()
    expect(page.get_by_text("above 0.75 are recommended")).to_be_visible()
    assert live_version() == trained
