from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.postgres.expressions import ArraySubquery
from django.core.exceptions import PermissionDenied
from django.db.models import Count, OuterRef, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.utils import timezone
from django.views.decorators.http import require_POST

from newsrooms.alerts.models import Rule
from newsrooms.alerts.outbox import channels_following
from newsrooms.alerts.previewing import PREVIEWED, preview
from newsrooms.desk.admin.base import DeskAdmin
from newsrooms.desk.admin.channel_forms import IN_OUR_ZONE

WHAT_IT_WATCHES = ["outlets", "sections", "words", "sensitivity", "least_people"]
MOST_LISTED = 50


class PreviewForm(forms.ModelForm[Rule]):
    class Meta:
        model = Rule
        fields = WHAT_IT_WATCHES


class RuleForm(forms.ModelForm[Rule]):
    class Meta:
        help_texts = {"quiet_from": IN_OUR_ZONE}


@admin.register(Rule)
class RuleAdmin(DeskAdmin):
    form = RuleForm
    list_display = [
        "name",
        "is_active",
        "sensitivity",
        "least_people",
        "sent_to",
        "this_week",
        "found_useful",
    ]
    autocomplete_fields = ["outlets"]
    search_fields = ["name"]
    fieldsets = [
        (None, {"fields": ["name", "is_active"]}),
        ("What it watches", {"fields": WHAT_IT_WATCHES}),
        ("When not to send", {"fields": ["quiet_from", "quiet_until", "daily_cap"]}),
    ]
    change_form_after_template = "desk/rule.html"
    when_empty = "Without a rule there are no alerts. Add one to say what to watch."

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(require_POST(self.preview))
        return [path("preview/", view, name="alerts_rule_preview"), *super().get_urls()]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Rule]:
        return Rule.objects.annotate(
            recent=Count("alerts", filter=Q(alerts__raised_at__gt=timezone.now() - PREVIEWED)),
            rated=Count("alerts__is_useful"),
            useful=Count("alerts", filter=Q(alerts__is_useful=True)),
            channel_names=ArraySubquery(channels_following(OuterRef("pk")).values("name")),
        ).order_by("name")

    def save_model(self, request: HttpRequest, obj: Rule, form: Any, change: bool) -> None:
        if {"is_active", *WHAT_IT_WATCHES} & set(form.changed_data):
            obj.watching_since = timezone.now()
        obj.save()

    def preview(self, request: HttpRequest) -> HttpResponse:
        """Of the form as it stands, unsaved."""
        may_edit = self.has_add_permission(request) or self.has_change_permission(request)
        if not (may_edit and request.user.has_perm("ingestion.view_article")):
            raise PermissionDenied
        form = PreviewForm(request.POST)
        context: dict[str, Any] = {"form": form}
        if form.is_valid():
            outlets = [outlet.pk for outlet in form.cleaned_data["outlets"]]
            fired, is_estimate = preview(form.instance, outlets, timezone.now())
            context |= {
                "count": len(fired),
                "fired": fired[:MOST_LISTED],
                "is_estimate": is_estimate,
            }
        return TemplateResponse(request, "desk/rule_preview.html", context)

    def sent_to(self, rule: Any) -> str:
        return ", ".join(rule.channel_names) or "The inbox only"

    @admin.display(description="Alerts in 7 days")
    def this_week(self, rule: Any) -> int:
        return int(rule.recent)

    @admin.display(description="Rated useful")
    def found_useful(self, rule: Any) -> str:
        return f"{rule.useful} of {rule.rated}" if rule.rated else "None rated"
