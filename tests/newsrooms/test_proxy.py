from ipaddress import ip_network

import pytest

from newsrooms.proxy import trust_only_our_proxy

PROXY, CLIENT = "10.0.0.7", "203.0.113.9"


@pytest.mark.parametrize(
    ("peer", "forwarded_for", "client", "is_secure"),
    [
        (PROXY, CLIENT, CLIENT, True),
        (f"::ffff:{PROXY}", "2001:DB8::1", "2001:db8::1", True),
        (PROXY, f"198.51.100.1, {CLIENT}", CLIENT, True),
        (PROXY, f"{CLIENT}, unknown", PROXY, True),
        (CLIENT, "198.51.100.1", CLIENT, False),
        ("", "198.51.100.1", "", False),
    ],
)
def test_only_our_proxy_is_believed(rf, settings, peer, forwarded_for, client, is_secure):
    settings.PROXIES = [ip_network("10.0.0.0/24")]
    headers = {"X-Forwarded-For": forwarded_for, "X-Forwarded-Proto": "https"}
    seen = trust_only_our_proxy(lambda request: request)(
        rf.get("/", REMOTE_ADDR=peer, headers=headers)
    )
    assert (seen.META["REMOTE_ADDR"], seen.is_secure()) == (client, is_secure)
    assert "HTTP_X_FORWARDED_FOR" not in seen.META


def test_without_a_public_address_there_is_no_proxy(client):
    seen = client.get("/nothing", headers={"X-Forwarded-For": CLIENT}).wsgi_request
    assert seen.META["REMOTE_ADDR"] == "127.0.0.1"
