"""Backing up the data folder and its key, and getting them back."""

import base64
import hashlib
import io
import json
import stat
import tarfile
import time

import pytest
from cryptography.fernet import Fernet
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from agenthub.access.restoring import restore
from agenthub.core.errors import HubError
from agenthub.store.backup import forget_secrets, restore_key, write_backup
from agenthub.store.folder import open_store
from agenthub.store.keys import parse_key
from tests.support.admin import ADMIN, Admin
from tests.support.browser import browser_of
from tests.support.command import agenthub
from tests.support.hub import Hub
from tests.support.voice import sql, voice_of


def contents(folder):
    files = (file for file in folder.rglob("*") if file.is_file() and file.name != "hub.lock")
    return {str(file.relative_to(folder)): file.read_bytes() for file in files}


async def store_secret(folder, name="token", value="s3cret"):
    async with open_store(folder) as store:
        await store.secrets.put(name, value)


async def secret_in(folder, name="token"):
    async with open_store(folder) as store:
        return await store.secrets.get(name)


async def test_a_backup_of_a_running_hub_brings_it_back(hub, tmp_path):
    folder, file = hub.data_dir, tmp_path / "my backup.tar.gz"
    await store_secret(folder)
    for name in ("plugins/_mine.py", "models/big.onnx"):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text("# as it was")
    (folder / "plugins/moved.py").symlink_to(tmp_path / "nowhere.py")
    async with voice_of(hub) as voice, browser_of(hub) as browser:
        await browser.send("/setup/step/1", ADMIN, password="a good password")
        await voice.say("set a pasta timer for 3 hours")
        hub.clock_offset_s = -7200
        await voice.say("turn on the desk lamp for an hour")
        assert len(sql(folder, "SELECT * FROM scheduled")) == 2
        assert (await agenthub(tmp_path, "backup", file))[0] == 0
        assert stat.S_IMODE(file.stat().st_mode) == 0o600
        with tarfile.open(file) as archive:
            assert not [name for name in archive.getnames() if name.startswith(("models", "hub.db-", "hub.lock"))]
        with pytest.raises(HubError, match="File exists"):
            write_backup(folder, file)

        await voice.say("cancel the pasta timer")
        (folder / "plugins/_mine.py").write_text("# changed")
        with pytest.raises(HubError, match="Stop it"):
            await restore(file, folder, time.time)
        await hub.stop()
        before = contents(folder)
        status, output = await agenthub(tmp_path, "restore", file)
        (aside,) = folder.glob("replaced-*")
        assert (status, str(aside) in output, "time has passed: 1" in output) == (0, True, True)
        assert contents(aside) | {"models/big.onnx": (folder / "models/big.onnx").read_bytes()} == before
        assert ((folder / "plugins/_mine.py").read_text(), await secret_in(folder)) == ("# as it was", "s3cret")

        hub.clock_offset_s = 0
        await hub.start()
        assert "pasta" in (await voice.say("what timers are running"))["speech"].lower()
        assert len(sql(folder, "SELECT * FROM scheduled")) == 1
        assert (await browser.is_signed_in(), (await browser.sign_in("a good password")).status) == (False, 303)


def repacked(whole, changes):
    """None takes a file out."""
    with tarfile.open(fileobj=io.BytesIO(whole)) as archive:
        files = {member.name: archive.extractfile(member).read() for member in archive}
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w:gz") as archive:
        for name, data in (files | changes).items():
            if data := data(files[name]) if callable(data) else data:
                (member := tarfile.TarInfo(name)).size = len(data)
                archive.addfile(member, io.BytesIO(data))
    return packed.getvalue()


async def test_a_backup_that_cannot_be_used_changes_nothing(tmp_path):
    folder, file = tmp_path / "hub", tmp_path / "hub" / "backup"
    with pytest.raises(HubError, match="No hub has kept data"):
        write_backup(folder, file)
    await store_secret(folder)
    write_backup(folder, file)
    whole, given, before = file.read_bytes(), tmp_path / "given", contents(folder)
    for data, cause in (
        (b"", "not a backup"),
        (b"some notes", "not a backup"),
        (whole[:-20], "damaged"),
        (whole[:-8] + bytes(4) + whole[-4:], "CRC"),
        (repacked(whole, {"agenthub-backup.json": None}), "not a backup"),
        (repacked(whole, {"agenthub-backup.json": b'{"format": 2}'}), "newer hub"),
        (repacked(whole, {"hub.db": lambda db: db[:60] + (999).to_bytes(4) + db[64:]}), "newer hub"),
        (repacked(whole, {"hub.db": lambda db: db[:-4096] + bytes(4096)}), "damaged"),
        (repacked(whole, {"secrets.key": None}), "key is missing"),
        (repacked(whole, {"secrets.key": Fernet.generate_key()}), "does not open"),
        (repacked(whole, {"../outside": b"x"}), "inside it"),
    ):
        given.write_bytes(data)
        with pytest.raises(HubError, match=cause):
            await restore(given, folder, time.time)
        assert contents(folder) == before
    assert (await restore(file, tmp_path / "new", time.time)).aside is None
    assert (await secret_in(tmp_path / "new"), sorted(contents(tmp_path / "new"))) == (
        "s3cret",
        ["hub.db", "secrets.key"],
    )


async def test_a_damaged_database_is_not_backed_up_and_a_restore_keeps_it(tmp_path):
    folder, file = tmp_path / "hub", tmp_path / "backup"
    await store_secret(folder)
    write_backup(folder, file)
    (folder / "hub.db").write_bytes(damaged := (folder / "hub.db").read_bytes()[:-4096] + bytes(4096))
    with pytest.raises(HubError, match="is damaged"):
        write_backup(folder, tmp_path / "second")
    aside = (await restore(file, folder, time.time)).aside
    assert ((aside / "hub.db").read_bytes(), await secret_in(folder)) == (damaged, "s3cret")


async def test_a_lost_key_destroys_nothing_and_either_copy_brings_it_back(tmp_path, socket_enabled):
    hub, passphrase = Hub(tmp_path / "hub"), " my pässphrase "
    folder, admin, key_file = hub.data_dir, Admin(hub), hub.data_dir / "secrets.key"
    await hub.start(wait_until_ready=False)
    try:
        key = (await admin.get("fernet-key-backup"))["key"]
        await store_secret(folder)
        await admin.post("fernet-key-backup", {"passphrase": " "}, status=422)
        reply = await admin.post("fernet-key-backup", {"passphrase": passphrase})
        key_file.unlink()
        assert "restore-key" in (await admin.get("fernet-key-backup", status=500))["detail"]
    finally:
        await hub.stop()
    data = base64.b64decode(reply["encrypted_key"])
    cipher = AESGCM(hashlib.pbkdf2_hmac("sha256", passphrase.encode(), data[:16], 600_000))
    assert cipher.decrypt(data[16:28], data[28:], None).decode() == key

    for wrong in (None, b"rubbish", Fernet.generate_key()):
        if wrong:
            key_file.write_bytes(wrong)
        before = contents(folder)
        with pytest.raises(HubError, match="restore-key"):
            await store_secret(folder, "another")
        with pytest.raises(HubError, match="restore-key"):
            write_backup(folder, tmp_path / "backup")
        assert (contents(folder), (tmp_path / "backup").exists()) == (before, False)
    for text, cause in ((key[:-9], "not a key"), (wrong.decode(), "does not open"), (json.dumps(reply), "passphrase")):
        with pytest.raises(HubError, match=cause):
            restore_key(folder, parse_key(text, lambda: "a guess"))
    assert contents(folder) == before

    (tmp_path / "key.json").write_text(f"\ufeff{json.dumps(reply, indent=2)}\r\n")
    assert (await agenthub(tmp_path, "restore-key", "key.json", typed=f"{passphrase}\n"))[0] == 0
    assert (await secret_in(folder), wrong in contents(folder).values()) == ("s3cret", True)
    key_file.unlink()
    restore_key(folder, parse_key(f' "{key}"\r\n', input))
    assert (await secret_in(folder), stat.S_IMODE(key_file.stat().st_mode)) == ("s3cret", 0o600)

    with pytest.raises(HubError, match="nothing to give up"):
        forget_secrets(folder)
    key_file.unlink()
    names, aside = forget_secrets(folder)
    await store_secret(folder, "another")
    restore_key(aside, key.encode())
    assert (names, await secret_in(folder), await secret_in(aside)) == (["token"], None, "s3cret")
