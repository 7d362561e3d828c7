"""What the server refuses."""

import http.client
import json
import os
import subprocess
from urllib.parse import urlsplit

import pytest

pytestmark = pytest.mark.server
HELLO = json.dumps({"id": 1, "do": "hello"})


@pytest.fixture
def send(serve):
    address = urlsplit(serve("--depth", "2").address)
    assert address.hostname == "127.0.0.1"

    def request(path, body=None, **headers):
        connection = http.client.HTTPConnection(address.netloc)
        path = path if path.startswith("/") else address.path + path
        headers["Content-Type"] = "application/json"
        connection.request("GET" if body is None else "POST", path, body, headers)
        response = connection.getresponse()
        answer = response.status, response.read().decode()
        connection.close()
        return answer

    return request


def test_the_token_the_host_and_the_origin_are_checked(send):
    assert send("")[0] == send("api", HELLO)[0] == 200
    for path in ["/", "/board/page/app.js", f"/{'0' * 32}/", "/api"]:
        assert send(path)[0] == 403
    assert send("", Host="example.test")[0] == 403
    for origin in ["http://example.test", "http://127.0.0.1:1", "null"]:
        assert send("api", HELLO, Origin=origin)[0] == 403


def test_only_the_pages_own_files_are_served(send, tmp_path):
    (tmp_path / "notes.js").write_text("private")
    assert send("board/page/app.js")[0] == 200
    assert {send(name)[0] for name in ["notes.js", "../notes.js", "..%2fnotes.js"]} == {404}


def test_a_bad_request_gets_its_cause(send):
    assert "not JSON" in send("api", "{")[1]
    for name in ["../notes", "/notes", ".lock"]:
        request = json.dumps({"id": 1, "do": "open_study", "name": name})
        assert "cannot be the name of a file" in send("api", request)[1]


def test_the_address_stays_the_same_and_only_this_user_can_read_it(serve, tmp_path):
    server = serve()
    address = server.address
    server.restart()
    (file,) = tmp_path.rglob("address.json")
    assert server.address == address and file.stat().st_mode & 0o077 == 0


def test_a_busy_port_and_a_file_without_games_are_errors(serve, tmp_path):
    port = str(urlsplit(serve().address).port)
    (tmp_path / "notes.txt").write_text("no game")
    for arguments, cause in [(["--port", port], "cannot listen"), (["notes.txt"], "not a game")]:
        command = ["reluca", "board", "--no-open", *arguments]
        home = os.environ | {"HOME": str(tmp_path), "XDG_DATA_HOME": str(tmp_path)}
        run = subprocess.run(
            command, cwd=tmp_path, env=home, capture_output=True, text=True, check=False
        )
        assert run.returncode == 1 and cause in run.stderr
