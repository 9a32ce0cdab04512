"""The `agenthub` command: starting, stopping, connecting and configuring."""

import json
import logging
import re
import socket
import stat

import pytest
from homeassistant.auth.const import GROUP_ID_USER

from agenthub.config.environment import read_environment
from agenthub.core.errors import SetupError
from agenthub.core.logs import RedactingFormatter
from agenthub.store.database import migration_scripts
from tests.support.command import agenthub, serving
from tests.support.home import token_for
from tests.support.hub import ADMIN_TOKEN, API_KEY, Hub, eventually
from tests.support.voice import break_database, close_code, exchange, sql, voice_of

pytestmark = pytest.mark.usefixtures("socket_enabled")


def files_in(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


async def test_with_nothing_set_it_starts_and_says_what_to_do(tmp_path):
    assert (read_environment({}).host, read_environment({}).port) == ("127.0.0.1", 8080)
    # The port alone is set, because another program may have the default one.
    async with serving(tmp_path, data_dir=None) as hub, voice_of(hub) as voice:
        await hub.says("agenthub connect")
        assert "agenthub connect" in (await voice.get("/ready"))[1]["detail"]
        assert (await voice.post({"text": "hello"}))[0].status == 403
        status, output = await agenthub(tmp_path, "serve", data_dir=None)
        assert (status, "Another hub" in output) == (1, True)
        hub.process.terminate()
        assert await hub.status() == 0
    assert (tmp_path / ".local/share/agenthub/hub.db").exists()


async def test_sigterm_ends_it_cleanly_and_the_log_holds_no_secret(home, tmp_path):
    secrets = {"ha_token": home.token, "api_key": API_KEY, "admin_token": ADMIN_TOKEN}
    async with serving(tmp_path, ha_url=home.url, log_level="debug", **secrets) as hub, voice_of(hub) as voice:
        await hub.says("Mirrored")
        assert (await voice.get("/api/health"))[1]["log_level"] == "DEBUG"
        async with voice.socket("?token=mistyped-key", {}) as refused:
            assert await close_code(refused) == 4401
        async with voice.socket(f"?token={API_KEY}", {}) as kept:
            for text in ("unlock the cellar hatch", "73914"):
                await exchange(kept, {"text": text, "conversation_id": "talk"})
            assert home.hass.states.get("lock.safe").state == "unlocked"
            break_database(tmp_path / "hub", "INSERT ON turns")
            assert (await voice.post({"text": f"my key is {API_KEY}"}))[0].status == 500
            hub.process.terminate()
            assert await close_code(kept) == 1000
        assert await hub.status() == 0
    assert [text for text in (*secrets.values(), "mistyped-key", "73914", "Traceback") if text in hub.output] == []


def test_secrets_are_taken_out_of_any_log_line():
    formatter = RedactingFormatter()
    formatter.hide(["s3/cret"])
    line = "GET /ws?a=1&token=one Authorization: Bearer two X-Container-API-Key: three s3%2Fcret"
    error = ValueError("s3/cret")
    logged = formatter.format(logging.makeLogRecord({"msg": line, "exc_info": (ValueError, error, None)}))
    assert not re.search(r"\b(one|two|three)\b|cret", logged)
    assert logged.count("[redacted]") == 5


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("PORT", "eighty"),
        ("PORT", "70000"),
        ("HA_URL", "ftp://home"),
        ("HA_URL", "home:port"),
        ("HA_URL", "http://me:hunter2@home"),
        ("LOG_LEVEL", "loud"),
        ("DATA_DIR", "~no-such-user/hub"),
        ("ADMIN_TOKEN", "hunter2"),
    ],
)
def test_a_bad_variable_is_named(name, value):
    with pytest.raises(SetupError, match=f"AGENTHUB_{name}") as raised:
        read_environment({"AGENTHUB_API_KEY": "hunter2", f"AGENTHUB_{name}": value})
    assert "hunter2" not in str(raised.value)


def test_variables_are_taken_as_people_type_them():
    typed = {"HA_URL": " HTTP://Home.local:8123/lovelace/0 ", "PORT": "", "API_KEY": "key\r", "HOST": "[::1]"}
    read = read_environment({f"AGENTHUB_{name}": value for name, value in typed.items()})
    assert (read.ha_url, read.port, read.host) == ("http://home.local:8123", 8080, "::1")
    assert read.api_key.get_secret_value() == "key"


async def test_what_stops_it_from_starting_is_named(tmp_path):
    (tmp_path / "file").touch()
    with socket.create_server(("127.0.0.1", 0)) as busy:
        for variables, cause in (
            ({"port": busy.getsockname()[1]}, "already in use"),
            ({"port": "eighty"}, "AGENTHUB_PORT"),
            ({"data_dir": tmp_path / "file"}, "AGENTHUB_DATA_DIR"),
        ):
            status, output = await agenthub(tmp_path, "serve", **variables)
            assert (status, cause in output) == (1, True), output


@pytest.mark.parametrize("last", ["0002_twin.sql", "0004_gap.sql"])
def test_migrations_must_use_each_number_once(tmp_path, last):
    for name in ("0001_first.sql", "0002_second.sql", last):
        (tmp_path / name).touch()
    with pytest.raises(SetupError, match=last):
        migration_scripts(tmp_path)


@pytest.mark.parametrize("harm", ["newer", "overwritten", "truncated", "a page lost"])
async def test_a_database_that_cannot_be_used_is_left_alone(tmp_path, harm):
    hub, database = Hub(tmp_path), tmp_path / "hub.db"
    await hub.start(wait_until_ready=False)
    await hub.stop()
    whole = database.read_bytes()
    if harm == "newer":
        sql(tmp_path, "PRAGMA user_version = 999")
    else:
        harmed = {"overwritten": b"not a database" * 99, "truncated": whole[:9000]}
        database.write_bytes(harmed.get(harm, whole[:-4096] + bytes(4096)))
    before = files_in(tmp_path)
    try:
        with pytest.raises(SetupError, match=r"hub\.db.*left as it is"):
            await hub.start(wait_until_ready=False)
    finally:
        await hub.stop()
    assert files_in(tmp_path) == before


# When Home Assistant closes a socket first, its server leaves the heartbeat's timer behind.
@pytest.mark.parametrize("expected_lingering_timers", [True])
async def test_a_login_that_fails_is_explained(home, hub, tmp_path):
    user = await home.hass.auth.async_create_user("Ann", group_ids=[GROUP_ID_USER])
    other = Hub(tmp_path / "other")
    async with voice_of(other) as voice:
        for other.ha_url, other.ha_token, cause in (
            (home.url, "stale", "refused the access token"),
            (home.url, await token_for(home.hass, user), "not an administrator"),
            (hub.url, home.token, "does not answer as Home Assistant"),
            (home.url, None, "AGENTHUB_HA_TOKEN"),
        ):

            async def explained(cause=cause):
                return cause in (await voice.get("/ready"))[1]["detail"]

            await other.start(wait_until_ready=False)
            try:
                assert await eventually(explained)
            finally:
                await other.stop()


async def test_connect_stores_secrets_that_only_its_key_file_opens(home, tmp_path):
    folder = tmp_path / "hub"
    status, output = await agenthub(tmp_path, "connect", home.url, typed="stale\n")
    assert (status, "refused the access token" in output, sql(folder, "SELECT * FROM secrets")) == (1, True, [])

    async def connect(*arguments, **variables):
        typed = f" {home.url.removeprefix('http://')}/profile/security\r\n{home.token} \r\n"
        return await agenthub(tmp_path, "connect", *arguments, typed=typed, **variables)

    async def opens(key):
        hub = Hub(folder, api_key=None)
        await hub.start()
        async with voice_of(hub) as voice:
            response, _ = await voice.post({"text": "toggle the desk lamp"}, headers={"X-Container-API-Key": key})
        await hub.stop()
        return response.status == 200

    status, output = await connect()
    key = re.search(r"only now: (\S+)", output)[1]
    status, output = await connect(api_key="from-a-variable")
    assert (status, key in output, "AGENTHUB_API_KEY" in output) == (0, False, True)
    assert await opens(key)
    assert not [name for name, data in files_in(folder).items() if key.encode() in data or home.token.encode() in data]
    assert {stat.S_IMODE((folder / name).stat().st_mode) for name in ("hub.db", "secrets.key")} == {0o600}

    (folder / "secrets.key").unlink()
    status, output = await agenthub(tmp_path, "serve")
    assert (status, "secrets.key is missing" in output, "connect --new-key" in output) == (1, True, True)
    status, output = await connect("--new-key")
    assert (await opens(key), await opens(re.search(r"only now: (\S+)", output)[1])) == (False, True)


async def test_config_reads_writes_and_refuses(tmp_path):
    changes = ("risk.confirm = always", "api.turns_per_minute=90", 'risk.risky_entities=["Switch.Oven"]')
    assert (await agenthub(tmp_path, "config", *changes))[0] == 0
    for change, cause in (
        ("risk.confirm=sometimes", "'inferred'"),
        ("risk.confrim=never", "risk.confrim"),
        ("language.main=en", "not a section"),
        ("risk.confirm", "PATH=VALUE"),
    ):
        status, output = await agenthub(tmp_path, "config", "retention_days=7", change)
        assert (status, cause in output) == (1, True), output
    config = json.loads((await agenthub(tmp_path, "config"))[1])
    assert (config["risk"]["confirm"], config["risk"]["risky_entities"]) == ("always", ["switch.oven"])
    assert (config["api"]["turns_per_minute"], config["retention_days"]) == (90, 30)
