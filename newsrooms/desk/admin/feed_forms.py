from typing import Any

from django import forms
from django.utils import timezone
from unfold import widgets

from ingestion.base.http import MOST_BYTES
from ingestion.feeds.checking import Checked, check_address
from ingestion.feeds.items import NotAFeedError
from ingestion.feeds.lists import Imported, import_list
from ingestion.feeds.opml import BadListError
from ingestion.feeds.reading import IsAListError
from ingestion.models import Feed, Outlet


class FeedForm(forms.ModelForm[Feed]):
    checked: Checked | None = None  # unless the address is as it was
    rival = forms.BooleanField(
        label="A rival's", required=False, widget=widgets.UnfoldBooleanSwitchWidget
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if "outlet" in self.fields:
            self.fields["outlet"].required = False
            self.fields["outlet"].help_text = "Leave empty to name it after the feed's site."
            self.fields["url"].help_text = "A feed, or a site's home page such as example.com."

    def clean_url(self) -> str:
        typed: str = self.cleaned_data["url"]
        if "url" not in self.changed_data:
            return typed
        try:
            self.checked = check_address(typed, timezone.now())
        except NotAFeedError as error:
            raise forms.ValidationError(str(error)) from None
        if same := Feed.objects.exclude(pk=self.instance.pk).at_any(self.checked.addresses):
            raise forms.ValidationError(
                f"We already have this feed, as {same.url_without_password}"
            )
        return self.checked.url

    def clean_rival(self) -> bool:
        if self.cleaned_data["rival"] and self.checked:
            outlet = self.cleaned_data.get("outlet")
            outlet = outlet or Outlet.of_site(self.checked.url, self.checked.title)
            if outlet.is_ours and outlet.feeds.exists():
                raise forms.ValidationError(f"{outlet} is ours. Choose or add another outlet.")
        return bool(self.cleaned_data["rival"])


class ImportForm(forms.Form):
    file = forms.FileField(
        label="OPML file", required=False, widget=widgets.UnfoldAdminFileFieldWidget
    )
    address = forms.CharField(
        label="Or its address", required=False, widget=widgets.UnfoldAdminTextInputWidget
    )
    outlet = forms.ModelChoiceField(
        Outlet.objects.all(),
        required=False,
        empty_label="One for each site",
        widget=widgets.UnfoldAdminSelectWidget,
    )
    rival = forms.BooleanField(
        label="These are rivals",
        required=False,
        help_text="Otherwise they are ours, unless the list says that they are not.",
        widget=widgets.UnfoldBooleanSwitchWidget,
    )

    def clean(self) -> None:
        fields = self.cleaned_data
        if not self.errors and bool(fields["file"]) == bool(fields["address"]):
            raise forms.ValidationError("Choose a file or give an address, but not both.")
        if fields.get("rival") and fields.get("outlet") and fields["outlet"].is_ours:
            self.add_error("outlet", "This outlet is ours. Change that under Outlets first.")

    def save(self) -> Imported | None:
        """None if the list is no good, and the form then says why."""
        fields = self.cleaned_data
        try:
            content, url = (
                (fields["file"].read(MOST_BYTES + 1), "") if fields["file"] else self._download()
            )
            return import_list(
                content, fields["outlet"], rival=fields["rival"], downloaded_from=url
            )
        except (BadListError, NotAFeedError) as error:
            self.add_error("file" if fields["file"] else "address", str(error))
            return None

    def _download(self) -> tuple[bytes, str]:
        try:
            checked = check_address(self.cleaned_data["address"], timezone.now())
        except IsAListError as found:
            return found.content, found.url
        raise BadListError(checked.trouble or "This is one feed, not a list. Add it as a feed.")
