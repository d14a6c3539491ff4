from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.html import format_html
from unfold.admin import ModelAdmin
from unfold.decorators import display

from ingestion.feeds.editing import save_feed
from ingestion.models import Feed, Outlet
from ingestion.tasks import nudge, poll_feeds
from ingestion.text.plain import counted


@admin.register(Outlet)
class OutletAdmin(ModelAdmin):
    list_display = ["name", "is_ours"]
    search_fields = ["name"]


class FeedForm(forms.ModelForm[Feed]):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if "outlet" in self.fields:
            self.fields["outlet"].required = False
            self.fields["outlet"].help_text = "Leave empty to name it after the feed's site."
            self.fields["url"].help_text = "An RSS or Atom feed."


@admin.register(Feed)
class FeedAdmin(ModelAdmin):
    form = FeedForm
    list_display = ["name", "outlet", "status", "polled_at", "last_error"]
    list_filter = ["is_active", "outlet"]
    list_select_related = ["outlet"]
    search_fields = ["url", "title"]
    add_fieldsets = [(None, {"fields": ["url", "outlet"]})]
    readonly_fields = ["polled_at", "poll_at", "moved_to", "last_error"]
    fields = ["url", "outlet", "is_active", *readonly_fields]
    actions = ["poll_now"]

    def save_model(self, request: HttpRequest, obj: Feed, form: FeedForm, change: bool) -> None:
        obj.outlet = form.cleaned_data["outlet"] or Outlet.of_site(obj.url)
        save_feed(obj)

    @admin.action(description="Poll now", permissions=["change"])
    def poll_now(self, request: HttpRequest, feeds: QuerySet[Feed]) -> None:
        count = feeds.filter(is_active=True).update(poll_at=timezone.now())
        nudge(poll_feeds)
        self.message_user(request, f"Polling {counted(count, 'active feed')}.")

    @admin.display(description="Feed", ordering="url")
    def name(self, feed: Feed) -> str:
        return format_html(
            '{}<br><span class="desk-quiet">{}</span>', feed, feed.url_without_password
        )

    @display(label={"Working": "success", "Failing": "danger", "New": "info"})
    def status(self, feed: Feed) -> str:
        if not feed.is_active:
            return "Stopped"
        return "Failing" if feed.failures else "Working" if feed.polled_at else "New"
