"""The two hosts of the page: the server of `reluca board`, and a plain file server."""

import json
import os
import shutil
import subprocess
import sys
import time
import urllib.request
from pathlib import Path


class Host:
    def stop(self):
        """Ends it with SIGKILL."""
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()

    def restart(self):
        self.stop()
        self.start()


class Server(Host):
    def __init__(self, folder, arguments):
        self.folder = folder
        self.studies = folder / "studies"
        self.arguments = arguments
        self.start()

    def start(self):
        self.process = subprocess.Popen(
            ["reluca", "board", "--no-open", "--studies", self.studies, *self.arguments],
            cwd=self.folder,
            env=os.environ | {"HOME": str(self.folder), "XDG_DATA_HOME": str(self.folder)},
            stdout=subprocess.PIPE,
            text=True,
        )
        self.address = self.process.stdout.readline().strip()

    def ask(self, kind, **fields):
        """The result of a request, without the page."""
        body = json.dumps({"id": time.monotonic_ns() // 1000, "do": kind, **fields}).encode()
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with opener.open(self.address + "api", body) as response:
            last = json.loads(response.readlines()[-1])
        assert last["event"] == "result", last
        return last

    def ticks(self):
        """Its CPU time so far."""
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rsplit(")")[-1].split()
        return int(fields[11]) + int(fields[12])


class Site(Host):
    """It serves a copy of the site below a path, and sends no special headers."""

    def __init__(self, built, folder):
        self.root = folder / "host"
        self.files = self.root / "some" / "path"
        shutil.copytree(built, self.files, dirs_exist_ok=True)
        self.port = 0
        self.start()

    def start(self):
        self.process = subprocess.Popen(
            [sys.executable, "-u", "-m", "http.server", "--bind", "127.0.0.1", str(self.port)],
            cwd=self.root,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
        )
        self.port = int(self.process.stdout.readline().split(" port ")[1].split()[0])
        self.address = f"http://127.0.0.1:{self.port}/some/path/"
