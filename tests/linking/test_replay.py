import json

import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from ingestion.models import Article, Hashtag, Post
from linking.scratch import PREFIX, scratch_database
from newsrooms.local.standins.site import SiteArticle
from tests.factories import (
    DAY,
    FERRY_TALK,
    HEADLINE,
    HOUR,
    NOW,
    article_line,
    make_article,
    make_posts,
    write_lines,
    x_post,
)

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def replay(tmp_path):
    def run(articles, posts, *options):
        out = tmp_path / "run.jsonl"
        files = [
            f"--articles={write_lines(tmp_path / 'articles.jsonl', articles)}",
            f"--posts={write_lines(tmp_path / 'posts.jsonl', posts)}",
        ]
        call_command("replay", *files, f"--out={out}", *options)
        return [json.loads(line) for line in out.read_text().splitlines()]

    return run


def scratch_databases():
    with connection.cursor() as cursor:
        cursor.execute("SELECT datname FROM pg_database WHERE starts_with(datname, %s)", [PREFIX])
        return [name for (name,) in cursor.fetchall()]


def test_it_gives_what_the_live_steps_give(replay, tmp_path, settings):
    articles = [article_line(), article_line("Leeks and marrows")]
    others = [f"Ferry strike #other{number}" for number in range(12)]
    ferry, leeks = replay(articles, map(x_post, FERRY_TALK + others), "--ranker=paper")

    call_command("import_articles", tmp_path / "articles.jsonl")
    call_command("import_posts", tmp_path / "posts.jsonl")
    settings.RANKER = "paper"
    call_command("rank_articles")
    live = Article.objects.at_url(ferry["url"]).get().pairs.all()
    assert ferry["hashtags"] == [
        {"tag": p.hashtag.name, "score": round(p.score, 6)}
        | {"recommended": p.recommended, "specific": p.specific}
        for p in live
    ]
    assert (len(ferry["hashtags"]), ferry["hashtags"][0]["tag"]) == (10, "ferrystrike")
    assert leeks == {"url": articles[1]["url"], "hashtags": []}


def test_neither_the_order_of_posts_nor_those_after_the_window_matter(replay, monkeypatch):
    monkeypatch.setattr("ingestion.files.posts.BATCH", 10)
    # More posts of one moment than any sample takes.
    texts = [f"Ferry strike {'harbour ' * (n // 50)} word{n % 70} #ferry" for n in range(150)]
    articles, posts = [article_line()], [x_post(text) for text in texts]
    future = [x_post("Ferry strike at the harbour #future", NOW + 1.01 * DAY) for _ in range(9)]
    assert replay(articles, posts) == replay(articles, future + posts[::-1])


def test_at_publication_it_sees_only_earlier_posts(replay):
    posts = [x_post("Ferry strike #before", NOW - HOUR), x_post("Ferry strike #after", NOW + HOUR)]
    for options, tags in [([], {"before", "after"}), (["--at-publication"], {"before"})]:
        (line,) = replay([article_line()], posts, *options)
        assert {tag["tag"] for tag in line["hashtags"]} == tags


def test_it_neither_reads_nor_changes_the_newsrooms_data(replay):
    mine = make_article()
    make_posts("Ferry strike #mine")
    (line,) = replay([article_line(url=mine.url)], [x_post("Ferry strike #theirs")])
    assert [tag["tag"] for tag in line["hashtags"]] == ["theirs"]
    assert (Article.objects.get().rank_at, Post.objects.count()) == (NOW, 1)
    assert Hashtag.objects.get().name == "mine"
    assert scratch_databases() == []


def test_it_fetches_no_page_and_no_link(replay, site):
    site.articles = [SiteArticle("ferry", HEADLINE, "", "Body", NOW)]
    post = x_post("Ferry strike #ferry", entities={"urls": [{"url": f"{site.url}/short"}]})
    assert replay([article_line(url=f"{site.url}/ferry")], [post])
    assert site.calls == []


def test_a_failure_leaves_no_database_and_no_run(replay, tmp_path):
    with pytest.raises(CommandError, match="no usable posts"):
        replay([article_line()], [])
    assert scratch_databases() == []
    assert not (tmp_path / "run.jsonl").exists()


@pytest.mark.parametrize(
    ("out", "cause"), [("posts.jsonl", "overwrite the input"), ("no/run.jsonl", "Cannot write")]
)
def test_a_bad_output_path_is_refused(replay, tmp_path, out, cause):
    with pytest.raises(CommandError, match=cause):
        replay([article_line()], [x_post("Ferry")], f"--out={tmp_path / out}")


def test_a_crashed_replays_database_is_dropped_but_not_a_running_ones():
    with connection.cursor() as cursor:
        cursor.execute(f"CREATE DATABASE {PREFIX}{'0' * 16}")
    with scratch_database():
        make_article()
        with scratch_database():
            assert len(scratch_databases()) == 2
        assert Article.objects.count() == 1
    assert scratch_databases() == []


def test_it_reads_spreadsheets_with_the_importers_options(tmp_path):
    articles, posts, out = (tmp_path / name for name in ("articles", "posts", "run.jsonl"))
    articles.write_text("url;title;date\nhttps://lantern.example/1;Ferry strike;01/02/2026 12:00")
    posts.write_text("id;text;date\n1;Ferry strike #ferry;2026-02-01 13:00")
    files = f"--articles={articles}", f"--posts={posts}", f"--out={out}"
    call_command("replay", *files, "--ranker=paper", "--date-order=dmy")
    assert [tag["tag"] for tag in json.loads(out.read_text())["hashtags"]] == ["ferry"]
