from collections.abc import Callable
from functools import wraps
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.utils import timezone
from django.views.decorators.http import require_POST

from labeling.shortage import TooFewLabelsError
from labeling.training.curve import live_curve
from labeling.training.lessons import take_stock
from labeling.training.retraining import announcement, outcome_of, report_of, retrain
from linking.rankers import live_version, usable_versions
from linking.versions.models import RankerVersion
from linking.versions.switching import VersionError, make_live, set_threshold
from newsrooms.desk.admin.base import ReadOnlyAdmin
from newsrooms.desk.curve_plot import plot_of

VERSIONS_PER_PAGE = 10


class ThresholdForm(forms.Form):
    threshold = forms.FloatField()


@admin.register(RankerVersion)
class RankerVersionAdmin(ReadOnlyAdmin):
    """One page, of the live ranker and its versions."""

    csv_columns = {
        "Version": "pk",
        "Ranker": "ranker",
        "Kind": "kind",
        "Threshold": "threshold",
        "Labels learned from": "labels",
        "Live": "is_live",
        "Made": "made_at",
        "By": "made_by",
        "Test": outcome_of,
    }

    def get_urls(self) -> list[URLPattern]:
        name = "linking_rankerversion"
        return [
            path("", self.admin_site.admin_view(self.changelist_view), name=f"{name}_changelist"),
            self.csv_url(),
            path("retrain/", self._action(self.retrain), name=f"{name}_retrain"),
            path("threshold/", self._action(self.threshold), name=f"{name}_threshold"),
            path("<int:pk>/restore/", self._action(self.restore), name=f"{name}_restore"),
        ]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        live = live_version()
        curve = live_curve(live)
        points = {f"{point.threshold:g}": point for point in curve.points}
        versions = RankerVersion.objects.defer("correction", "learned_from")
        page = Paginator(versions, VERSIONS_PER_PAGE).get_page(request.GET.get("page"))
        restorable = set(usable_versions().filter(is_fit=True).values_list("pk", flat=True))
        context = self.admin_site.each_context(request) | {
            "title": "Ranker",
            "live": live,
            "stock": take_stock(live),
            "curve": curve,
            "plot": plot_of(curve),
            "chosen": points.get(request.GET.get("threshold", ""), points[f"{live.threshold:g}"]),
            "page": page,
            "versions": [(one, outcome_of(one), one.pk in restorable) for one in page],
        }
        return TemplateResponse(request, "desk/rankers.html", context)

    def retrain(self, request: HttpRequest) -> None:
        version = retrain(request.user.get_username(), timezone.now())
        self.log_addition(request, version, announcement(version))
        level = messages.SUCCESS if version.is_fit else messages.WARNING
        messages.add_message(request, level, report_of(version))

    def threshold(self, request: HttpRequest) -> None:
        form = ThresholdForm(request.POST)
        if not form.is_valid():
            raise VersionError("The threshold must be a number, such as 0.75.")
        threshold = round(form.cleaned_data["threshold"], 2)
        version = set_threshold(threshold, request.user.get_username(), timezone.now())
        self.log_change(request, version, f"Set the threshold to {threshold:.2f}.")
        messages.success(request, f"Tags that score above {threshold:.2f} will be recommended.")

    def restore(self, request: HttpRequest, pk: int) -> None:
        version = get_object_or_404(RankerVersion, pk=pk)
        make_live(version, timezone.now())
        self.log_change(request, version, "Made it live.")
        messages.success(request, announcement(version))

    def _action(self, act: Callable[..., None]) -> Any:
        @wraps(act)
        def view(request: HttpRequest, **arguments: int) -> HttpResponse:
            if not request.user.has_perm("linking.change_rankerversion"):
                raise PermissionDenied
            try:
                act(request, **arguments)
            except TooFewLabelsError as shortage:
                messages.warning(request, f"Not trained. {shortage}")
            except VersionError as error:
                messages.error(request, str(error))
            return redirect("admin:linking_rankerversion_changelist")

        return self.admin_site.admin_view(require_POST(view))
