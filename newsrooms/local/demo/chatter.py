"""The demo's people, posting on three networks."""

from itertools import chain, cycle, zip_longest
from typing import Any, NamedTuple

from newsrooms.local.standins.bluesky import BlueskyStandIn
from newsrooms.local.standins.mastodon import MastodonStandIn
from newsrooms.local.standins.x import XStandIn

SECONDS_BETWEEN_POSTS = 0.06
SECONDS_BETWEEN_MURMURS = 2
MURMUR = "Just put the kettle on"


class Networks(NamedTuple):
    bluesky: BlueskyStandIn
    mastodon: MastodonStandIn
    x: XStandIn


def chatter(networks: Networks, day: dict[str, Any], addresses: dict[str, str]) -> None:
    """Nobody posts until all three are being listened to, however slowly the product starts."""
    closing = networks.x.closing
    while not all(network.is_connected for network in networks):
        if closing.wait(SECONDS_BETWEEN_POSTS):
            return
    in_turn: list[BlueskyStandIn | MastodonStandIn | XStandIn] = [
        networks.bluesky,
        networks.mastodon,
        networks.x,
    ]
    talks = (zip(talk, cycle(in_turn)) for talk in day["conversations"].values())
    for line, network in filter(None, chain(*zip_longest(*talks))):
        author, text = line.format_map(addresses).split(": ", 1)
        is_unheard = isinstance(network, XStandIn) and not network.would_carry(text)
        (networks.bluesky if is_unheard else network).post(text, author)
        if closing.wait(SECONDS_BETWEEN_POSTS):
            return
    # Then one article takes off, which raises an alert.
    author, text = day["taking_off"]["post"].format_map(addresses).split(": ", 1)
    uri = networks.bluesky.post(text, author)
    for number in range(day["taking_off"]["reposts"]):
        networks.bluesky.repost(uri, f"demo_reader{number}")
    # A network on which nobody says anything at all is taken to be broken.
    while not closing.wait(SECONDS_BETWEEN_MURMURS):
        networks.bluesky.post(MURMUR, "demo_neighbour")
        networks.mastodon.post(MURMUR, "demo_neighbour")
