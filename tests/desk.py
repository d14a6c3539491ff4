"""Visiting the admin's pages."""

from django.contrib.auth.models import Permission
from django.urls import reverse

HOSTILE = "<script>alert(1)</script>"


def url(model, view, *args):
    return reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_{view}", args=args)


def staff_client(client, django_user_model, *permissions):
    user = django_user_model.objects.create_user("staff", is_staff=True)
    user.user_permissions.set(Permission.objects.filter(codename__in=permissions))
    client.force_login(user)
    return client
