from typing import Any

from django.contrib import admin
from django.db.models import Count, FilteredRelation, Q, QuerySet
from django.http import HttpRequest

from ingestion.models import Hashtag
from ingestion.text.terms import fold
from linking.clusters import pairs_by_score
from linking.models import Pair
from newsrooms.desk.admin.base import ReadOnlyAdmin, article_link

ARTICLES_SHOWN = 50


class TagSearchAdmin(ReadOnlyAdmin):
    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> Any:
        """People type a tag with its #, and names are stored folded and without it."""
        return super().get_search_results(request, queryset, fold(search_term).replace("#", ""))


@admin.register(Hashtag)
class HashtagAdmin(TagSearchAdmin):
    list_display = ["hashtag", "recommended_for"]
    search_fields = ["name"]
    fields = ["name", "spelling"]
    change_form_outer_before_template = "desk/hashtag.html"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Hashtag]:
        recommended = FilteredRelation("pairs", condition=Q(pairs__recommended=True))
        hashtags = Hashtag.objects.alias(recommended=recommended)
        return hashtags.annotate(articles=Count("recommended__article")).order_by(
            "-articles", "name"
        )

    def page_context(self, row: Hashtag) -> dict[str, Any]:
        return {"pairs": pairs_by_score(row.pairs.all())[:ARTICLES_SHOWN]}

    @admin.display(ordering="name")
    def hashtag(self, hashtag: Hashtag) -> str:
        return str(hashtag)

    @admin.display(description="Articles it is recommended for", ordering="articles")
    def recommended_for(self, hashtag: Any) -> int:
        return int(hashtag.articles)


@admin.register(Pair)
class PairAdmin(TagSearchAdmin):
    list_display = [
        "hashtag",
        article_link,
        "position",
        "probability",
        "recommended",
        "specific",
        "people",
    ]
    list_filter = ["recommended", "specific"]
    list_select_related = ["article", "hashtag"]
    search_fields = ["hashtag__name", "article__headline"]

    @admin.display(description="Score", ordering="score")
    def probability(self, pair: Pair) -> str:
        return f"{pair.score:.2f}"
