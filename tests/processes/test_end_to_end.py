"""The whole product: real PostgreSQL, broker, workers, beat, collector and web server."""

import re
from datetime import UTC, datetime

import httpx

from newsrooms.local.standins.site import SiteArticle
from tests.factories import FERRY_TALK, HEADLINE, eventually


def test_a_new_feed_item_is_followed_to_its_hashtags_in_the_api(newsroom, site, x):
    body = "Every ferry was cancelled this morning after the crews voted to stop work."
    site.articles = [SiteArticle("ferry", HEADLINE, "", body, datetime.now(UTC))]
    newsroom.up()
    token = newsroom.run("create_token", "tests").stdout.strip()
    newsroom.run("add_source", "x", "--url", x.url, "--token", x.token)
    newsroom.run("add_feed", site.feed_url)

    (article,) = eventually(lambda: newsroom.api("articles/", token, url=f"{site.url}/ferry"))
    eventually(lambda: x.is_connected, 60)
    assert sum(x.post(text) for text in FERRY_TALK) == len(FERRY_TALK) - 1

    path = f"articles/{article['id']}/hashtags/"
    (best,) = eventually(lambda: newsroom.api(path, token, recommended=True), 60)
    assert best["tag"] == "ferrystrike"
    assert newsroom.api("hashtags/FerryStrike/articles/", token)[0]["title"] == HEADLINE
    eventually(lambda: "/ferry" in [call.path for call in site.calls])
    assert not re.search("WARNING|ERROR|Traceback", newsroom.log.read_text())


def test_the_demo_shows_ranked_hashtags_and_leaves_the_real_newsroom_alone(newsroom):
    newsroom.up("--demo", DATABASE_URL=f"postgresql:///real?host={newsroom.folder}")
    assert "fictional" in newsroom.log.read_text()

    with httpx.Client(
        base_url=newsroom.address, follow_redirects=True, timeout=30, trust_env=False
    ) as browser:
        login = browser.get("/")
        form = {
            "username": newsroom.printed("Username"),
            "password": newsroom.printed("Password"),
            "csrfmiddlewaretoken": browser.cookies["csrftoken"],
        }
        browser.post(login.url, data=form).raise_for_status()
        expected = {
            "FerryStrike",
            "TidewallVote",
            "UpTheRovers",
            "SaveCandleStreet",
            "EstuaryWhale",
        }
        recommended = re.compile(r"desk-recommended[^>]*>#(\w+)")
        eventually(lambda: expected <= set(recommended.findall(browser.get("/").text)), 90)
        eventually(lambda: "Your article is being shared" in browser.get("/").text)
        for network in ("bluesky", "mastodon", "x"):
            wanted = {"network__exact": network, "q": "ferry"}
            assert "#FerryStrike" in browser.get("/admin/ingestion/post/", params=wanted).text
        assert browser.get("/static/desk/desk.css").is_success

    assert [path.name for path in newsroom.home.glob("**/postgres")] == ["postgres"]
    assert newsroom.printed("Data") == str(newsroom.home / "demo")
    assert not (newsroom.home / "postgres").exists()


def test_the_demo_never_empties_a_real_newsroom_that_has_its_folders_name(newsroom):
    newsroom.run("create_token", "real", INTHEKNOW_HOME=str(newsroom.home / "demo"))
    assert "holds a real newsroom" in newsroom.run("up", "--demo", check=False).stderr
