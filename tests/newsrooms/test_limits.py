"""Input past a limit is refused in words. Files' and the API's limits are tested with those."""

import socket
from urllib.parse import urlsplit

import pytest
from django import forms
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from ingestion.articles.pages import fetch_due_pages
from ingestion.base.http import MOST_BYTES
from ingestion.feeds.polling import poll_due_feeds
from ingestion.models import Article, Feed, Post
from ingestion.posts.storing import store_posts
from newsrooms.local.standins.server import Answer
from newsrooms.local.standins.site import SiteArticle
from tests.factories import NOW, incoming_post, make_article

pytestmark = pytest.mark.django_db

FEED_LIST = reverse("admin:ingestion_feed_import_opml")
LABELS = reverse("admin:labeling_label_import_file")


def test_a_huge_upload_is_refused_unread_even_from_a_stranger(live_server):
    server = urlsplit(live_server.url)
    lines = ["POST /admin/login/ HTTP/1.1", f"Host: {server.netloc}", "Content-Length: 5000000000"]
    lines += ["Content-Type: multipart/form-data; boundary=x", f"Cookie: csrftoken={'a' * 32}"]
    with socket.create_connection((server.hostname, server.port), timeout=20) as caller:
        caller.sendall("\r\n".join([*lines, "", ""]).encode())
        assert caller.recv(100).split()[1] == b"413"


@pytest.mark.parametrize(
    ("page", "size", "words"),
    [
        (FEED_LIST, MOST_BYTES + 1, "larger than 10 MB"),
        (FEED_LIST, MOST_BYTES * 2, "at most 10 MB"),
        (LABELS, 5_000_001, "under 5 MB"),
    ],
)
def test_an_upload_past_its_limit_is_told_the_limit(admin_client, page, size, words):
    upload = SimpleUploadedFile("big", b"a" * size)
    assert words in admin_client.post(page, {"file": upload}).text


@pytest.mark.parametrize(
    ("form", "words"),
    [({"headline": "a" * 3_000_000}, "2.5 MB of text"), ({"id": range(1001)}, "1,000 fields")],
)
def test_a_form_past_its_limit_is_told_the_limit(admin_user, form, words):
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(admin_user)
    browser.get(reverse("draft"))
    answer = browser.post(reverse("draft"), form)
    assert (answer.status_code, words in answer.text) == (413, True)


@pytest.mark.parametrize(
    "page",
    [
        "draft",
        "admin:alerts_channel_add",
        "admin:alerts_rule_add",
        "admin:api_token_add",
        "admin:auth_user_add",
        "admin:ingestion_feed_add",
        "admin:ingestion_listedaccount_add",
        "admin:ingestion_outlet_add",
        "admin:ingestion_source_add",
    ],
)
def test_a_form_refuses_a_book_in_every_box(admin_client, page):
    context = admin_client.get(reverse(page)).context
    form = context["adminform"].form if "adminform" in context else context["form"]
    boxes = [name for name, field in form.fields.items() if isinstance(field, forms.CharField)]
    answer = admin_client.post(reverse(page), dict.fromkeys(boxes, "word " * 20_000))
    assert answer.status_code == 200
    assert "at most" in answer.text


@pytest.mark.parametrize("model", ["article", "hashtag", "post", "feed"])
def test_a_search_for_hundreds_of_words_is_answered(admin_client, model):
    make_article()
    words = " ".join(f"w{number}" for number in range(800))
    page = reverse(f"admin:ingestion_{model}_changelist")
    assert admin_client.get(page, {"q": words}).status_code == 200


def test_a_page_past_its_limit_leaves_the_article_and_says_why(feed, site):
    site.articles = [SiteArticle("ferry", "Ferry strike " * 100, "Crews " * 1000, "", NOW)]
    site.scripted["/ferry"] = Answer(bytes(MOST_BYTES + 1))
    poll_due_feeds(NOW)
    fetch_due_pages(NOW)
    article = Article.objects.get()
    assert (article.page_error, article.fetch_page_at) == ("The answer is larger than 10 MB.", None)
    assert 490 < len(article.headline) <= 500
    assert 4990 < len(article.summary) <= 5000


def test_a_post_past_its_limits_is_cut():
    links = [f"https://lantern.example/{number}" for number in range(30)]
    tags = ["a" * 100, "b" * 101]
    store_posts([incoming_post("word " * 10_000, links=links, hashtags=tags)], NOW)
    post = Post.objects.get()
    assert (len(post.text), post.links, post.tags) == (25_000, links[:20], tags[:1])


@pytest.mark.parametrize("encoding", [b"nonsense", b"undefined", b"\xff\xfe", b"a\0b"])
def test_a_nonsense_encoding_is_passed_over(site, encoding):
    declaration = b'<?xml version="1.0" encoding="' + encoding + b'"?>'
    documents = {
        "/rss": '<rss version="2.0"><channel><title>Café News</title></channel></rss>',
        "/list": f'<opml><outline text="Café List" xmlUrl="{site.feed_url}"/></opml>',
        "/neither": "<recipe/>",
    }
    for path, document in documents.items():
        headers = {"Content-Type": "application/xml"}
        site.scripted[path] = Answer(declaration + document.encode(), headers=headers)
    call_command("add_feed", f"{site.url}/rss")
    call_command("add_feed", f"{site.url}/list")
    poll_due_feeds(timezone.now())
    assert Feed.objects.get(url__endswith="/rss").title == "Café News"
    assert Feed.objects.count() == 2
    with pytest.raises(CommandError, match="No feed was found"):
        call_command("add_feed", f"{site.url}/neither")
