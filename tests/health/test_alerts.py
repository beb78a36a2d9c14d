import json
import os
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from hookd.config.health import HealthSettings
from hookd.core.files import write_atomically
from hookd.health import alerts
from hookd.health.alerts import send_alerts
from hookd.health.assessment import Health

WELL = Health([], [], [], "running", False, 0, [])
ILL = WELL._replace(problems=["<b>It</b> broke; $(touch pwned)"])


@pytest.fixture(autouse=True)
def desktop(tmp_path, monkeypatch):
    """The file that gets the arguments of each desktop notification."""
    for name in ("notify-send", "osascript"):
        script = f'#!/bin/sh\nprintf "%s\\n" "$@" >> "{tmp_path}/shown"\n'
        write_atomically(str(tmp_path / "bin" / name), script.encode(), mode=0o700)
    monkeypatch.setenv("PATH", f"{tmp_path}/bin:{os.environ['PATH']}")
    monkeypatch.chdir(tmp_path)
    return tmp_path / "shown"


@pytest.fixture
def server():
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            listener.requests.append((self.path, body and json.loads(body)))
            self.send_response(listener.status)
            self.send_header("Location", "/elsewhere")
            self.end_headers()

        do_POST = do_GET  # noqa: N815

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as listener:
        listener.requests, listener.status = [], 200
        listener.url = f"http://127.0.0.1:{listener.server_port}"
        threading.Thread(target=listener.serve_forever, args=[0.01]).start()
        yield listener
        listener.shutdown()


def test_an_outage_gives_one_alert_and_its_end_one_more(home, server, desktop):
    settings = HealthSettings(
        command='echo "$HOOKD_STATUS" >> told; cat >> text', webhook_url=server.url
    )
    for health in (WELL, ILL, ILL, ILL._replace(problems=["Another"]), WELL, WELL, ILL):
        send_alerts(home, health, settings)
    expected = ["unhealthy", "recovered", "unhealthy"]
    assert Path("told").read_text().split() == expected
    assert [body["status"] for _, body in server.requests] == expected
    assert desktop.read_text().count("hookd is") == 3
    assert ILL.problems[0] in Path("text").read_text()
    assert "<b>" not in server.requests[0][1]["text"]
    assert not Path("pwned").exists()


@pytest.mark.parametrize("status", [500, 302])
def test_only_the_channel_that_failed_is_tried_again(home, server, status):
    settings = HealthSettings(webhook_url=server.url + "/secret")
    server.status = status
    assert send_alerts(home, ILL, settings) == [
        ("desktop", ""),
        ("webhook", f"the server answered {status}"),
    ]
    server.status = 200
    assert send_alerts(home, ILL, settings) == [("webhook", "")]
    assert [path for path, _ in server.requests] == ["/secret"] * 2


def test_the_outside_switch_is_pinged_only_while_healthy(home, server):
    for health in (WELL, ILL, WELL):
        send_alerts(home, health, HealthSettings(ping_url=server.url + "/ping"))
    assert server.requests == [("/ping", b"")] * 2


def test_a_pause_is_no_recovery(home):
    send_alerts(home, ILL, HealthSettings())
    assert send_alerts(home, WELL._replace(paused=True), HealthSettings()) == []


def test_a_command_that_hangs_is_ended(home, monkeypatch):
    monkeypatch.setattr(alerts, "TIMEOUT", 0.2)
    ((_, error),) = send_alerts(home, ILL, HealthSettings(desktop=False, command="sleep 100"))
    assert "did not finish" in error


def test_a_damaged_database_still_gets_its_alert(home, hookd):
    write_atomically(home.config, b"[health]\ncommand = 'tee -a told'\n")
    write_atomically(home.database, b"not a database" * 100)
    for _ in range(2):
        assert not json.loads(hookd("health", "--alert", "--json", status=1).stdout)["healthy"]
    assert Path("told").read_text().count("database cannot be used") == 1


def test_an_address_that_is_not_http_is_refused_by_its_key(home, hookd):
    write_atomically(home.config, b"[health]\nwebhook_url = 'example'\n")
    assert "health.webhook_url" in hookd("health", status=1).stdout
