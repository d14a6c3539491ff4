"""The queues, and the one screen on which pairs are graded."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from django.contrib.admin import AdminSite
from django.core.exceptions import BadRequest, PermissionDenied
from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.urls import URLPattern, path
from django.utils import timezone
from django.views.decorators.http import require_GET, require_POST

from labeling import grading
from labeling.agreed import disputes
from labeling.agreement import FEWEST_FOR_KAPPA, agreements
from labeling.cards import cards_of
from labeling.models import Grade, Label, Offer, Origin, Queue
from labeling.queues import Sitting, latest_day, pairs_left
from newsrooms.desk.admin.label_forms import SittingForm

MAY_LABEL = "labeling.add_label"
MAY_SETTLE = "labeling.change_label"


class LabelScreen:
    def __init__(self, site: AdminSite) -> None:
        self.site = site

    def urls(self) -> list[URLPattern]:
        routes: list[tuple[str, Callable[..., HttpResponse], str]] = [
            ("queues/", require_GET(self.queues), "queues"),
            ("queues/<slug:queue>/", require_GET(self.screen), "screen"),
            ("queues/<slug:queue>/cards/", require_POST(self.cards), "cards"),
            ("queues/<slug:queue>/answer/", require_POST(self.answer), "answer"),
            ("queues/<slug:queue>/unskip/", require_POST(self.unskip), "unskip"),
        ]
        return [
            path(route, self.site.admin_view(view), name=f"labeling_label_{name}")
            for route, view, name in routes
        ]

    def queues(self, request: HttpRequest) -> HttpResponse:
        may_settle = request.user.has_perm(MAY_SETTLE)
        if not (may_settle or request.user.has_perm(MAY_LABEL)):
            raise PermissionDenied
        own = Label.objects.filter(who=request.user.get_username(), origin=Origin.LABELER)
        context: dict[str, Any] = {"title": "Label", "day": latest_day(), "own": own.count()}
        if may_settle:
            counts = dict(Label.objects.values_list("origin").annotate(Count("id")).order_by())
            context |= {
                "disputes": len(disputes()),
                "agreements": agreements(),
                "fewest_for_kappa": FEWEST_FOR_KAPPA,
                "origins": [(origin, counts.get(origin, 0)) for origin in Origin],
            }
        return self._page(request, "queues", context)

    def screen(self, request: HttpRequest, queue: str) -> HttpResponse:
        sitting = _sitting(request, queue)
        context = {"title": Queue(queue).label, "sitting": sitting}
        return self._page(request, "screen", context)

    def cards(self, request: HttpRequest, queue: str) -> HttpResponse:
        sitting, now = _sitting(request, queue), timezone.now()
        cards = cards_of(grading.deal(sitting, now), now)
        html = render_to_string("desk/labeling/cards.html", {"cards": cards}, request)
        more = pairs_left(
            replace(sitting, holding=[*sitting.holding, *(c.offer_id for c in cards)])
        )
        skipped = sitting.offers().filter(is_skipped=True).count()
        return JsonResponse({"html": html, "more": more, "skipped": skipped})

    def answer(self, request: HttpRequest, queue: str) -> HttpResponse:
        offers = _sitting(request, queue).offers()
        try:
            offer: Offer = get_object_or_404(offers, pk=int(request.POST.get("offer", "")))
            match request.POST.get("answer", ""):
                case "skip":
                    grading.skip(offer)
                case "undo":
                    grading.undo(offer)
                case grade:
                    grading.give_grade(offer, Grade(int(grade)), timezone.now())
        except ValueError:
            raise BadRequest("Give an offer's number, and 2, 1, 0, skip or undo.") from None
        return HttpResponse(status=204)

    def unskip(self, request: HttpRequest, queue: str) -> HttpResponse:
        sitting = _sitting(request, queue)
        grading.bring_back_skipped(sitting)
        response = redirect("admin:labeling_label_screen", queue)
        response["Location"] += f"?day={sitting.day}" if sitting.day else ""
        return response

    def _page(self, request: HttpRequest, name: str, context: dict[str, Any]) -> HttpResponse:
        return render(
            request, f"desk/labeling/{name}.html", self.site.each_context(request) | context
        )


def _sitting(request: HttpRequest, queue: str) -> Sitting:
    if not request.user.has_perm(MAY_SETTLE if queue == Queue.DISAGREEMENTS else MAY_LABEL):
        raise PermissionDenied
    if queue not in Queue.values:
        raise Http404("There is no such queue.")
    form = SittingForm(request.POST or request.GET)
    if not form.is_valid():
        raise BadRequest("The day must be a date like 2027-01-31.")
    day = (form.cleaned_data["day"] or latest_day()) if queue == Queue.DAY else None
    return Sitting(request.user.get_username(), queue, day, form.cleaned_data["holding"])
