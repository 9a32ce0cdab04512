"""Files and settings that people bring. Each is taken, or is refused and changes nothing."""

import gzip
import io
import json
import shutil
import tarfile
import time

import aiohttp
from cryptography.fernet import Fernet

from agenthub.access.restoring import restore
from agenthub.caches.envelope import read_envelope
from agenthub.config.environment import Environment, read_environment
from agenthub.core.errors import HubError
from agenthub.store.backup import locked_backup, write_backup
from agenthub.store.keys import parse_key
from tests.admin.test_backup import contents, repacked, secret_in, store_secret
from tests.admin.test_caches import GLOWY, envelope, original, planned, route, turn
from tests.fuzz.mutations import NUMBERS, ODDITIES, VALUES
from tests.support.admin import ADMIN
from tests.support.voice import sql

DATES = ("0001-01-01T00:00:00+14:00", "9999-12-31T23:59:59-14:00", "9999-12-31T23:59:59", "1969-12-31T23:59:59Z")
ENVELOPE = envelope(
    routing=[route("what is our little helper up to", "vacuum-agent", created_at="2026-01-01T10:00:00Z", hit_count=3)],
    action=[
        original(GLOWY),
        original("set the desk lamp to 30 percent", data={"brightness_pct": 30, "rgb_color": [255, 0, 0]}),
        original("set the thermostat to 21", "climate/set_temperature", "climate.living", {"temperature": 21}),
        planned("make the desk lamp shiny", turn("Desk Lamp")),
    ],
)


def test_an_envelope_is_read_as_json_reads_it(fuzzer):
    for _ in fuzzer.times(300):
        text = json.dumps(fuzzer.document(ENVELOPE), indent=fuzzer.chance.choice([None, 1]))
        data = fuzzer.chance.choice([text, fuzzer.text(text, '{}[],:"\\0e ')]).encode()
        with fuzzer.trying(data := fuzzer.chance.choice([data, data, fuzzer.data(data)]), HubError):
            entries = [json.loads(text) for _, text in read_envelope(io.BytesIO(data), []) if text]
            assert entries == [one for tier in json.loads(data)["tiers"].values() for one in tier if type(one) is dict]
    fuzzer.report()


async def test_a_refused_cache_or_setting_changes_nothing(hub, admin, fuzzer, caplog):
    async def send(method, path, table, **options):
        before = sql(hub.data_dir, f"SELECT * FROM {table}")
        caplog.clear()
        async with aiohttp.request(method, f"{hub.url}/api/admin/{path}", headers=ADMIN, **options) as response:
            assert response.status < 500, [one.exc_info[1] for one in caplog.records if one.exc_info]
            assert response.ok or sql(hub.data_dir, f"SELECT * FROM {table}") == before, "it changed something"
            return response.ok

    taken = 0
    for _ in fuzzer.times(30):
        tiers = {
            tier: [fuzzer.document(one, VALUES + DATES) for one in entries * 3]
            for tier, entries in ENVELOPE["tiers"].items()
        }
        data = json.dumps(envelope(**tiers)).encode()
        form = aiohttp.FormData({"mode": "replace"})
        form.add_field("file", io.BytesIO(data := fuzzer.chance.choice([data, fuzzer.data(data)])), filename="c.json")
        with fuzzer.trying(data):
            taken += await send("POST", "cache/import", "cache_entries", data=form)
            await admin.get("cache/entries?tier=action")
    assert taken

    # No setting that names a place to connect to, or a model, is tried.
    groups = (await admin.get("settings"))["settings"]
    rows = [row for name in ("general", "schedule", "risk", "memory") for row in groups[name]]
    for row in (fuzzer.chance.choice(rows) for _ in fuzzer.times(40)):
        value = fuzzer.chance.choice([fuzzer.document(row["value"]), fuzzer.chance.choice(NUMBERS)])
        with fuzzer.trying((row["key"], value)):
            await send("PUT", f"settings/{row['key']}", "config_versions", json={"value": value})
            await admin.post("chat/dry-run", {"text": "snooze"})
    fuzzer.report()


async def test_a_backup_is_restored_or_changes_nothing(tmp_path, fuzzer):
    source, folder, file, chance = tmp_path / "source", tmp_path / "hub", tmp_path / "backup", fuzzer.chance
    await store_secret(source)
    write_backup(source, file)
    whole, locked = file.read_bytes(), b"".join(locked_backup(source, ""))
    with tarfile.open(file) as archive:
        manifest = json.load(archive.extractfile("agenthub-backup.json"))

    def in_the_schema(database):
        return fuzzer.data(database[:4096])[:4096] + database[4096:]

    makers = {
        "the file": lambda: fuzzer.data(chance.choice([whole] * 5 + [locked])),
        "the archive": lambda: gzip.compress(fuzzer.data((tar := gzip.decompress(whole))[:3000]) + tar[3000:], 1),
        "the manifest": lambda: repacked(
            whole, {"agenthub-backup.json": json.dumps(fuzzer.document(manifest)).encode()}
        ),
        "a deep manifest": lambda: repacked(whole, {"agenthub-backup.json": b"[" * chance.choice([9, 999_999])}),
        "the database": lambda: repacked(whole, {"hub.db": chance.choice([fuzzer.data, in_the_schema])}),
        "the key": lambda: repacked(whole, {"secrets.key": fuzzer.data}),
        "a name": lambda: repacked(whole, {fuzzer.text("files/a", (*ODDITIES, "hub.db", "x" * 300)): b"x"}),
    }
    for number in fuzzer.times(21):
        shutil.rmtree(folder, ignore_errors=True)
        shutil.copytree(source, folder)
        before, (what, make) = contents(folder), [*makers.items()][number % len(makers)]
        file.write_bytes(make())
        with fuzzer.trying((number, what)):
            try:
                await restore(file, folder, time.time)
            except HubError:
                assert contents(folder) == before, "it changed something"
            else:
                assert await secret_in(folder) == "s3cret"
    fuzzer.report()


def test_a_key_or_a_variable_is_taken_or_refused(fuzzer):
    key, names = Fernet.generate_key().decode(), [f"AGENTHUB_{name.upper()}" for name in Environment.model_fields]
    names = [name for name in names if "SUPERVISOR" not in name]
    values = ("http://127.0.0.1:8123/", "[::1]", "8080", "debug", "~/data", "openai/model", key)
    for _ in fuzzer.times(300):
        text = fuzzer.chance.choice([key, json.dumps(fuzzer.document({"key": key})), "[" * 100_000])
        with fuzzer.trying(text := fuzzer.text(text), HubError):
            Fernet(parse_key(text, str))
        variables = {fuzzer.chance.choice(names): fuzzer.text(fuzzer.chance.choice(values), ODDITIES[1:] + NUMBERS)}
        with fuzzer.trying(variables, HubError):
            read_environment(variables)
    fuzzer.report()
