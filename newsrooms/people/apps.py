from django.apps import AppConfig, apps


class PeopleConfig(AppConfig):
    name = "newsrooms.people"

    def ready(self) -> None:
        # It heads the pages of users. A subclass of that app's config would hide User from mypy.
        apps.get_app_config("auth").verbose_name = "People"
