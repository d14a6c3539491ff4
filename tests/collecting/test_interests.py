from datetime import timedelta

import pytest

from ingestion.collecting.interests import Interests
from tests.factories import NOW, incoming_post, make_article


@pytest.mark.django_db
def test_new_keywords_are_followed_after_a_rest_that_grows_with_the_articles():
    for _ in range(5):
        make_article()
    first, sighting = Interests.current(NOW), incoming_post("A whale in the estuary")
    make_article("Whale seen in the estuary", ["whale", "estuary"])
    assert not Interests.current(NOW + timedelta(milliseconds=4), first).include(sighting)
    assert Interests.current(NOW + timedelta(milliseconds=5), first).include(sighting)
