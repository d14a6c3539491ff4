from typing import Any

from django.conf.locale import LANG_INFO
from django.contrib import admin
from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils import timezone

from ingestion.models import Article, Keyword, StreamPhrase
from ingestion.models.articles import TAKEN_FOR_ENGLISH
from ingestion.text.plain import one_line
from ingestion.text.urls import is_web_url
from linking.deleting import delete_articles
from linking.pairs import with_examples
from linking.reaction.models import Reading
from linking.reaction.reports import report_on
from linking.stories.models import others_in_story
from newsrooms.desk.admin.base import DeletableAdmin, UncountedAdmin, article_link, outside_link
from newsrooms.desk.charts import charts_of
from newsrooms.desk.exports import Columns
from newsrooms.desk.now import mentions, with_top_pairs
from newsrooms.desk.templatetags.desk import to_copy

PAIRS_SHOWN = 10
SAME_STORY_SHOWN = 5
ARTICLE_COLUMNS: Columns = {
    "Headline": "headline",
    "Address": "url",
    "Outlet": "outlet",
    "Section": "section",
    "Published": "published_at",
    "Hashtags": lambda article: to_copy(article.top_pairs),
}


class LanguageFilter(admin.SimpleListFilter):
    title = "language"
    parameter_name = "english"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("yes", "English"), ("no", "Other")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Article]) -> QuerySet[Article]:
        if not self.value():
            return queryset
        keep = queryset.filter if self.value() == "yes" else queryset.exclude
        return keep(language__in=TAKEN_FOR_ENGLISH)


@admin.register(Article)
class ArticleAdmin(UncountedAdmin, DeletableAdmin):
    list_display = ["headline", "hashtags", "outlet", "published_at"]
    list_filter = ["outlet", "published_at", LanguageFilter]
    search_fields = ["headline"]
    search_help_text = "Words, a #hashtag or an address"
    fields = ["address", "written_in", "phrases", "page"]
    change_form_outer_before_template = "desk/article.html"
    when_empty = "Articles appear here once a feed is added, or a file of them is imported."
    csv_columns = {
        **ARTICLE_COLUMNS,
        "Most sharing in half an hour": lambda article: article.most_sharing,
        "Most discussing in half an hour": lambda article: article.most_discussing,
    }

    def get_queryset(self, request: HttpRequest) -> QuerySet[Article]:
        return with_top_pairs(super().get_queryset(request))

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> Any:
        if is_web_url(typed := one_line(search_term)):
            return queryset.at_url(typed), False
        return queryset.filter(*map(mentions, typed.split())), False

    def csv_rows(self, request: HttpRequest) -> QuerySet[Any]:
        readings = Reading.objects.filter(article=OuterRef("pk"))
        peaks = {
            f"most_{kind}": Subquery(readings.order_by(f"-{kind}").values(kind)[:1])
            for kind in ("sharing", "discussing")
        }
        rows: QuerySet[Any] = super().csv_rows(request).annotate(**peaks)
        return rows

    def delete_model(self, request: HttpRequest, obj: Article) -> None:
        delete_articles([obj.pk])

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Article]) -> None:
        delete_articles(list(queryset.values_list("pk", flat=True)))

    def page_context(self, row: Article) -> dict[str, Any]:
        pairs = row.pairs.filter(Q(position__lte=PAIRS_SHOWN) | ~Q(verdict=""))
        report = report_on(row, timezone.now())
        return {
            "pairs": with_examples(pairs.select_related("hashtag")),
            "same_story": others_in_story(row)[:SAME_STORY_SHOWN],
            "may_block": True,
            "report": report,
            "charts": charts_of(report),
        }

    def hashtags(self, article: Article) -> str:
        return render_to_string("desk/top_tags.html", {"article": article})

    def address(self, article: Article) -> str:
        return outside_link(article.url)

    @admin.display(description="Language")
    def written_in(self, article: Article) -> str:
        code = article.language
        name = LANG_INFO[code]["name"] if code in LANG_INFO else code or "Not worked out"
        return f"{name}. Only English is supported." if article.is_foreign else name

    def phrases(self, article: Article) -> str:
        return ", ".join(article.phrases())

    @admin.display(description="Body")
    def page(self, article: Article) -> str:
        if article.page_error and not article.body:
            return f"{article.page_error} The headline and summary were used without it."
        return article.body or ("Not fetched yet." if article.fetch_page_at else "Not fetched.")


class ArticlePartAdmin(UncountedAdmin):
    list_display_links = None
    list_select_related = ["article"]
    search_fields = ["text"]


@admin.register(Keyword)
class KeywordAdmin(ArticlePartAdmin):
    list_display = ["text", "is_name", "position", article_link]
    list_filter = ["is_name"]
    when_empty = "Keywords are taken from each article as it arrives. Edit them on its page."


@admin.register(StreamPhrase)
class StreamPhraseAdmin(ArticlePartAdmin):
    list_display = ["text", "position", article_link]
    when_empty = "The phrases of the last day's articles appear here. There is nothing to set."
