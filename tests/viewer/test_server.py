"""What the server refuses. Every request goes to the viewer that the test has started on loopback."""

import json
import os
import signal
import struct
import subprocess
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import pytest


@pytest.fixture
def port(serve, cards):
    return urlsplit(serve(cards)[0]).port


def ask(port, method, path, body=None, **headers):
    connection = HTTPConnection("127.0.0.1", port, timeout=60)
    connection.request(method, path, body, {name.replace("_", "-"): value for name, value in headers.items()})
    response = connection.getresponse()
    return response.status, response.read()


def error_of(port, path, body=""):
    return json.loads(ask(port, "POST", path, body)[1])["error"]


def test_only_its_own_host_and_origin_are_served(port):
    for host in (f"127.0.0.1:{port}", "localhost:9000", "[::1]:9000", "localhost"):  # as through a tunnel
        assert ask(port, "POST", "/scene", Host=host, Origin=f"http://{host}")[0] == 200
    for host in (f"other.test:{port}", "localhost.other.test", "127.0.0.1.other.test:80", "localhost:1@other.test", ""):
        assert ask(port, "GET", "/", Host=host) == (403, b"")
    for origin in ("http://other.test", "null", f"http://127.0.0.1:{port + 1}", f"https://127.0.0.1:{port}"):
        assert ask(port, "POST", "/scene", Origin=origin) == (403, b"")
    assert ask(port, "GET", "/scene")[0] == 404, "another site's <img> would send no Origin"


@pytest.mark.skipif(not Path("/proc/net/tcp").exists(), reason="there is no /proc")
def test_it_listens_on_loopback_only(port):
    rows = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()]
    assert [row[1] for row in rows if row[1].endswith(f":{port:04X}") and row[3] == "0A"] == [f"0100007F:{port:04X}"]


def test_no_file_is_read_or_written_by_its_path(port, cards):
    assert ask(port, "GET", "/main.js")[0] == 200
    for path in ("/cards.toml", str(cards), f"/../{cards.parent.name}/cards.toml", "/%2e%2e/cards.toml", "/.."):
        assert ask(port, "GET", path) == (404, b"")
    assert ask(port, "PUT", "/new.txt")[0] == 404
    for key in ("environment", "environment.file", "mask", "object.0.file", "material.red.color", "render"):
        assert "the page cannot change this" in error_of(port, "/picture", f"{key}={cards}")
    assert ask(port, "POST", "/picture")[1].count(b"\x89PNG") == 3
    assert list(cards.parent.iterdir()) == [cards]


def test_requests_are_limited(port):
    assert ask(port, "POST", "/scene", "seed=1\n" * 3000)[0] == 413
    assert ask(port, "POST", "/scene", Transfer_Encoding="chunked")[0] == 411
    assert ask(port, "GET", "/" + "a" * 9000)[0] in (400, 414)
    assert "'width' must be" in error_of(port, "/picture?width=99999&height=1&samples=1")
    assert "'x' must be" in error_of(port, "/depth?width=4&height=4&x=4&y=0")
    ask(port, "GET", "/icon.svg", Range="bytes=1-")
    assert ask(port, "GET", "/")[0] == 200


def test_it_keeps_the_last_good_scene_while_a_file_is_missing_and_then_recovers(serve, tmp_path):
    corners = struct.pack("<9f", 0, 0, 0, 1, 0, 0, 0, 1, 0)
    model = {
        "asset": {"version": "2.0"},
        "buffers": [{"uri": "m.bin", "byteLength": 36}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "nodes": [{"mesh": 0}],
        "scenes": [{"nodes": [0]}],
    }
    files = {tmp_path / "m.gltf": json.dumps(model).encode(), tmp_path / "m.bin": corners}
    for file, content in files.items():
        file.write_bytes(content)
    port = urlsplit(serve("m.gltf")[0]).port

    def fault():
        return json.loads(ask(port, "POST", "/edition?after=-1")[1])["fault"]

    for file, content in files.items():
        file.unlink()
        assert file.name in fault()
        assert b"\x89PNG" in ask(port, "POST", "/picture?width=8&height=8&samples=1&draft")[1]
        file.write_bytes(content)
        assert fault() == ""


def test_faults_at_the_start_end_it(program, port, cards):
    def run(*arguments):
        done = subprocess.run([program, "view", "--no-open", *arguments], capture_output=True, text=True, timeout=60)
        assert done.stdout == ""
        return done.returncode, done.stderr

    status, message = run(cards, "--port", str(port))
    assert status == 1 and f"port {port}" in message
    assert run(cards.with_name("missing.toml"), "--port", "0")[0] == 1
    assert run(cards, "--port", "70000")[0] == run(cards, "--port", "0", "--f-stop", "-1")[0] == 2


def test_it_opens_a_browser_and_ends_on_ctrl_c(program, cards, tmp_path):
    for name in ("xdg-open", "open"):
        (tmp_path / name).write_text('#!/bin/sh\necho "opened $1" >&2\n')
        (tmp_path / name).chmod(0o755)
    environment = os.environ | {"PATH": str(tmp_path), "DISPLAY": ":none"}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([program, "view", cards, "--port", "0"], env=environment, **pipes) as process:
        try:
            url = process.stdout.readline()
            assert [process.stderr.readline() for _ in range(2)][1] == f"opened {url}"
            assert ask(urlsplit(url).port, "GET", "/")[0] == 200
        finally:
            process.send_signal(signal.SIGINT)
    assert process.returncode == 130
