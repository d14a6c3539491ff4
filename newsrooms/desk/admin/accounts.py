from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone

from ingestion.models import ListedAccount, Source
from ingestion.posts.profiles import recount
from ingestion.sources import CONNECTORS
from newsrooms.desk.admin.base import DeskAdmin


@admin.register(ListedAccount)
class ListedAccountAdmin(DeskAdmin):
    list_display = ["__str__", "network", "reason", "author_id"]
    list_filter = ["reason", "network"]
    search_fields = ["handle"]
    when_empty = "Add the newsroom's own accounts, so that their posts never count as reaction."

    def get_changeform_initial_data(self, request: HttpRequest) -> Any:
        """A handle listed under a network that we do not listen to would go on counting."""
        sources = Source.objects.order_by("-is_active", "id")
        network = sources.values_list("network", flat=True).first() or next(iter(CONNECTORS))
        return {"network": network, **super().get_changeform_initial_data(request)}

    def save_model(self, request: HttpRequest, obj: ListedAccount, form: Any, change: bool) -> None:
        before = list(ListedAccount.objects.filter(pk=obj.pk))
        if {"network", "handle"} & set(form.changed_data):
            obj.author_id = obj.handle if obj.handle.startswith("did:") else ""
            obj.looked_up_at = None
        obj.save()
        recount([*before, obj], timezone.now())

    def delete_model(self, request: HttpRequest, obj: ListedAccount) -> None:
        self.delete_queryset(request, ListedAccount.objects.filter(pk=obj.pk))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[ListedAccount]) -> None:
        accounts = list(queryset)
        queryset.delete()
        recount(accounts, timezone.now())
