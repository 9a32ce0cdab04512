"""A damaged database. `scripts/faults` tries more kinds of damage."""

import sqlite3
from contextlib import closing

import pytest

from tests.support.command import agenthub
from tests.support.voice import sql, voice_of


async def test_a_retry_that_cannot_be_looked_up_neither_acts_nor_denies_the_first_try(home, hub):
    async with voice_of(hub) as voice:
        await voice.say("toggle the desk lamp", turn_id="once")
        with closing(sqlite3.connect(hub.data_dir / "hub.db", isolation_level=None)) as db:
            (version,) = db.execute("PRAGMA schema_version").fetchone()
            db.executescript(
                "PRAGMA writable_schema = ON; UPDATE sqlite_schema SET rootpage = 1e6 WHERE name = 'turns';"
                f"PRAGMA schema_version = {version + 1}"
            )
        speech = (await voice.say("toggle the desk lamp", turn_id="once"))["speech"]
    assert speech.startswith("My database is damaged")
    assert speech.endswith("so please check.")
    assert home.simulated.entities["light.desk"].commands == 1


@pytest.mark.parametrize("harm", [lambda _: b"", lambda db: db[:-8192] + bytes(8192)], ids=["emptied", "pages"])
async def test_no_command_touches_a_database_that_was_damaged_after_a_crash(tmp_path, subtests, harm):
    database, log, key = (tmp_path / "hub" / name for name in ("hub.db", "hub.db-wal", "secrets.key"))
    await agenthub(tmp_path, "secret", "mine", typed="s3cret\n")
    sql(database.parent, "CREATE TABLE last AS SELECT zeroblob(20000)")
    with closing(sqlite3.connect(database, isolation_level=None)) as db:
        db.execute("UPDATE secrets SET name = 'yours'")
        files = {database: harm(database.read_bytes()), log: log.read_bytes()}
    key.rename(tmp_path / "key")
    for command in ("serve", "config", "backup copy", "restore-key key", "forget-secrets"):
        with subtests.test(command):
            for file, content in files.items():
                file.write_bytes(content)
            status, output = await agenthub(tmp_path, *command.split())
            assert (status, "is damaged" in output) == (1, True), output
            assert {file: file.read_bytes() for file in files} == files
