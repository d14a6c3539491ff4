from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from unfold.paginator import InfinitePaginator

from ingestion.models import Post
from ingestion.text.hashtags import tag_name
from newsrooms.desk.admin.base import DeletableAdmin, outside_link


@admin.register(Post)
class PostAdmin(DeletableAdmin):
    list_display = ["text", "author", "network", "created_at"]
    list_filter = ["network"]
    ordering = ["-created_at"]
    # There are millions: counting them, or sorting them another way, would read every one.
    paginator = InfinitePaginator
    sortable_by = ["created_at"]
    search_fields = ["text", "=author_handle"]
    search_help_text = "Words, an author or a #hashtag"
    fields = ["text", "address", "network", "author", "created_at", "language", "tags", "links"]

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Post], search_term: str
    ) -> Any:
        if search_term.startswith("#") and (name := tag_name(search_term.strip())):
            return queryset.filter(tag_uses__hashtag__name=name), False
        return super().get_search_results(request, queryset, search_term)

    def address(self, post: Post) -> str:
        return outside_link(post.url)
