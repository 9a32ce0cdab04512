"""A database that is damaged while the hub runs. `scripts/faults` tries more kinds of damage."""

import sqlite3
from contextlib import closing

from tests.support.voice import voice_of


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
