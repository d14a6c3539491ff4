"""The ways of sending a message, one for each kind of channel."""

from collections.abc import Mapping

from newsrooms.alerts.channels.base import Transport
from newsrooms.alerts.channels.mail import Mail
from newsrooms.alerts.channels.services import AppriseService
from newsrooms.alerts.channels.slack import Slack
from newsrooms.alerts.channels.teams import Teams
from newsrooms.alerts.channels.webhook import SignedWebhook
from newsrooms.alerts.models import Channel

TRANSPORTS: Mapping[str, Transport] = {
    Channel.Kind.SLACK: Slack(),
    Channel.Kind.TEAMS: Teams(),
    Channel.Kind.EMAIL: Mail(),
    Channel.Kind.WEBHOOK: SignedWebhook(),
    Channel.Kind.OTHER: AppriseService(),
}
