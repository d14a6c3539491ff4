from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import Model, Q, QuerySet
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.urls import URLPattern
from django.utils import timezone
from unfold.decorators import action

from ingestion.posts.profiles import shown_posts
from labeling.files.exporting import ALL_COLUMNS, GRADE_COLUMNS, with_subjects
from labeling.models import Label
from newsrooms.desk.admin.base import DeletableAdmin, article_link
from newsrooms.desk.admin.label_forms import ImportForm
from newsrooms.desk.admin.label_screen import MAY_LABEL, MAY_SETTLE, LabelScreen
from newsrooms.desk.exports import csv_download
from newsrooms.desk.now import pair_mentions


@admin.register(Label)
class LabelAdmin(DeletableAdmin):
    """Only those who settle disagreements see other people's labels, or a label's score."""

    list_display = ["hashtag", article_link, "grade", "who", "origin", "given_at"]
    list_filter = ["grade", "origin", "queue", "given_at"]
    search_fields = ["article__headline"]
    search_help_text = "Words, a #hashtag or a labeler"
    fields = [article_link, "hashtag", "grade", "who", "origin", "queue", "given_at", "teaches"]
    readonly_fields = [article_link, "teaches"]
    actions_list = ["import_file"]
    when_empty = "Open “Label” in the menu to grade some hashtags. Each takes a few seconds."
    change_form_outer_after_template = "desk/labeling/posts.html"

    def get_urls(self) -> list[URLPattern]:
        return [*LabelScreen(self.admin_site).urls(), *super().get_urls()]

    def has_view_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return request.user.has_perm(MAY_LABEL) or super().has_view_permission(request, obj)

    def has_import_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm(MAY_SETTLE)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Label]:
        labels = with_subjects(super().get_queryset(request))
        if request.user.has_perm(MAY_SETTLE):
            return labels
        return labels.filter(who=request.user.get_username())

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> Any:
        matches = (pair_mentions(word) | Q(who__icontains=word) for word in search_term.split())
        return queryset.filter(*matches), False

    def download_csv(self, request: HttpRequest) -> StreamingHttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        columns = ALL_COLUMNS if request.user.has_perm(MAY_SETTLE) else GRADE_COLUMNS
        return csv_download(self, self.csv_rows(request), columns)

    def page_context(self, row: Label) -> dict[str, Any]:
        return {"posts": shown_posts(row.example_ids, timezone.now())}

    @admin.display(description="Of use for training")
    def teaches(self, label: Label) -> str:
        return (
            "Yes" if label.features else "No: the ranker had not scored this tag for the article."
        )

    @action(description="Import CSV", url_path="import", permissions=["import"], icon="upload")
    def import_file(self, request: HttpRequest) -> HttpResponse:
        form = ImportForm(request.POST, request.FILES) if request.method == "POST" else ImportForm()
        if form.is_valid() and (outcome := form.save()):
            self.message_user(request, outcome.summary, messages.SUCCESS)
            for note in outcome.notes:
                self.message_user(request, note, messages.WARNING)
            return redirect("admin:labeling_label_changelist")
        context = {"title": "Import labels", "opts": self.opts, "form": form}
        return render(
            request, "desk/labeling/import.html", self.admin_site.each_context(request) | context
        )
