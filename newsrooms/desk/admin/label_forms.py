from dataclasses import dataclass
from io import StringIO
from pathlib import Path
from tempfile import NamedTemporaryFile

from django import forms
from django.core.management.base import CommandError, OutputWrapper
from django.utils import timezone
from unfold.widgets import UnfoldAdminFileFieldWidget, UnfoldAdminTextInputWidget

from ingestion.files.options import DEFAULT_OPTIONS
from ingestion.files.reporting import print_reports
from labeling.files.importing import import_labels
from labeling.files.reading import LONGEST_NAME, person_named

LARGEST_UPLOAD = 5_000_000  # bytes. It is read while the page waits


class SittingForm(forms.Form):
    day = forms.DateField(required=False)
    holding = forms.RegexField(r"^[0-9]{1,18}(,[0-9]{1,18})*$", required=False, strip=True)

    def clean_holding(self) -> list[int]:
        return [int(id) for id in self.cleaned_data["holding"].split(",") if id]


@dataclass(frozen=True)
class Outcome:
    summary: str
    notes: list[str]


class ImportForm(forms.Form):
    file = forms.FileField(widget=UnfoldAdminFileFieldWidget)
    who = forms.CharField(
        label="Labeler",
        required=False,
        max_length=LONGEST_NAME,
        widget=UnfoldAdminTextInputWidget,
        help_text="Who gave the grades, if the file does not say.",
    )

    def clean_who(self) -> str:
        return person_named(self.cleaned_data["who"])

    def save(self) -> Outcome | None:
        """None if the file could not be read, which the form then explains."""
        upload = self.cleaned_data["file"]
        if upload.size > LARGEST_UPLOAD:
            limit = f"{LARGEST_UPLOAD // 10**6} MB"
            self.add_error("file", f"Split it into files of under {limit}, or run import_labels.")
            return None
        with NamedTemporaryFile() as copy:
            copy.writelines(upload.chunks())
            copy.flush()
            who = self.cleaned_data["who"]
            report = import_labels(Path(copy.name), timezone.now(), DEFAULT_OPTIONS, who)
        report.path = Path(upload.name)
        summary, notes = StringIO(), StringIO()
        try:
            print_reports([report], OutputWrapper(summary), OutputWrapper(notes))
        except CommandError as error:
            self.add_error("file", str(error))
            return None
        return Outcome(summary.getvalue(), notes.getvalue().splitlines())
