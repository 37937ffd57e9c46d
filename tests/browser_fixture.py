"""A real browser, and real servers for it to talk to."""

import shutil
import threading
from contextlib import contextmanager

import pytest


@pytest.fixture(scope="session")
def browser():
    """The system's Chromium under Playwright. Take a `browser.new_context()` for each person."""
    executable = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if executable is None:
        pytest.skip("Chromium is not on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable)


@contextmanager
def serving(app):
    """Serve `app` on a free port of this machine, and give its address."""
    from titlesmith.web.guard import listen, server_for, url_of

    with listen("127.0.0.1", 0) as listener:
        server, url = server_for(app), url_of(listener)
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield url
        finally:
            server.should_exit = True
            thread.join()
