import re

from django import forms

from ingestion.models import Article
from linking.stories.models import Story

NUMBER_OR_ADDRESS = re.compile(r"(?:^|/story/|/stories/)([0-9]{1,18})(?:/|$)")


class MergeForm(forms.Form):
    other = forms.CharField()

    def clean_other(self) -> Story:
        number = NUMBER_OR_ADDRESS.search(self.cleaned_data["other"])
        if number and (story := Story.objects.filter(pk=number[1]).first()):
            return story
        raise forms.ValidationError("There is no such story.")


class SplitForm(forms.Form):
    articles = forms.ModelMultipleChoiceField(Article.objects.only("id"))
