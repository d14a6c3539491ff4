"""Settings. They only read the environment; the entry point fills in what is missing from it."""

import os
import re
import zoneinfo
from datetime import timedelta
from ipaddress import ip_network
from urllib.parse import urlsplit

import dj_database_url
import django_stubs_ext
from django.core.exceptions import ImproperlyConfigured

from newsrooms.api.settings import REST_FRAMEWORK, SPECTACULAR_SETTINGS  # noqa: F401
from newsrooms.desk.theme import UNFOLD  # noqa: F401
from newsrooms.people.mail_settings import mail_server

django_stubs_ext.monkeypatch()  # lets Django's generic classes take type parameters

TIME_ZONE = os.environ.get("INTHEKNOW_TIME_ZONE") or "UTC"
if TIME_ZONE not in zoneinfo.available_timezones():
    raise ImproperlyConfigured(
        f"INTHEKNOW_TIME_ZONE is {TIME_ZONE!r}, not a zone like Europe/Dublin."
    )
RANKER = os.environ.get("INTHEKNOW_RANKER") or "meaning"
NEWSROOM_LABEL = os.environ.get("INTHEKNOW_LABEL", "")
PUBLIC_URL = (os.environ.get("INTHEKNOW_PUBLIC_URL") or "http://127.0.0.1:8000").rstrip("/")
if not (_public := re.fullmatch(r"https?://([\w.-]+|\[[0-9a-fA-F:]+])(:\d{1,5})?", PUBLIC_URL)):
    raise ImproperlyConfigured(
        "INTHEKNOW_PUBLIC_URL must be like https://intheknow.example.org, with no path."
    )

DEBUG = False
SECRET_KEY = os.environ.get("INTHEKNOW_SECRET_KEY", "")  # Django refuses to use an empty one
LOCAL_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
ALLOWED_HOSTS = [*LOCAL_HOSTS, _public[1]]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]

# An https address is all that it takes: a proxy ends TLS, and says so in a header.
IS_HTTPS = PUBLIC_URL.startswith("https:")
SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = IS_HTTPS
SECURE_SSL_HOST = urlsplit(PUBLIC_URL).netloc
SECURE_REDIRECT_EXEMPT = ["^healthz$", "^metrics$"]  # monitors on this machine skip the proxy
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if IS_HTTPS else 0
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True  # it has a host name of its own
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")  # dropped unless from PROXIES
_proxies = os.environ.get("INTHEKNOW_PROXIES") or ("127.0.0.1,::1" if IS_HTTPS else "")
try:
    PROXIES = [ip_network(network) for network in _proxies.replace(",", " ").split()]
except ValueError:
    raise ImproperlyConfigured("INTHEKNOW_PROXIES must be like 10.0.0.7,172.16.0.0/12.") from None

DATABASE_URL = os.environ.get("DATABASE_URL") or "postgresql:///intheknow"
if not DATABASE_URL.startswith(("postgres://", "postgresql://")):
    raise ImproperlyConfigured("DATABASE_URL must be like postgresql://user:password@host/name.")
DATABASES = {
    "default": dj_database_url.parse(DATABASE_URL, conn_max_age=600, conn_health_checks=True)
}
_given = DATABASES["default"].get("OPTIONS") or {}
# Both ends notice within a minute that the other's machine has gone. By the system's defaults,
# a dead machine would keep its locks, on a source or on reaction, for over two hours.
_keepalives = {"keepalives_idle": 30, "keepalives_interval": 10, "keepalives_count": 3}
_session = [f"-c tcp_{name}={value}" for name, value in _keepalives.items()]
_session += ["-c jit=off"]  # compiling a query takes longer than any of ours takes to run
DATABASES["default"]["OPTIONS"] = {
    **_keepalives,
    "tcp_user_timeout": 60_000,
    "connect_timeout": 30,
    **_given,
    "options": " ".join([*_session, _given.get("options", "")]).strip(),
}
DATABASE_FOLDER = os.environ.get("INTHEKNOW_DATABASE_FOLDER", "")  # its disk is watched
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = [
    "newsrooms",
    "newsrooms.desk",
    "newsrooms.alerts",
    "newsrooms.api",
    "newsrooms.people",
    "labeling",
    "linking",
    "ingestion",
    "axes",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "unfold",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.postgres",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
]
MIDDLEWARE = [
    "newsrooms.proxy.trust_only_our_proxy",
    "django.middleware.security.SecurityMiddleware",
    "newsrooms.limits.refuse_large_uploads",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "newsrooms.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    },
]

AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_REDIRECT_URL = "admin:index"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "newsrooms.people.backends.RoleBackend",
]
# By name alone, a stranger could lock anyone out; by address alone, one typist the whole office.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_RESET_ON_SUCCESS = True
AXES_USERNAME_CALLABLE = "newsrooms.people.lockouts.name_tried"
AXES_CLIENT_IP_CALLABLE = "newsrooms.people.lockouts.client_address"
AXES_LOCKOUT_CALLABLE = "newsrooms.people.views.locked_out"
AXES_DISABLE_ACCESS_LOG = True  # it would keep everyone's addresses for ever
AXES_ENABLE_ADMIN = False  # a lock-out is shown on the user's page
# A new API token is shown in a message, which therefore must not travel in a cookie.
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"

_mail_options, DEFAULT_FROM_EMAIL = mail_server(
    os.environ.get("INTHEKNOW_MAIL_URL", ""), os.environ.get("INTHEKNOW_MAIL_FROM", "")
)
MAILERS = {"default": {"OPTIONS": _mail_options}}

LANGUAGE_CODE = "en-gb"
FORMAT_MODULE_PATH = "newsrooms.formats"
STATIC_URL = "static/"
WHITENOISE_USE_FINDERS = True  # serves files where they are installed, so no collectstatic

_calls = os.environ.get("INTHEKNOW_API_CALLS_A_MINUTE") or "3000"
if not re.fullmatch(r"[1-9][0-9]+", _calls):
    raise ImproperlyConfigured("INTHEKNOW_API_CALLS_A_MINUTE must be a whole number, 10 or more.")
API_CALLS_A_MINUTE = int(_calls)

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "filters": {
        # Its 503 is an answer, which `up` and monitors ask for again and again.
        "not_healthz": {
            "()": "django.utils.log.CallbackFilter",
            "callback": lambda record: record.args != ("Service Unavailable", "/healthz"),
        },
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"level": "ERROR"},
        "django.request": {"filters": ["not_healthz"]},
        "apprise": {"level": "DEBUG", "propagate": False},  # has addresses; read for causes only
        # These log each address, and a channel's is a secret.
        **{client: {"level": "ERROR"} for client in ("httpx", "httpcore", "urllib3")},
        "trafilatura": {"level": "CRITICAL"},  # a page's failure is recorded on its article
        "tweepy": {"level": "WARNING"},  # its debug log has the bearer token
        "websockets": {"level": "CRITICAL"},  # likewise; a failure is shown on its source
    },
}
