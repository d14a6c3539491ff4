import gzip
import time

import pytest

from ingestion.base.http import MOST_BYTES, FetchError, Request, fetch, fetch_each, is_public
from newsrooms.local.standins.server import Answer


def request(site, path, **options):
    return Request(site.url + path, "127.0.0.1", **options)


def trickle(site):
    while not site.closing.wait(0.05):
        yield b"x"


def test_a_trickling_server_meets_the_total_time_limit(site):
    site.scripted["/slow"] = Answer(trickle(site))
    with pytest.raises(FetchError, match=r"within 0\.5 seconds"):
        fetch(request(site, "/slow", seconds=0.5))


def test_a_slow_server_does_not_delay_the_others(site):
    def late():
        time.sleep(1)
        yield b"late"

    site.scripted |= {"/slow": Answer(late()), "/quick": Answer(b"quick")}
    outcomes = fetch_each([(path, request(site, path)) for path in ("/slow", "/quick")], 2)
    assert [reply.body for _, reply in outcomes] == [b"quick", b"late"]


def test_size_is_measured_after_decompression(site):
    bomb = gzip.compress(bytes(MOST_BYTES + 1))
    site.scripted["/big"] = Answer(bomb, headers={"Content-Encoding": "gzip"})
    with pytest.raises(FetchError, match="larger than 10 MB"):
        fetch(request(site, "/big"))


def test_layered_compression_is_refused(site):
    twice = gzip.compress(gzip.compress(b"text"))
    site.scripted["/twice"] = Answer(twice, headers={"Content-Encoding": "gzip, gzip"})
    with pytest.raises(FetchError, match="more than once"):
        fetch(request(site, "/twice"))


def test_redirects_are_limited(site):
    site.scripted["/loop"] = Answer(status=302, headers={"Location": "/loop"})
    with pytest.raises(FetchError, match="More than 5 redirects"):
        fetch(request(site, "/loop"))


def test_a_private_address_is_not_contacted_unless_trusted(site):
    with pytest.raises(FetchError, match="private network"):
        fetch(Request(site.feed_url))
    assert site.calls == []


def test_a_trusted_host_cannot_redirect_to_another_private_one(site):
    same_server_by_name = site.feed_url.replace("127.0.0.1", "localhost")
    site.scripted["/away"] = Answer(status=302, headers={"Location": same_server_by_name})
    with pytest.raises(FetchError, match="localhost is on a private network"):
        fetch(request(site, "/away"))
    assert [call.path for call in site.calls] == ["/away"]


def test_which_addresses_are_public():
    private = ["127.0.0.1", "10.1.2.3", "100.64.0.1", "169.254.1.1", "::1", "::ffff:10.1.2.3"]
    assert [address for address in [*private, "1.2.3.4"] if is_public(address)] == ["1.2.3.4"]


def test_a_redirect_to_an_impossible_port_is_an_ordinary_failure(site):
    site.scripted["/bad"] = Answer(status=302, headers={"Location": "http://127.0.0.1:99999/"})
    with pytest.raises(FetchError, match=r"Could not fetch it: .*port"):
        fetch(request(site, "/bad"))
