from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path, reverse
from django.utils import timezone
from django.utils.html import format_html
from django.views.decorators.http import require_POST
from unfold.decorators import display

from newsrooms.alerts.channels.webhook import new_signing_secret
from newsrooms.alerts.delivery import send_test
from newsrooms.alerts.models import Channel
from newsrooms.alerts.models.channels import LONG_AGO
from newsrooms.desk.admin.base import DeskAdmin
from newsrooms.desk.admin.channel_forms import MAIL_SERVER_FIELDS, ChannelForm
from newsrooms.desk.templatetags.desk import ago
from newsrooms.people.roles import is_administrator

DELIVERIES_SHOWN = 5
MAIL_FIELDS = ["recipients", *MAIL_SERVER_FIELDS]
WHAT_FIELDS = ["sends_alerts", "chosen_rules", "sends_brief", "brief_time", "sends_notices"]


@admin.register(Channel)
class ChannelAdmin(DeskAdmin):
    form = ChannelForm
    list_display = ["name", "kind", "status", "sends", "last_sent_at", "error"]
    fieldsets = [
        (None, {"fields": ["name", "kind", "new_address", *MAIL_FIELDS, "is_active"]}),
        ("What it is sent", {"fields": WHAT_FIELDS}),
    ]
    conditional_fields = {
        "new_address": "kind != 'email'",
        **dict.fromkeys(MAIL_FIELDS, "kind == 'email'"),
        "chosen_rules": "sends_alerts",
        "brief_time": "sends_brief",
    }
    change_form_outer_before_template = "desk/channel.html"
    when_empty = "Add a channel to have alerts sent to Slack, Teams, email or a webhook."
    csv_columns = {
        "Name": "name",
        "Kind": "kind",
        "Status": "status",
        "Receives": "sends",
        "Last sent": "last_sent_at",
        "Last error": "last_error",
        "Time of the error": "last_error_at",
    }

    def get_queryset(self, request: HttpRequest) -> QuerySet[Channel]:
        return Channel.objects.prefetch_related("rules")

    def get_fieldsets(self, request: HttpRequest, obj: Channel | None = None) -> Any:
        if obj and not self.has_change_permission(request, obj):
            return [(None, {"fields": ["name", "kind", "is_active", "sends"]})]
        return self.fieldsets

    def get_form(self, request: HttpRequest, obj: Channel | None = None, **kwargs: Any) -> Any:
        form = super().get_form(request, obj, **kwargs)  # a new class for each request
        form.by_administrator = is_administrator(request.user)
        return form

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        # ?address__startswith= would spell out the address.
        return False

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> tuple[Any, ...]:
        # Its log goes with it, though nobody may delete from the log itself.
        deleted, counts, _, protected = super().get_deleted_objects(objs, request)
        return deleted, counts, set(), protected

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> Any:
        if channel := context["original"]:
            context["status"] = self.status(channel)
            context["deliveries"] = channel.deliveries.all()[:DELIVERIES_SHOWN]
        return super().render_change_form(request, context, *args, **kwargs)

    def save_model(
        self, request: HttpRequest, obj: Channel, form: ChannelForm, change: bool
    ) -> None:
        if change:
            # Not the whole row: a worker may hold its lease, or have noted an outcome meanwhile.
            obj.save(update_fields=[*ChannelForm.Meta.fields, "address", "may_be_private"])
        else:
            obj.save()
            self._issue_secret(request, obj)
        obj.rules.set(form.cleaned_data["chosen_rules"])
        if form.has_new_address:  # what the old one said, and how long it said to wait, are past
            row = Channel.objects.filter(pk=obj.pk)
            row.update(last_error="", last_error_at=None, last_sent_at=None, free_at=LONG_AGO)
            obj.deliveries.exclude(send_at=None).update(send_at=timezone.now())

    def response_add(self, request: HttpRequest, obj: Channel, *args: Any) -> Any:
        response = super().response_add(request, obj, *args)
        # Its own page has the test button, which is the next thing to press.
        return _page_of(obj) if "_save" in request.POST else response

    def get_urls(self) -> list[URLPattern]:
        press = self.admin_site.admin_view(require_POST(self.press_button))
        return [path("<int:pk>/press/", press, name="alerts_channel_press"), *super().get_urls()]

    def press_button(self, request: HttpRequest, pk: int) -> HttpResponse:
        if not self.has_change_permission(request):
            raise PermissionDenied
        channel = get_object_or_404(Channel, pk=pk)
        if "new_secret" in request.POST:
            self._issue_secret(request, channel)
            self.log_change(request, channel, "Replaced the signing secret")
        elif error := send_test(channel, timezone.now()):
            self.message_user(request, f"The test was not sent. {error}", messages.ERROR)
        else:
            text = "The other side accepted the test. Check that it has arrived."
            self.message_user(request, text, messages.SUCCESS)
        return _page_of(channel)

    def _issue_secret(self, request: HttpRequest, channel: Channel) -> None:
        if channel.kind == Channel.Kind.WEBHOOK:
            channel.signing_secret = secret = new_signing_secret()
            channel.save(update_fields=["signing_secret"])
            text = f"Copy this signing secret now, as it will not be shown again: {secret}"
            self.message_user(request, text, messages.WARNING)

    @display(label={"Working": "success", "Failing": "danger", "Not tested": "info"})
    def status(self, channel: Channel) -> str:
        if not channel.is_active:
            return "Turned off"
        if channel.is_failing:
            return "Failing"
        return "Working" if channel.last_sent_at else "Not tested"

    @admin.display(description="Receives")
    def sends(self, channel: Channel) -> str:
        rules = ", ".join(rule.name for rule in channel.rules.all()) or "every rule"
        parts = {
            f"Alerts of {rules}": channel.sends_alerts,
            f"Brief at {channel.brief_time:%H:%M}": channel.sends_brief,
            "Notices": channel.sends_notices,
        }
        return " · ".join(part for part, is_sent in parts.items() if is_sent) or "Nothing"

    @admin.display(description="Last error")
    def error(self, channel: Channel) -> str:
        if channel.last_error_at is None:
            return ""
        when = ago(channel.last_error_at)
        return format_html('<p>{} <span class="desk-quiet">{}</span></p>', channel.last_error, when)


def _page_of(channel: Channel) -> HttpResponse:
    return redirect(reverse("admin:alerts_channel_change", args=[channel.pk]))
