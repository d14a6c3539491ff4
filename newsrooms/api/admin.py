from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone

from ingestion.text.plain import counted
from newsrooms.api.models import Token
from newsrooms.desk.admin.base import DeskAdmin


@admin.register(Token)
class TokenAdmin(DeskAdmin):
    list_display = ["name", "access", "last_used", "created_at"]
    when_empty = "Add a token to let another system, such as your CMS, use the API."
    actions = ["revoke"]
    list_before_template = "api/tokens.html"

    def get_readonly_fields(self, request: HttpRequest, obj: Token | None = None) -> list[str]:
        return ["created_at", "last_used_at", "revoked_at"] if obj else []

    def save_model(self, request: HttpRequest, obj: Token, form: Any, change: bool) -> None:
        if change:
            obj.save(update_fields=form.changed_data)
        else:
            message = f"Copy this token now, as it will not be shown again: {obj.issue()}"
            self.message_user(request, message, messages.WARNING)

    def access(self, token: Token) -> str:
        if token.revoked_at:
            return "Revoked"
        return "Read and write" if token.can_write else "Read only"

    @admin.display(ordering="last_used_at", empty_value="Never")
    def last_used(self, token: Token) -> Any:
        return token.last_used_at

    @admin.action(description="Revoke the selected tokens", permissions=["change"])
    def revoke(self, request: HttpRequest, queryset: QuerySet[Token]) -> None:
        tokens = list(queryset.filter(revoked_at=None))
        queryset.filter(revoked_at=None).update(revoked_at=timezone.now())
        for token in tokens:
            self.log_change(request, token, "Revoked.")
        self.message_user(request, f"Revoked {counted(len(tokens), 'token')}.")
