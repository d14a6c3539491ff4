"""The form for a channel. What is secret goes in, and never comes back out."""

from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.conf import settings
from django.core.validators import validate_email
from unfold import widgets

from ingestion.base.http import is_public
from ingestion.text.urls import LONGEST_URL
from newsrooms.alerts.channels import TRANSPORTS
from newsrooms.alerts.channels.base import AddressError
from newsrooms.alerts.channels.errors import PRIVATE
from newsrooms.alerts.channels.mail import SECURITY, SITES_SERVER, listed_recipients, mail_address
from newsrooms.alerts.models import Channel, Rule
from newsrooms.people.mail import has_mail

MAIL_SERVER_FIELDS = ["server", "security", "username", "password", "sender"]
# Named, because it is UTC until an operator sets it.
IN_OUR_ZONE = f"In the newsroom's time zone, which is {settings.TIME_ZONE}."


def _secret_input() -> forms.Widget:
    widget: forms.Widget = widgets.UnfoldAdminPasswordWidget({"autocomplete": "new-password"})
    return widget


class ChannelForm(forms.ModelForm[Channel]):
    by_administrator = False

    new_address = forms.CharField(
        label="Address",
        required=False,
        max_length=LONGEST_URL,
        widget=_secret_input(),
        help_text="For Slack, the address of an incoming webhook; for Teams, that of a workflow; "
        "for a signed webhook, your program's; for another service, one like discord://ID/TOKEN. "
        "It is never shown again. Once saved, leave it empty to keep it.",
    )
    server = forms.RegexField(
        r"\A[A-Za-z0-9][A-Za-z0-9.-]*(:[0-9]{1,5})?\Z",
        label="Mail server",
        strip=True,
        required=False,
        max_length=255,
        widget=widgets.UnfoldAdminTextInputWidget,
        error_messages={"invalid": "Enter a name like smtp.example.org, or smtp.example.org:2525."},
        help_text="Such as smtp.example.org. Leave this and what follows empty to keep the saved "
        "server, or to use the site's own, or failing that the latest email channel's.",
    )
    security = forms.ChoiceField(
        choices=list(SECURITY.items()), required=False, widget=widgets.UnfoldAdminSelectWidget
    )
    username = forms.CharField(
        required=False,
        max_length=100,
        widget=widgets.UnfoldAdminTextInputWidget({"autocomplete": "off"}),
    )
    password = forms.CharField(required=False, max_length=200, strip=False, widget=_secret_input())
    sender = forms.EmailField(
        required=False,
        max_length=100,
        widget=widgets.UnfoldAdminEmailInputWidget,
        help_text="The address that the messages come from.",
    )
    chosen_rules = forms.ModelMultipleChoiceField(
        Rule.objects.all(),
        label="Only from these rules",
        required=False,
        widget=widgets.UnfoldAdminCheckboxSelectMultipleWidget,
        help_text="Choose none for the alerts of every rule.",
    )

    class Meta:
        model = Channel
        fields = [
            *("name", "kind", "is_active", "recipients"),
            *("sends_alerts", "sends_brief", "brief_time", "sends_notices"),
        ]
        help_texts = {"brief_time": IN_OUR_ZONE}
        widgets = {"brief_time": widgets.UnfoldAdminTextInputWidget({"type": "time"})}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.has_new_address = False
        if self.instance.pk:
            self.initial["chosen_rules"] = list(self.instance.rules.all())
        if "kind" in self.fields:  # someone who may only view has none of the model's fields
            self.fields["kind"].disabled = bool(self.instance.pk)  # its address is for that kind
            self.fields["brief_time"].required = False

    def clean_brief_time(self) -> Any:
        return self.cleaned_data["brief_time"] or self.instance.brief_time

    def clean_server(self) -> str:
        server: str = self.cleaned_data["server"]
        if not 0 < int(server.partition(":")[2] or 1) <= 65535:
            raise forms.ValidationError(self.fields["server"].error_messages["invalid"])
        return server

    def clean_recipients(self) -> str:
        if self.cleaned_data.get("kind") != Channel.Kind.EMAIL:
            return ""
        if not (recipients := listed_recipients(self.cleaned_data["recipients"])):
            raise forms.ValidationError("Say whom to send it to.")
        for recipient in recipients:
            try:
                validate_email(recipient)
            except forms.ValidationError:
                raise forms.ValidationError(f"“{recipient}” is not an email address.") from None
        return ", ".join(recipients)

    def clean(self) -> dict[str, Any]:
        kind = self.cleaned_data.get("kind")
        if kind == Channel.Kind.EMAIL:
            if not self.errors.keys() & MAIL_SERVER_FIELDS:
                self._clean_mail_server()
        elif kind and (address := self.cleaned_data.get("new_address")):
            self._take_address(address, kind, "new_address")
        elif kind and not self.instance.address and "new_address" not in self.errors:
            self.add_error("new_address", "Paste the address to send to.")
        return super().clean() or {}

    def _clean_mail_server(self) -> None:
        server, security, username, password, sender = (
            self.cleaned_data[name] for name in MAIL_SERVER_FIELDS
        )
        if not server:
            if username or password or sender or not self._keep_or_share_mail_server():
                self.add_error("server", "Enter the mail server, with its login and the sender.")
        elif not sender:
            self.add_error("sender", "Enter the address that the messages come from.")
        elif bool(username) != bool(password):
            self.add_error("password", "Enter both a username and a password, or neither.")
        else:
            address = mail_address(server, security or "starttls", username, password, sender)
            self._take_address(address, Channel.Kind.EMAIL, "server")

    def _keep_or_share_mail_server(self) -> bool:
        others = Channel.objects.filter(kind=Channel.Kind.EMAIL).order_by("pk")
        if not self.instance.address and has_mail():  # an operator chose it, so it may be private
            self.instance.address, self.instance.may_be_private = SITES_SERVER, True
        elif not self.instance.address and (other := others.last()):
            self.instance.address = other.address
            self.instance.may_be_private = other.may_be_private
        return bool(self.instance.address)

    def _take_address(self, address: str, kind: str, field: str) -> None:
        try:
            TRANSPORTS[kind].check(address)
            if not self.by_administrator and _is_plainly_private(address):
                raise AddressError(PRIVATE)
        except AddressError as error:
            self.add_error(field, str(error))
        else:
            self.instance.address, self.instance.may_be_private = address, self.by_administrator
            self.has_new_address = True


def _is_plainly_private(address: str) -> bool:
    """For an early answer. Where a name leads is checked at each connection."""
    try:
        host = urlsplit(address).hostname or ""
        return host == "localhost" or not is_public(host)
    except ValueError:
        return False
