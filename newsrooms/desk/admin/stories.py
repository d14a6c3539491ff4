from collections.abc import Sequence
from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path
from django.utils import timezone
from django.views.decorators.http import require_POST

from ingestion.models import Article
from ingestion.text.plain import counted, one_line
from linking.stories.editing import EditError, merge_stories, rename_story, split_story
from linking.stories.models import Membership, Story
from linking.stories.timelines import timeline_of
from newsrooms.desk.admin.base import UncountedAdmin
from newsrooms.desk.now import mentions
from newsrooms.desk.story_forms import MergeForm, SplitForm

STORY_PAGE = "admin:linking_story_change"


class CoverageFilter(admin.SimpleListFilter):
    title = "coverage"
    parameter_name = "coverage"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("several", "Two or more articles"), ("ours", "With an article of ours")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if self.value() == "ours":
            ours = Membership.objects.filter(story=OuterRef("pk"), article__outlet__is_ours=True)
            return queryset.filter(Exists(ours))
        return queryset.filter(size__gte=2) if self.value() == "several" else queryset


@admin.register(Story)
class StoryAdmin(UncountedAdmin):
    list_display = ["name", "size", "outlets", "started_at", "latest_at"]
    list_filter = [CoverageFilter, "latest_at"]
    search_fields = ["name"]
    search_help_text = "Words or a #hashtag"
    fields = ["name"]
    actions = ["merge_selected"]
    when_empty = "Articles are grouped into stories as they come in. Add a feed to bring some."
    change_form_outer_before_template = "desk/story.html"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Story]:
        return Story.objects.standing().with_outlet_count()

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> Any:
        for word in search_term.split():
            # One condition on articles, so that a common word's search stops at a full page.
            named = Membership.objects.filter(story__is_renamed=True, story__name__icontains=word)
            in_named = Q(pk__in=list(named.values_list("pk", flat=True)))
            told = Article.objects.filter(mentions(word) | in_named)
            queryset = queryset.filter(Exists(told.filter(membership__story=OuterRef("pk"))))
        return queryset, False

    def get_urls(self) -> list[URLPattern]:
        edits = [
            path(
                f"<int:pk>/{view.__name__}/",
                self.admin_site.admin_view(require_POST(view)),
                name=f"linking_story_{view.__name__}",
            )
            for view in (self.merge, self.split)
        ]
        return [*edits, *super().get_urls()]

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm("linking.change_story")

    def change_view(
        self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any
    ) -> HttpResponse:
        if object_id.isdecimal() and self.has_view_permission(request):
            merged = Story.objects.filter(pk=object_id, merged_into__isnull=False).first()
            if merged:
                self.message_user(request, f"“{merged}” was merged into this story.", messages.INFO)
                return redirect(STORY_PAGE, merged.merged_into_id)
        page: HttpResponse = super().change_view(request, object_id, *args, **kwargs)
        return page

    def page_context(self, row: Story) -> dict[str, Any]:
        return {"timeline": timeline_of(row, timezone.now())}

    def save_model(self, request: HttpRequest, obj: Story, form: Any, change: bool) -> None:
        if form.has_changed():
            rename_story(obj, one_line(obj.name))

    @admin.display(ordering="outlet_count")
    def outlets(self, story: Any) -> int:
        return int(story.outlet_count)

    @admin.action(description="Merge the selected stories", permissions=["change"])
    def merge_selected(self, request: HttpRequest, queryset: QuerySet[Story]) -> Any:
        # "Select all" and one slip would put the whole archive in one story.
        if len(stories := list(queryset[: self.list_per_page + 1])) > self.list_per_page:
            messages.error(request, f"Merge at most {self.list_per_page} stories at a time.")
        elif survivor := self._merge(request, stories):
            return redirect(STORY_PAGE, survivor.pk)
        return None

    def merge(self, request: HttpRequest, pk: int) -> HttpResponse:
        story, form = self._to_edit(request, pk), MergeForm(request.POST)
        if not form.is_valid():
            messages.error(request, "Give the number or the address of another story.")
        elif survivor := self._merge(request, [story, form.cleaned_data["other"]]):
            story = survivor
        return redirect(STORY_PAGE, story.pk)

    def split(self, request: HttpRequest, pk: int) -> HttpResponse:
        story, form = self._to_edit(request, pk), SplitForm(request.POST)
        ids = [article.pk for article in form.cleaned_data["articles"]] if form.is_valid() else []
        try:
            with transaction.atomic():
                new = split_story(story, ids)
                moved = counted(len(ids), "article")
                self.log_change(request, story, f"Split {moved} off as story {new.pk}.")
                self.log_addition(request, new, f"Split off from story {story.pk}.")
        except EditError as error:
            messages.error(request, str(error))
            return redirect(STORY_PAGE, story.pk)
        messages.success(request, f"Moved {moved} from “{story}” to this new story.")
        return redirect(STORY_PAGE, new.pk)

    def _to_edit(self, request: HttpRequest, pk: int) -> Story:
        if not self.has_change_permission(request):
            raise PermissionDenied
        return get_object_or_404(Story, pk=pk).current

    def _merge(self, request: HttpRequest, stories: Sequence[Story]) -> Story | None:
        try:
            with transaction.atomic():
                survivor = merge_stories(stories)
                for story in set(stories) - {survivor}:
                    self.log_change(request, story, f"Merged into story {survivor.pk}.")
                    self.log_change(request, survivor, f"Took in story {story.pk}, “{story}”.")
        except EditError as error:
            messages.error(request, str(error))
            return None
        messages.success(request, "The stories were merged into this one.")
        return survivor
