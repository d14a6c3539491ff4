import re

import pytest
from django.contrib.auth.models import Permission, User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from ingestion.models import Post
from labeling.models import Label, Offer
from tests.factories import make_posts
from tests.label_factories import make_label, score_again, scored_article

pytestmark = pytest.mark.django_db

HOSTILE = "<script>alert(1)</script>"


def url(name, *args):
    return reverse(f"admin:labeling_label_{name}", args=args)


def staff(name, *permissions):
    user = User.objects.create(username=name, is_staff=True)
    user.user_permissions.set(Permission.objects.filter(codename__in=permissions))
    client = Client()
    client.force_login(user)
    return client


@pytest.fixture
def ann():
    return staff("ann", "add_label", "view_post")


def cards(client, queue, **fields):
    return client.post(url("cards", queue), fields).json()["html"]


def test_a_card_is_the_same_whatever_the_score_and_others_grades(ann):
    make_posts(f"No boats {HOSTILE} #Ferry")
    article = scored_article({"ferry": 0.9}, headline=f"Strike {HOSTILE}", summary=HOSTILE)
    card = cards(ann, "audit")
    assert all(part in card for part in ("Strike &lt;", "#Ferry", "No boats &lt;"))
    assert HOSTILE not in card
    score_again(article, {"ferry": 0.1})
    make_label(article, "ferry", 0, "bo")
    assert cards(ann, "audit") == card


def test_posts_are_shown_only_while_they_may_be_and_to_those_who_may_see_them(ann):
    make_posts("No boats #Ferry")
    scored_article({"ferry": 0.9}).pairs.update(example_ids=[Post.objects.get().pk])
    assert "No boats" not in cards(staff("bo", "add_label"), "audit")
    Post.objects.update(is_hidden=True)
    assert "no longer kept" in cards(ann, "audit")


def test_an_answer_must_be_a_grade_for_ones_own_offer(ann):
    scored_article({"ferry": 0.9})
    (offer,) = re.findall(r'data-offer="(\d+)"', cards(ann, "audit"))

    def status(client, answer, offer=offer):
        return client.post(url("answer", "audit"), {"offer": offer, "answer": answer}).status_code

    assert [status(ann, "3"), status(ann, ""), status(ann, "1", "x")] == [400] * 3
    assert status(staff("bo", "add_label"), "1") == 404
    assert not Label.objects.exists()
    assert (status(ann, "0"), Label.objects.get().grade) == (204, 0)


def test_a_bad_day_or_queue_is_refused(ann):
    assert ann.get(url("screen", "day"), {"day": "soon"}).status_code == 400
    assert ann.get(url("screen", "other")).status_code == 404


def test_who_may_do_what(ann):
    def statuses(client, queue):
        posts = [client.post(url(name, queue)) for name in ("cards", "answer", "unskip")]
        return [reply.status_code for reply in [client.get(url("screen", queue)), *posts]]

    viewer, settler = staff("vi", "view_label"), staff("ed", "change_label")
    assert statuses(ann, "useful") == statuses(settler, "disagreements") == [200, 200, 400, 302]
    assert statuses(viewer, "useful") == statuses(ann, "disagreements") == [403] * 4
    assert [one.get(url("queues")).status_code for one in (viewer, ann)] == [403, 200]
    assert [one.get(url("import_file")).status_code for one in (ann, settler)] == [403, 200]


def test_a_labeler_sees_only_their_own_labels_and_never_a_score(ann, admin_client):
    article = scored_article({"ferry": 0.9})
    own = make_label(article, "ferry", 2, shipped_score=0.4321)
    others = make_label(article, "ferry", 0, "bartholomew")

    def seen_by(client):
        pages = [
            url("changelist"),
            url("queues"),
            *(url("change", one.pk) for one in (own, others)),
        ]
        file = client.get(url("csv")).getvalue().decode()
        text = file + "".join(client.get(page).text for page in pages)
        return [part in text for part in ("#ferry,2,ann", "bartholomew", "0.4321")]

    assert (seen_by(ann), seen_by(admin_client)) == ([True, False, False], [True] * 3)
    assert "bartholomew</b>: irrelevant" in cards(admin_client, "disagreements")
    assert Offer.objects.get().who == "admin"


def test_the_queues_page_takes_no_more_queries_for_more_labels(admin_client):
    def queries():
        article = scored_article({"ferry": 0.9})
        for grade in range(3):
            make_label(article, "ferry", grade, f"labeler {article.pk} {grade}")
        with CaptureQueriesContext(connection) as captured:
            assert "Kappa" in admin_client.get(url("queues")).text
        return len(captured)

    assert queries() == queries()


def test_importing_in_the_admin(admin_client):
    def upload(text):
        fields = {"file": SimpleUploadedFile("june.csv", text.encode()), "who": "cy"}
        return admin_client.post(url("import_file"), fields, follow=True).text

    address = scored_article({"ferry": 0.9}).url
    assert "Could not read june.csv" in upload("a,b\n1,2\n")
    page = upload(f"url;tag;grade\n{address};ferry;2\n{address};boats;{HOSTILE}\n")
    assert "june.csv: 1 new label, 1 bad record skipped." in page
    assert "line 3: the grade must be" in page
    assert HOSTILE not in page
    assert Label.objects.get().who == "cy"


def test_labels_are_found_by_the_tag_as_it_is_shown(admin_client):
    article = scored_article({"ferry": 0.9, "baking": 0.1}, headline="Boats stay in port")
    make_label(article, "ferry", 2, "ann")
    make_label(article, "baking", 0, "cy")
    for typed, tags in {"#Ferry": ["ferry"], "port cy": ["baking"], "#ferry cy": []}.items():
        found = admin_client.get(url("changelist"), {"q": typed}).context["cl"].result_list
        assert [label.hashtag.name for label in found] == tags
