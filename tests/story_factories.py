"""Made-up articles for stories, as a headline and a summary each."""

from itertools import count

from ingestion.base.sweeps import exhaust
from ingestion.models import Hashtag, Outlet
from linking.models import Pair, Ranking
from linking.stories.grouping import group_due_articles
from linking.stories.models import Story
from linking.stories.profiles import make_due
from tests.factories import NOW, make_article

STRIKE = (
    "Ferry strike closes the harbour at Marrowby",
    "Ferry crews began a strike over night rotas, and passengers were turned back.",
)
STRIKE_AGAIN = (
    "Marrowby ferries cancelled as crews go on strike",
    "Passengers are stuck at the harbour in a dispute over night rotas.",
)
WALKOUT = ("Islanders stranded by walkout", "No boats will sail until the union has a deal.")
WHALE = ("Humpback whale draws crowds to the estuary", "It has been feeding there since dawn.")

_numbers = count(1)


def publish(text, outlet="lantern", at=NOW):
    """Every outlet but the Lantern is a rival."""
    url = f"https://{outlet}.example/story/{next(_numbers)}"
    article = make_article(text[0], summary=text[1], url=url, at=at)
    Outlet.objects.filter(pk=article.outlet_id).update(is_ours=outlet == "lantern")
    return article


def give_tags(article, *tags, specific=True, at=NOW):
    """As if a ranking at that time had recommended them."""
    times = {"as_of": at, "ranked_at": at, "matches": 0}
    Ranking.objects.update_or_create(article=article, defaults=times)
    article.pairs.all().delete()
    for position, name in enumerate(tags, 1):
        hashtag, _ = Hashtag.objects.get_or_create(name=name, defaults={"spelling": name})
        marks = {"score": 0.95, "recommended": True, "specific": specific, "posts": 9}
        marks |= {"is_sure": True, "rankers_position": position}
        Pair.objects.create(
            article=article, hashtag=hashtag, position=position, features={}, **marks
        )
    make_due([article.pk], at)


def group_due(now=NOW):
    exhaust(group_due_articles, now)


def story_of(article):
    return Story.objects.get(memberships__article=article)
