import pytest
from django.core.management import CommandError, call_command

from ingestion.models import Article, Feed, Outlet, Source
from tests.factories import make_article

pytestmark = pytest.mark.django_db


def test_feeds_of_one_site_share_an_outlet_and_repeats_are_harmless():
    call_command("add_feed", "https://www.courier.example/rss", "--outlet=Courier", "--rival")
    for _ in range(2):
        call_command("add_feed", "https://courier.example/sport/rss")
    outlet = Outlet.objects.get()
    assert (outlet.name, outlet.is_ours, outlet.feeds.count()) == ("Courier", False, 2)


def test_a_new_feed_asks_for_a_poll_once_it_is_committed(django_capture_on_commit_callbacks):
    with django_capture_on_commit_callbacks() as callbacks:
        call_command("add_feed", "https://lantern.example/rss")
    assert len(callbacks) == 1


def test_a_feed_needs_a_web_address():
    with pytest.raises(CommandError, match="starts with https://"):
        call_command("add_feed", "lantern.example/rss")
    assert not Feed.objects.exists()


def test_a_source_takes_its_token_from_the_environment_and_keeps_it(x, monkeypatch, capsys):
    monkeypatch.setenv("INTHEKNOW_SOURCE_TOKEN", x.token)
    call_command("add_source", "x", "--url", x.url)
    monkeypatch.delenv("INTHEKNOW_SOURCE_TOKEN")
    call_command("add_source", "x", "--url", x.url, "--daily-post-limit=50")
    source = Source.objects.get()
    assert (source.token, source.daily_post_limit) == (x.token, 50)
    assert x.token not in capsys.readouterr().out


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ([], "needs a bearer token"),
        (["--token=Bearer abc"], "no spaces"),
        (["--token=abc", "--daily-post-limit=-1"], "greater than or equal to 0"),
    ],
)
def test_a_source_that_could_not_work_is_refused(x, options, cause):
    with pytest.raises(CommandError, match=cause):
        call_command("add_source", "x", "--url", x.url, *options)


def test_a_rival_on_a_shared_host_never_turns_our_outlet_into_one():
    call_command("add_feed", "https://feeds.example/ours", "--outlet=Lantern")
    with pytest.raises(CommandError, match="Name the rival with --outlet"):
        call_command("add_feed", "https://feeds.example/theirs", "--rival")
    assert Outlet.objects.get().is_ours


def test_a_feed_takes_its_articles_to_its_new_outlet(feed):
    make_article()
    Article.objects.update(feed=feed)
    call_command("add_feed", feed.url, "--outlet=Courier")
    assert Article.objects.get().outlet.name == "Courier"
