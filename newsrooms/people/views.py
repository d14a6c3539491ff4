"""The pages for people who cannot get in."""

from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth.forms import SetPasswordForm
from django.contrib.auth.views import PasswordResetConfirmView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse_lazy
from django.utils import timezone
from unfold import widgets

from newsrooms.people.invitations import answer_request
from newsrooms.people.lockouts import unlock
from newsrooms.people.mail import has_mail


class RequestForm(forms.Form):
    email = forms.EmailField(
        label="Email address",
        widget=widgets.UnfoldAdminEmailInputWidget({"autofocus": True, "autocomplete": "email"}),
    )


class NewPasswordForm(SetPasswordForm):  # type: ignore[type-arg]  # generic only in the stubs
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for field in self.fields.values():
            field.widget = widgets.UnfoldAdminPasswordWidget({"autocomplete": "new-password"})
        first, again = self.fields.values()
        first.help_text = "At least 8 characters, and hard to guess. A few unrelated words do well."
        again.label, again.help_text = "The same again", ""


def forgotten_password(request: HttpRequest) -> HttpResponse:
    form = RequestForm(request.POST if request.method == "POST" else None)
    if is_asked := has_mail() and form.is_valid():
        answer_request(form.cleaned_data["email"], timezone.now())
    return _page(request, "forgotten", "Forgotten password", form=form, is_asked=is_asked)


def locked_out(request: HttpRequest, response: HttpResponse, credentials: Any) -> HttpResponse:
    """django-axes calls this in place of the log-in page."""
    return _page(request, "locked_out", "Too many tries", status=429)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _page(request, "forbidden", "Not allowed", status=403)


class SetPasswordView(PasswordResetConfirmView):
    form_class = NewPasswordForm
    template_name = "people/set_password.html"
    title = "Choose a password"
    post_reset_login = True
    post_reset_login_backend = "newsrooms.people.backends.RoleBackend"
    success_url = reverse_lazy("admin:index")

    def get_user(self, uidb64: str) -> Any:
        user = super().get_user(uidb64)
        return user if user and user.is_active else None

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return admin.site.each_context(self.request) | super().get_context_data(**kwargs)

    def form_valid(self, form: Any) -> HttpResponse:
        unlock(form.user)
        return super().form_valid(form)


def _page(
    request: HttpRequest, name: str, title: str, status: int = 200, **context: object
) -> HttpResponse:
    context |= admin.site.each_context(request) | {"title": title, "has_mail": has_mail()}
    return render(request, f"people/{name}.html", context, status=status)
