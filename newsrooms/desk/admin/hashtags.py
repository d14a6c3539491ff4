from typing import Any

from django.contrib import admin
from django.db.models import Count, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.http import HttpRequest
from django.utils import timezone

from ingestion.models import Article, Hashtag
from ingestion.posts.profiles import shown_posts
from ingestion.text.plain import counted
from ingestion.text.terms import fold
from linking.clusters import pairs_by_score
from linking.models import Pair
from linking.overrides.editing import set_blocked
from linking.overrides.models import BlockedTag
from newsrooms.desk.admin.base import ReadOnlyAdmin, UncountedAdmin, article_link
from newsrooms.desk.charts import chart_of_tag
from newsrooms.desk.now import pair_mentions

ARTICLES_SHOWN = 50
POSTS_SHOWN = 8
LATEST_ARTICLES = 1000


class TagSearchAdmin(ReadOnlyAdmin):
    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> Any:
        """People type a tag with its #, and names are stored folded and without it."""
        return super().get_search_results(request, queryset, fold(search_term).replace("#", ""))


@admin.register(Hashtag)
class HashtagAdmin(TagSearchAdmin):
    list_display = ["hashtag", "recommended_for"]
    search_fields = ["name__startswith"]
    search_help_text = "Search all hashtags, by how they start"
    fields = ["spelling"]
    change_form_outer_before_template = "desk/hashtag.html"
    when_empty = "The hashtags of the latest articles appear here. Search to find any other."

    def get_queryset(self, request: HttpRequest) -> QuerySet[Hashtag]:
        own = Pair.objects.filter(hashtag=OuterRef("pk"), recommended=True).order_by()
        count = Subquery(own.values("hashtag").annotate(count=Count("*")).values("count"))
        # A search may find thousands, and sorting by their articles would count them for each.
        order = ["name"] if request.GET.get("q") else ["-articles", "name"]
        return Hashtag.objects.annotate(articles=Coalesce(count, 0)).order_by(*order)

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> Any:
        """Most of the stream's hashtags have nothing to do with us, so it takes a search."""
        if search_term:
            return super().get_search_results(request, queryset, search_term)
        latest = Article.objects.values("pk")[:LATEST_ARTICLES]
        theirs = Pair.objects.filter(article__in=latest, recommended=True)
        return queryset.filter(pk__in=theirs.values("hashtag")), False

    def page_context(self, row: Hashtag) -> dict[str, Any]:
        uses = row.uses.exclude(person=None).order_by("-created_at")
        latest = list(uses.values_list("post", flat=True)[: POSTS_SHOWN * 10])
        posts = [post for post in shown_posts(latest, timezone.now()) if not post.repost_of]
        return {
            "pairs": pairs_by_score(row.pairs.all())[:ARTICLES_SHOWN],
            "charts": list(filter(None, [chart_of_tag(row)])),
            "posts": posts[:POSTS_SHOWN],
            "may_block": True,
        }

    @admin.display(ordering="name")
    def hashtag(self, hashtag: Hashtag) -> str:
        return str(hashtag)

    @admin.display(description="Articles it is recommended for", ordering="articles")
    def recommended_for(self, hashtag: Any) -> int:
        return int(hashtag.articles)


@admin.register(Pair)
class PairAdmin(UncountedAdmin):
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
    search_fields = ["article__headline"]
    search_help_text = "Words of the article, or a #hashtag"
    when_empty = "Each article's candidate hashtags appear here, once there are posts to rank."

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> Any:
        return queryset.filter(*map(pair_mentions, search_term.split())), False

    @admin.display(description="Score", ordering="score")
    def probability(self, pair: Pair) -> str:
        return f"{pair.score:.2f}"


@admin.register(BlockedTag)
class BlockedTagAdmin(TagSearchAdmin):
    list_display = ["hashtag", "blocked_at"]
    list_select_related = ["hashtag"]
    search_fields = ["hashtag__name"]
    actions = ["unblock"]
    when_empty = "To stop a tag from ever being recommended, block it on its own page."

    def has_unblock_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("linking.delete_blockedtag")

    @admin.action(description="Unblock", permissions=["unblock"])
    def unblock(self, request: HttpRequest, blocks: QuerySet[BlockedTag]) -> None:
        for block in blocks:
            set_blocked(block.hashtag, False, timezone.now())
            self.log_change(request, block.hashtag, f"Unblocked {block}.")
        self.message_user(request, f"Unblocked {counted(len(blocks), 'tag')}.")
