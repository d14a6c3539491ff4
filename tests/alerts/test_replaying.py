import pytest
from django.core.management import call_command

from newsrooms.alerts.models import Alert
from tests.factories import HEADLINE, HOUR, MINUTE, NOW, article_line, write_lines, x_post


@pytest.mark.django_db(transaction=True)
def test_an_archive_is_replayed_under_the_rule_that_every_newsroom_starts_with(tmp_path, capsys):
    article = article_line(at=NOW - HOUR)
    posts = [x_post(f"Read {article['url']}", NOW + n * MINUTE / 4) for n in range(30)]
    articles = write_lines(tmp_path / "articles", [article])
    call_command(
        "replay_alerts", "--articles", articles, "--posts", write_lines(tmp_path / "posts", posts)
    )
    (line,) = capsys.readouterr().out.splitlines()
    assert line.startswith("2026-06-15 13:05\tfirst\t21 people in 30 minutes")
    assert line.endswith(HEADLINE)
    assert not Alert.objects.exists()
