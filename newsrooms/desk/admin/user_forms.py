from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.db.models import Q
from unfold import widgets

from newsrooms.people.roles import SUMMARIES, Role, role_of

LONGEST_NAME = 150  # of Django's user, and an email address serves as one


class UserForm(forms.ModelForm[User]):
    is_own = False

    role = forms.TypedChoiceField(
        choices=[(role.value, f"{role.label}. {SUMMARIES[role]}") for role in Role],
        coerce=Role,
        initial=Role.VIEWER,
        widget=widgets.UnfoldAdminRadioSelectWidget,
    )

    class Meta:
        model = User
        fields = ["first_name", "email", "is_active"]
        labels = {"first_name": "Name"}
        help_texts = {
            "email": "They log in with this, and are given a link to choose their own password.",
            "is_active": "Turn off when someone leaves. Their labels and history stay.",
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        user = self.instance
        # Labels are kept under the username, so it stays as it is once they have logged in.
        self.is_invitation = user.username == user.email and not user.last_login
        for name in ("first_name", "email"):
            self.fields[name].required = self.is_invitation
        if user.pk:
            self.initial.update(first_name=user.get_full_name(), role=role_of(user))
            self.fields["email"].help_text = f"Logs in as {user.username}."
        if self.is_own:  # so that there is always an administrator left
            for name in ("role", "is_active"):
                self.fields[name].disabled = True
                self.fields[name].help_text = "Only another administrator can change yours."

    def clean_email(self) -> str:
        email: str = self.cleaned_data["email"].lower()
        if len(email) > LONGEST_NAME:
            raise forms.ValidationError(f"Use an address of at most {LONGEST_NAME} characters.")
        others = User.objects.exclude(pk=self.instance.pk)
        if email and others.filter(Q(email__iexact=email) | Q(username__iexact=email)).exists():
            raise forms.ValidationError("Someone has this address already. Find them under Users.")
        return email

    def save(self, commit: bool = True) -> User:
        self.instance.last_name = ""  # the one field has their whole name
        if self.is_invitation:
            self.instance.username = self.instance.email
        if not self.instance.pk:
            self.instance.set_unusable_password()
        return super().save(commit)
