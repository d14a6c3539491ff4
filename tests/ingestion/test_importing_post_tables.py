import csv
from datetime import UTC, datetime

import pytest
from django.core.management import call_command

from ingestion.models import Post
from tests.factories import NOW, write_lines, x_post

pytestmark = pytest.mark.django_db

ID = "1319065934510739456"
ROW = {"id": ID, "text": "No ferry #Strike", "created_at": "2026-06-15 12:00"}


@pytest.fixture
def load(tmp_path):
    def run(*rows):
        with (tmp_path / "posts.csv").open("w", encoding="utf-8", newline="") as file:
            table = csv.DictWriter(file, rows[0])
            table.writeheader()
            table.writerows(rows)
        call_command("import_posts", tmp_path / "posts.csv")
        return list(Post.objects.order_by("text"))

    return run


def test_a_row_as_twarc_writes_it(load):
    twarc = {
        "text": r"Fish &amp; chips\n#Café",
        "referenced_tweets.retweeted.id": "20",
        "author_id": "7",
        "author.username": "ann",
        "author.created_at": "2026-06-15T00:00:00.000Z",
        "author.public_metrics.followers_count": "15",
        "author.url": "https://ann.example",
        "lang": "en",
        "possibly_sensitive": "True",
        "entities.hashtags": r'["#Caf\u00e9", "#Lunch"]',
        "entities.urls": '["https://lantern.example/a,b", "https://lantern.example/c"]',
        "__twarc.version": "2.14.0",
    }
    (post,) = load(ROW | twarc)
    assert (post.network, post.external_id, post.created_at) == ("x", ID, NOW)
    assert (post.text, post.tags) == ("Fish & chips\n#Café", ["café", "lunch"])
    assert post.links == ["https://lantern.example/a,b", "https://lantern.example/c"]
    assert (post.author_id, post.author_handle, post.weight) == ("7", "ann", 0.5)
    assert (post.repost_of, post.language, post.is_sensitive) == ("20", "en", True)


def test_the_usual_other_names(load):
    row = {"Tweet Id": ID, "Date": "15 June 2026", "Time": "9:05 pm", "Tweet": "Go", "User": "@ann"}
    (post,) = load(row | {"Hashtags": "['ferry', 'strike']"})
    assert (post.external_id, post.author_handle, post.tags) == (ID, "ann", ["ferry", "strike"])
    assert post.created_at == datetime(2026, 6, 15, 21, 5, tzinfo=UTC)


@pytest.mark.parametrize(
    "cells",
    [
        {},
        {"id": f"'{ID}"},
        {"id": f'="{ID}"'},
        {"id": "1.31907E+18", "url": f"https://twitter.com/ann/status/{ID}?s=20"},
        {"id": "7", "url": f"https://x.com/ann/status/{ID}"},
    ],
)
def test_a_row_is_the_same_post_as_in_json(load, tmp_path, capsys, cells):
    call_command("import_posts", write_lines(tmp_path / "p.jsonl", [x_post("No ferry", id=ID)]))
    assert len(load(ROW | cells)) == 1
    assert "rounded" not in capsys.readouterr().err


@pytest.mark.parametrize(
    "ruined", ["1.31907E+18", "1,31907E+18", "1319065934510730000", f"{ID}.0", "", "NA"]
)
def test_ruined_ids_merge_neither_posts_nor_authors(load, capsys, ruined):
    rows = [
        ROW | {"id": ruined, "author_id": ruined, "username": name, "text": text}
        for name, text in [("ann", "One"), ("bob", "One"), ("bob", "Two")]
    ]
    posts = load(*rows)
    assert (len(posts), len({post.person for post in posts})) == (3, 2)
    assert "3 posts: known by author, time and text" in capsys.readouterr().err
    assert len(load(*reversed(rows))) == 3


@pytest.mark.parametrize(
    ("cells", "network"),
    [
        ({"id": "at://did:plc:ann/app.bsky.feed.post/3k"}, "bluesky"),
        ({"id": "1", "url": "https://social.example/@ann/1"}, "mastodon"),
        ({"id": "https://social.example/objects/1", "network": "Mastodon"}, "mastodon"),
    ],
)
def test_other_networks_posts_are_known_by_their_address(load, cells, network):
    (post,) = load(ROW | cells)
    assert (post.network, post.external_id) == (network, cells.get("url", cells["id"]))


def test_bad_rows_are_named_by_line(load, capsys):
    row = ROW | {"network": "Twitter"}
    bad = [{"network": "Facebook"}, {"text": ""}, {"created_at": "yesterday"}]
    assert len(load(row, *(row | cells for cells in bad))) == 1
    errors = capsys.readouterr().err
    for problem in ("3: the network 'facebook'", "4: the post has no text", "5: 'yesterday' is"):
        assert f"line {problem}" in errors


@pytest.mark.parametrize(
    ("date", "time"),
    [
        ("2026-06-15 00:00:00", "21:00:00"),
        ("6/15/2026 12:00:00 AM", "9 PM"),
        ("15.6.2026", "21.00"),
        ("2026-06-15", "0,875"),
        ("46188", "0.875"),
        ("46188", "21:00"),
        ("2026-06-15 21:00", "08:00"),
    ],
)
def test_a_time_column_is_read_as_a_spreadsheet_saves_it(load, date, time):
    (post,) = load(ROW | {"created_at": date, "time": time})
    assert post.created_at == datetime(2026, 6, 15, 21, tzinfo=UTC)


@pytest.mark.parametrize("network", ["bluesky", "mastodon", "x"])
def test_posts_that_share_a_storys_address_stay_apart(load, network):
    row = ROW | {"id": "", "network": network, "link": "https://lantern.example/ferry"}
    posts = load(row | {"text": "One"}, row | {"text": "Two"})
    assert [(post.text, post.url) for post in posts] == [("One", ""), ("Two", "")]


def test_files_that_number_their_rows_lose_no_post_and_link_to_no_strangers(load, capsys):
    first = [ROW | {"id": "1", "text": "One"}, ROW | {"id": "2", "text": "One"}]
    load(*first)
    load(ROW | {"id": "1", "text": "Two"})
    assert [(post.text, post.url) for post in load(*first)] == [("One", "")] * 2 + [("Two", "")]
    assert "is a row number" in capsys.readouterr().err


@pytest.mark.parametrize("zone", ["+0100", "+01:00", "Europe/Dublin", "BST"])
def test_a_time_zone_column_is_used(load, zone):
    assert load(ROW | {"Time zone": zone})[0].created_at == datetime(2026, 6, 15, 11, tzinfo=UTC)
