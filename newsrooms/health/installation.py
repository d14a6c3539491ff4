"""What `doctor` checks besides: things that are slow, or without which no page can be shown."""

import os
import ssl
from collections.abc import Iterator
from datetime import datetime

import httpx
from django.conf import settings
from django.core.checks import run_checks
from django.db import Error, connection
from django.urls import reverse

from ingestion.base.downloads import DownloadError
from ingestion.base.folders import downloads_folder
from ingestion.base.language_model import language_model
from ingestion.base.meaning_model import meaning_model
from newsrooms.alerts.links import public_link
from newsrooms.celery import app
from newsrooms.health.checks import Check, State
from newsrooms.health.report import Area, check_everything
from newsrooms.health.storage import check_storage
from newsrooms.schema import encoding_fault, needs_migrating

OLDEST_POSTGRES = 15
SECONDS = 10


def examine(now: datetime, *, is_stopped: bool) -> Iterator[Area]:
    """Changes nothing. While it is stopped, nothing is blamed for doing no work."""
    database = check_database()
    checks = [database, check_broker(), check_models(), check_settings()]
    yield Area("installation", checks if is_stopped else [*checks, check_address()])
    if is_stopped:
        summary, advice = "It is not running.", "Start it with “intheknow up”."
        yield Area("processes", [Check("up", "In The Know", State.WARNING, summary, advice)])
    if database.state == State.WELL:
        yield from [Area("storage", check_storage(now))] if is_stopped else check_everything(now)


def check_database() -> Check:
    def verdict(state: State, summary: str, advice: str = "") -> Check:
        return Check("database", "Database", state, summary, advice)

    try:
        major = connection.get_database_version()[0]
        if major < OLDEST_POSTGRES:
            return verdict(State.BROKEN, f"PostgreSQL {major}.", f"Use {OLDEST_POSTGRES} or later.")
        if fault := encoding_fault():
            return verdict(State.BROKEN, fault)
        is_behind = needs_migrating()
    except Error as error:
        return verdict(State.BROKEN, str(error), "Check that it is running, and DATABASE_URL.")
    if is_behind:
        advice = "“intheknow up” and “intheknow migrate” see to that."
        return verdict(State.WARNING, "Its tables are missing or old.", advice)
    return verdict(State.WELL, f"PostgreSQL {major}, with this release's tables.")


def check_broker() -> Check:
    try:
        with app.connection_for_write(
            transport_options={"socket_timeout": SECONDS, "max_retries": 0}
        ) as broker:
            broker.ensure_connection(max_retries=0)
    except Exception as error:  # a bad address and each transport's refusal share no base class
        advice = "Check that it is running, and CELERY_BROKER_URL."
        return Check("broker", "Broker", State.BROKEN, str(error), advice)
    return Check("broker", "Broker", State.WELL, "It answers.")


def check_models() -> Check:
    try:
        language_model()
        meaning_model()
    except (DownloadError, OSError, ValueError) as error:
        advice = f"A damaged model is fetched again if you delete it from {downloads_folder()}."
        return Check("models", "Models", State.BROKEN, str(error), advice)
    return Check("models", "Models", State.WELL, "Both load.")


def check_settings() -> Check:
    found = run_checks(include_deployment_checks=settings.IS_HTTPS, databases=[])
    if faults := [f"{fault.id}: {fault.msg}" for fault in found if not fault.is_silenced()]:
        return Check("settings", "Settings", State.WARNING, "Django objects.", errors=faults)
    return Check("settings", "Settings", State.WELL, f"The time zone is {settings.TIME_ZONE}.")


def check_address() -> Check:
    def verdict(state: State, summary: str, advice: str = "") -> Check:
        return Check("address", "Public address", state, summary, advice)

    if not os.environ.get("INTHEKNOW_PUBLIC_URL"):
        advice = "Set INTHEKNOW_PUBLIC_URL to let colleagues in."
        return verdict(State.QUIET, "There is none, so it is for this machine only.", advice)
    url, trusted = settings.PUBLIC_URL, ssl.create_default_context()
    try:
        page = public_link(reverse("admin:login"))
        status = httpx.get(page, verify=trusted, timeout=SECONDS, trust_env=False).status_code
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        advice = "Check its name, the proxy and the certificate."
        return verdict(State.BROKEN, f"{url} cannot be reached from here: {error}", advice)
    if status != httpx.codes.OK:
        advice = "The proxy must send Host and X-Forwarded-Proto, from one of INTHEKNOW_PROXIES."
        return verdict(State.BROKEN, f"{url} answers {status} for the log-in page.", advice)
    if httpx.URL(url).scheme == "http" and httpx.URL(url).host not in settings.LOCAL_HOSTS:
        return verdict(State.WARNING, f"Passwords reach {url} unencrypted.", "Use https.")
    return verdict(State.WELL, f"{url} shows the log-in page.")
