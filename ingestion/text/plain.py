"""Turning what feeds and posts contain into plain text that Postgres accepts."""

import re
from html.parser import HTMLParser

# Control characters other than tab and line breaks, and halves of surrogate pairs.
UNSTORABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff]")

HIDDEN_ELEMENTS = frozenset({"script", "style"})
# Inline elements do not separate words: Mastodon writes a hashtag as #<span>tag</span>.
INLINE_ELEMENTS = frozenset(
    {"a", "abbr", "b", "cite", "code", "em", "i", "mark", "small", "span", "strong", "sub", "sup"}
)


def storable(text: str) -> str:
    return UNSTORABLE.sub("", text)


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
    parser = _TextParser()
    parser.feed(markup)
    parser.close()
    return one_line("".join(parser.pieces))


class _TextParser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self.hidden = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.handle_endtag(tag)
        self.hidden = tag in HIDDEN_ELEMENTS

    def handle_endtag(self, tag: str) -> None:
        self.hidden = False
        if tag not in INLINE_ELEMENTS:
            self.pieces.append(" ")

    def handle_data(self, data: str) -> None:
        if not self.hidden:
            self.pieces.append(data)

    def parse_marked_section(self, i: int, report: int = 1) -> int:
        # Older Pythons assert on a stray "<![", which browsers read as a comment.
        return self.parse_bogus_comment(i)
