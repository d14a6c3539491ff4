from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.html import format_html
from django.utils.timesince import timesince
from unfold.decorators import display
from unfold.widgets import UnfoldAdminPasswordWidget

from ingestion.collecting.editing import SETTINGS, save_source
from ingestion.models import Gap, Source, Throttle
from ingestion.text.plain import counted, shorten
from ingestion.timing import POST_RETENTION
from newsrooms.desk.admin.base import DeletableAdmin, DeskAdmin
from newsrooms.desk.templatetags.desk import ago

GAPS_SHOWN = 10
X_SETTINGS = ["daily_post_limit", "post_price", "search_only"]


class SourceForm(forms.ModelForm[Source]):
    class Meta:
        model = Source
        fields = SETTINGS
        widgets = {"token": UnfoldAdminPasswordWidget({"autocomplete": "new-password"})}
        help_texts = {
            "token": "X needs your app's bearer token. Mastodon streams with a user's access "
            "token, and is polled without one. Once saved, leave it empty to keep it."
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name in self.fields.keys() & X_SETTINGS:
            self.fields[name].required = False  # left empty, it keeps its default

    def clean(self) -> dict[str, Any]:
        # The saved token is not sent to a new address: that would be a way to read it.
        if self.cleaned_data.get("token") == "" and "url" not in self.changed_data:
            self.cleaned_data["token"] = self.instance.token
        for name in X_SETTINGS:
            if self.cleaned_data.get(name, "") is None:
                self.cleaned_data[name] = getattr(self.instance, name)
        return super().clean() or {}


@admin.register(Source)
class SourceAdmin(DeskAdmin):
    form = SourceForm
    list_display = ["__str__", "status", "lag", "rate", "gap_count", "budget", "error"]
    actions = ["pause", "resume"]
    conditional_fields = {
        "token": "network != 'bluesky'",
        "profiles_url": "network == 'bluesky' && url",
        **dict.fromkeys(X_SETTINGS, "network == 'x'"),
    }
    change_form_outer_before_template = "desk/source.html"
    when_empty = "Add a network to listen to. Bluesky is free and needs no account."
    csv_columns = {
        "Source": str,
        "Status": "status",
        "Heard until": "heard_until",
        "Posts a minute": "rate",
        "Gaps this week": "gap_count",
        "Spent today": "budget",
        "Last error": "last_error",
        "Time of the error": "last_error_at",
    }

    def get_queryset(self, request: HttpRequest) -> QuerySet[Source]:
        recent = Q(gaps__end__gt=timezone.now() - POST_RETENTION)
        return Source.objects.annotate(recent_gaps=Count("gaps", filter=recent)).order_by("id")

    def get_fields(self, request: HttpRequest, obj: Source | None = None) -> list[str]:
        # Someone who may only view is shown each field as text.
        hidden = set() if obj is None or self.has_change_permission(request, obj) else {"token"}
        return [name for name in SETTINGS if name not in hidden]

    def get_form(self, request: HttpRequest, obj: Source | None = None, **kwargs: Any) -> Any:
        form = super().get_form(request, obj, **kwargs)
        if obj and "network" in form.base_fields:  # its cursor and its spending are that network's
            form.base_fields["network"].disabled = True
        return form

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> Any:
        if source := context["original"]:
            context["health"] = {
                "State": self.status(source),
                "Lag": self.lag(source),
                "Posts a minute": self.rate(source),
                "Spent today": self.budget(source),
                "Unreadable messages": f"{source.unreadable:,}",
            }
            context["gaps"] = source.gaps.all()[:GAPS_SHOWN]
        return super().render_change_form(request, context, *args, **kwargs)

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        # ?token__startswith= would spell out the token.
        return False

    def save_model(self, request: HttpRequest, obj: Source, form: SourceForm, change: bool) -> None:
        save_source(obj)

    @admin.action(description="Pause", permissions=["change"])
    def pause(self, request: HttpRequest, sources: QuerySet[Source]) -> None:
        self._set_active(request, sources, False, "Paused")

    @admin.action(description="Resume, or try again", permissions=["change"])
    def resume(self, request: HttpRequest, sources: QuerySet[Source]) -> None:
        self._set_active(request, sources, True, "Resumed")

    def _set_active(
        self, request: HttpRequest, sources: QuerySet[Source], is_active: bool, done: str
    ) -> None:
        for source in sources:
            source.is_active = is_active
            save_source(source)
            self.log_change(request, source, done)
        self.message_user(request, f"{done} {counted(len(sources), 'source')}.")

    @display(
        label={
            Source.State.COLLECTING.label: "success",
            Source.State.QUIET.label: "danger",
            Source.State.RETRYING.label: "warning",
            Source.State.LIMITED.label: "warning",
            Source.State.REFUSED.label: "danger",
            Source.UNWATCHED: "danger",
        }
    )
    def status(self, source: Source) -> str:
        return source.status

    def lag(self, source: Source) -> str:
        if source.heard_until is None:
            return "Nothing heard yet"
        seconds = max((timezone.now() - source.heard_until).total_seconds(), 0)
        return counted(int(seconds), "second") if seconds < 120 else timesince(source.heard_until)

    @admin.display(description="Posts a minute")
    def rate(self, source: Source) -> str:
        is_current = source.is_active and not source.is_unwatched(timezone.now())
        return f"{source.posts_per_minute if is_current else 0:,}"

    @admin.display(description="Gaps this week")
    def gap_count(self, source: Any) -> int:
        return int(source.recent_gaps)

    @admin.display(description="Spent today")
    def budget(self, source: Source) -> str:
        if not source.kind.is_paid:
            return "Free"
        spent, limit = source.posts_billed_today(timezone.now()), source.daily_post_limit
        dollars = f"{source.in_dollars(spent)} of {source.in_dollars(limit)}"
        return f"{dollars} ({spent:,} of {limit:,} posts)"

    @admin.display(description="Last error")
    def error(self, source: Source) -> str:
        if not (source.last_error and source.last_error_at):
            return source.last_error
        text, when = shorten(source.last_error, 150), ago(source.last_error_at)
        return format_html('<p>{} <span class="desk-quiet">{}</span></p>', text, when)


@admin.register(Gap)
class GapAdmin(DeletableAdmin):
    list_display = ["source", "start", "end", "cause", "search"]
    list_display_links = None
    list_filter = ["source", "cause"]
    list_select_related = ["source"]
    when_empty = "No source has missed any posts. There is nothing to do."

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        return lookup in ("source__id__exact", "cause__exact")


@admin.register(Throttle)
class ThrottleAdmin(DeletableAdmin):
    """Deleting one lets its phrase be streamed whole again."""

    list_display = ["phrase", "outcome", "posts_per_hour", "start", "end"]
    list_display_links = None
    search_fields = ["phrase"]
    when_empty = (
        "No phrase has brought more paid posts than the budget allows. There is nothing to do."
    )

    def outcome(self, throttle: Throttle) -> str:
        if not throttle.is_on_topic:
            return "Off topic: dropped"
        return f"On topic: {throttle.percent}% sampled" if throttle.percent else "On topic: resting"
