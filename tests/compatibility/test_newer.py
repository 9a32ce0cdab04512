"""Data that a newer hub has left is refused, and stays as it is."""

import hashlib
import shutil
import sqlite3
import time
from contextlib import closing

import pytest

from agenthub.access.restoring import restore
from agenthub.core.errors import SetupError
from agenthub.store.backup import write_backup
from agenthub.store.folder import open_store
from tests.compatibility.records import RELEASES, unpack
from tests.support.command import agenthub
from tests.support.hub import Hub
from tests.support.manage import Client

CONFIG = "INSERT INTO config_versions VALUES (999, 0, '{}')".format
NEWER = {
    "database": ("hub.db", "PRAGMA user_version = 999", r"hub\.db has format 999"),
    "index": ("index/passages.db", "PRAGMA user_version = 999", r"passages\.db has format 999"),
    "setting": ("hub.db", CONFIG('{"teleporter": {}}'), "config does not fit.*teleporter"),
    "value": ("hub.db", CONFIG('{"risk": {"confirm": "twice"}}'), "config does not fit.*risk.confirm"),
}


def hashes(folder):
    return {one: one.is_file() and hashlib.sha256(one.read_bytes()).hexdigest() for one in folder.rglob("*")}


@pytest.fixture
async def folder(tmp_path):
    """In this version's format."""
    async with open_store(unpack(RELEASES[-1], tmp_path / "present")):
        return tmp_path / "present"


def made_newer(folder, kind, *, crashed=False):
    """Give a copy. After a crash, the change is only in the database's log."""
    name, change, _ = NEWER[kind]
    with closing(sqlite3.connect(folder / name, isolation_level=None)) as db:
        db.execute(change)
        if not crashed:
            db.close()
        copy = shutil.copytree(folder, folder.with_name("hub"))
    assert (copy / f"{name}-wal").exists() == crashed
    return copy


def test_every_database_in_the_folder_is_tried_here(folder):
    databases = (one for one in folder.rglob("*") if one.is_file() and one.read_bytes().startswith(b"SQLite format"))
    assert {str(one.relative_to(folder)) for one in databases} == {name for name, _, _ in NEWER.values()}


@pytest.mark.parametrize("crashed", [False, True])
@pytest.mark.parametrize("kind", NEWER)
async def test_the_hub_does_not_start_and_changes_no_byte(folder, kind, crashed, socket_enabled):
    hub = Hub(made_newer(folder, kind, crashed=crashed))
    (hub.data_dir / "hub.lock").unlink()
    before = hashes(hub.data_dir)
    try:
        with pytest.raises(SetupError, match=f"{NEWER[kind][2]}.*Install the newer hub again"):
            await hub.start(wait_until_ready=False)
    finally:
        await hub.stop()
    assert hashes(hub.data_dir) == before


async def test_a_command_changes_no_byte_either(folder, tmp_path):
    before = hashes(newer := made_newer(folder, "setting", crashed=True))
    status, output = await agenthub(tmp_path, "secret", "other", typed="a fake one")
    assert (status, "newer hub" in output, hashes(newer)) == (1, True, before)


@pytest.mark.parametrize("kind", ["database", "setting"])
async def test_a_newer_backup_changes_no_byte(folder, kind, tmp_path):
    write_backup(made_newer(folder, kind), backup := tmp_path / "backup")
    before = hashes(own := unpack(RELEASES[-1], tmp_path / "own"))
    with pytest.raises(SetupError, match=r"newer hub|does not fit this version"):
        await restore(backup, own, time.time)
    assert hashes(own) == before


async def test_an_earlier_backup_is_the_way_back_and_the_newer_data_is_kept(folder, tmp_path, socket_enabled):
    write_backup(folder, backup := tmp_path / "backup")
    hub = Hub(made_newer(folder, "index"))
    index = (hub.data_dir / "index/passages.db").read_bytes()
    restored = await restore(backup, hub.data_dir, time.time)
    assert (restored.aside / "index/passages.db").read_bytes() == index
    try:
        await hub.start(wait_until_ready=False)
        assert (await Client(hub).get("storage/memories"))["total"] == 2
    finally:
        await hub.stop()
