"""The admin's name, colours and menu. Settings import this, so it imports no models."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.templatetags.static import static
from django.urls import reverse_lazy

BLUES = {
    "50": "#eff6ff", "100": "#dbeafe", "200": "#bfdbfe", "300": "#93c5fd", "400": "#60a5fa",
    "500": "#3b82f6", "600": "#2563eb", "700": "#1d4ed8", "800": "#1e40af", "900": "#1e3a8a",
    "950": "#172554",
}  # fmt: skip


def _link(title: str, icon: str, url_name: str, permission: str) -> dict[str, Any]:
    return {
        "title": title,
        "icon": icon,
        "link": reverse_lazy(url_name),
        "permission": lambda request: request.user.has_perm(permission),
    }


def _page(title: str, icon: str, app: str, model: str) -> dict[str, Any]:
    return _link(title, icon, f"admin:{app}_{model}_changelist", f"{app}.view_{model}")


def _label(request: HttpRequest) -> list[str] | None:
    return [settings.NEWSROOM_LABEL, "warning"] if settings.NEWSROOM_LABEL else None


def _is_among_labels(request: HttpRequest) -> bool:
    """The queues are under the list's address, but have a place of their own in the menu."""
    return "/labeling/label/" in request.path and "/queues/" not in request.path


UNFOLD = {
    "SITE_TITLE": "In The Know",
    "SITE_HEADER": "In The Know",
    "SITE_SYMBOL": "tag",
    "SITE_URL": None,
    "SITE_FAVICONS": [{"rel": "icon", "href": lambda request: static("desk/icon.svg")}],
    "STYLES": [lambda request: static("desk/desk.css")],
    "SCRIPTS": [lambda request: static("desk/desk.js")],
    "COLORS": {"primary": BLUES},
    "ENVIRONMENT": _label,
    "DASHBOARD_CALLBACK": "newsrooms.desk.now.add_now",
    "SIDEBAR": {
        "navigation": [
            {
                "items": [
                    {"title": "Now", "icon": "bolt", "link": reverse_lazy("admin:index")},
                    _page("Alerts", "notifications", "alerts", "alert"),
                    _page("Stories", "timeline", "linking", "story"),
                    _page("What we are missing", "radar", "linking", "lead"),
                    _link("Tags for a draft", "edit_note", "draft", "ingestion.view_article"),
                    _page("Articles", "newspaper", "ingestion", "article"),
                    _page("Hashtags", "tag", "ingestion", "hashtag"),
                    _page("Posts", "forum", "ingestion", "post"),
                    _link("Health", "monitor_heart", "health", "ingestion.view_source"),
                ],
            },
            {
                "title": "Teaching",
                "items": [
                    _link(
                        "Label", "rate_review", "admin:labeling_label_queues", "labeling.add_label"
                    ),
                    _page("Labels given", "checklist", "labeling", "label")
                    | {"active": _is_among_labels},
                    _page("Ranker", "tune", "linking", "rankerversion"),
                ],
            },
            {
                "title": "Set-up",
                "collapsible": True,
                "items": [
                    _page("Feeds", "rss_feed", "ingestion", "feed"),
                    _page("Outlets", "apartment", "ingestion", "outlet"),
                    _page("Sources", "sensors", "ingestion", "source"),
                    _page("Alert rules", "rule", "alerts", "rule"),
                    _page("Channels", "send", "alerts", "channel"),
                    _page("Listed accounts", "person_off", "ingestion", "listedaccount"),
                    _page("Blocked tags", "block", "linking", "blockedtag"),
                    _page("API tokens", "key", "api", "token"),
                    _page("Users", "person", "auth", "user"),
                ],
            },
            {
                "title": "Workings",
                "collapsible": True,
                "items": [
                    _page("Keywords", "match_word", "ingestion", "keyword"),
                    _page("Stream phrases", "filter_alt", "ingestion", "streamphrase"),
                    _page("Costly phrases", "paid", "ingestion", "throttle"),
                    _page("Gaps", "sensors_off", "ingestion", "gap"),
                    _page("Deliveries", "outbox", "alerts", "delivery"),
                    _page("Pairs", "link", "linking", "pair"),
                ],
            },
        ],
    },
}
