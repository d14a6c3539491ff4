"""The inbox."""

from typing import Any

from django.contrib import admin
from django.core.exceptions import BadRequest, PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path
from django.utils import timezone
from django.utils.html import format_html
from django.views.decorators.http import require_POST
from unfold.decorators import display

from ingestion.text.plain import counted
from linking.reaction.reports import report_on
from linking.stories.models import others_in_story
from newsrooms.alerts.details import with_details
from newsrooms.alerts.models import Alert
from newsrooms.desk.admin.base import ReadOnlyAdmin
from newsrooms.desk.charts import charts_of

COVERAGE_SHOWN = 5
# What each button does, besides acknowledging the alert.
ANSWERS: dict[str, tuple[str, dict[str, bool]]] = {
    "acknowledge": ("Acknowledged", {}),
    "mute": ("Muted", {"is_muted": True}),
    "unmute": ("Unmuted", {"is_muted": False}),
    "useful": ("Rated useful", {"is_useful": True}),
    "useless": ("Rated not useful", {"is_useful": False}),
}


class WaitingFilter(admin.SimpleListFilter):
    title = "acknowledged"
    parameter_name = "acknowledged"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("no", "Not yet"), ("yes", "Yes")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Alert]) -> QuerySet[Alert]:
        wanted = self.value()
        return queryset.filter(acknowledged_at__isnull=wanted == "no") if wanted else queryset


@admin.register(Alert)
class AlertAdmin(ReadOnlyAdmin):
    list_display = ["what", "raised_at", "rule", "state"]
    list_filter = [WaitingFilter, "rule", "kind", "is_useful"]
    list_select_related = ["article__outlet", "rule"]
    search_fields = ["article__headline"]
    fields = ["raised_at", "rule", "last_surged_at"]
    view_on_site = False
    actions = ["acknowledge", "mute"]
    when_empty = (
        "Alerts come when reaction to an article surges. Alert rules say how much it takes."
    )
    csv_columns = {
        "Raised": "raised_at",
        "Alert": "news",
        "Headline": "article__headline",
        "Outlet": "article__outlet",
        "Address": "article__url",
        "People in 30 minutes": "people",
        "Times the usual": "multiple",
        "Estimated": "is_estimate",
        "Posts were missed": "is_partial",
        "Rule": "rule",
        "State": "state",
        "Useful": "is_useful",
    }
    change_form_outer_before_template = "desk/alert.html"

    def get_urls(self) -> list[URLPattern]:
        answer = self.admin_site.admin_view(require_POST(self.answer))
        return [path("<int:pk>/answer/", answer, name="alerts_alert_answer"), *super().get_urls()]

    def has_answer_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("alerts.change_alert")

    def page_context(self, row: Alert) -> dict[str, Any]:
        report = report_on(row.article, timezone.now())
        (details,) = with_details([row])
        coverage = others_in_story(row.article).exclude(pk__in=[one.pk for one in details.others])
        return {
            "details": details,
            "coverage": coverage[:COVERAGE_SHOWN],
            "report": report,
            "charts": charts_of(report),
        }

    def answer(self, request: HttpRequest, pk: int) -> HttpResponse:
        if not self.has_answer_permission(request):
            raise PermissionDenied
        if (answer := request.POST.get("answer")) not in ANSWERS:
            raise BadRequest
        alert = get_object_or_404(Alert, pk=pk)
        self._record(request, Alert.objects.filter(pk=pk), answer)
        return redirect(alert)

    @admin.action(description="Acknowledge", permissions=["answer"])
    def acknowledge(self, request: HttpRequest, alerts: QuerySet[Alert]) -> None:
        self._record(request, alerts, "acknowledge")

    @admin.action(description="Mute their stories", permissions=["answer"])
    def mute(self, request: HttpRequest, alerts: QuerySet[Alert]) -> None:
        self._record(request, alerts, "mute")

    def _record(self, request: HttpRequest, chosen: QuerySet[Alert], answer: str) -> None:
        done, changes = ANSWERS[answer]
        alerts = list(chosen)
        rows = Alert.objects.filter(pk__in=[alert.pk for alert in alerts])
        rows.filter(acknowledged_at=None).update(
            acknowledged_at=timezone.now(), acknowledged_by=request.user
        )
        if changes:
            rows.update(**changes)
        for alert in alerts:
            self.log_change(request, alert, f"{done}.")
        self.message_user(request, f"{done}: {counted(len(alerts), 'alert')}.")

    @admin.display(description="Alert")
    def what(self, alert: Alert) -> str:
        return format_html(
            '<span class="desk-headline">{}</span><br><span class="desk-quiet">{}: {}</span>',
            *(alert.article, alert.news, alert.figures),
        )

    @display(label={"New": "info"})
    def state(self, alert: Alert) -> str:
        return "Muted" if alert.is_muted else "Acknowledged" if alert.acknowledged_at else "New"
