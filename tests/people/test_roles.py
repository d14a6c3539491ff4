import pytest
from django.contrib import admin
from django.contrib.auth.models import Group, Permission, User
from django.contrib.contenttypes.models import ContentType

from ingestion.models import Feed, Source
from newsrooms.alerts.models import Channel
from newsrooms.api.models import Token
from newsrooms.people.roles import Role, role_of
from tests.desk import url
from tests.newsrooms.test_admin import SECRET
from tests.people.conftest import client_of, make_user

pytestmark = pytest.mark.django_db

SECRET_FIELDS = {
    User: ["password"],
    Feed: ["url", "moved_to"],
    Source: ["token"],
    Channel: ["address", "signing_secret"],
}


def edit(client, user, **changes):
    form = {"first_name": "Ana", "email": user.email, "role": role_of(user), "is_active": "on"}
    response = client.post(url(User, "change", user.pk), form | changes)
    return response, User.objects.get(pk=user.pk)


def test_the_groups_exist_from_the_start():
    assert sorted(Group.objects.values_list("name", flat=True)) == sorted(Role.values)


def test_each_role_has_more_than_the_one_before_and_a_viewer_only_views():
    viewer, labeler, editor, administrator = (make_user(r).get_all_permissions() for r in Role)
    assert set() < viewer < labeler < editor < administrator
    assert all(".view_" in permission for permission in viewer)
    assert not any(permission.startswith(("auth.", "api.")) for permission in editor)


def test_a_new_permission_is_at_once_the_administrators_alone():
    editor, administrator = make_user("editor"), make_user("administrator")
    kind = ContentType.objects.get_for_model(Token)
    Permission.objects.create(content_type=kind, codename="polish_token")
    assert not administrator.is_superuser
    assert [user.has_perm("api.polish_token") for user in (editor, administrator)] == [False, True]


def test_a_lesser_role_takes_away_everything_else(administrator, admin_user):
    admin_user.user_permissions.set(Permission.objects.filter(codename="change_user"))
    _, user = edit(administrator, admin_user, role="viewer")
    assert user.get_all_permissions() == make_user("viewer").get_all_permissions()
    assert user.username == "admin"


def test_an_administrator_cannot_remove_themselves(administrator):
    user = User.objects.get()
    response, user = edit(administrator, user, role="viewer", is_active="")
    assert (response.status_code, user.first_name) == (302, "Ana")
    assert (role_of(user), user.is_active) == (Role.ADMINISTRATOR, True)
    assert administrator.post(url(User, "delete", user.pk), {"post": "yes"}).status_code == 403
    chosen = {"action": "delete_selected", "_selected_action": user.pk, "post": "yes"}
    assert administrator.post(url(User, "changelist"), chosen).status_code == 403


def test_someone_who_is_turned_off_is_out_at_once(administrator):
    editor = make_user("editor")
    theirs = client_of(editor)
    edit(administrator, editor, is_active="")
    assert theirs.get("/admin/").status_code == 302


def test_a_refusal_says_whom_to_ask():
    response, editor = edit(client_of(user := make_user("editor")), user, role="administrator")
    assert (response.status_code, role_of(editor)) == (403, Role.EDITOR)
    assert "An administrator can give you another" in response.text


@pytest.mark.parametrize(("role", "is_saved"), [("editor", False), ("administrator", True)])
def test_only_an_administrator_enters_a_private_address(role, is_saved, site):
    form = {"name": "CMS", "kind": "webhook", "new_address": site.feed_url}
    client_of(make_user(role)).post(url(Channel, "add"), form)
    assert [channel.may_be_private for channel in Channel.objects.all()] == [True] * is_saved


@pytest.mark.parametrize(
    "address",
    [
        f"https://desk:{SECRET}@lantern.example/feed",
        f"https://{SECRET}@lantern.example/feed",
        f"https://lantern.example/?feed=rss2&api_key={SECRET}",
    ],
)
def test_an_editor_is_not_shown_the_key_to_a_private_feed(feed, address):
    Feed.objects.update(url=address, moved_to=address)
    editor = client_of(make_user("editor"))
    for page in (url(Feed, "changelist"), url(Feed, "change", feed.pk), url(Feed, "csv")):
        text = editor.get(page).getvalue().decode()
        assert "lantern.example" in text
        assert SECRET not in text


def test_no_list_can_be_filtered_by_a_secret(rf):
    """Seeing which filters match would spell it out."""
    request = rf.get("/")
    request.user = make_user("editor")
    for model, page in admin.site._registry.items():
        related = [field for field in model._meta.get_fields() if field.related_model]
        for prefix, holder in [("", model), *((f"{f.name}__", f.related_model) for f in related)]:
            for name in SECRET_FIELDS.get(holder, []):
                lookup = f"{prefix}{name}__startswith"
                assert not page.lookup_allowed(lookup, "a", request), (model, lookup)
