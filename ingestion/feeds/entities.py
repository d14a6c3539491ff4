"""Entities in text that is not HTML."""

import html
import re

ENTITY = re.compile(r"&#?\w{1,31};")


def without_entities(text: str) -> str:
    """Only whole ones are read: the "&copy=1" of an address is not a copyright sign."""
    return ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
