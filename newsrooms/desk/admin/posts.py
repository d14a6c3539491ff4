from collections.abc import Callable
from typing import Any

from django.contrib import admin
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils import timezone

from ingestion.base.locks import lock_for_transaction
from ingestion.models import Article, Post
from ingestion.posts.links import posts_linking_to
from ingestion.posts.profiles import show_handles
from ingestion.posts.removal import bury
from ingestion.posts.searching import search_posts
from ingestion.posts.standing import WRITING_POSTS, with_reposts
from newsrooms.desk.admin.base import DeletableAdmin, UncountedAdmin, outside_link


class LinksToFilter(admin.SimpleListFilter):
    """Reached from an article's page."""

    title = "article linked to"
    parameter_name = "links_to"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(str(article.pk), article.headline) for article in self._articles()]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Post]) -> QuerySet[Post]:
        article = self._articles().first()
        return queryset & posts_linking_to(article) if article else queryset

    def _articles(self) -> QuerySet[Article]:
        chosen = self.value() or ""
        return Article.objects.filter(pk=chosen) if chosen.isdecimal() else Article.objects.none()


def _unless_on_x(read: Callable[[Post], object]) -> Callable[[Post], object]:
    """X's terms let a post be passed on only as a link."""
    return lambda post: None if post.network == "x" else read(post)


@admin.register(Post)
class PostAdmin(UncountedAdmin, DeletableAdmin):
    list_display = ["words", "author", "network", "created_at"]
    list_display_links = ["created_at"]
    list_filter = ["network", LinksToFilter]
    ordering = ["-created_at"]
    sortable_by = ["created_at"]  # any other order would read millions
    search_fields = ["text"]
    search_help_text = "Words, an @author or a #hashtag"
    fields = ["words", "address", "network", "author", "created_at", "language", "tags", "links"]
    when_empty = "Posts are collected once there is a source and a recent article. See Sources."
    csv_columns = {
        "Network": "network",
        "Address": "url",
        "Posted": _unless_on_x(lambda post: post.created_at),
        "Author": _unless_on_x(lambda post: post.author_handle or post.author_id),
        "Repost": _unless_on_x(lambda post: bool(post.repost_of)),
        "Text": _unless_on_x(lambda post: post.text),
        "Hashtags": _unless_on_x(lambda post: post.tags),
        "Links": _unless_on_x(lambda post: post.links),
    }

    def get_queryset(self, request: HttpRequest) -> QuerySet[Post]:
        return Post.objects.shown().order_by(*self.ordering)

    def get_changelist_instance(self, request: HttpRequest) -> Any:
        changelist = super().get_changelist_instance(request)
        show_handles(changelist.result_list, timezone.now())
        return changelist

    def page_context(self, row: Post) -> dict[str, Any]:
        show_handles([row], timezone.now())
        return {}

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Post], search_term: str
    ) -> Any:
        return search_posts(queryset, search_term), False

    def delete_model(self, request: HttpRequest, obj: Post) -> None:
        self.delete_queryset(request, Post.objects.filter(pk=obj.pk))

    @transaction.atomic
    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Post]) -> None:
        lock_for_transaction(WRITING_POSTS)
        bury(with_reposts(list(queryset.values_list("id", flat=True))), timezone.now())

    @admin.display(description="Text")
    def words(self, post: Post) -> str:
        return render_to_string("desk/post_text.html", {"post": post})

    def address(self, post: Post) -> str:
        return outside_link(post.url)
