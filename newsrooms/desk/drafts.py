"""Hashtags for what is not published yet."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from ingestion.articles.incoming import LONGEST_HEADLINE, LONGEST_SUMMARY
from ingestion.text.plain import one_line
from linking.drafts import suggest
from linking.models import Silence
from linking.rankers import live_ranker
from newsrooms.desk.pages import admin_page, staff_view


class DraftForm(forms.Form):
    headline = forms.CharField(max_length=LONGEST_HEADLINE)
    summary = forms.CharField(max_length=LONGEST_SUMMARY, required=False)


@staff_view("ingestion.view_article")
def draft(request: HttpRequest) -> HttpResponse:
    """By POST, so that an unpublished headline stays out of addresses, and so out of logs."""
    form = DraftForm(request.POST if request.method == "POST" else None)
    found = {}
    if form.is_valid():
        headline, summary = (one_line(form.cleaned_data[name]) for name in form.fields)
        suggestions = suggest(headline, summary, timezone.now(), live_ranker())
        why = suggestions.why_nothing
        found = {"pairs": suggestions.pairs, "why_nothing": why and Silence(why).label}
    return admin_page(request, "desk/draft.html", "Tags for a draft", form=form, **found)
