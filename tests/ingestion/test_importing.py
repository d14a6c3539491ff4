import gzip
import json

import pytest
from django.core.management import CommandError, call_command

from ingestion.models import Article, Feed, Post
from newsrooms.local.standins.site import SiteArticle
from tests.factories import DAY, HEADLINE, NOW, article_line, make_article, write_lines, x_post

pytestmark = pytest.mark.django_db

GOOD = json.dumps(x_post("Café strike")).encode()


def test_articles_are_imported_once_and_corrected_by_a_later_file(tmp_path, capsys):
    line = article_line("Fish &amp; <chips>", summary="<p>Tasty.</p>", section="Food")
    file = write_lines(tmp_path / "articles.jsonl", [line, article_line()])
    call_command("import_articles", file, file)
    call_command("import_articles", write_lines(file, [line | {"summary": "Salty."}]))
    out, err = capsys.readouterr()
    assert "2 new articles." in out
    assert "0 new articles, 2 already stored." in out
    assert "0 new articles, 1 updated." in out
    assert "100%" in err
    article = Article.objects.at_url(line["url"]).get()
    assert (article.headline, article.summary) == ("Fish & <chips>", "Salty.")
    assert article.outlet.name == "lantern.example"


def test_a_date_without_a_zone_is_in_the_newsrooms(tmp_path):
    line = article_line(published="2026-06-15 13:00")
    call_command("import_articles", write_lines(tmp_path / "a.jsonl", [line]))
    assert Article.objects.get().published_at == NOW


def test_pages_are_fetched_only_when_asked(tmp_path, site, feed):
    body = "Every ferry was cancelled this morning after the crews voted to stop work."
    site.articles = [SiteArticle("ferry", HEADLINE, "", body, NOW)]
    file = write_lines(tmp_path / "a.jsonl", [article_line(url=f"{site.url}/ferry")])
    call_command("import_articles", file)
    assert (site.calls, Article.objects.get().fetch_page_at) == ([], None)
    call_command("import_articles", file, "--fetch-pages")
    assert body in Article.objects.get().body


def test_a_file_cannot_reach_a_private_host_that_no_feed_is_on(tmp_path, site):
    assert not Feed.objects.exists()
    file = write_lines(tmp_path / "a.jsonl", [article_line(url=f"{site.url}/ferry")])
    call_command("import_articles", file, "--fetch-pages")
    assert "private network" in Article.objects.get().page_error
    assert site.calls == []


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("posts.jsonl.gz", gzip.compress(GOOD)),
        ("windows.jsonl", b"\xef\xbb\xbf" + GOOD + b"\r\n\r\n"),
        ("spaced.jsonl", b"\n  " + GOOD + b"  \n \n"),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_post(tmp_path, capsys, name, content):
    (tmp_path / name).write_bytes(content)
    call_command("import_posts", tmp_path / name)
    assert Post.objects.get().text == "Café strike"
    assert capsys.readouterr().out.endswith(": 1 new post.\n")


def test_bad_lines_are_reported_by_number_and_good_ones_kept(tmp_path, capsys):
    file = tmp_path / "posts.jsonl"
    undated = b'{"id": "1", "text": "When?"}'
    file.write_bytes(b"\n".join([b'{"id": "2", "te', GOOD, undated, b'{"what": 1}']))
    call_command("import_posts", file)
    out, err = capsys.readouterr()
    assert "1 new post, 3 bad records skipped" in out
    for problem in ("line 1: not JSON", "line 3: the post has no created_at", "line 4: not a post"):
        assert problem in err


def test_a_bad_post_does_not_lose_its_page(tmp_path, capsys):
    page = {"data": [x_post("One", author_id="7"), {"id": "2", "text": "When?"}, x_post("Two")]}
    page["includes"] = {"users": [{"id": "7", "username": "ann"}]}
    call_command("import_posts", write_lines(tmp_path / "p.jsonl", [page]))
    assert dict(Post.objects.values_list("text", "author_handle")) == {"One": "ann", "Two": ""}
    assert "2 new posts, 1 bad record skipped" in capsys.readouterr().out


@pytest.mark.parametrize("form", ["{}", "[{}]"])
def test_half_an_emoji_does_not_lose_its_post(tmp_path, form):
    (tmp_path / "posts").write_text(form.format(json.dumps(x_post("Cut short\ud83d"))))
    call_command("import_posts", tmp_path / "posts")
    assert Post.objects.get().text == "Cut short"


def test_a_file_of_deletions_is_obeyed(tmp_path, capsys):
    post = x_post("Regretted")
    notice = {"delete": {"status": {"id_str": post["id"]}}}
    files = write_lines(tmp_path / "posts", [post]), write_lines(tmp_path / "notices", [notice])
    call_command("import_posts", *files)
    assert not Post.objects.exists()
    assert "1 notice of a deletion or other change, 1 removed" in capsys.readouterr().out


@pytest.mark.parametrize("command", ["import_articles", "import_posts"])
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "holds no records"),
        (b"url,title,text\n1,2,3\n", "has no date column"),
        (GOOD.decode().encode("utf-16"), "save it as UTF-8"),
        (b'{"a": "' + b"a" * 10_000_000, "within 10 MB. If it wraps a list of records, write"),
        (b'{"what": 1}\n' * 1001 + GOOD, "first 1,000 records are all bad"),
        (None, "No such file"),
    ],
    ids=["empty", "csv", "utf-16", "huge line", "another kind", "missing"],
)
def test_a_file_with_nothing_usable_fails_with_the_cause(tmp_path, capsys, command, content, cause):
    if content is not None:
        (tmp_path / "file").write_bytes(content)
    with pytest.raises(CommandError) as caught:
        call_command(command, tmp_path / "file")
    assert cause in f"{caught.value} {capsys.readouterr().err}"


def test_what_is_not_ours_to_keep_is_counted(tmp_path, capsys):
    private = {"uri": "1", "account": {}, "created_at": "", "content": "", "visibility": "direct"}
    call_command("import_posts", write_lines(tmp_path / "p.jsonl", [x_post("Open"), private]))
    assert "1 new post, 1 record left out" in capsys.readouterr().out


def test_a_truncated_download_keeps_what_it_has_and_fails(tmp_path):
    lines = "".join(json.dumps(x_post(f"post {number}")) + "\n" for number in range(5000))
    file = tmp_path / "posts.jsonl.gz"
    file.write_bytes(gzip.compress(lines.encode())[:-2000])
    with pytest.raises(CommandError, match="ended before"):
        call_command("import_posts", file)
    assert 0 < Post.objects.count() < 5000


def test_new_posts_make_the_articles_of_their_days_due(tmp_path):
    near, _far = make_article(at=NOW + DAY), make_article(at=NOW - 2 * DAY)
    Article.objects.update(rank_at=None)
    call_command("import_posts", write_lines(tmp_path / "p.jsonl", [x_post("Ferry strike")]))
    assert Article.objects.exclude(rank_at=None).get() == near
