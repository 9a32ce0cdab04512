"""The demo, run as a user runs it."""

import json
import re
import signal
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import psutil
import pytest

DEMO = Path(__file__).parent.parent / "scripts/demo"

# Outside scripts/test, the first of these also builds the demo's environments.
pytestmark = [pytest.mark.timeout(900), pytest.mark.usefixtures("socket_enabled")]


def demo(*arguments, cwd, typed=""):
    return subprocess.run([DEMO, *arguments], cwd=cwd, input=typed, capture_output=True, text=True, check=False)


@contextmanager
def demo_at_its_prompt(cwd):
    with subprocess.Popen([DEMO, "--port", "0"], cwd=cwd, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        try:
            welcome = b""
            while not welcome.endswith(b"\n> "):
                more = process.stdout.read1()
                assert more, welcome
                welcome += more
            yield process, dict(re.findall(r"^ *([\w ]+): (\S+)$", welcome.decode(), re.MULTILINE))
        finally:
            process.terminate()


def fetch(url, body=None):
    with build_opener(ProxyHandler({})).open(url, body and json.dumps(body).encode()) as response:
        return response.read().decode()


def test_say_shows_the_reply_and_the_change(tmp_path):
    in_a_room = ("--say", "blinds halfway", "--room", "bedroom")
    done = demo("--say", "turn on the kitchen lights", "--say", "is the front door locked", *in_a_room, cwd=tmp_path)

    assert done.returncode == 0, done.stderr
    assert done.stdout.splitlines() == [
        "> turn on the kitchen lights",
        "Turned on Kitchen Ceiling Light and Counter Light.",
        "  light.kitchen_ceiling: off -> on, brightness 255",
        "  light.kitchen_counter: off -> on, brightness 255",
        "> is the front door locked",
        "Yes. Front Door is locked.",
        "  (nothing changed)",
        "> blinds halfway",
        "Set Bedroom Blinds to 50 percent.",
        "  cover.bedroom_blinds: current_position 100 -> 50",
    ]


def test_the_prompt_keeps_one_conversation_and_ends_with_the_input(tmp_path):
    done = demo("--port", "0", cwd=tmp_path, typed="turn on the bedside lamp\n\nthe left one\n")

    assert done.returncode == 0, done.stderr
    _, question, _, answer, _ = done.stdout.split("\n> ")
    assert "Which one" in question
    assert question.endswith("(nothing changed)")
    assert answer.splitlines()[2:] == ["  light.left_bedside_lamp: off -> on, brightness 255"]


def test_the_printed_login_works_and_a_signal_leaves_nothing_behind(tmp_path):
    with demo_at_its_prompt(tmp_path) as (process, printed):
        url = printed["Home Assistant"]
        client = {"client_id": f"{url}/"}
        start = client | {"redirect_uri": f"{url}/", "handler": ["homeassistant", None]}
        flow = json.loads(fetch(f"{url}/auth/login_flow", start))["flow_id"]
        login = client | {"username": printed["Username"], "password": printed["Password"]}
        assert json.loads(fetch(f"{url}/auth/login_flow/{flow}", login))["type"] == "create_entry"
        assert "<home-assistant>" in fetch(url)
        browser = build_opener(ProxyHandler({}), HTTPCookieProcessor())
        with browser.open(printed["Dashboard"]) as page:
            token = re.search(r'name="csrf_token" value="(.+?)"', page.read().decode())[1]
        with browser.open(page.url, urlencode(login | {"csrf_token": token}).encode()) as page:
            assert page.url == printed["Dashboard"]

        children = psutil.Process(process.pid).children(recursive=True)
        assert {one.laddr.ip for child in children for one in child.net_connections()} == {"127.0.0.1"}
        process.send_signal(signal.SIGTERM)
        assert process.wait() == 128 + signal.SIGTERM

    assert [child.is_running() for child in children] == [False, False]
    assert not Path(printed["Logs"]).exists()


def test_a_busy_port_that_was_asked_for_is_reported(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        done = demo("--port", str(port), cwd=tmp_path)

    assert done.returncode == 2
    assert f"demo: cannot use port {port}" in done.stderr
