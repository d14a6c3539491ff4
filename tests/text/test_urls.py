import pytest
from hypothesis import given
from hypothesis import strategies as st

from ingestion.text.urls import is_web_url, url_key


@pytest.mark.parametrize(
    "url",
    [
        "http://lantern.example/café",
        "https://WWW.Lantern.example:443/caf%C3%A9/",
        "https://lantern.example/café?utm_source=rss&fbclid=1#top",
    ],
)
def test_forms_of_one_address_share_a_key(url):
    assert url_key(url) == url_key("https://lantern.example/café")


@pytest.mark.parametrize(
    ("first", "second"), [("/?id=1", "/?id=2"), ("/a", "/A"), (":8000/a", "/a"), ("/%e9", "/%e8")]
)
def test_different_pages_have_different_keys(first, second):
    assert url_key(f"https://lantern.example{first}") != url_key(f"https://lantern.example{second}")


@pytest.mark.parametrize(
    "url",
    [
        "javascript:alert(1)",
        "file:///notes.txt",
        "/relative",
        "https://",
        "https://[broken/",
        "https://lantern.example:port/",
        "https://lantern.example/a\nb",
        "https://lantern.example/" + "é" * 1000,
    ],
)
def test_only_storable_web_addresses_pass(url):
    assert not is_web_url(url)


@given(st.text())
def test_an_address_that_passes_has_a_key_that_postgres_accepts(rest):
    url = f"https://lantern.example/{rest}"
    if is_web_url(url):
        assert b"\0" not in url_key(url).encode()
