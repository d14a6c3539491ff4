"""Putting an alert into words."""

from ingestion.models import Post
from ingestion.text.plain import one_line, shorten
from newsrooms.alerts.details import with_details
from newsrooms.alerts.links import public_link
from newsrooms.alerts.messages import Message
from newsrooms.alerts.models import Alert
from newsrooms.api.alerts import AlertSerializer

MOST_OTHERS = 8
LONGEST_QUOTE = 300


def alert_message(alert: Alert) -> Message:
    (details,) = with_details([alert])
    article, others = alert.article, details.others
    again = "" if alert.occasion == Alert.Occasion.FIRST else f" {alert.get_occasion_display()}."
    paragraphs = [f"{alert.figures}.{again}", f"{article.outlet}: {article.url}"]
    if details.hashtags:
        paragraphs.append(" ".join(map(str, details.hashtags)))
    paragraphs += filter(None, map(_quoted, details.posts))
    if others:
        listed = [f"• {other.headline} ({other.outlet})" for other in others[:MOST_OTHERS]]
        more = [f"and {len(others) - MOST_OTHERS} more"] if others[MOST_OTHERS:] else []
        paragraphs.append("\n".join(["Also part of this:", *listed, *more]))
    link = public_link(alert.get_absolute_url())
    return Message("alert.raised", str(alert), paragraphs, link, AlertSerializer(details).data)


def _quoted(post: Post) -> str:
    if post.network == "x":  # its terms let a post be passed on only as a link
        return post.url and f"On X: {post.url}"
    by = " on ".join(filter(None, [post.author_handle and post.author, post.get_network_display()]))
    return f"“{shorten(one_line(post.text), LONGEST_QUOTE)}”\n{by} {post.url}".strip()
