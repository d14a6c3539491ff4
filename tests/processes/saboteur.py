"""Doing harm to a running newsroom, and looking into its database afterwards."""

import os
import signal
import subprocess
from contextlib import closing, contextmanager

import psycopg2
import redis

from newsrooms.local.home import Home
from newsrooms.local.servers import Postgres, Valkey
from tests.factories import eventually

PATIENCE = 180  # seconds, for a busy machine
HOLD_PULSES = "SELECT FROM ingestion_pulse WHERE process <> 'beat' FOR UPDATE"
HELD_UP = "SELECT application_name FROM pg_stat_activity WHERE wait_event_type = 'Lock'"


class Saboteur:
    def __init__(self, newsroom):
        self.newsroom = newsroom
        self.home = Home(newsroom.home)
        sockets = (self.home.run / "sockets").readlink()
        self.database, self.broker = Postgres(self.home, sockets), Valkey(self.home, sockets)

    def rows(self, query):
        with closing(psycopg2.connect(self.database.url)) as database, database.cursor() as cursor:
            cursor.execute(query)
            return cursor.fetchall()

    def column(self, query):
        return sorted(value for (value,) in self.rows(query))

    def last_id(self, table):
        """It counts the rows that were ever written, replaced ones too."""
        sequence = f"pg_get_serial_sequence('{table}', 'id')"
        return self.column(f"SELECT pg_sequence_last_value({sequence})")[0]

    def kill(self, name):
        pid = self.newsroom.running()[name]
        os.kill(pid, signal.SIGKILL)
        return lambda: self.newsroom.running().get(name, pid) != pid

    @contextmanager
    def killing(self, name, *, while_writing):
        """A lock holds up whoever writes to that table, so that the blow falls mid-transaction."""
        with closing(psycopg2.connect(self.database.url)) as holder:
            holder.cursor().execute(f"LOCK {while_writing} IN SHARE MODE")
            yield
            waiting = f"SELECT FROM pg_locks WHERE relation = '{while_writing}'::regclass"
            soon(lambda: self.rows(f"{waiting} AND NOT granted"))
            is_back = self.kill(name)
        soon(is_back)
        soon(self.database.is_ready)

    def empty_the_broker(self):
        soon(self.broker.is_ready)
        with redis.Redis(unix_socket_path=self.broker.socket_path) as broker:
            broker.flushall()

    @contextmanager
    def second(self, *names):
        """As they would be run on another machine."""
        env = self.newsroom.env | {one.variable: one.url for one in (self.database, self.broker)}
        run = [*self.newsroom.command, "run"]
        spares = [
            subprocess.Popen([*run, name], env=env | {"PGAPPNAME": f"2{name}"}) for name in names
        ]
        try:
            # With the pulses held, each one that is at work is soon seen waiting to record its own.
            with closing(psycopg2.connect(self.database.url)) as holder:
                holder.cursor().execute(HOLD_PULSES)
                soon(lambda: {f"2{name}" for name in names} <= set(self.column(HELD_UP)))
            yield
        finally:
            for spare in spares:
                spare.kill()
                spare.wait()


def soon(condition):
    return eventually(condition, PATIENCE)
