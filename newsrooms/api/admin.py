from typing import Any

from django.contrib import admin, messages
from django.http import HttpRequest

from newsrooms.api.models import Token
from newsrooms.desk.admin.base import DeskAdmin


@admin.register(Token)
class TokenAdmin(DeskAdmin):
    list_display = ["name", "created_at"]
    when_empty = "Add a token to let another system, such as your CMS, use the API."

    def save_model(self, request: HttpRequest, obj: Token, form: Any, change: bool) -> None:
        if change:
            obj.save()
        else:
            message = f"Copy this token now, as it will not be shown again: {obj.issue()}"
            self.message_user(request, message, messages.WARNING)
