"""Taking turns, so that no site is flooded however many threads are fetching from it."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from weakref import WeakValueDictionary

AT_ONCE_PER_HOST = 4
# After this a request stops counting, or a few hanging feeds would hold up all on their host.
LONGEST_TURN_SECONDS = 2.0
AT_ONCE_IN_ALL = 128  # a request holds four file descriptors, and a process often has 1,024

_hosts: WeakValueDictionary[str, threading.Semaphore] = WeakValueDictionary()
_hosts_lock = threading.Lock()
_all_hosts = threading.Semaphore(AT_ONCE_IN_ALL)


@contextmanager
def turn_at(host: str) -> Iterator[None]:
    with _hosts_lock:
        places = _hosts.setdefault(host, threading.Semaphore(AT_ONCE_PER_HOST))
    done = threading.Event()

    def make_way() -> None:
        done.wait(LONGEST_TURN_SECONDS)
        places.release()

    places.acquire()
    with _all_hosts:
        threading.Thread(target=make_way, daemon=True).start()
        try:
            yield
        finally:
            done.set()
