from ingestion.models import Hashtag
from labeling.models import Label, Origin
from linking.models import Pair, Ranking
from tests.factories import NOW, make_article


def hashtag(name):
    return Hashtag.objects.get_or_create(name=name.lower(), defaults={"spelling": name})[0]


def make_label(article, tag, grade, who="ann", origin=Origin.LABELER, at=NOW, **fields):
    given = {"grade": grade, "who": who, "origin": origin, "given_at": at}
    return Label.objects.create(article=article, hashtag=hashtag(tag), **given, **fields)


def scored_article(scores, **fields):
    article = make_article(**fields)
    score_again(article, scores)
    return article


def score_again(article, scores, at=NOW):
    """Replace its pairs, as a ranking does, with these scores by tag."""
    ranking = {"ranker": "meaning", "as_of": at, "ranked_at": at, "matches": 1}
    Ranking.objects.update_or_create(article=article, defaults=ranking)
    article.pairs.all().delete()
    Pair.objects.bulk_create(
        Pair(
            article=article,
            hashtag=hashtag(tag),
            position=position,
            rankers_position=position,
            recommended=scores[tag] > 0.75,
            score=scores[tag],
            shipped_score=scores[tag],
            posts=1,
            features={"nearness": scores[tag] / 3},
        )
        for position, tag in enumerate(sorted(scores, key=scores.get, reverse=True), 1)
    )
