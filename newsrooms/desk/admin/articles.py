from typing import Any

from django.conf.locale import LANG_INFO
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils import timezone

from ingestion.models import Article, Keyword, StreamPhrase
from ingestion.models.articles import TAKEN_FOR_ENGLISH
from linking.gathering.tags import MOST_COUNTED
from linking.pairs import with_examples
from linking.reaction.reports import report_on
from newsrooms.desk.admin.base import DeletableAdmin, ReadOnlyAdmin, article_link, outside_link
from newsrooms.desk.charts import charts_of
from newsrooms.desk.latest import with_top_pairs

PAIRS_SHOWN = 10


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
class ArticleAdmin(DeletableAdmin):
    list_display = ["headline", "hashtags", "outlet", "published_at"]
    list_filter = ["outlet", "published_at", LanguageFilter]
    search_fields = ["headline", "summary", "url"]
    fields = [
        "address",
        "outlet",
        "section",
        "published_at",
        "written_in",
        "keywords",
        "phrases",
        "page",
    ]
    change_form_outer_before_template = "desk/article.html"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Article]:
        return with_top_pairs(super().get_queryset(request))

    def page_context(self, row: Article) -> dict[str, Any]:
        pairs = row.pairs.select_related("hashtag")[:PAIRS_SHOWN]
        report = report_on(row, timezone.now())
        return {
            "pairs": with_examples(pairs),
            "most_counted": MOST_COUNTED,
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

    def keywords(self, article: Article) -> str:
        return ", ".join(keyword.text for keyword in article.keywords.all())

    def phrases(self, article: Article) -> str:
        return ", ".join(article.phrases())

    @admin.display(description="Body")
    def page(self, article: Article) -> str:
        if article.page_error and not article.body:
            return f"{article.page_error} The headline and summary were used without it."
        return article.body or ("Not fetched yet." if article.fetch_page_at else "Not fetched.")


class ArticlePartAdmin(ReadOnlyAdmin):
    list_display_links = None
    list_select_related = ["article"]
    search_fields = ["text"]


@admin.register(Keyword)
class KeywordAdmin(ArticlePartAdmin):
    list_display = ["text", "is_name", "position", article_link]
    list_filter = ["is_name"]


@admin.register(StreamPhrase)
class StreamPhraseAdmin(ArticlePartAdmin):
    list_display = ["position", "text", article_link]
