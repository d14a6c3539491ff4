import sys
from importlib import import_module

from django.apps import AppConfig


class NewsroomsConfig(AppConfig):
    name = "newsrooms"

    def ready(self) -> None:
        path = sys.path.copy()
        # Binds every app's tasks to our broker. Django's usual place for this, the package's
        # __init__, would load Celery before the entry point has said where the broker is.
        import_module("newsrooms.celery")
        sys.path[:] = path  # Celery puts the working folder first, where any file could be code
