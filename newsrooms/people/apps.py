from django.apps import AppConfig
from django.contrib.auth import apps as auth_apps


class PeopleConfig(AppConfig):
    name = "newsrooms.people"


class AuthConfig(auth_apps.AuthConfig):
    default = False
    verbose_name = "People"  # heads the pages of users
