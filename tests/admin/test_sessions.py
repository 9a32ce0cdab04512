"""Signing in, and what a session opens. None of it needs Home Assistant."""

import asyncio
import json
import time

import pytest

from agenthub.access.account import Account
from agenthub.access.throttle import Throttle
from agenthub.store.folder import open_store
from tests.support.browser import CSRF, SESSION, browser_of
from tests.support.command import agenthub
from tests.support.hub import Hub
from tests.support.voice import KEY, close_code, voice_of

PASSWORD = " café <au> lait "
CHANGE = "/api/admin/password"


@pytest.fixture
async def hub(tmp_path, socket_enabled):
    hub = Hub(tmp_path / "hub")
    async with open_store(hub.data_dir) as store:
        await Account(store.database, time.time, Throttle(time.monotonic)).reset("Admin", PASSWORD)
    await hub.start(wait_until_ready=False)
    yield hub
    await hub.stop()


async def test_a_session_opens_every_api_for_a_day_but_not_the_socket(hub, browser, admin):
    assert (await browser.get("/")).leads_to == "/dashboard/login"
    page = await browser.sign_in(PASSWORD.strip(), '"><b>me')
    assert (page.status, '"><b>me' in page.text, "<b>me" in page.source) == (401, True, False)
    assert ("lait" in page.text, await browser.is_signed_in()) == (False, False)
    assert "default-src 'none'" in page.response.headers["Content-Security-Policy"]

    page = await browser.sign_in(PASSWORD.replace("é", "e\u0301"), " ADMIN ")
    cookie = page.response.cookies[SESSION]
    assert (cookie["max-age"], cookie["httponly"], cookie["samesite"], cookie["secure"]) == ("86400", True, "lax", "")
    assert json.loads((await browser.get("/api/admin/session")).source)["username"] == "Admin"
    assert (await admin.get("session"))["method"] == "token"
    assert (await browser.get("/api/admin/session", headers=KEY)).status == 403
    stored = b"".join(file.read_bytes() for file in hub.data_dir.iterdir())
    assert (cookie.value.encode() in stored, b"lait" in stored, b"$argon2id$" in stored) == (False, False, True)

    assert "home_unreachable" in (await browser.request("POST", "/api/conversation", json={"text": "hello"})).source
    async with voice_of(hub) as voice, voice.socket(headers={"Cookie": f"{SESSION}={cookie.value}"}) as socket:
        assert await close_code(socket) == 4401

    hub.clock_offset_s = 24 * 3600 - 60
    await hub.restart(wait_until_ready=False)
    assert await browser.is_signed_in()
    hub.clock_offset_s += 60
    assert not await browser.is_signed_in()


async def test_signing_in_leads_only_to_this_hub_and_signing_out_ends_the_session(hub, browser):
    for elsewhere in ("//x.invalid", "https://x.invalid", "/\\x.invalid", "/\t/x.invalid", "javascript:1"):
        assert "x.invalid" not in (await browser.get("/dashboard/login", params={"next": elsewhere})).text
    assert (await browser.sign_in(PASSWORD, next="//x.invalid")).leads_to == "/dashboard"
    assert (await browser.sign_in(PASSWORD, next="/api/admin/session?a=1")).leads_to == "/api/admin/session?a=1"

    kept = {"Cookie": f"{SESSION}={browser.cookie(SESSION)}"}
    assert (await browser.send("/dashboard/logout", csrf_token="forged")).status == 403
    assert await browser.is_signed_in()
    assert (await browser.send("/dashboard/logout")).leads_to == "/dashboard/login"
    assert (browser.cookie(SESSION), (await browser.get("/api/admin/session", headers=kept)).status) == (None, 401)

    page = await browser.sign_in(PASSWORD, headers={"X-Forwarded-Proto": "https"})
    assert page.response.cookies[SESSION]["secure"] is True


async def test_another_site_cannot_write_with_the_cookie(hub, browser):
    assert (await browser.send("/dashboard/login", username="admin", password=PASSWORD)).status == 403
    assert (await browser.sign_in(PASSWORD, csrf_token="förged")).status == 403
    await browser.sign_in(PASSWORD)
    neighbour = f"http://127.0.0.1:{hub.port + 1}"
    for headers, is_let_in in (
        ({}, True),
        ({"Origin": hub.url, "Sec-Fetch-Site": "same-origin"}, True),
        ({"Origin": neighbour, "X-CSRF-Token": browser.cookie(CSRF)}, True),
        ({"Origin": neighbour}, False),
        ({"Origin": neighbour, "X-CSRF-Token": "forged"}, False),
        ({"Origin": "null"}, False),
        ({"Sec-Fetch-Site": "same-site"}, False),
        ({"Content-Type": "Text/Plain; charset=utf-8"}, False),
        ({"Content-Type": "multipart/form-data; boundary=x"}, False),
        ({"Content-Type": "application/x-www-form-urlencoded"}, False),
    ):
        page = await browser.request("POST", CHANGE, data="{}", headers={"Content-Type": "application/json", **headers})
        assert page.status == (422 if is_let_in else 403), headers
    assert (await browser.request("DELETE", "/api/admin/session", headers={"Origin": neighbour})).status == 403
    assert await browser.is_signed_in()
    await browser.request("DELETE", "/api/admin/session")
    assert not await browser.is_signed_in()


async def test_guesses_are_throttled_even_when_they_come_together(hub, browser):
    await browser.sign_in(PASSWORD)
    guess = {"current_password": "a guess", "new_password": "something new"}
    assert (await browser.request("POST", CHANGE, json=guess)).status == 403
    pages = await asyncio.gather(*(browser.sign_in(f"guess {number}") for number in range(10)))
    assert sorted(page.status for page in pages) == [401] * 4 + [429] * 6
    page = await browser.sign_in(PASSWORD)
    assert (page.status, "15 minutes" in page.text) == (429, True)
    assert 0 < int(page.response.headers["Retry-After"]) <= 900
    assert (await browser.request("POST", CHANGE, json={**guess, "current_password": PASSWORD})).status == 429
    assert await browser.is_signed_in()
    hub.clock_offset_s = 15 * 60
    assert (await browser.sign_in(PASSWORD)).status == 303


async def test_a_new_password_ends_the_other_sessions_and_a_reset_ends_all(hub, browser, tmp_path):
    async with browser_of(hub) as other:
        await browser.sign_in(PASSWORD)
        await other.sign_in(PASSWORD)
        page = await browser.request("POST", CHANGE, json={"current_password": PASSWORD, "new_password": "short"})
        assert (page.status, "new_password" in page.text, await other.is_signed_in()) == (422, True, True)
        await browser.request("POST", CHANGE, json={"current_password": PASSWORD, "new_password": "the second "})
        assert (await browser.is_signed_in(), await other.is_signed_in()) == (True, False)

        await browser.request("POST", CHANGE, json={"current_password": "the second ", "new_password": "the third"})
        assert [(await other.sign_in(one)).status for one in ("the second ", "the third")] == [401, 303]

        status, output = await agenthub(tmp_path, "reset-password", typed="the fourth\r\n")
        assert (status, "Admin" in output, "fourth" in output) == (0, True, False)
        assert (await browser.is_signed_in(), await other.is_signed_in()) == (False, False)
        assert (await browser.sign_in("the fourth")).status == 303
