"""The first visit: a site's address and a network are all that it takes."""

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.utils import timezone

from ingestion.collecting.editing import save_source
from ingestion.feeds.checking import Checked, check_address
from ingestion.feeds.editing import add_feed
from ingestion.feeds.items import NotAFeedError
from ingestion.models import Feed, Source
from ingestion.sources import CONNECTORS, NETWORK_NAMES
from newsrooms.desk.pages import admin_page, staff_view


class SetUpForm(forms.Form):
    """It asks only for what is still missing."""

    PERMISSIONS = ("ingestion.add_feed", "ingestion.add_source")

    site = forms.CharField(label="Your site's address")
    network = forms.ChoiceField(choices={name: NETWORK_NAMES[name] for name in CONNECTORS})
    url = forms.CharField(required=False)
    token = forms.CharField(required=False)

    source: Source | None = None

    def __init__(self, data: QueryDict | None = None) -> None:
        super().__init__(data, initial={"network": next(iter(CONNECTORS))})
        if Feed.objects.exists():
            del self.fields["site"]
        if Source.objects.exists():
            del self.fields["network"]

    def networks(self) -> list[dict[str, object]]:
        needs = ("is_paid", "needs_url", "needs_token")
        return [
            {"key": key, "name": NETWORK_NAMES[key]} | {need: getattr(kind, need) for need in needs}
            for key, kind in CONNECTORS.items()
        ]

    def budget(self) -> str:
        unset = Source()
        return f"{unset.daily_post_limit:,} posts ({unset.in_dollars(unset.daily_post_limit)})"

    def clean_site(self) -> Checked:
        try:
            return check_address(self.cleaned_data["site"], timezone.now())
        except NotAFeedError as error:
            raise forms.ValidationError(str(error)) from None

    def clean(self) -> None:
        if not (network := self.cleaned_data.get("network")):
            return
        # What was typed for another network is left behind, so a token goes only to its own.
        self.source = source = Source(network=network)
        if source.kind.needs_url and (url := self.cleaned_data.get("url")):
            source.url = url if "://" in url else f"https://{url}"
        if source.kind.needs_token:
            source.token = self.cleaned_data.get("token", "")
        try:
            source.full_clean()
        except forms.ValidationError as error:
            self.add_error("network", " ".join(error.messages))

    @transaction.atomic
    def save(self) -> None:
        if checked := self.cleaned_data.get("site"):
            add_feed(checked, None, rival=False)
        if self.source:
            save_source(self.source)


@staff_view(*SetUpForm.PERMISSIONS)
def set_up(request: HttpRequest) -> HttpResponse:
    form = SetUpForm(request.POST if request.method == "POST" else None)
    if not form.fields.keys() & {"site", "network"}:
        return redirect("admin:index")
    if not form.is_valid():
        return admin_page(request, "desk/set_up_page.html", "Set up", set_up=form)
    form.save()
    if (checked := form.cleaned_data.get("site")) and checked.trouble:
        messages.warning(request, f"Your site was added. {checked.note}")
    else:
        messages.success(request, "That is all. Articles and their hashtags will appear here.")
    return redirect("admin:index")
