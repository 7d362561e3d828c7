"""`reluca board` in real Chromium. `reluca` and `chromium` must be on PATH."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

QUIET = "--disable-quic --disable-background-networking --disable-component-update".split()


class Server:
    def __init__(self, folder, arguments):
        self.process = subprocess.Popen(
            ["reluca", "board", "--no-open", *arguments],
            cwd=folder,
            env=os.environ | {"HOME": str(folder), "XDG_DATA_HOME": str(folder)},
            stdout=subprocess.PIPE,
            text=True,
        )
        self.address = self.process.stdout.readline().strip()

    def ticks(self):
        """Its CPU time so far."""
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rsplit(")")[-1].split()
        return int(fields[11]) + int(fields[12])

    def stop(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()


@pytest.fixture
def serve(tmp_path):
    servers = []

    def start(*arguments):
        servers.append(Server(tmp_path, arguments))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        yield browser
        browser.close()


@pytest.fixture
def visit(browser):
    """Opens a tab. Any error in its console fails the test, but for a request that is refused."""
    errors, contexts = [], {}

    def open_tab(server, refusals=(), **device):
        key = str(device)
        if key not in contexts:
            rights = ["clipboard-read", "clipboard-write"]
            contexts[key] = browser.new_context(permissions=rights, **device)
        page = contexts[key].new_page()

        def heard(message):
            if message.type == "error" and not any(text in message.text for text in refusals):
                errors.append(message.text)

        page.on("console", heard)
        page.on("pageerror", lambda error: errors.append(error.stack))
        page.goto(server.address)
        page.wait_for_selector("#skill option", state="attached")
        return page

    yield open_tab
    for context in contexts.values():
        context.close()
    assert not errors
