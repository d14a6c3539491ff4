"""Reading Twitter v1.1, in which most older archives are kept, by recasting it as v2."""

from typing import Any

import msgspec

from ingestion.sources.deliveries import Delivery, Removal
from ingestion.sources.x.posts import read_x_payload

# What a stream sends between posts, apart from deletions.
OTHER_NOTICES = frozenset(
    {"limit", "scrub_geo", "status_withheld", "user_withheld", "disconnect", "warning"}
)


class Tag(msgspec.Struct):
    text: str


class Entities(msgspec.Struct):
    hashtags: list[Tag] = []
    urls: list[dict[str, Any]] = []


class Extended(msgspec.Struct):
    full_text: str
    entities: Entities | None = None


class Identified(msgspec.Struct, kw_only=True):
    id: int | float | str = ""
    id_str: str = ""

    @property
    def exact_id(self) -> str:
        # JavaScript tools round the number, which is why Twitter added the string.
        if not self.id_str and isinstance(self.id, float):
            raise ValueError(f"the id {self.id} has been rounded, and there is no id_str")
        return self.id_str or str(self.id)


class User(Identified):
    screen_name: str = ""
    created_at: str | None = None
    followers_count: int | None = None
    protected: bool | None = None


class Status(Identified):
    created_at: str
    text: str | None = None
    full_text: str | None = None
    entities: Entities | None = None
    extended_tweet: Extended | None = None
    retweeted_status: Status | None = None
    user: User = msgspec.field(default_factory=User)
    lang: str | None = None
    possibly_sensitive: bool | None = None


class Deletion(msgspec.Struct):
    status: Identified


def is_v1_payload(payload: dict[str, Any]) -> bool:
    if "text" in payload or "full_text" in payload:
        return "id_str" in payload or ("id" in payload and isinstance(payload.get("user"), dict))
    is_notice = len(payload) == 1 and ("delete" in payload or payload.keys() <= OTHER_NOTICES)
    return is_notice or "statuses" in payload


def read_v1_payload(payload: dict[str, Any]) -> Delivery:
    """A post, a search page or a stream's notice. Raises ValueError if it is malformed."""
    if "delete" in payload:
        deleted = msgspec.convert(payload["delete"], Deletion).status
        return Delivery(removals=[Removal("x", deleted.exact_id)])
    if payload.keys() <= OTHER_NOTICES:
        return Delivery()
    # Not strict, because archives have been through tools that write 12 as "12" or 12.0.
    statuses = msgspec.convert(payload.get("statuses", [payload]), list[Status], strict=False)
    return read_x_payload({"data": [_as_v2(one) for one in statuses if not one.user.protected]})


def _as_v2(status: Status) -> dict[str, Any]:
    # A retweet's own text is cut short, and so is a long post's outside `extended_tweet`.
    original = status.retweeted_status or status
    text = original.full_text or original.text
    if not status.exact_id or text is None:
        raise ValueError("the post has no id or no text")
    full = original.extended_tweet or Extended(text, original.entities)
    entities, user = full.entities or Entities(), status.user
    return {
        "id": status.exact_id,
        "created_at": status.created_at,
        "text": full.full_text,
        "entities": {
            "hashtags": [{"tag": tag.text} for tag in entities.hashtags],
            "urls": entities.urls,
        },
        "author": {
            "id": user.exact_id,
            "username": user.screen_name,
            "created_at": user.created_at,
            "public_metrics": {"followers_count": user.followers_count},
        },
        "lang": status.lang,
        "possibly_sensitive": status.possibly_sensitive or original.possibly_sensitive,
        "referenced_tweets": [{"type": "retweeted", "id": original.exact_id}]
        if status.retweeted_status
        else [],
    }
