from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet, Value
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.html import format_html
from unfold.decorators import action, display

from ingestion.feeds.checking import Checked
from ingestion.feeds.editing import save_feed, set_address
from ingestion.feeds.lists import export_list
from ingestion.models import Article, Feed, Outlet
from ingestion.tasks import nudge, poll_feeds
from ingestion.text.plain import counted
from ingestion.text.urls import site_name
from newsrooms.desk.admin.base import DeskAdmin
from newsrooms.desk.admin.feed_forms import FeedForm, ImportForm

MOST_NOTES = 10
ADDRESSES = ("url", "moved_to")


@admin.register(Outlet)
class OutletAdmin(DeskAdmin):
    list_display = ["name", "is_ours"]
    list_editable = ["is_ours"]
    list_filter = ["is_ours"]
    search_fields = ["name"]
    when_empty = "Add a feed, and its outlet appears here."

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Counts what stands in the way, where Django would load and list the whole archive."""
        in_the_way = [
            counted(count, model.__name__.lower())
            for model in (Feed, Article)
            if (count := model.objects.filter(outlet__in=objs).count())
        ]
        if in_the_way:
            return [], {}, set(), in_the_way
        return super().get_deleted_objects(objs, request)


@admin.register(Feed)
class FeedAdmin(DeskAdmin):
    form = FeedForm
    list_display = ["name", "outlet", "status", "polled_at", "last_error"]
    list_filter = ["is_active", "outlet__is_ours", "outlet"]
    list_select_related = ["outlet"]
    search_fields = ["url", "title"]
    add_fields = ["url", "outlet", "rival"]
    readonly_fields = ["polled_at", "poll_at", "moved_to", "last_error"]
    fields = ["url", "outlet", "is_active", *readonly_fields]
    actions = ["poll_now", "export_selected"]
    actions_list = ["import_opml", "export_opml"]
    when_empty = "Add a feed to bring in articles. Your site's address is enough."
    csv_columns = {
        "Feed": str,
        "Address": "address",
        "Outlet": "outlet",
        "Ours": "outlet__is_ours",
        "Status": "status",
        "Last poll": "polled_at",
        "Last error": "last_error",
    }

    def get_queryset(self, request: HttpRequest) -> QuerySet[Feed]:
        feeds: QuerySet[Feed] = super().get_queryset(request)
        return feeds.annotate(is_editable=Value(self.has_change_permission(request)))

    def get_fields(self, request: HttpRequest, obj: Feed | None = None) -> Any:
        # An address may hold a password, which is not for those who may only look.
        if obj and not self.has_change_permission(request, obj):
            return ["name", *(name for name in self.fields if name not in ADDRESSES)]
        return super().get_fields(request, obj)

    def get_search_fields(self, request: HttpRequest) -> Any:
        # Nor may they spell it out by seeing which searches and filters match.
        return self.search_fields if self.has_change_permission(request) else ["title"]

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        return not lookup.startswith(ADDRESSES) and super().lookup_allowed(lookup, value, request)

    def save_model(self, request: HttpRequest, obj: Feed, form: FeedForm, change: bool) -> None:
        checked = form.checked or Checked(obj.url, obj.title)
        if form.checked:
            set_address(obj, checked)
        obj.outlet = form.cleaned_data["outlet"] or Outlet.of_site(obj.url, checked.title)
        if form.cleaned_data["rival"]:
            obj.outlet.mark_as_rival()
        save_feed(obj, checked.retry_after)
        if checked.note:
            level = messages.WARNING if checked.trouble else messages.INFO
            self.message_user(request, checked.note, level)

    @action(description="Import OPML", url_path="import", permissions=["add"], icon="upload")
    def import_opml(self, request: HttpRequest) -> HttpResponse:
        form = ImportForm(request.POST, request.FILES) if request.method == "POST" else ImportForm()
        if form.is_valid() and (imported := form.save()):
            self.message_user(request, str(imported), messages.SUCCESS)
            for note in imported.notes[:MOST_NOTES]:
                self.message_user(request, note, messages.WARNING)
            if more := imported.notes[MOST_NOTES:]:
                self.message_user(request, f"And {len(more):,} more like these.", messages.WARNING)
            return redirect("admin:ingestion_feed_changelist")
        context = {"title": "Import feeds", "opts": self.opts, "form": form}
        return render(
            request, "desk/import_feeds.html", self.admin_site.each_context(request) | context
        )

    @action(description="Export OPML", url_path="export", permissions=["change"], icon="download")
    def export_opml(self, request: HttpRequest) -> HttpResponse:
        return self.export_selected(request, self.get_queryset(request))

    @admin.action(description="Export as OPML", permissions=["change"])
    def export_selected(self, request: HttpRequest, feeds: QuerySet[Feed]) -> HttpResponse:
        return HttpResponse(
            export_list(feeds),
            content_type="text/x-opml; charset=utf-8",
            headers={"Content-Disposition": 'attachment; filename="feeds.opml"'},
        )

    @admin.action(description="Poll now", permissions=["change"])
    def poll_now(self, request: HttpRequest, feeds: QuerySet[Feed]) -> None:
        count = feeds.filter(is_active=True).update(poll_at=timezone.now())
        nudge(poll_feeds)
        self.message_user(request, f"Polling {counted(count, 'active feed')}.")

    @admin.display(description="Feed", ordering="url")
    def name(self, feed: Feed) -> str:
        return format_html('{}<br><span class="desk-quiet">{}</span>', feed, self.address(feed))

    def address(self, feed: Any) -> str:
        """A key in the path cannot be told from the rest, so others see only the site."""
        return str(feed.url_without_password) if feed.is_editable else site_name(feed.url)

    @display(label={"Working": "success", "Failing": "danger", "New": "info"})
    def status(self, feed: Feed) -> str:
        if not feed.is_active:
            return "Stopped"
        return "Failing" if feed.failures else "Working" if feed.polled_at else "New"
