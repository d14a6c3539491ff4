from collections.abc import Sequence
from typing import Any

from django.contrib import admin
from django.contrib.admin.models import LogEntry
from django.contrib.admin.options import IncorrectLookupParameters
from django.contrib.admin.widgets import RelatedFieldWidgetWrapper
from django.core.exceptions import BadRequest, PermissionDenied
from django.core.paginator import Paginator
from django.db.models import Model, QuerySet
from django.http import HttpRequest, StreamingHttpResponse
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.views.decorators.http import require_GET
from unfold.admin import ModelAdmin
from unfold.paginator import InfinitePaginator

from ingestion.models import Keyword, StreamPhrase
from labeling.models import Label
from linking.models import Pair
from newsrooms.alerts.models import Alert
from newsrooms.desk.exports import Columns, csv_download, headed


class DeskAdmin(ModelAdmin):
    """Every list can be downloaded as CSV, and says what to do next while it is empty."""

    when_empty = ""
    add_fields: Sequence[str] = ()  # if a new row is asked for fewer than `fields`
    csv_columns: Columns = {}  # if it has none, those of the list, without their markup

    def get_urls(self) -> list[URLPattern]:
        return [self.csv_url(), *super().get_urls()]

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        if obj is None and self.add_fields:
            return self.add_fields
        return super().get_fields(request, obj)

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        field = super().formfield_for_dbfield(db_field, request, **kwargs)
        if field and isinstance(field.widget, RelatedFieldWidgetWrapper):
            field.widget.can_delete_related = False  # the theme would frame a page that refuses it
        return field

    def get_changelist_instance(self, request: HttpRequest) -> Any:
        if any("\0" in value for _, values in request.GET.lists() for value in values):
            raise BadRequest("A list cannot be filtered by a NUL character.")
        return super().get_changelist_instance(request)

    def csv_url(self) -> URLPattern:
        view = self.admin_site.admin_view(require_GET(self.download_csv))
        name = f"{self.opts.app_label}_{self.opts.model_name}_csv"
        url: URLPattern = path("csv/", view, name=name)
        return url

    def download_csv(self, request: HttpRequest) -> StreamingHttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        columns = self.csv_columns or headed(self, self.get_list_display(request))
        return csv_download(self, self.csv_rows(request), columns)

    def csv_rows(self, request: HttpRequest) -> QuerySet[Any]:
        """Every page of the list, as it is filtered, searched and sorted."""
        try:
            rows: QuerySet[Any] = self.get_changelist_instance(request).queryset
        except IncorrectLookupParameters:
            raise BadRequest("The list has no such filter.") from None
        return rows


class ReadOnlyAdmin(DeskAdmin):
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
        """Names only what someone would miss, which the pipeline's own rows would bury."""
        _, counts, _, protected = super().get_deleted_objects(objs, request)
        kinds = {model._meta.verbose_name_plural for model in (self.model, Label, Alert)}
        missed = {kind: count for kind, count in counts.items() if kind in kinds}
        return list(map(str, objs)), missed, set(), protected


class UncountedAdmin(ReadOnlyAdmin):
    """For lists so long that counting them, or a search of them, would read every row."""

    list_disable_select_all = True  # it could not say how many an action would then reach

    def get_paginator(self, request: HttpRequest, queryset: Any, *args: Any, **kwargs: Any) -> Any:
        kind = Paginator if queryset.model is LogEntry else InfinitePaginator  # History is short
        return kind(queryset, *args, **kwargs)


@admin.display(description="Article")
def article_link(row: Keyword | Label | Pair | StreamPhrase) -> SafeString:
    """A list column."""
    url = reverse("admin:ingestion_article_change", args=[row.article_id])
    return format_html('<a class="desk-link" href="{}">{}</a>', url, row.article)


def outside_link(url: str) -> str:
    """For addresses that were checked to be http(s) when they were stored."""
    return url and format_html('<a class="desk-link" rel="noreferrer" href="{0}">{0}</a>', url)
