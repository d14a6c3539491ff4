import os
import subprocess
import sys
from ast import literal_eval
from datetime import timedelta

import pytest
from celery.schedules import crontab
from django.core.management import call_command

from newsrooms.celery import QUICK_TASKS, app
from tests.factories import NOW


@pytest.mark.django_db
def test_the_migrations_match_the_models():
    call_command("makemigrations", "--check", "--dry-run")


@pytest.mark.django_db
def test_the_checks_pass_at_the_hour_of_the_morning_brief(monkeypatch):
    monkeypatch.setattr("django.utils.timezone.now", lambda: NOW.replace(hour=7, minute=0))
    call_command("check", "--fail-level=WARNING")


def test_a_process_does_its_sums_on_one_thread():
    script = "import newsrooms.wsgi, sklearn, threadpoolctl as t; print(t.threadpool_info())"
    env = {name: value for name, value in os.environ.items() if "_NUM_THREADS" not in name}
    pools = literal_eval(
        subprocess.check_output([sys.executable, "-c", script], env=env, text=True)
    )
    assert {pool["num_threads"] for pool in pools} == {1}


def test_the_papers_schedule():
    schedule = {entry["task"]: entry["schedule"] for entry in app.conf.beat_schedule.values()}
    assert schedule["ingestion.tasks.refresh_phrases"] == timedelta(minutes=30)
    assert schedule["linking.tasks.score_the_day"] == crontab(minute=0, hour=0)


def test_the_quick_queue_takes_only_the_tasks_that_are_named_for_it():
    scheduled = {entry["task"] for entry in app.conf.beat_schedule.values()}
    queues = {task: app.amqp.router.route({}, task)["queue"].name for task in scheduled}
    assert {task for task in queues if queues[task] == "quick"} == set(QUICK_TASKS)
    assert queues["linking.tasks.find_leads"] == "slow"


@pytest.mark.django_db(transaction=True)
def test_every_scheduled_task_exists_and_runs(caplog):
    app.loader.import_default_modules()
    for entry in app.conf.beat_schedule.values():
        assert app.tasks[entry["task"]].apply().successful(), entry["task"]
    assert "waiting for the database" not in caplog.text
