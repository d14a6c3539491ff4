"""Web addresses, and when two of them name the same page."""

import re
from collections.abc import Container
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit

# In bytes once percent-encoded, which keeps a key inside the size of a Postgres index entry.
LONGEST_URL = 2000

URL_IN_TEXT = re.compile(r"https?://\S+|www\.(?<!\wwww\.)\S+")
AFTER_URL_IN_TEXT = ".,;:!?)]>'\"”’"
CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff]")
TRACKING_PARAMETER = re.compile(
    r"(utm|at|mc|ns|itm|pk|mtm|wt)[_.]\w+|\w+clid|igshid|cmp|cmpid|icid|ito|ocid|ncid|taid|xtor"
    r"|partner|ref_src|referrer|referringsource|smid|smtyp|sgrp|pvid|mbid|share|sharetype"
    r"|unlocked_article_code|giftcopy|pwapi_token|leadsource|guccounter|guce_\w+|srnd|sref"
    r"|__twitter_impression|amp|_amp|amp_\w+|usqp|outputtype",
    re.IGNORECASE,
)
# The copies of a page that are made for phones.
AMP_CACHE = re.compile(
    r"https?://(?:[\w-]+\.cdn\.ampproject\.org/[cv]|(?:www\.)?google\.[a-z.]+/amp)/(?:s/)?(?=\w)"
)
MOBILE_HOST = re.compile(r"^(?:amp|m|mobile)\.(?=.+\.)")
AMP_IN_PATH = re.compile(r"^/amp(?=/.)|(?<=.)/amp(?:\.html)?$|\.amp(?=(?:\.html)?$)")
UNESCAPED_PATH = re.compile(r"[A-Za-z0-9_.~/-]*")

SHORTENERS = frozenset(
    """
    bit.ly buff.ly dlvr.it fb.me flip.it goo.gl hubs.ly ift.tt is.gd lnkd.in ow.ly rebrand.ly
    share.google shorturl.at t.co tinyurl.com trib.al zurl.co
    """.split()  # noqa: SIM905
)
# A newsroom's own shortener has a name like nyti.ms, and a code for a path.
SHORT_HOST = re.compile(r"(?!youtu\.be|t\.me|wa\.me|amzn\.|a\.co)(?:on\.)?\w{1,7}\.[a-z]{2}")
CODE = re.compile(r"[^/]+(?:(?:/[a-z]{1,5})?/(?=[\w-]*[A-Z0-9])[\w-]{3,12}|\?p=\d+)")


def is_web_url(url: str) -> bool:
    """Whether this is an absolute http(s) address that can be stored and linked to."""
    return bool(link_key(url))


def link_key(url: str) -> str:
    """The `url_key` of an address from anywhere, or "" if it is not a usable one."""
    if len(url) > LONGEST_URL or CONTROL_CHARACTER.search(url):
        return ""
    try:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname or " " in parts.netloc:
            return ""
        key = url_key(url)
    except ValueError:
        return ""
    return key if len(key.encode()) <= LONGEST_URL else ""


def find_links(text: str) -> list[str]:
    if "http" not in text and "www." not in text:
        return []
    found = (link.rstrip(AFTER_URL_IN_TEXT) for link in URL_IN_TEXT.findall(text))
    return [link if link.startswith("http") else f"https://{link}" for link in found]


def site_name(url: str) -> str:
    return (urlsplit(url).hostname or "").removeprefix("www.")


def url_key(url: str) -> str:
    """What is left of an address without scheme, www, AMP, tracking, fragment or trailing slash."""
    if cache := AMP_CACHE.match(url):
        url = f"https://{url[cache.end() :]}"
    parts = urlsplit(url)
    port = f":{parts.port}" if ":" in parts.netloc and parts.port not in (None, 80, 443) else ""
    path = parts.path.rstrip("/")
    if not UNESCAPED_PATH.fullmatch(path):
        path = quote(unquote(path, errors="surrogateescape"), errors="surrogateescape")
    if "amp" in path:
        path = AMP_IN_PATH.sub("", path)
    query = _without_tracking(parts.query) if parts.query else ""
    return MOBILE_HOST.sub("", site_name(url)) + port + path + query


def site_of_key(key: str) -> str:
    return key.partition("/")[0].partition("?")[0]


def is_short_link(key: str, own_sites: Container[str]) -> bool:
    """Whether the address looks as if it only leads to another."""
    site = site_of_key(key)
    if site in SHORTENERS:
        return key != site
    return bool((site in own_sites or SHORT_HOST.fullmatch(site)) and CODE.fullmatch(key))


def _without_tracking(query: str) -> str:
    parameters = parse_qsl(query, keep_blank_values=True, encoding="latin-1")
    kept = sorted(pair for pair in parameters if not TRACKING_PARAMETER.fullmatch(pair[0]))
    return "?" + urlencode(kept, encoding="latin-1", errors="xmlcharrefreplace") if kept else ""
