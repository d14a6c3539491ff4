from ingestion.models import Hashtag
from labeling.models import Label, Origin
from tests.factories import NOW


def hashtag(name):
    return Hashtag.objects.get_or_create(name=name.lower(), defaults={"spelling": name})[0]


def make_label(article, tag, grade, who="ann", origin=Origin.LABELER, at=NOW, **fields):
    return Label.objects.create(
        article=article,
        hashtag=hashtag(tag),
        grade=grade,
        who=who,
        origin=origin,
        given_at=at,
        **fields,
    )
