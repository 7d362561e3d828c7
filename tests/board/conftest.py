"""The board in a real browser. `reluca` and `chromium` must be on PATH.

With RELUCA_SITE set to a folder from scripts/build-web.sh, the same tests run against the static
site. With RELUCA_BROWSER=firefox they run in `firefox-esr`.
"""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from hosts import Server, Site

SITE = os.environ.get("RELUCA_SITE")
IS_FIREFOX = os.environ.get("RELUCA_BROWSER") == "firefox"
QUIET = "--disable-quic --disable-background-networking --disable-component-update".split()

expect.set_options(timeout=60_000)


def pytest_configure(config):
    config.addinivalue_line("markers", "server: needs the server of `reluca board`")
    config.addinivalue_line("markers", "site: needs the static site")
    config.addinivalue_line("markers", "main_path: is also run in Firefox")


def pytest_collection_modifyitems(config, items):
    def is_wanted(item):
        is_of_other_host = item.get_closest_marker("server" if SITE else "site")
        return not is_of_other_host and (not IS_FIREFOX or item.get_closest_marker("main_path"))

    config.hook.pytest_deselected(items=[item for item in items if not is_wanted(item)])
    items[:] = filter(is_wanted, items)


@pytest.fixture
def serve(tmp_path):
    """Starts a host. The site takes no arguments."""
    hosts = []

    def start(*arguments):
        hosts.append(Site(SITE, tmp_path) if SITE else Server(tmp_path, arguments))
        return hosts[-1]

    yield start
    for host in hosts:
        host.stop()


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        if IS_FIREFOX:
            path = shutil.which("firefox-esr")
            browser = playwright.firefox.launch(channel="moz-firefox", executable_path=path)
        else:
            path = shutil.which("chromium")
            browser = playwright.chromium.launch(executable_path=path, args=QUIET)
        yield browser
        browser.close()


@pytest.fixture
def visit(browser):
    """Opens a tab. Tabs of one `device` share their storage. An error in one fails the test."""
    errors, contexts = [], {}

    def open_tab(host, device="desk", fragment="", script=None, **shape):
        if device not in contexts:
            rights = {"permissions": ["clipboard-read", "clipboard-write"]}
            contexts[device] = browser.new_context(**({} if IS_FIREFOX else rights), **shape)
        page = contexts[device].new_page()

        def heard(message):
            # A request that is cancelled, or that finds no server, is no fault of the page.
            if message.type == "error" and "net::ERR_" not in message.text:
                errors.append(message.text)

        page.on("console", heard)
        page.on("pageerror", lambda error: errors.append(error.stack))
        if script:
            page.add_init_script(script)
        page.goto(host.address + fragment)
        page.wait_for_selector("main[aria-busy=false]")
        return page

    yield open_tab
    for context in contexts.values():
        context.close()
    assert not errors
