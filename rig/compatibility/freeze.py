"""Records this version's data folder, a backup of it, and its interfaces, in tests/compatibility/releases."""

import argparse
import base64
import json
import logging
import re
import shutil
import sqlite3
import subprocess
import sys
import tarfile
import tempfile
import time
from contextlib import closing
from pathlib import Path

import aiohttp
import yaml

from agenthub import __version__
from rig.case_files import load
from rig.client import connect
from rig.compatibility.breaks import Json, breaks
from rig.compatibility.household import PROVIDER_KEY, Household
from rig.compatibility.readings import READINGS, narrowed
from rig.errors import RigError
from rig.hub import PROGRAM, run_hub
from rig.instance import ROOT, home_assistant
from rig.instant_model import instant_model
from rig.process import run_main

RELEASES = ROOT / "tests/compatibility/releases"
HOME = Path(__file__).with_name("home.yaml")
LARGEST_ARCHIVE_BYTES = 200_000
FAKE_KEY = base64.urlsafe_b64encode(b"a fake key, for test data alone.")
_PASSING = {"cache_losses"}
"""Tables whose rows move on within minutes."""


def _agenthub(data: Path, *arguments: str | Path, typed: str = "") -> None:
    variables = {"AGENTHUB_DATA_DIR": str(data)}
    done = subprocess.run([PROGRAM, *arguments], input=typed, env=variables, capture_output=True, text=True)
    if done.returncode:
        raise RigError(done.stderr)


def _prepare(data: Path) -> None:
    (data / "plugins").mkdir(parents=True)
    shutil.copy(ROOT / "examples/plugins/pet_feeding.py", data / "plugins")
    _agenthub(data, "config", "models.providers.openai.key_secret=fake")
    _agenthub(data, "restore-key", typed=FAKE_KEY.decode())
    _agenthub(data, "secret", "fake", typed=PROVIDER_KEY)


async def _use_a_hub(work: Path) -> tuple[Json, Json]:
    """Give what a later hub must read back, and the OpenAPI document."""
    async with instant_model() as model, home_assistant(load(HOME).home, work) as instance:
        settings = "models.default=openai/instant", f"models.providers.openai.api_base={model.url}"
        async with (
            run_hub(instance, work, settings=settings) as hub,
            connect(instance) as home,
            aiohttp.ClientSession(hub.url, headers={"Authorization": f"Bearer {hub.admin_token}"}) as http,
        ):
            household = Household(http, home, model)
            openapi, known = await household.ask("GET", "/openapi.json"), await household.live()
            readings, faults = {}, []
            for template, fields in READINGS.items():
                reply = await household.ask("GET", path := template.format_map(known))
                readings[path] = narrowed(reply, fields.split())
                if missing := [one for one in fields.split() if f'"{one}":' not in json.dumps(readings[path])]:
                    faults.append(f"{path} gives no {', '.join(missing)}: {json.dumps(reply)}")
            if faults:
                raise RigError("\n".join(faults))
            spec = yaml.safe_load(HOME.read_text(encoding="utf-8"))["home"]
            return {"made_at": time.time(), "home": spec, "known": known, "readings": readings}, openapi


def _pack(data: Path, archive: Path) -> None:
    def anonymous(member: tarfile.TarInfo) -> tarfile.TarInfo | None:
        return None if "__pycache__" in member.name else member.replace(uid=0, gid=0, uname="", gname="", deep=False)

    with tarfile.open(archive, "w:gz") as packed:
        for entry in sorted(data.iterdir()):
            packed.add(entry, entry.name, filter=anonymous)


def _check(archive: Path, work: Path) -> None:
    if archive.stat().st_size > LARGEST_ARCHIVE_BYTES:
        raise RigError(f"{archive.name} is larger than {LARGEST_ARCHIVE_BYTES} bytes")
    paths = re.compile("|".join(re.escape(f"{one}/") for one in (work, ROOT, Path.home())).encode())
    with tarfile.open(archive) as packed:
        for member in packed:
            if (content := packed.extractfile(member)) and paths.search(content.read()):
                raise RigError(f"{member.name} holds a path of this machine")


def _empty_tables(data: Path) -> list[str]:
    with closing(sqlite3.connect(data / "hub.db")) as db:
        tables = {name for (name,) in db.execute("SELECT name FROM sqlite_schema WHERE type = 'table'")}
        return [name for name in sorted(tables - _PASSING) if not db.execute(f"SELECT 1 FROM {name}").fetchone()]


def _interfaces(openapi: Json) -> str:
    # Importing the integration has Home Assistant report that libturbojpeg is missing, and nothing here uses it.
    logging.getLogger("homeassistant.components.camera.img_util").setLevel(logging.CRITICAL)
    from rig.compatibility.interfaces import describe  # noqa: PLC0415

    return describe(openapi).text()


def _store(work: Path, expected: Json, openapi: Json) -> None:
    data, made, release = work / "hub-data", work / "release", RELEASES / __version__
    made.mkdir()
    _pack(data, made / "data.tar.gz")
    _agenthub(data, "backup", made / "backup.tar.gz")
    for archive in made.iterdir():
        _check(archive, work)
    (made / "expected.json").write_text(json.dumps(expected, indent=1) + "\n")
    (made / "interfaces.json").write_text(text := _interfaces(openapi))
    if (earlier := release / "interfaces.json").exists():
        for one in breaks(json.loads(earlier.read_text()), json.loads(text)):
            print(f"Breaks with the record that it replaces: {one}")
    shutil.copytree(made, release, copy_function=shutil.copyfile, dirs_exist_ok=True)
    print(f"Wrote {release.relative_to(ROOT)}.")
    if empty := _empty_tables(data):
        raise RigError(f"these tables have no rows: {', '.join(empty)}. Use them in rig/compatibility/household.py")


def _refuse_if_released() -> None:
    if subprocess.run(["git", "tag", "--list", f"v{__version__}"], cwd=ROOT, capture_output=True).stdout:
        raise RigError(f"{__version__} is released, so its record stays as it is. Raise the version first")


async def _freeze() -> None:
    _refuse_if_released()
    with tempfile.TemporaryDirectory(prefix="agenthub-freeze-") as folder:
        _prepare((work := Path(folder)) / "hub-data")
        _store(work, *await _use_a_hub(work))


if __name__ == "__main__":
    argparse.ArgumentParser(prog="scripts/freeze", description=__doc__).parse_args()
    sys.exit(run_main("freeze", _freeze()))
