import pytest

from ingestion.base.leases import LEASE_TIME, claim
from ingestion.models import Article
from tests.factories import DAY, MINUTE, NOW, make_article

pytestmark = pytest.mark.django_db


def claim_due(now=NOW):
    return claim(Article.objects.all(), "rank_at", now, 10)


def test_a_claimed_row_is_passed_over_until_its_worker_must_have_died():
    make_article()
    assert [len(claim_due(now)) for now in (NOW, NOW + MINUTE, NOW + LEASE_TIME)] == [1, 0, 1]


def test_a_finished_row_is_not_due_again():
    make_article()
    assert claim_due()[0].finish()
    assert claim_due(NOW + DAY) == []


def test_a_row_made_due_again_during_the_work_stays_due():
    make_article()
    (lease,) = claim_due()
    Article.objects.update(rank_at=NOW + MINUTE)
    assert not lease.finish()
    assert len(claim_due(NOW + MINUTE)) == 1


def test_failed_work_is_undone_logged_and_tried_again(caplog):
    make_article()
    (lease,) = claim_due()
    with lease.isolated():
        lease.finish()
        Article.objects.update(headline=None)
    assert "failed" in caplog.text
    assert len(claim_due(NOW + LEASE_TIME)) == 1
