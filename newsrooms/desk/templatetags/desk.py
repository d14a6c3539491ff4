from collections.abc import Iterable
from datetime import datetime
from urllib.parse import quote

from django import template
from django.utils.timesince import timesince

from ingestion.models import Hashtag, Source
from ingestion.sources import CONNECTORS, NETWORK_NAMES
from ingestion.sources.web import origin
from linking.gathering.tags import MOST_COUNTED
from linking.models import Pair

register = template.Library()


@register.filter
def ago(moment: datetime) -> str:
    since = timesince(moment, depth=1)
    return "just now" if since.startswith("0") else f"{since} ago"


@register.filter
def chance(score: float) -> str:
    return f"{min(max(score, 0.01), 0.99):.0%}"  # nothing is certain


@register.filter
def times(multiple: float) -> str:
    return f"{multiple:,.{1 if 0 < multiple < 3 else 0}f}×"


@register.filter
def to_copy(pairs: Iterable[Pair]) -> str:
    return " ".join(str(pair.hashtag) for pair in pairs if pair.recommended)


@register.filter
def is_capped(pair: Pair) -> bool:
    return pair.posts >= MOST_COUNTED


@register.simple_tag
def servers() -> dict[str, str]:
    """For each network that has many, the one that this newsroom listens through."""
    many = [network for network, kind in CONNECTORS.items() if kind.needs_url]
    sources = Source.objects.filter(network__in=many).order_by("is_active")
    return {network: origin(url) for network, url in sources.values_list("network", "url")}


@register.inclusion_tag("desk/live_links.html")
def live_links(
    hashtag: Hashtag, servers: dict[str, str], networks: Iterable[str] = ()
) -> dict[str, dict[str, str]]:
    """To its conversation on the networks where it was seen, or else on them all."""
    links = {
        NETWORK_NAMES[network]: kind.tag_page.format(
            tag=quote(hashtag.spelling, safe=""), server=servers.get(network)
        )
        for network in networks or CONNECTORS
        if (kind := CONNECTORS[network]).tag_page and (network in servers or not kind.needs_url)
    }
    return {"links": links}
