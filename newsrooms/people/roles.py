"""The four roles. Each is a group, and has all the permissions of those before it.

The database says only who is in which group. What a role may do is read from here at each
request, so an upgrade has nothing to bring up to date.
"""

from django.contrib.auth.models import AnonymousUser, Group, Permission, User
from django.db import models


class Role(models.TextChoices):
    VIEWER = "viewer"
    LABELER = "labeler"
    EDITOR = "editor"
    ADMINISTRATOR = "administrator"


SUMMARIES = {
    Role.VIEWER: "Reads the desk, tries drafts and downloads lists.",
    Role.LABELER: "Also labels hashtags.",
    Role.EDITOR: "Also corrects tags and stories, settles labels, and runs alerts.",
    Role.ADMINISTRATOR: "Also manages feeds, sources, rankers, tokens and users.",
}


def _may(actions: str, app: str, names: str) -> set[str]:
    return {f"{app}.{action}_{name}" for action in actions.split() for name in names.split()}


_VIEWER = {
    *_may("view", "ingestion", "article keyword hashtag post outlet listedaccount"),
    *_may("view", "ingestion", "feed source gap streamphrase throttle"),
    *_may("view", "linking", "pair story lead"),
    *_may("view", "alerts", "alert rule"),
}
_LABELER = _VIEWER | {"labeling.add_label"}
_EDITOR = _LABELER | {
    *_may("change", "ingestion", "keyword setback"),
    *_may("add change delete", "ingestion", "listedaccount"),
    *_may("change", "linking", "override story lead"),
    *_may("view add delete", "linking", "blockedtag"),
    *_may("view", "linking", "override rankerversion"),
    *_may("view change delete", "labeling", "label"),
    *_may("change", "alerts", "alert"),
    *_may("view add change delete", "alerts", "rule channel"),
    *_may("view", "alerts", "delivery"),
}


def permissions_of(role: Role) -> set[str]:
    if role == Role.ADMINISTRATOR:  # so a new permission is theirs alone until it is listed above
        every = Permission.objects.values_list("content_type__app_label", "codename")
        return {f"{app}.{codename}" for app, codename in every}
    return {Role.VIEWER: _VIEWER, Role.LABELER: _LABELER, Role.EDITOR: _EDITOR}[role]


def role_of(user: User) -> Role | None:
    if user.is_superuser:
        return Role.ADMINISTRATOR
    groups = {group.name for group in user.groups.all()}
    return next((role for role in reversed(Role) if role in groups), None)


def give_role(user: User, role: Role) -> None:
    """In place of whatever they could do before."""
    user.is_staff, user.is_superuser = True, user.is_superuser and role == Role.ADMINISTRATOR
    user.save(update_fields=["is_staff", "is_superuser"])
    user.groups.set([Group.objects.get_or_create(name=role)[0]])
    user.user_permissions.clear()


def is_administrator(user: User | AnonymousUser) -> bool:
    """Whoever may change users could give themselves anything else."""
    return user.has_perm("auth.change_user")
