"""Real Chromium, on a live server. A script error, or a request elsewhere, fails the test."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

PATIENCE = 30_000  # milliseconds; a first draft loads the models
LAPTOP = {"width": 1366, "height": 768}  # up to 1280, the theme folds the menu away


@pytest.fixture(scope="package")
def browser():
    program = next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)
    if program is None:
        pytest.skip("Chromium is not on the PATH")
    expect.set_options(timeout=PATIENCE)
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")  # Playwright leaves an event loop running
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def visitor(browser, live_server, transactional_db):
    """A page of somebody who has not logged in."""
    faults = []

    def refuse(route):
        faults.append(f"asked for {route.request.url}")
        route.abort()

    context = browser.new_context(
        base_url=live_server.url, viewport=LAPTOP, permissions=["clipboard-read", "clipboard-write"]
    )
    context.set_default_timeout(PATIENCE)
    context.route(lambda url: not url.startswith(live_server.url), refuse)
    page = context.new_page()
    page.on("pageerror", lambda error: faults.append(str(error)))
    yield page
    context.close()
    assert faults == []


@pytest.fixture
def page(visitor, admin_client, live_server):
    """A page of the administrator's."""
    session = {"name": "sessionid", "value": admin_client.cookies["sessionid"].value}
    visitor.context.add_cookies([session | {"url": live_server.url}])
    return visitor
