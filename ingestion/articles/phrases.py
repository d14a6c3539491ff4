"""The step that decides which phrases the stream listens for."""

from datetime import datetime

from django.db import transaction

from ingestion.base.locks import lock_for_transaction
from ingestion.collecting.throttling import throttles_between
from ingestion.models import Article, StreamPhrase
from ingestion.text.phrases import choose_phrases

PHRASE_BUDGET = 400  # the paper's


@transaction.atomic
def refresh_phrases(now: datetime) -> None:
    """Replace the list with the current articles' phrases: ours first, then the newest."""
    lock_for_transaction("phrases")
    articles = (
        Article.objects.current(now)
        .order_by("-outlet__is_ours", "-published_at", "-id")
        .only("id")
        .prefetch_related("keywords")
    )
    dropped = set(throttles_between(now, now).filter(percent=0).values_list("phrase", flat=True))
    wanted = {
        article.pk: [phrase for phrase in article.phrases() if phrase not in dropped]
        for article in articles
    }
    chosen = choose_phrases(wanted, PHRASE_BUDGET)
    StreamPhrase.objects.all().delete()
    StreamPhrase.objects.bulk_create(
        StreamPhrase(position=position, text=phrase, article_id=article_id)
        for position, (phrase, article_id) in enumerate(chosen.items(), 1)
    )
