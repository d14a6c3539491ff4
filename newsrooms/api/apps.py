from django.apps import AppConfig


class ApiConfig(AppConfig):
    name = "newsrooms.api"
    verbose_name = "API"
