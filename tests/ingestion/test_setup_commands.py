import pytest
from django.core.management import CommandError, call_command

from ingestion.models import Source

pytestmark = pytest.mark.django_db


def test_a_source_takes_its_token_from_the_environment_and_keeps_it(x, monkeypatch, capsys):
    monkeypatch.setenv("INTHEKNOW_X_TOKEN", x.token)
    call_command("add_source", "x", "--url", x.url)
    monkeypatch.delenv("INTHEKNOW_X_TOKEN")
    call_command("add_source", "x", "--url", x.url, "--daily-post-limit=50")
    source = Source.objects.get()
    assert (source.token, source.daily_post_limit) == (x.token, 50)
    assert x.token not in capsys.readouterr().out


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ([], "needs a bearer token"),
        (["--token=Bearer abc"], "no spaces"),
        (["--token=abc", "--daily-post-limit=-1"], "fewer than 20"),
    ],
)
def test_a_source_that_could_not_work_is_refused(x, options, cause):
    with pytest.raises(CommandError, match=cause):
        call_command("add_source", "x", "--url", x.url, *options)


def test_free_networks_need_no_token_and_are_never_given_xs(monkeypatch, x):
    monkeypatch.setenv("INTHEKNOW_X_TOKEN", "for-x")
    call_command("add_source", "bluesky")
    call_command("add_source", "mastodon", "--url", x.url)
    assert [source.token for source in Source.objects.all()] == ["", ""]
    with pytest.raises(CommandError, match="only for x"):
        call_command("add_source", "bluesky", "--daily-post-limit=50")
