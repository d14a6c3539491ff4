"""What every way of sending has in common."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta

from newsrooms.alerts.messages import Message
from newsrooms.alerts.models import Channel

ANSWER_SECONDS = 15.0
LINK_LABEL = "Open in In The Know"


@dataclass(frozen=True)
class Envelope:
    channel: Channel
    message: Message
    delivery_id: str
    first_due_at: datetime
    reached: Collection[str] = ()  # recipients who got it at an earlier attempt


class AddressError(ValueError):
    """An address cannot be used. The message says what to do, and does not repeat the address."""


class Transport(ABC):
    # Between two messages. Slack takes one a second, and other chat services little more.
    pause = timedelta(seconds=1)

    @abstractmethod
    def check(self, address: str) -> None:
        """Raises AddressError. Contacts nothing."""

    @abstractmethod
    def send(self, envelope: Envelope) -> None:
        """Returns once the other side has accepted the message, or else raises SendError."""


def clipped(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length - 1]}…"
