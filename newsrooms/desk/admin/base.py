from typing import Any

from django.contrib import admin
from django.db.models import Model
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString
from unfold.admin import ModelAdmin

from ingestion.models import Keyword, StreamPhrase
from linking.models import Pair


class ReadOnlyAdmin(ModelAdmin):
    """For rows that the pipeline writes, where an edit would only be overwritten."""

    list_per_page = 50
    show_full_result_count = False

    def page_context(self, row: Any) -> dict[str, Any]:
        """Anything more that the row's own page shows."""
        return {}

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> Any:
        context |= self.page_context(context["original"])
        return super().render_change_form(request, context, *args, **kwargs)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False


class DeletableAdmin(ReadOnlyAdmin):
    """Whoever may delete the row may delete what was worked out from it."""

    def has_delete_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return bool(ModelAdmin.has_delete_permission(self, request, obj))

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> tuple[Any, ...]:
        deleted, counts, _, protected = super().get_deleted_objects(objs, request)
        return deleted, counts, set(), protected


@admin.display(description="Article")
def article_link(row: Keyword | Pair | StreamPhrase) -> SafeString:
    """A list column."""
    url = reverse("admin:ingestion_article_change", args=[row.article_id])
    return format_html('<a class="desk-link" href="{}">{}</a>', url, row.article)


def outside_link(url: str) -> str:
    """For addresses that were checked to be http(s) when they were stored."""
    return url and format_html('<a class="desk-link" rel="noreferrer" href="{0}">{0}</a>', url)
