"""The home page's list as CSV."""

from collections.abc import Callable

from django.contrib import admin
from django.http import HttpRequest, StreamingHttpResponse
from django.utils import timezone
from django.views.decorators.http import require_GET

from ingestion.models import Article
from linking.reaction.reports import if_fresh
from newsrooms.desk.admin.articles import ARTICLE_COLUMNS
from newsrooms.desk.exports import csv_download
from newsrooms.desk.now import Filters
from newsrooms.desk.pages import staff_view

FIGURES = {
    "Half hour to": "end",
    "Sharing": "sharing",
    "Discussing": "discussing",
    "Reposts": "reposts",
    "Times the usual": "multiple",
    "Trend": "trend",
    "Discussing is an estimate": "is_estimate",
    "Collection had a gap": "is_partial",
}


@staff_view("ingestion.view_article")
@require_GET
def download_now(request: HttpRequest) -> StreamingHttpResponse:
    now = timezone.now()

    def figure(name: str) -> Callable[[Article], object]:
        return lambda row: getattr(if_fresh(getattr(row, "reaction", None), now), name, None)

    columns = {**ARTICLE_COLUMNS, **{heading: figure(name) for heading, name in FIGURES.items()}}
    rows = Filters(request, now).chosen()
    return csv_download(admin.site.get_model_admin(Article), rows, columns)
