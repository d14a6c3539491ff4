from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest
from django.utils import timezone
from unfold.admin import ModelAdmin
from unfold.decorators import display
from unfold.widgets import UnfoldAdminPasswordWidget

from ingestion.models import Source

SETTINGS = ["network", "token", "daily_post_limit", "url", "is_active"]


class SourceForm(forms.ModelForm[Source]):
    class Meta:
        model = Source
        fields = SETTINGS
        widgets = {"token": UnfoldAdminPasswordWidget({"autocomplete": "new-password"})}
        help_texts = {"token": "Your app's bearer token. Once saved, leave it empty to keep it."}

    def clean(self) -> dict[str, Any]:
        # The saved token is not sent to a new address: that would be a way to read it.
        if self.cleaned_data.get("token") == "" and not {"url", "network"} & set(self.changed_data):
            self.cleaned_data["token"] = self.instance.token
        return super().clean() or {}


@admin.register(Source)
class SourceAdmin(ModelAdmin):
    form = SourceForm
    list_display = ["network", "status", "posts_today", "last_post_at", "last_error"]
    add_fieldsets = [(None, {"fields": SETTINGS})]
    readonly_fields = ["status", "posts_today", "last_post_at", "last_error"]

    def get_fields(self, request: HttpRequest, obj: Source | None = None) -> list[str]:
        # Someone who may only view is shown each field as text.
        hidden = set() if self.has_change_permission(request, obj) else {"token"}
        return [name for name in [*SETTINGS, *self.readonly_fields] if name not in hidden]

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        # ?token__startswith= would spell out the token.
        return False

    def save_model(self, request: HttpRequest, obj: Source, form: SourceForm, change: bool) -> None:
        obj.start_afresh()
        obj.save()

    @display(
        label={
            Source.State.COLLECTING.label: "success",
            Source.State.RETRYING.label: "warning",
            Source.State.LIMITED.label: "warning",
            Source.State.REFUSED.label: "danger",
        }
    )
    def status(self, source: Source) -> str:
        return source.get_state_display() if source.is_active else "Paused"

    def posts_today(self, source: Source) -> str:
        return f"{source.posts_billed_today(timezone.now()):,} of {source.daily_post_limit:,}"
