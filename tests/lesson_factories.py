"""Labels from a made-up newsroom, where the shipped ranker misjudges two standing tags."""

import random

from ingestion.models import Article
from labeling.training.learning import Lesson
from linking.rankers import shipped_ranker
from tests.factories import DAY, HOUR, NOW, make_article
from tests.label_factories import make_label

# Tag, shipped score, and whether it is relevant.
HABITS = [("isle", 0.6, True), ("promo", 0.8, False), ("story", 0.9, True), ("stray", 0.3, False)]


def lesson(tag, score, is_relevant, article=0, by_readers=False):
    chance = random.Random(f"{tag} {article}")
    features = {name: chance.random() for name in ("best_post", "vote")}
    return Lesson(tag, features, score, article, is_relevant, by_readers)


def lessons(articles, habits=HABITS):
    return [lesson(*habit, article) for article in range(articles) for habit in habits]


def label_articles(count, habits=HABITS, start=NOW - 5 * DAY, **fields):
    features = dict.fromkeys(shipped_ranker("meaning").classifier.inputs.features, 0.5)
    snapshot = {"features": features, "ranker": "meaning", "features_version": 1} | fields
    articles = [make_article(keywords=(), at=start + number * HOUR) for number in range(count)]
    Article.objects.filter(pk__in=[one.pk for one in articles]).update(rank_at=None)
    for article in articles:
        for tag, score, is_relevant in habits:
            make_label(article, tag, 2 * is_relevant, **{"shipped_score": score} | snapshot)
    return articles
