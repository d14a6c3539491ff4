import multiprocessing
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection, transaction
from standardwebhooks import Webhook

from ingestion.base.leases import LEASE_TIME
from ingestion.models import Article
from newsrooms.alerts import contents
from newsrooms.alerts.delivery import deliver_due
from newsrooms.alerts.models import Channel, Delivery, Rule
from newsrooms.alerts.outbox import DELIVERY_TASK, queue_alert, send_again
from newsrooms.celery import app
from newsrooms.local.standins.server import Answer
from tests.alerts.receivers import WebReceiver, deliver_all, raise_alert
from tests.factories import DAY, HOUR, MINUTE, NOW, eventually

pytestmark = pytest.mark.django_db

SECOND = timedelta(seconds=1)


def states():
    return list(Delivery.objects.order_by("pk").values_list("state", flat=True))


def test_a_recipient_who_is_put_off_gets_it_later_and_the_others_only_once(mail):
    gone, ann, bob = (f"{name}@lantern.example" for name in ("gone", "Ann", "bob"))
    mail.channel(recipients=f"{gone}, Ann@Lantern.example, {bob}")
    mail.unknown, mail.put_off = {gone}, {bob}
    raise_alert()
    deliver_all()
    mail.put_off = set()
    deliver_all(NOW + MINUTE)
    assert ([sent["To"] for sent in mail.mails], states()) == ([ann, bob], ["failed"])
    Channel.objects.update(recipients=f"{ann}, {bob}")
    send_again(Delivery.objects.all(), NOW + HOUR)
    deliver_all(NOW + HOUR)
    assert (len(mail.mails), states()) == (2, ["sent"])


def deliver_as_a_worker():
    try:
        deliver_all()
    finally:
        connection.close()


def test_an_alert_goes_once_to_each_channel_of_its_rule(web):
    sport, city = Rule.objects.create(name="Sport"), Rule.objects.create(name="City")
    every, both, other = web.channel(), web.channel(), web.channel()
    both.rules.set([sport, city])
    other.rules.set([city])
    web.channel(is_active=False)
    web.channel(sends_alerts=False)
    queue_alert(raise_alert(rule=sport), NOW)
    raise_alert(rule=sport, held="quiet")
    assert {delivery.channel for delivery in Delivery.objects.all()} == {every, both}
    deliver_all()
    deliver_all(NOW + HOUR)
    assert (states(), len(web.calls)) == (["sent", "sent"], 2)


def test_the_sweep_is_nudged_on_commit_on_the_slow_queue(
    web, monkeypatch, django_capture_on_commit_callbacks
):
    nudges = []
    app.loader.import_default_modules()
    monkeypatch.setattr(app.tasks[DELIVERY_TASK], "apply_async", lambda *a, **k: nudges.append(k))
    web.channel()
    with django_capture_on_commit_callbacks(execute=True), transaction.atomic():
        raise_alert()
        assert not nudges
    assert len(nudges) == 1
    assert app.amqp.router.route({}, DELIVERY_TASK)["queue"].name == "slow"


def test_after_an_hour_down_it_is_delivered_under_the_same_id(web, mail):
    channel = web.channel()
    mail.channel()
    web.reply, mail.reply = Answer(status=503), "451 Try later"
    raise_alert()
    for minute in range(60):
        deliver_all(NOW + minute * MINUTE)
    assert states() == ["waiting", "waiting"]
    assert 5 < len(web.calls) < 15
    web.reply, mail.reply = Answer(), "250 OK"
    deliver_all(NOW + 70 * MINUTE)
    assert states() == ["sent", "sent"]
    assert set(web.ids) == {str(channel.deliveries.get().key)}
    assert len({sent["X-InTheKnow-Delivery"] for sent in mail.mails}) == 1
    payload = Webhook(channel.signing_secret).verify(web.calls[-1].body, web.calls[-1].headers)
    assert payload["text"].startswith("Sent late: this alert is from 13:00 on 15 June.")


@pytest.mark.django_db(transaction=True)
def test_a_worker_killed_while_sending_loses_nothing(web):
    web.channel()
    raise_alert()
    web.may_answer.clear()
    connection.close()  # the child must open its own
    worker = multiprocessing.get_context("fork").Process(target=deliver_as_a_worker)
    worker.start()
    try:
        eventually(lambda: web.calls)
    finally:
        worker.kill()
        worker.join()
    web.may_answer.set()
    assert (states(), deliver_due(NOW + MINUTE)) == (["waiting"], 0)
    deliver_all(NOW + LEASE_TIME)
    delivery = Delivery.objects.get()
    assert (delivery.state, delivery.attempts) == ("sent", 2)
    assert web.ids == [str(delivery.key)] * 2


@pytest.mark.django_db(transaction=True)
def test_a_hanging_channel_delays_no_other_and_two_workers_send_nothing_twice(web):
    with WebReceiver() as hanging, ThreadPoolExecutor(1) as other_worker:
        hanging.may_answer.clear()
        hanging.channel()
        working = web.channel()
        raise_alert()
        other_worker.submit(deliver_as_a_worker)
        eventually(lambda: hanging.calls and working.deliveries.get().state == "sent")
        raise_alert()
        deliver_all()
        assert (len(web.calls), len(hanging.calls)) == (2, 1)
        hanging.may_answer.set()
        eventually(lambda: states() == ["sent"] * 4)
    assert len(hanging.calls) == 2


def test_slack_gets_one_message_a_second_in_order(web):
    web.channel("slack")
    raise_alert("Ferry strike begins")
    raise_alert("Ferry strike ends")
    deliver_all(NOW)
    deliver_all(NOW + SECOND * 0.99)
    assert states() == ["sent", "waiting"]
    deliver_all(NOW + SECOND * 10)
    assert b"Ferry strike ends" in web.calls[1].body


def test_retry_after_holds_back_the_whole_channel(web):
    web.channel()
    web.reply = Answer(status=429, headers={"Retry-After": "1800"})
    raise_alert()
    raise_alert()
    deliver_all()
    web.reply = Answer()
    deliver_all(NOW + 29 * MINUTE)
    assert len(web.calls) == 1
    deliver_all(NOW + 31 * MINUTE)
    assert states() == ["sent", "sent"]


def test_gone_turns_the_channel_off_and_drops_what_waits(web):
    web.channel()
    web.reply = Answer(status=410)
    raise_alert()
    raise_alert()
    deliver_all()
    assert (states(), len(web.calls)) == (["failed", "dropped"], 1)
    assert not Channel.objects.get().is_active
    assert send_again(Delivery.objects.all(), NOW) == 0


def test_it_is_given_up_when_a_day_old_and_can_be_sent_again(web):
    web.channel()
    web.reply = Answer(status=500)
    raise_alert()
    deliver_all()
    web.reply = Answer()
    deliver_all(NOW + DAY)
    assert Delivery.objects.get().error == "It became too old to send. The server answered 500."
    assert states() == ["failed"]
    send_again(Delivery.objects.all(), NOW + 2 * DAY)
    deliver_all(NOW + 2 * DAY)
    assert states() == ["sent"]
    assert web.ids[0] == web.ids[1]


def test_a_message_is_written_when_it_is_sent(web):
    web.channel()
    raise_alert()
    Article.objects.update(headline="Ferry strike called off")
    deliver_all()
    assert b"called off" in web.calls[0].body


def test_a_message_that_cannot_be_written_holds_up_no_other(web, monkeypatch):
    web.channel()
    broken, _ = raise_alert(), raise_alert()
    word = contents.alert_message
    monkeypatch.setattr(contents, "alert_message", lambda a: 1 / 0 if a == broken else word(a))
    deliver_all()
    assert states() == ["waiting", "sent"]
