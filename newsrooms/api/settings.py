"""The settings of Django REST framework and of the OpenAPI description."""

from pathlib import Path

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["newsrooms.api.authentication.TokenAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["newsrooms.api.authentication.HasToken"],
    "DEFAULT_THROTTLE_CLASSES": ["newsrooms.api.throttling.TokenThrottle"],
    "DEFAULT_PARSER_CLASSES": ["newsrooms.api.parsing.JSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_FILTER_BACKENDS": ["django_filters.rest_framework.DjangoFilterBackend"],
    "DEFAULT_PAGINATION_CLASS": "newsrooms.api.pagination.InQueryOrder",
    "DEFAULT_SCHEMA_CLASS": "newsrooms.api.schema.Operation",
    "DEFAULT_METADATA_CLASS": None,
    "EXCEPTION_HANDLER": "newsrooms.api.errors.explain",
    "URL_FORMAT_OVERRIDE": None,
}

SPECTACULAR_SETTINGS = {
    "TITLE": "In The Know API",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "DESCRIPTION": Path(__file__).with_name("guide.md").read_text(encoding="utf-8"),
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "PREPROCESSING_HOOKS": ["newsrooms.api.schema.with_final_slash"],
    "POSTPROCESSING_HOOKS": [],  # so choices are listed in place, and need no names of their own
    "SORT_OPERATIONS": False,
    "SORT_OPERATION_PARAMETERS": False,
    "WEBHOOKS": ["newsrooms.api.webhooks.ALERT_RAISED"],
}
