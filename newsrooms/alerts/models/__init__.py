from newsrooms.alerts.models.alerts import Alert
from newsrooms.alerts.models.channels import Channel
from newsrooms.alerts.models.deliveries import Delivery, Incident
from newsrooms.alerts.models.rules import Rule

__all__ = ["Alert", "Channel", "Delivery", "Incident", "Rule"]
