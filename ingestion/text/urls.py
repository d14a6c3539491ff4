"""Web addresses, and when two of them name the same page."""

import re
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit

# In bytes once percent-encoded, which keeps a key inside the size of a Postgres index entry.
LONGEST_URL = 2000

URL_IN_TEXT = re.compile(r"https?://\S+|www\.(?<!\wwww\.)\S+")
CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff]")
TRACKING_PARAMETER = re.compile(
    r"(utm|at|mc|ns)_\w+|fbclid|gclid|igshid|msclkid|cmp|cmpid|ito|ocid|partner|smid|smtyp|xtor",
    re.IGNORECASE,
)


def is_web_url(url: str) -> bool:
    """Whether this is an absolute http(s) address that can be stored and linked to."""
    if len(url) > LONGEST_URL or CONTROL_CHARACTER.search(url):
        return False
    try:
        parts = urlsplit(url)
        return (
            parts.scheme in ("http", "https")
            and bool(parts.hostname)
            and " " not in parts.netloc
            and len(url_key(url).encode()) <= LONGEST_URL
        )
    except ValueError:
        return False


def site_name(url: str) -> str:
    return (urlsplit(url).hostname or "").removeprefix("www.")


def url_key(url: str) -> str:
    """What is left of an address without scheme, www, tracking, fragment or trailing slash."""
    parts = urlsplit(url)
    port = "" if parts.port in (None, 80, 443) else f":{parts.port}"
    path = quote(unquote(parts.path, errors="surrogateescape"), errors="surrogateescape")
    parameters = parse_qsl(parts.query, keep_blank_values=True, encoding="latin-1")
    kept = sorted(pair for pair in parameters if not TRACKING_PARAMETER.fullmatch(pair[0]))
    query = "?" + urlencode(kept, encoding="latin-1", errors="xmlcharrefreplace") if kept else ""
    return site_name(url) + port + path.rstrip("/") + query
