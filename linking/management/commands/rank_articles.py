from typing import Any

from django.core.management.base import BaseCommand
from django.utils import timezone

from ingestion.articles.keywords import extract_all_due_keywords
from ingestion.articles.phrases import refresh_phrases
from ingestion.text.plain import counted
from linking.models import Ranking
from linking.rankers import live_ranker
from linking.scoring import rank_all_due_articles


class Command(BaseCommand):
    help = "Rank every article that is waiting for it, such as after an import, without a worker."

    def handle(self, **options: Any) -> None:
        now = timezone.now()
        extract_all_due_keywords(now)
        refresh_phrases(now)
        rank_all_due_articles(now, live_ranker())
        ranked = Ranking.objects.filter(ranked_at=now).count()
        self.stdout.write(f"Ranked {counted(ranked, 'article')}.")
