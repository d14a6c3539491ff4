from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import Count, F, Prefetch, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.utils import timezone
from django.views.decorators.http import require_POST

from ingestion.models import Outlet
from linking.stories.missing import set_dismissed
from linking.stories.models import Lead, Membership
from newsrooms.desk.admin.base import ReadOnlyAdmin

LEADS_SHOWN = 50  # of each kind


@admin.register(Lead)
class LeadAdmin(ReadOnlyAdmin):
    """One page, of what we are missing. A lead has no page of its own."""

    csv_columns = {
        "Hashtag": "hashtag",
        "Rivals' story": "story",
        "People in the hour": lambda lead: lead.people if lead.hashtag else None,
        "The usual": lambda lead: lead.usual_people if lead.hashtag else None,
        "Our nearest article": "nearest",
        "Checked": "checked_at",
        "Dismissed": "dismissed_at",
    }

    def get_urls(self) -> list[URLPattern]:
        guarded = self.admin_site.admin_view
        edit = guarded(require_POST(self.dismiss))
        return [
            path("", guarded(self.changelist_view), name="linking_lead_changelist"),
            self.csv_url(),
            path("<int:pk>/dismiss/", edit, {"dismissed": True}, "linking_lead_dismiss"),
            path("<int:pk>/restore/", edit, {"dismissed": False}, "linking_lead_restore"),
        ]

    def csv_rows(self, request: HttpRequest) -> QuerySet[Lead]:
        return (
            Lead.objects.filter(dismissed_at__isnull="dismissed" not in request.GET)
            .select_related("hashtag", "story", "nearest")
            .defer("nearest__body")
            .order_by("-people", "-nearness")
        )

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        dismissed = "dismissed" in request.GET
        leads = self.csv_rows(request)
        members = Membership.objects.select_related("article__outlet").defer("article__body")
        rise = F("people") / (F("usual_people") + 1)
        conversations = leads.filter(story=None).order_by("-dismissed_at", rise.desc())
        stories = (
            leads.filter(hashtag=None)
            .annotate(outlets=Count("story__memberships__article__outlet", distinct=True))
            .filter(outlets__gt=0)
            .order_by("-dismissed_at", "-outlets", "-nearness")
            .prefetch_related(Prefetch("story__memberships", members))
        )
        context = self.admin_site.each_context(request) | {
            "title": "What we are missing",
            "dismissed": dismissed,
            "conversations": conversations[:LEADS_SHOWN],
            "stories": stories[:LEADS_SHOWN],
            "has_rivals": Outlet.objects.filter(is_ours=False).exists(),
        }
        return TemplateResponse(request, "desk/missing.html", context)

    def dismiss(self, request: HttpRequest, pk: int, dismissed: bool) -> HttpResponse:
        if not request.user.has_perm("linking.change_lead"):
            raise PermissionDenied
        done = "Dismissed" if dismissed else "Restored"
        if lead := set_dismissed(pk, timezone.now() if dismissed else None):
            self.log_change(request, lead, f"{done}.")
            messages.success(request, f"{done} “{lead}”.")
        else:
            messages.info(request, "That had already left the list.")
        return redirect("admin:linking_lead_changelist")
