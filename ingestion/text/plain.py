"""Turning what feeds and posts contain into plain text that Postgres accepts."""

import re

from lxml import etree

# Control characters other than tab and line breaks, and halves of surrogate pairs.
UNSTORABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff]")

HIDDEN_ELEMENTS = frozenset({"script", "style"})
# Inline elements do not separate words: Mastodon writes a hashtag as #<span>tag</span>.
INLINE_ELEMENTS = frozenset(
    {"a", "abbr", "b", "cite", "code", "em", "i", "mark", "small", "span", "strong", "sub", "sup"}
)


def storable(text: str) -> str:
    return text if text.isprintable() else UNSTORABLE.sub("", text)


def one_line(text: str) -> str:
    return storable(" ".join(text.split())).strip()


def shorten(text: str, length: int) -> str:
    """At most `length` characters, without a broken word at the end."""
    if len(text) <= length:
        return text
    return text[: length + 1].rsplit(" ", 1)[0][:length]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def html_to_text(markup: str) -> str:
    # The standard library's parser takes quadratic time on unclosed tags.
    parser = etree.HTMLParser(target=_TextCollector())
    parser.feed(f"<div>{storable(markup)}")
    return one_line(str(parser.close()))


class _TextCollector:
    def __init__(self) -> None:
        self.pieces: list[str] = []
        self.hidden = False

    def start(self, tag: str, attributes: object) -> None:
        self.end(tag)
        self.hidden = tag in HIDDEN_ELEMENTS

    def end(self, tag: str) -> None:
        self.hidden = False
        if tag not in INLINE_ELEMENTS:
            self.pieces.append(" ")

    def data(self, text: str) -> None:
        if not self.hidden:
            self.pieces.append(text)

    def close(self) -> str:
        return "".join(self.pieces)
