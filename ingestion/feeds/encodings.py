"""Reading XML in whatever encoding it is in, whatever it says."""

import re
from collections.abc import Mapping

from feedparser.encodings import convert_to_utf8

DECLARATION = re.compile(rb"<\?xml[^>]*>")


def as_utf8(content: bytes, headers: Mapping[str, str]) -> bytes:
    """feedparser passes over an encoding that it does not know, but not over every nonsense."""
    try:
        return bytes(convert_to_utf8(headers, content, {}))
    except ValueError:
        try:
            return bytes(convert_to_utf8({}, DECLARATION.sub(b"", content, count=1), {}))
        except ValueError:
            return content.decode(errors="replace").encode()
