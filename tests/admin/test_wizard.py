"""The set-up wizard, as a browser without scripts goes through it."""

import asyncio
import json
import re
import socket
import ssl
from datetime import UTC, datetime, timedelta

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from cryptography import x509
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from homeassistant.auth.const import GROUP_ID_USER

from rig.scripted_model import fails, says, scripted_model
from tests.support.admin import ADMIN
from tests.support.home import token_for
from tests.support.hub import API_KEY, Hub, eventually
from tests.support.voice import KEY, sql
from tests.support.world import World, add_integration

PASSWORD = "a good password"


@pytest.fixture
async def hub(tmp_path, socket_enabled):
    """Nothing is set, and it is not started."""
    hub = Hub(tmp_path / "hub", api_key=None)
    yield hub
    await hub.stop()


def invitation(hub, caplog):
    return re.findall(rf"{hub.url}(/setup/\?code=(\S+))", caplog.text)[-1]


def key_on(page):
    return (found := re.search(r'id="api_key" value="(.+?)"', page.source)) and found[1]


def wizard_routes(hub):
    return [(one.method, one.path.replace("{n}", "1")) for one in hub.routes if one.path.startswith("/setup")]


async def test_from_the_link_in_the_log_to_a_light(home, hub, browser, caplog):
    await hub.start(wait_until_ready=False)
    assert (await browser.get("/")).leads_to == "/setup/"
    assert (await browser.get(invitation(hub, caplog)[0])).leads_to == "/setup/step/1"
    page = await browser.get("/setup/step/1")
    for path in re.findall(r'"(/static/.+?)"', page.source):
        assert (await browser.get(path)).status == 200
    page = await browser.send("/setup/step/1", username="Ann", password="shorty")
    assert (page.status, 'value="Ann"' in page.source, "shorty" in page.source) == (422, True, False)

    await hub.restart(wait_until_ready=False)
    assert (await browser.send("/setup/step/1", username="Ann", password=PASSWORD)).leads_to == "/setup/step/2"
    assert (await browser.send("/setup/step/5")).leads_to == "/setup/step/2"
    pasted = f" {home.url.removeprefix('http://')}/lovelace/0/ "
    page = await browser.send("/setup/step/2", ha_url=pasted, ha_token="mistyped")
    assert ("refused the access token" in page.text, pasted in page.text, "mistyped" in page.text) == (
        True,
        True,
        False,
    )
    assert (await browser.get("/setup/")).leads_to == "/setup/step/2"
    page = await browser.send("/setup/step/2", ha_url=pasted, ha_token=f" {home.token}\r\n")
    assert page.leads_to == "/setup/step/3"
    await eventually(hub.is_ready)

    lost = key_on(await browser.send("/setup/step/3"))
    reloaded = await browser.send("/setup/step/3")
    assert lost not in reloaded.source
    replaces = re.search(r'name="replaces" value="(.+?)"', reloaded.source)[1]
    key = key_on(await browser.send("/setup/step/3", replaces=replaces))
    assert key_on(await browser.send("/setup/step/3", replaces=replaces)) is None
    assert (await browser.get("/api/health", headers={"X-Container-API-Key": lost})).status == 403

    await hub.restart()
    assert (await browser.get("/setup/")).leads_to == "/setup/step/4"
    skipped = await browser.send("/setup/step/4", openrouter_key=" ", custom_provider_headers="{}")
    assert skipped.leads_to == "/setup/step/5"
    assert hub.url in (await browser.get("/setup/step/5")).text
    assert (await browser.send("/setup/step/5")).leads_to == "/dashboard"
    assert "Next, in Home Assistant" in (await browser.get("/dashboard")).text

    entry = await add_integration(home.hass, hub.url, key)
    world = World(home, hub, entry)
    await world.say("turn on the desk lamp")
    assert world.state("light.desk") == "on"
    assert "Next, in Home Assistant" not in (await browser.get("/dashboard")).text
    await home.hass.config_entries.async_unload(entry.entry_id)

    takeover = {"code": invitation(hub, caplog)[1], "username": "Eve", "password": "another password"}
    for method, path in wizard_routes(hub):
        if method == "GET":
            assert (await browser.get(path, headers=ADMIN)).leads_to == "/dashboard"
        else:
            assert (await browser.send(path, ADMIN, **takeover)).status == 403
    caplog.clear()
    await hub.restart()
    assert "code=" not in caplog.text
    assert (await browser.sign_in(PASSWORD, "Ann")).leads_to == "/dashboard"


async def test_a_stranger_needs_the_code_and_settled_steps_are_skipped(hub, browser, caplog):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        hub.ha_url, hub.ha_token, hub.api_key = f"http://127.0.0.1:{closed.getsockname()[1]}", "a-token", API_KEY
        await hub.start(wait_until_ready=False)
        code = invitation(hub, caplog)[1]
        assert "Set-up code" in (await browser.get("/setup/")).text
        for method, path in wizard_routes(hub):
            if method == "POST":
                assert (await browser.send(path, password=PASSWORD)).status == 401
                assert (await browser.send(path, KEY, password=PASSWORD)).status == 403
                assert (await browser.send(path, code=code, password=PASSWORD, csrf_token="")).status == 403
            else:
                assert "Set-up code" in (await browser.get(path)).text
        assert [(await browser.get(f"/setup/?code=é{guess}")).status for guess in range(6)] == [403] * 5 + [429]
        assert (await browser.send("/setup/", code=code)).status == 429
        assert sql(hub.data_dir, "SELECT * FROM admin_account") == []
        assert (await browser.get("/setup/", headers=ADMIN)).leads_to == "/setup/step/1"

        hub.clock_offset_s = 15 * 60
        assert (await browser.send("/setup/", code=f" {code.lower().replace('-', ' ', 1)} ")).status == 303
        assert not await browser.is_signed_in()
        assert (await browser.send("/setup/step/1", password=PASSWORD)).leads_to == "/setup/step/4"
        assert (await browser.get("/setup/step/2")).leads_to == "/setup/step/4"
        assert (await browser.send("/setup/step/3")).leads_to == "/setup/step/4"
        assert (await browser.get("/setup/step/6")).status == 404
        assert "AGENTHUB_API_KEY" in (await browser.get("/setup/step/5")).text
        await browser.send("/setup/step/5")
        assert "Not connected" in (await browser.get("/dashboard")).text
        await hub.stop()


@pytest.fixture
async def tls_port(tmp_path, socket_enabled):
    """Of a server whose certificate nobody vouches for."""
    key, name, now = Ed25519PrivateKey.generate(), x509.Name.from_rfc4514_string("CN=test"), datetime.now(UTC)
    certificate = x509.CertificateBuilder(name, name, key.public_key(), 1, now, now + timedelta(days=1)).sign(key, None)
    pem, file = serialization.Encoding.PEM, tmp_path / "server.pem"
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    file.write_bytes(secret + certificate.public_bytes(pem))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(file)
    # In debug mode, each handshake that fails would fail the test.
    asyncio.get_running_loop().set_debug(False)
    server = TestServer(web.Application())
    await server.start_server(ssl=context)
    yield server.port
    await server.close()


async def test_the_connection_test_names_the_cause(home, hub, browser, tls_port):
    await hub.start(wait_until_ready=False)
    user = await home.hass.auth.async_create_user("Ann", group_ids=[GROUP_ID_USER])
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        for url, token, cause in (
            (f"127.0.0.1:{closed.getsockname()[1]}", home.token, "Check the address and the port"),
            ("my home", home.token, "must be an address"),
            (hub.url, home.token, "does not answer as Home Assistant"),
            (hub.url.replace("http", "https"), home.token, "try the address with http://"),
            (f"127.0.0.1:{tls_port}", home.token, "Write the address with https://"),
            (f"https://127.0.0.1:{tls_port}", home.token, "its certificate"),
            (home.url, "", "ha_token"),
            (home.url, "stale", "refused the access token"),
            (home.url, await token_for(home.hass, user), "not an administrator"),
        ):
            verdict = json.loads((await browser.send("/setup/test/ha", ADMIN, ha_url=url, ha_token=token)).source)
            assert (verdict["status"], cause in verdict["detail"]) == ("error", True), verdict
    right = {"ha_url": home.url, "ha_token": home.token}
    assert '"ok"' in (await browser.request("POST", "/setup/test/ha", json=right, headers=ADMIN)).source
    assert "It works" in (await browser.send("/setup/test/ha", {**ADMIN, "Accept": "text/html"}, **right)).text
    assert sql(hub.data_dir, "SELECT * FROM secrets") == []


async def test_a_provider_is_tested_and_then_answers_a_turn(home, hub, browser):
    hub.ha_url, hub.ha_token, hub.api_key = home.url, home.token, API_KEY
    await hub.start()
    async with scripted_model() as model:
        typed = {"url": model.url, "key": " s3cret-key ", "headers": '{"X-Team": "s3cret-team"}', "model": "mine"}
        form = {f"custom_provider_{part}": value for part, value in typed.items()}
        for answer, said in ((fails(401), "refused the API key"), (fails(404), "Unknown model"), (says("OK"), '"ok"')):
            model.default = answer
            assert said in (await browser.send("/setup/test/llm", ADMIN, provider="custom_openai", **form)).source

        for name, value in (("ollama_url", "not an address"), ("custom_provider_headers", "s3cret")):
            page = await browser.send("/setup/step/4", ADMIN, **{**form, name: value})
            assert (page.status, f'id="{name}-fault"' in page.source) == (422, True)
            assert (model.url in page.text, "s3cret" in page.text) == (True, False)
        assert sql(hub.data_dir, "SELECT * FROM secrets") == []

        assert model.headers[-1]["X-Team"] == "s3cret-team"
        form["custom_provider_headers"] = " X-Team: s3cret:team "
        assert (await browser.send("/setup/step/4", ADMIN, **form)).leads_to == "/setup/step/1"
        model.default = says("Paris.")
        question = {"text": "what is the capital of France"}
        assert "Paris" in (await browser.request("POST", "/api/conversation", json=question, headers=KEY)).source
        assert (model.headers[-1]["Authorization"], model.headers[-1]["X-Team"]) == ("Bearer s3cret-key", "s3cret:team")
