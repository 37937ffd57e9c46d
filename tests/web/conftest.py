import threading
from concurrent.futures import Future
from contextlib import ExitStack

import httpx2
import pytest
from browser_fixture import serving

from titlesmith.web.app import create_app


class HeldTitler:
    """The real titler, with a turnstile before each paper so that a test decides when the model is busy."""

    def __init__(self, titler):
        self._titler, self.capacity = titler, 2
        self.arrivals, self.turnstile, self.seen = threading.Semaphore(0), threading.Semaphore(0), []

    def __getattr__(self, name):
        return getattr(self._titler, name)

    def title(self, paper, **arguments):
        self.seen.append(paper.id)
        self.arrivals.release()
        assert self.turnstile.acquire(timeout=120)
        return self._titler.title(paper, **arguments)

    def await_arrivals(self, count):
        assert all(self.arrivals.acquire(timeout=120) for _ in range(count))

    def open(self):
        self.turnstile.release(1000)


def loaded(titler):
    future = Future()
    future.set_result(titler)
    return future


@pytest.fixture(scope="module")
def client(titler):
    with (
        serving(create_app(loaded(titler))) as url,
        httpx2.Client(base_url=url, timeout=120, trust_env=False) as client,
    ):
        yield client


@pytest.fixture
def start():
    """Serve an app of the test's own, and give a client for it."""
    with ExitStack() as stack:

        def start(app):
            url = stack.enter_context(serving(app))
            return stack.enter_context(httpx2.Client(base_url=url, timeout=120, trust_env=False))

        yield start


@pytest.fixture
def held(titler, start):
    """A server whose two titling threads the test holds up, with room for two more requests to wait."""
    held = HeldTitler(titler)
    held.client = start(create_app(loaded(held), max_waiting=2))
    yield held
    held.open()


@pytest.fixture(scope="session")
def abstract():
    return "We measure the boiling point of salt water at five altitudes and find that it falls linearly with height."


@pytest.fixture(scope="session")
def export(abstract):
    """A table of two good records around an empty one."""
    otters = "We followed otters in cold rivers for two winters and found that they dive longer at night."
    return f"Author,Title,Abstract\nErdős,<b>Salt</b>,{abstract}\nRényi,=1+1,\nTurán,Otters,{otters}\n".encode()
