from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone
from unfold.decorators import display

from ingestion.text.plain import counted, shorten
from newsrooms.alerts.models import Delivery
from newsrooms.alerts.outbox import send_again
from newsrooms.desk.admin.base import ReadOnlyAdmin

LOOKUPS = ("channel__id__exact", "alert__id__exact", "kind__exact", "state__exact")


@admin.register(Delivery)
class DeliveryAdmin(ReadOnlyAdmin):
    list_display = ["message", "channel", "outcome", "first_due_at", "attempts", "error"]
    list_filter = ["state", "kind", "channel"]
    list_select_related = ["channel", "alert__article__outlet", "incident"]
    fields = [*list_display, "sent_at", "send_at", "key"]
    actions = ["send_selected_again"]
    when_empty = "Every message to a channel is noted here. Open a channel to send it a test."

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        # ?channel__address__startswith= would spell out the address.
        return lookup in LOOKUPS

    def has_send_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("alerts.change_channel")

    @admin.action(description="Send again", permissions=["send"])
    def send_selected_again(self, request: HttpRequest, deliveries: QuerySet[Delivery]) -> None:
        chosen = deliveries.count()
        if count := send_again(deliveries, timezone.now()):
            self.message_user(request, f"Sending {counted(count, 'message')} again.")
        if count < chosen:
            text = f"Left out {counted(chosen - count, 'message')} whose channel is turned off."
            self.message_user(request, text, messages.WARNING)

    def message(self, delivery: Delivery) -> str:
        if delivery.alert:
            return shorten(str(delivery.alert), 120)
        kind = delivery.get_kind_display()
        return f"{kind}: {delivery.incident}" if delivery.incident else kind

    @display(ordering="state", label={"Sent": "success", "Waiting": "warning", "Failed": "danger"})
    def outcome(self, delivery: Delivery) -> str:
        return delivery.get_state_display()
