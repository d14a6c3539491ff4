"""Health for people, for a monitor, and for Prometheus."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.db import Error
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from rest_framework.request import Request
from rest_framework.views import APIView

from ingestion.text.plain import counted, storable
from newsrooms.desk.pages import admin_page, staff_view
from newsrooms.health.checks import State
from newsrooms.health.metrics import Metrics
from newsrooms.health.processes import check_processes
from newsrooms.health.report import check_everything
from newsrooms.health.setbacks import everything_set_aside, latest_set_aside, try_again

# An area's errors are shown only to those who may open the list that they come from.
LISTS = {
    "feeds": ("ingestion", "feed"),
    "sources": ("ingestion", "source"),
    "deliveries": ("alerts", "channel"),
}


@staff_view("ingestion.view_source")
def health_page(request: HttpRequest) -> HttpResponse:
    now = timezone.now()
    areas = check_everything(now)
    context = {
        "now": now,
        "areas": [(area, _list_of(area.name, request)) for area in areas],
        "set_aside": latest_set_aside() if request.user.has_perm("ingestion.view_article") else [],
        "troubles": [check for area in areas for check in area.checks if check.is_trouble],
    }
    return admin_page(request, "desk/health.html", "Health", **context)


@staff_view("ingestion.change_setback")
@require_POST
def answer_setbacks(request: HttpRequest) -> HttpResponse:
    """For the one that is named, or else for all."""
    setbacks, answer = everything_set_aside(), request.POST.get("answer")
    if "key" in request.POST:
        step, key = (storable(request.POST.get(name, "")) for name in ("step", "key"))
        setbacks = setbacks.filter(step=step, key=key)
    if answer == "retry":
        count = try_again(setbacks, timezone.now())
        messages.success(request, f"{counted(count, 'item')} will be tried again.")
    elif answer == "dismiss":
        messages.success(request, f"Dismissed {counted(setbacks.delete()[0], 'item')}.")
    else:
        raise BadRequest
    return redirect("health")


def _list_of(area: str, request: HttpRequest) -> dict[str, str] | None:
    app, model = LISTS.get(area, ("", ""))
    if not app or not request.user.has_perm(f"{app}.view_{model}"):
        return None
    return {"name": f"{model}s", "url": reverse(f"admin:{app}_{model}_changelist")}


@never_cache
def healthz(request: HttpRequest) -> HttpResponse:
    """Open to anyone, so it says only which part has stalled.

    A failing feed or network does not count, since a restart would not mend it.
    """
    try:
        checks = check_processes(timezone.now())
        stalled = [check.key for check in checks if check.state == State.BROKEN]
    except Error:
        stalled = ["database"]
    if stalled:
        return HttpResponse(f"not working: {', '.join(stalled)}\n", "text/plain", status=503)
    return HttpResponse("ok\n", "text/plain")


class MetricsView(APIView):
    """Takes any API token."""

    schema = None

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        return super().perform_content_negotiation(request, force=True)  # scrapers refuse JSON

    def get(self, request: Request) -> HttpResponse:
        return HttpResponse(generate_latest(Metrics(timezone.now())), CONTENT_TYPE_LATEST)
