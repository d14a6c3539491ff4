"""The least role that may use each address and action. Add a line for a new one.

This is written out, and not worked out from roles.py, so that a slip there shows here.
"""

from typing import NamedTuple

ANYONE, VIEWER, LABELER, EDITOR, ADMINISTRATOR, NO_ONE = range(6)
TOKEN = NO_ONE  # a log-in is not enough


class Rights(NamedTuple):
    """Covers Django's own pages for a model, its CSV, and deleting from its list."""

    view: int
    add: int = NO_ONE
    change: int = NO_ONE
    delete: int = NO_ONE


class Methods(NamedTuple):
    get: int
    post: int


def managed(view, by):
    return Rights(view, add=by, change=by, delete=by)


MODELS = {
    "alerts.alert": Rights(VIEWER),
    "alerts.channel": managed(EDITOR, by=EDITOR),
    "alerts.delivery": Rights(EDITOR),
    "alerts.rule": managed(VIEWER, by=EDITOR),
    "api.token": managed(ADMINISTRATOR, by=ADMINISTRATOR),
    "auth.user": managed(ADMINISTRATOR, by=ADMINISTRATOR),
    "ingestion.article": Rights(VIEWER, delete=ADMINISTRATOR),
    "ingestion.feed": managed(VIEWER, by=ADMINISTRATOR),
    "ingestion.gap": Rights(VIEWER, delete=ADMINISTRATOR),
    "ingestion.hashtag": Rights(VIEWER),
    "ingestion.keyword": Rights(VIEWER),
    "ingestion.listedaccount": managed(VIEWER, by=EDITOR),
    "ingestion.outlet": managed(VIEWER, by=ADMINISTRATOR),
    "ingestion.post": Rights(VIEWER, delete=ADMINISTRATOR),
    "ingestion.source": managed(VIEWER, by=ADMINISTRATOR),
    "ingestion.streamphrase": Rights(VIEWER),
    "ingestion.throttle": Rights(VIEWER, delete=ADMINISTRATOR),
    "labeling.label": Rights(LABELER, delete=EDITOR),
    "linking.blockedtag": Rights(EDITOR),
    "linking.lead": Rights(VIEWER),
    "linking.pair": Rights(VIEWER),
    "linking.rankerversion": Rights(EDITOR),
    "linking.story": Rights(VIEWER, change=EDITOR),
}

# By name, or by route if it has none. The rest of api/v1/ needs a token.
PAGES = {
    "": ANYONE,  # only leads to the admin
    "admin/(?P<url>.*)$": VIEWER,  # the admin's "not found"
    "admin_password_reset": ANYONE,
    "alerts_alert_answer": EDITOR,
    "alerts_channel_press": EDITOR,
    "alerts_rule_preview": EDITOR,
    "answer_setbacks": EDITOR,
    "api-docs": ANYONE,  # these two hold no data
    "api-schema": ANYONE,
    "app_list": VIEWER,
    "auth_user_press": ADMINISTRATOR,
    "autocomplete": VIEWER,
    "block_account": EDITOR,
    "block_tag": EDITOR,
    "correct_keywords": EDITOR,
    "correct_tag": EDITOR,
    "download_now": VIEWER,
    "draft": VIEWER,
    "health": VIEWER,
    "healthz": ANYONE,
    "index": VIEWER,
    "ingestion_feed_export_opml": ADMINISTRATOR,
    "ingestion_feed_import_opml": ADMINISTRATOR,
    "jsi18n": VIEWER,
    "labeling_label_answer": LABELER,
    "labeling_label_cards": LABELER,
    "labeling_label_import_file": EDITOR,
    "labeling_label_queues": LABELER,
    "labeling_label_screen": LABELER,
    "labeling_label_unskip": LABELER,
    "linking_lead_dismiss": EDITOR,
    "linking_lead_restore": EDITOR,
    "linking_rankerversion_restore": ADMINISTRATOR,
    "linking_rankerversion_retrain": ADMINISTRATOR,
    "linking_rankerversion_threshold": ADMINISTRATOR,
    "linking_story_merge": EDITOR,
    "linking_story_split": EDITOR,
    "login": ANYONE,
    "logout": ANYONE,
    "metrics": TOKEN,
    "password_change": VIEWER,
    "password_change_done": VIEWER,
    "search": VIEWER,
    "set_password": ANYONE,
    "set_up": ADMINISTRATOR,
    "unblock_tag": EDITOR,
    "view_on_site": VIEWER,  # only leads to a page
}

ACTIONS = {
    "alerts.alert acknowledge": EDITOR,
    "alerts.alert mute": EDITOR,
    "alerts.delivery send_selected_again": EDITOR,
    "api.token revoke": ADMINISTRATOR,
    "ingestion.feed export_selected": ADMINISTRATOR,
    "ingestion.feed poll_now": ADMINISTRATOR,
    "ingestion.source pause": ADMINISTRATOR,
    "ingestion.source resume": ADMINISTRATOR,
    "linking.blockedtag unblock": EDITOR,
    "linking.story merge_selected": EDITOR,
}

# For the parts of an address. Any other is given the id of the first row of the model that the
# address names.
ARGUMENTS = {
    "app_label": "ingestion",
    "queue": "audit",
    "tag": "ferrystrike",
    "url": "nothing/",
    "_0": "nothing/",
}
QUERIES = {"autocomplete": "app_label=alerts&model_name=rule&field_name=outlets"}
