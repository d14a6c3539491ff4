"""Which of Apprise's plugins and options an address may use."""

from typing import Any

from apprise import Apprise, AppriseAsset, NotifyBase
from apprise.plugins import url_to_dict

from newsrooms.alerts.channels.base import ANSWER_SECONDS, AddressError
from newsrooms.alerts.links import public_link

# These are given text as it is. All the others may read markup or mentions in it.
LITERAL_SCHEMES = frozenset({
    "mailto", "mailtos", "mailgun", "sendgrid", "ses", "postmark", "brevo", "resend",
    "json", "jsons", "form", "forms", "xml", "xmls", "twilio", "vonage", "sns",
})  # fmt: skip
# A list of what is allowed, because each release of Apprise may add a plugin that acts on this
# machine, as those for desktops, syslog and printers do.
SCHEMES = LITERAL_SCHEMES | {
    "slack", "workflow", "workflows", "discord", "tgram", "gchat", "mmost", "mmosts", "matrix",
    "matrixs", "rocket", "rockets", "zulip", "wxteams", "webex", "signal", "signals", "nctalk",
    "nctalks", "ntfy", "ntfys", "gotify", "gotifys", "pover", "pbul", "pagerduty", "opsgenie",
}  # fmt: skip
FILE_OPTIONS = frozenset({"template", "attach", "keyfile", "pgp", "pgppub", "pgpprv", "wkd"})
FIXED_OPTIONS = {
    "redirect": False,
    "retry": 0,  # the outbox does that
    "optional": False,  # or a failure would count as sent
    "overflow": "truncate",
    "emojis": False,
    "cto": ANSWER_SECONDS,
    "rto": ANSWER_SECONDS,
}
UNREADABLE = "Apprise cannot read that address. One looks like discord://WEBHOOK_ID/TOKEN."


def options_of(address: str) -> dict[str, Any]:
    # Apprise's own reading of it, so that no other spelling of an option gets past.
    options: dict[str, Any] | None = url_to_dict(address)  # type: ignore[no-untyped-call]
    if not options:
        raise AddressError(UNREADABLE)
    if options["schema"] not in SCHEMES:
        known = ", ".join(sorted(SCHEMES))
        raise AddressError(f"That service is not allowed here. These are: {known}.")
    if named := sorted(FILE_OPTIONS.intersection(options.get("qsd", ()))):
        raise AddressError(f"Leave out “{named[0]}=”: a channel may not read files.")
    return options


def plugin_for(options: dict[str, Any]) -> NotifyBase:
    # Without its images, which a reader's app would fetch from Apprise's site.
    asset = AppriseAsset(
        app_id="In The Know", app_url=public_link("/"), image_url_mask="", image_url_logo=""
    )
    if (plugin := Apprise.instantiate(options | FIXED_OPTIONS, asset)) is None:
        raise AddressError("That address lacks something its service needs. See Apprise's guide.")
    return plugin
