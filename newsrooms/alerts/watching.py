"""The live loop: measure the reaction, and alert on what surges."""

from datetime import datetime

from linking.reaction.turns import take_turn
from newsrooms.alerts.models import Alert
from newsrooms.alerts.raising import raise_alerts


def watch(now: datetime) -> list[Alert]:
    """A turn that is lost loses nothing, since a surge is still there at the next."""
    return raise_alerts(now) if take_turn(now) else []
