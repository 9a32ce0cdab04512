"""The hub's pages inside Home Assistant."""

import re
from contextlib import asynccontextmanager
from types import SimpleNamespace

import aiohttp
import pytest
from homeassistant.auth.const import GROUP_ID_ADMIN, GROUP_ID_USER

from agenthub.app import running
from agenthub.config.environment import read_environment
from rig.supervisor import PEER, USER_ID
from tests.support.browser import CSRF, browser_of

PREFIX = "/api/hassio_ingress/Xy_1-z"
PAGE = {"Accept": "text/html"}
ROTATE = f"{PREFIX}/api/admin/container-api-key/rotate"


@asynccontextmanager
async def panel(home, supervisor, user):
    """A browser at Home Assistant's address, with the ingress session that any user can get."""
    supervisor.sessions[user.id] = user.id
    async with browser_of(SimpleNamespace(url=home.url), cookies={"ingress_session": user.id}) as browser:
        yield browser


def forged(user):
    return {"X-Ingress-Path": PREFIX, USER_ID: user.id, "X-Forwarded-For": PEER}


@pytest.fixture
async def ada(hass):
    await hass.auth.async_create_user("Owner")
    return await hass.auth.async_create_user("Ada <Admin>", group_ids=[GROUP_ID_ADMIN])


async def test_an_administrator_needs_no_code_or_password(hass, addon, supervisor, home, ada):
    await addon.start()
    async with panel(home, supervisor, ada) as browser:
        assert (await browser.get(f"{PREFIX}/")).leads_to == f"{PREFIX}/setup/"
        step = (await browser.get(f"{PREFIX}/setup/")).leads_to
        assert step == f"{PREFIX}/setup/step/4"
        models = await browser.get(step)
        assert models.response.cookies[CSRF]["path"] == f"{PREFIX}/"
        assert (await browser.send(step, csrf_token="guessed")).status == 403
        finish = await browser.get(step := (await browser.send(step)).leads_to)
        assert "listed as discovered" in finish.text
        status = await browser.get((await browser.send(step)).leads_to)
        assert "Ada &lt;Admin&gt;" in status.source
        assert not re.search("password|Sign out", status.text)
        links = re.findall(r'(?:href|src|action)="([^"]*)"', models.source + finish.source + status.source)
        assert all(link.startswith((f"{PREFIX}/", "#")) for link in links)
        for link in {link for link in links if "/static/" in link}:
            assert (await browser.get(link)).status == 200
        slashed = await browser.get(f"{PREFIX}/api/admin/session/")
        assert slashed.response.headers["Location"] == f"{home.url}{PREFIX}/api/admin/session"
        assert (await (await browser.get(f"{PREFIX}/api/admin/session")).response.json())["method"] == "ingress"

        proxied = {"X-Forwarded-Host": "home.example", "X-Forwarded-Proto": "https"}
        for headers, expected in (
            ({"Origin": "https://elsewhere.example"}, 403),
            ({"Origin": "https://elsewhere.example", **proxied}, 403),
            ({"Origin": addon.url}, 403),
            ({"Origin": "null"}, 403),
            ({"Sec-Fetch-Site": "cross-site"}, 403),
            ({"Origin": home.url}, 200),
            ({"Origin": "https://home.example", **proxied}, 200),
            ({"Origin": "null", "X-CSRF-Token": browser.cookie(CSRF)}, 200),
        ):
            assert (await browser.request("POST", ROTATE, headers=headers)).status == expected, headers

        await hass.auth.async_update_user(ada, group_ids=[GROUP_ID_USER])
        assert (await browser.get(f"{PREFIX}/dashboard")).status == 403


async def test_everyone_else_is_refused(hass, addon, supervisor, home, ada):
    await addon.start()
    guest = await hass.auth.async_create_user("Guest", group_ids=[GROUP_ID_USER])
    former = await hass.auth.async_create_user("Former", group_ids=[GROUP_ID_ADMIN])
    await hass.auth.async_deactivate_user(former)
    for user in (guest, former, SimpleNamespace(id="deleted")):
        async with panel(home, supervisor, user) as browser:
            page = await browser.get(f"{PREFIX}/", headers=PAGE)
            assert (page.status, "Only administrators" in page.text) == (403, True)
            assert (await browser.get(f"{PREFIX}/static/any/hub.css")).status == 200
            assert (await browser.send(f"{PREFIX}/setup/step/4")).status == 403
            for headers in ({}, {USER_ID: ada.id}, {USER_ID.lower(): ada.id}):
                assert (await browser.request("POST", ROTATE, headers=headers)).status == 403

    async with browser_of(addon) as stranger:
        assert (await stranger.get("/api/admin/session", headers=forged(ada))).status == 401
        for path in ("/", "/setup/", "/setup/step/4?code=AAAA-AAAA-AAAA"):
            page = await stranger.get(path, headers=forged(ada))
            assert (page.status, "app's page" in page.text, PREFIX in page.text) == (403, True, False)

    session = f"{addon.url}/api/admin/session"
    for headers, status in ((forged(ada), 200), ({"X-Ingress-Path": PREFIX}, 403), ({USER_ID: ada.id}, 401)):
        async with supervisor.client.get(session, headers=headers) as response:
            assert response.status == status, headers
    with pytest.raises(aiohttp.WSServerHandshakeError):
        await supervisor.client.ws_connect(f"{addon.url}/ws/conversation", headers=forged(guest))

    # With no word from Home Assistant, nobody is an administrator.
    supervisor.core_url = f"{supervisor.url}/gone"
    await addon.restart(wait_until_ready=False)
    async with supervisor.client.get(session, headers=forged(ada)) as response:
        assert response.status == 503


async def test_a_hub_that_is_no_addon_trusts_no_peer(supervisor, home, ada, tmp_path):
    variables = {"AGENTHUB_HA_URL": home.url, "AGENTHUB_HA_TOKEN": home.token, "AGENTHUB_INGRESS_PEER": PEER}
    variables |= {"AGENTHUB_DATA_DIR": str(tmp_path / "hub"), "AGENTHUB_PORT": "0", "SUPERVISOR_TOKEN": "another's"}
    async with (
        running(read_environment(variables)) as hub,
        supervisor.client.get(f"{hub.url}/api/admin/session", headers=forged(ada)) as response,
    ):
        assert response.status == 401
