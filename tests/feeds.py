"""Made-up feeds, pages and lists."""

from ingestion.feeds.polling import poll_due_feeds
from newsrooms.local.standins.server import Answer


def rss(items=""):
    return f'<rss version="2.0"><channel><title>Lantern</title>{items}</channel></rss>'.encode()


def feed_answer(*slugs, **headers):
    items = (f"<item><title>{slug}</title><link>/{slug}</link></item>" for slug in slugs)
    return Answer(rss("".join(items)), headers=headers)


def feed_link(href, title="", kind="application/rss+xml"):
    return f'<link rel="alternate" type="{kind}" title="{title}" href="{href}">'


def page(*head):
    return f"<!doctype html><html><head>{''.join(head)}</head><body>Hello</body></html>".encode()


def opml(*outlines):
    body = "".join(f"<outline {attributes}/>" for attributes in outlines)
    return f'<?xml version="1.0"?><opml version="2.0"><body>{body}</body></opml>'.encode()


def by_another_name(url):
    """The same loopback server under a host name that nobody has typed."""
    return url.replace("127.0.0.1", "localhost")


def poll(feed):
    """Poll when the feed is next due, and give how long it then waits."""
    now = feed.poll_at
    assert poll_due_feeds(now) == 1
    feed.refresh_from_db()
    return feed.poll_at - now
