"""What an export's ids say about its posts, and what to do when a spreadsheet has rounded them."""

import re
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from typing import Any

from ingestion.files.columns import Row
from ingestion.sources import NETWORK_NAMES
from ingestion.text.plain import one_line
from ingestion.text.terms import fold

MADE_UP = "csv-"

# '123 and ="123" make a spreadsheet keep a number as text. 123.0 is short enough to be whole.
KEPT_AS_TEXT = re.compile(r"""'(\d+)|="(\d+)"|(\d{1,15})[.,]0+""")
# A spreadsheet keeps 15 digits, and shows the rest as an exponent or as zeros.
ROUNDED = re.compile(r"\d+([.,]\d+)?e\+?\d+|\d+[.,]\d+|\d{15}0{2,}|\d{1,3}([,.\s']\d{3})+", re.I)
NO_VALUE = frozenset({"na", "n/a", "#n/a", "nan", "null", "none", "0", "-"})
X_POST_URL = re.compile(r"https?://(?:\w+\.)?(?:twitter|x)\.com/.*?status(?:es)?/(\d+)")
# Since 2010, all but the last 22 bits of an X id count the milliseconds from this moment.
X_EPOCH = datetime(2010, 11, 4, 1, 42, 54, 657_000, tzinfo=UTC)
TIMED_X_ID = re.compile(r"\d{17,19}")
ROW_NUMBER = re.compile(r"\d{1,8}")  # X's ids have been longer since 2007
NETWORK_MARKS = {
    "bluesky": re.compile(r"at://|https://bsky\.app/"),
    "mastodon": re.compile(r"https://[^/]+/(@[^/]+/\d+$|users/[^/]+/statuses/)"),
}


def whole_id(cell: str) -> str:
    """The id in a cell, or "" if there is none or some of its digits are lost."""
    if kept := KEPT_AS_TEXT.fullmatch(cell):
        cell = "".join(kept.groups(""))
    return "" if ROUNDED.fullmatch(cell) or cell.lower() in NO_VALUE else cell


def network_of(row: Row) -> str:
    if name := row.get("network", "").lower().replace("twitter", "x"):
        if name not in NETWORK_NAMES:
            raise ValueError(f"the network {name[:40]!r} is not one of {', '.join(NETWORK_NAMES)}")
        return name
    addresses = row.get("id", ""), row.get("url", "")
    return next(
        (name for name, mark in NETWORK_MARKS.items() if any(map(mark.match, addresses))), "x"
    )


def own_id(row: Row, network: str) -> str:
    """The id that the network knows the post by, or "" if the row does not have it."""
    cell, url = row.get("id", ""), row.get("url", "")
    if network != "x":  # a bare id is unique only on one server, or for one author
        # Any other address may be that of the story, which many posts share.
        return cell if "://" in cell else url if NETWORK_MARKS[network].match(url) else ""
    in_address = X_POST_URL.match(url) or X_POST_URL.match(cell)
    given = "" if "://" in cell or row_number(row) else whole_id(cell)
    # The id comes first, because in some exports the address is one that the post links to.
    return given or (in_address[1] if in_address else "")


def row_number(row: Row) -> str:
    """The id, if it is so short that another file would use it for another post."""
    number = whole_id(row.get("id", ""))
    return number if ROW_NUMBER.fullmatch(number) else ""


def made_up_id(author: str, posted_at: datetime, text: str) -> str:
    """The same for the same row in any file, so that importing stays safe to repeat."""
    content = "\n".join([author, posted_at.isoformat(), one_line(fold(text))])
    return MADE_UP + sha256(content.encode()).hexdigest()[:32]


def fill_in_x_dates(payload: dict[str, Any]) -> None:
    """X gives `created_at` only when asked, so some exports have just the time inside the id."""
    data = payload.get("data", payload)
    for post in data if isinstance(data, list) else [data]:
        is_undated = isinstance(post, dict) and "created_at" not in post and "text" in post
        if is_undated and TIMED_X_ID.fullmatch(str(post.get("id"))):
            since = timedelta(milliseconds=int(post["id"]) >> 22)
            post["created_at"] = (X_EPOCH + since).isoformat()
