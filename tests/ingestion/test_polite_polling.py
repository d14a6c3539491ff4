import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from ingestion.articles.storing import store_articles
from ingestion.base.http import Request, fetch_each
from ingestion.base.turns import AT_ONCE_PER_HOST
from ingestion.feeds import polling
from ingestion.feeds.polling import poll_due_feeds
from ingestion.models import Article, Feed, Outlet
from newsrooms.local.standins.server import Answer, StandIn
from tests.factories import HOUR, MINUTE, NOW
from tests.feeds import feed_answer

pytestmark = pytest.mark.django_db


class BusySite(StandIn):
    """Takes a moment over each feed, and never finishes those under /hangs or /trickles."""

    def __init__(self):
        super().__init__()
        self.lock = threading.Lock()
        self.at_once = self.most_at_once = 0

    def answer(self, call):
        if call.path.startswith("/hangs"):
            self.closing.wait()
        if call.path.startswith("/trickles"):
            return Answer(self.trickle())
        with self.lock:
            self.at_once += 1
            self.most_at_once = max(self.most_at_once, self.at_once)
        time.sleep(0.1)
        with self.lock:
            self.at_once -= 1
        return feed_answer(call.path.strip("/"))

    def trickle(self):
        while not self.closing.wait(0.05):
            yield b" "


@pytest.fixture
def busy():
    with BusySite() as site:
        yield site


def add_feeds(site, name, count, due=NOW):
    outlet = Outlet.named("Lantern")
    for number in range(count):
        Feed.objects.create(outlet=outlet, url=f"{site.url}/{name}{number}", poll_at=due)


def test_a_site_gets_a_few_requests_at_once_and_is_told_who_asks(busy):
    add_feeds(busy, "feed", 20)
    assert poll_due_feeds(NOW) == Article.objects.count() == 20
    assert 1 < busy.most_at_once <= AT_ONCE_PER_HOST
    assert all(call.headers["user-agent"].startswith("InTheKnow") for call in busy.calls)


def test_the_limit_holds_across_sweeps(busy):
    def sweep(_):
        return list(fetch_each([(n, Request(f"{busy.url}/{n}", "127.0.0.1")) for n in range(8)], 8))

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(sweep, range(3)))
    assert (len(busy.calls), busy.most_at_once) == (24, AT_ONCE_PER_HOST)


def test_feeds_that_hang_or_trickle_run_out_of_time_and_hold_up_no_other(busy, monkeypatch):
    monkeypatch.setattr(polling, "FEED_SECONDS", 5)
    add_feeds(busy, "hangs", AT_ONCE_PER_HOST - 1, due=NOW - HOUR)
    add_feeds(busy, "trickles", 1, due=NOW - HOUR)
    add_feeds(busy, "healthy", 3)
    failed_so_far = []

    def store(*arguments, **options):
        failed_so_far.append(Feed.objects.filter(failures=1).count())
        return store_articles(*arguments, **options)

    monkeypatch.setattr(polling, "store_articles", store)
    poll_due_feeds(NOW)
    assert failed_so_far == [0, 0, 0]
    failed = Feed.objects.filter(failures=1).values_list("last_error", "poll_at")
    assert list(failed) == [("No complete answer within 5 seconds.", NOW + 5 * MINUTE)] * 4
