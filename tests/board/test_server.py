"""What the server refuses."""

import http.client
import json
import subprocess
from urllib.parse import urlsplit

import pytest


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
    assert send("")[0] == send("api/hello", "{}")[0] == 200
    for path in ["/", "/app.js", f"/{'0' * 32}/", "/api/hello"]:
        assert send(path)[0] == 403
    assert send("", Host="example.test")[0] == 403
    for origin in ["http://example.test", "http://127.0.0.1:1", "null"]:
        assert send("api/hello", "{}", Origin=origin)[0] == 403


def test_only_the_pages_own_files_are_served(send, tmp_path):
    (tmp_path / "notes.js").write_text("private")
    assert send("app.js")[0] == 200
    assert {send(name)[0] for name in ["notes.js", "../notes.js", "..%2fnotes.js"]} == {404}


def test_bad_and_oversized_requests_get_their_cause(send):
    assert send("api/analyze", " " * 70_000)[0] == 413
    assert send("api/analyze", "{")[0] == 400
    assert "error" in send("api/analyze", json.dumps({"position": "X", "long": False}))[1]
    assert send("api/open", json.dumps({"shelf": 0, "game": 0})) == (400, "there is no such game")
    assert send("api/read", "") == (400, "there are no games or positions")


def test_a_busy_port_and_a_file_without_games_are_errors(serve, tmp_path):
    port = str(urlsplit(serve().address).port)
    (tmp_path / "notes.txt").write_text("no game")
    for arguments, cause in [(["--port", port], "cannot listen"), (["notes.txt"], "not a game")]:
        command = ["reluca", "board", "--no-open", *arguments]
        run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
        assert run.returncode == 1 and cause in run.stderr
