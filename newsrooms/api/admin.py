from typing import Any

from django.contrib import admin, messages
from django.http import HttpRequest
from unfold.admin import ModelAdmin

from newsrooms.api.models import Token


@admin.register(Token)
class TokenAdmin(ModelAdmin):
    list_display = ["name", "created_at"]

    def save_model(self, request: HttpRequest, obj: Token, form: Any, change: bool) -> None:
        if change:
            obj.save()
        else:
            message = f"Copy this token now, as it will not be shown again: {obj.issue()}"
            self.message_user(request, message, messages.WARNING)
