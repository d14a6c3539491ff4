"""Users and their roles, in place of Django's pages of permissions."""

from typing import Any

from django.contrib import admin, messages
from django.contrib.auth import admin as auth_admin  # noqa: F401 (registers what this replaces)
from django.contrib.auth.models import Group, User
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path
from django.utils import timezone
from django.utils.html import format_html
from django.views.decorators.http import require_POST
from unfold.decorators import display

from newsrooms.alerts.channels.errors import SendError
from newsrooms.desk.admin.base import DeskAdmin
from newsrooms.desk.admin.user_forms import UserForm
from newsrooms.people.invitations import mail_link, password_link
from newsrooms.people.lockouts import is_locked_out, unlock
from newsrooms.people.mail import has_mail
from newsrooms.people.roles import give_role, is_administrator, role_of

admin.site.unregister([User, Group])


@admin.register(User)
class UserAdmin(DeskAdmin):
    form = UserForm
    list_display = ["name", "email", "role", "status", "last_login"]
    list_filter = ["is_active"]
    search_fields = ["first_name", "last_name", "email", "username"]
    ordering = ["-is_active", "first_name", "username"]
    fields = ["first_name", "email", "role", "is_active"]
    add_fields = ["first_name", "email", "role"]
    change_form_outer_before_template = "desk/user.html"
    when_empty = "Add a colleague to invite them."

    class Media:
        css = {"all": ["people/users.css"]}

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        users = User.objects.annotate(is_locked_out=is_locked_out(timezone.now()))
        return users.prefetch_related("groups")

    def get_urls(self) -> list[URLPattern]:
        press = self.admin_site.admin_view(require_POST(self.press_button))
        return [path("<int:pk>/press/", press, name="auth_user_press"), *super().get_urls()]

    def get_form(self, request: HttpRequest, obj: User | None = None, **kwargs: Any) -> Any:
        form = super().get_form(request, obj, **kwargs)  # a new class for each request
        form.is_own = obj == request.user
        return form

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        # ?password__startswith= would spell out the hash.
        return lookup == "is_active__exact"

    def has_view_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return is_administrator(request.user)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return is_administrator(request.user)

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        """Only to withdraw an invitation. Anyone else's labels and history would go with them."""
        return is_administrator(request.user) and not (obj and obj.last_login)

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> Any:
        if user := context["original"]:
            context |= {"status": self.status(user), "can_mail": has_mail() and user.email}
        return super().render_change_form(request, context, *args, **kwargs)

    def save_model(self, request: HttpRequest, obj: User, form: UserForm, change: bool) -> None:
        obj.save()
        if not change or "role" in form.changed_data:
            give_role(obj, form.cleaned_data["role"])
        if not change:
            self._give_link(request, obj, by_mail=has_mail())

    def press_button(self, request: HttpRequest, pk: int) -> HttpResponse:
        if not is_administrator(request.user):
            raise PermissionDenied
        user = get_object_or_404(User, pk=pk, is_active=True)
        if "unlock" in request.POST:
            unlock(user)
            self.log_change(request, user, "Unlocked.")
            self.message_user(request, f"{self.name(user)} can log in again.", messages.SUCCESS)
        else:
            by_mail = "mail" in request.POST and has_mail() and bool(user.email)
            self._give_link(request, user, by_mail)
            self.log_change(request, user, "Made a password link.")
        return redirect("admin:auth_user_change", pk)

    def _give_link(self, request: HttpRequest, user: User, by_mail: bool) -> None:
        if by_mail:
            try:
                mail_link(user)
            except SendError as error:
                self.message_user(request, f"The mail was not sent. {error}", messages.ERROR)
            else:
                self.message_user(request, f"Mailed a link to {user.email}.", messages.SUCCESS)
                return
        text = format_html(
            "Pass this link on to {}, to choose a password. It works once, for three days: "
            '<strong class="people-link">{}</strong>',
            *(self.name(user), password_link(user)),
        )
        self.message_user(request, text, messages.WARNING)

    @admin.display(ordering="first_name")
    def name(self, user: User) -> str:
        return user.get_full_name() or user.username

    def role(self, user: User) -> str:
        role = role_of(user)
        return role.label if role else "None"

    @display(label={"Active": "success", "Invited": "info", "Locked out": "danger"})
    def status(self, user: Any) -> str:
        if not user.is_active:
            return "Turned off"
        if user.is_locked_out:
            return "Locked out"
        return "Active" if user.has_usable_password() else "Invited"
