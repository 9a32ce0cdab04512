"""A disk that is full for the hub alone, and files that are damaged."""

import resource
import sqlite3
import sys
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import aiohttp

from rig.faults.ledger import Promise
from rig.faults.scene import Moment, Scene
from rig.faults.stage import Stage, name_of, until

PAGE_BYTES = 4096
LOG_HEADER_BYTES, FRAME_BYTES = 32, 24 + PAGE_BYTES
NO_ROOM_BYTES = 2048
"""Less than one page, and enough for the rig's own notes."""
MOST_SPARE_FRAMES = 100
RING_S = 15
_RESTING_TABLE = "ignored_findings"
"""Nothing here writes to it, so its pages are never in the log. The check-up reads it."""


def limit_files(pid: int, size: int | None) -> None:
    """No write of that process gets past this offset in any file. None lifts the limit."""
    _, hard = resource.prlimit(pid, resource.RLIMIT_FSIZE)
    resource.prlimit(pid, resource.RLIMIT_FSIZE, (hard if size is None else size, hard))


def _frames(stage: Stage) -> int:
    """How many frames of the log are in use, from the header of its index."""
    return int.from_bytes((stage.data / "hub.db-shm").read_bytes()[16:20], sys.byteorder)


async def full_disk(scene: Scene) -> None:
    """The room runs out in the middle of the requests, and then there is none at all."""
    stage, require = scene.stage, scene.injection.require
    spare = scene.chance.randrange(MOST_SPARE_FRAMES * FRAME_BYTES)
    limit_files(stage.hub.pid, LOG_HEADER_BYTES + _frames(stage) * FRAME_BYTES + spare)
    await scene.play(Moment.DURING)
    limit_files(stage.hub.pid, NO_ROOM_BYTES)
    await scene.answered()
    await _refuses_and_rings(scene, "disk is full")
    limit_files(stage.hub.pid, None)

    async def is_well() -> bool:
        return bool((await stage.health("database"))["status"] == "healthy")

    require(await until(is_well), Promise.RECOVERY, "the database stays unhealthy")


async def _refuses_and_rings(scene: Scene, cause: str) -> None:
    async def has_rung() -> int:
        scene.ledger.read()
        return scene.ledger.times_told(scene.timer.key)

    wish = scene.lamp(Promise.AT_MOST_ONCE)
    await scene.say(wish, f"toggle the {name_of(wish.key)}")
    wish.require(cause in wish.said, Promise.RECOVERY)
    health = await scene.stage.health("database")
    scene.injection.require(cause in str(health["detail"]), Promise.RECOVERY, f"its health is {health}")
    scene.timer.require(await until(has_rung, RING_S), Promise.NOTHING_LOST, "It did not ring.")


def _contents(stage: Stage) -> dict[Path, bytes]:
    return {file: file.read_bytes() for file in (stage.data / "hub.db", stage.data / "hub.db-wal") if file.exists()}


def _resting_pages(stage: Stage) -> list[int]:
    with closing(sqlite3.connect(f"{(stage.data / 'hub.db').as_uri()}?mode=ro", uri=True)) as db:
        rows = db.execute("SELECT rootpage FROM sqlite_master WHERE tbl_name = ?", (_RESTING_TABLE,))
        return [(page - 1) * PAGE_BYTES for (page,) in rows]


def _overwrite(file: Path, offset: int, content: bytes) -> None:
    with file.open("r+b") as opened:
        opened.seek(offset)
        opened.write(content)


async def _does_not_start(scene: Scene, damaged: dict[Path, bytes]) -> None:
    stage, require = scene.stage, scene.injection.require

    async def has_spoken() -> bool:
        return stage.hub.returncode is not None or "listens on" in stage.log.read_text()

    await stage.launch_hub()
    await until(has_spoken)
    told = stage.log.read_text()
    require(stage.hub.returncode == 1 and "restore a backup" in told, Promise.RECOVERY, f"the hub said {told!r}")
    await stage.stop_hub()
    require(_contents(stage) == damaged, Promise.NOTHING_LOST, "the damaged files were changed")


async def damage_at_rest(scene: Scene) -> None:
    """After a crash. The files are then put back as they were, so that nothing may be missing."""
    stage, chance, database = scene.stage, scene.chance, scene.stage.data / "hub.db"
    page = _resting_pages(stage)[0]
    await scene.play(Moment.ANY)
    await stage.stop_hub(kill=True)
    sound, log = _contents(stage), stage.data / "hub.db-wal"
    frame = LOG_HEADER_BYTES + chance.randrange(max(1, _frames(stage) - 1)) * FRAME_BYTES
    harms: dict[str, Callable[[], object]] = {
        "a page": lambda: _overwrite(database, page, bytes(PAGE_BYTES)),
        "cut short": lambda: database.write_bytes(sound[database][: chance.randrange(PAGE_BYTES, page)]),
        "emptied": lambda: database.write_bytes(b""),
        "other content": lambda: database.write_bytes(chance.randbytes(len(sound[database]))),
        "a frame of the log": lambda: _overwrite(log, frame + chance.randrange(PAGE_BYTES), chance.randbytes(16)),
        "the log's header": lambda: _overwrite(log, 8, chance.randbytes(16)),
    }
    scene.choose(harms)()
    await _does_not_start(scene, _contents(stage))
    for file, content in sound.items():
        file.write_bytes(content)
    await stage.start_hub()


async def damage_in_use(scene: Scene) -> None:
    stage, database = scene.stage, scene.stage.data / "hub.db"
    pages, sound = _resting_pages(stage), database.read_bytes()
    for page in pages:
        _overwrite(database, page, bytes(PAGE_BYTES))
    await scene.play(Moment.ANY)
    await stage.attempt("GET", "admin/checkup")
    await scene.answered()
    damaged = _contents(stage)
    await _refuses_and_rings(scene, "is damaged")
    await stage.stop_hub()
    await _does_not_start(scene, damaged)
    for page in pages:
        _overwrite(database, page, sound[page : page + PAGE_BYTES])
    await stage.start_hub()


async def damage_index(scene: Scene) -> None:
    stage, word = scene.stage, next(scene.labels)
    form = aiohttp.FormData()
    form.add_field("file", f"The {word} is in the cellar.".encode(), filename="notes.txt")
    file = await stage.ask("POST", "v1/storage/files", data=form)
    store = await stage.ask("POST", "v1/storage/vector-stores", {"file_ids": [file["id"]]})
    path, index = f"v1/storage/vector-stores/{store['id']}", stage.data / "index/passages.db"

    async def is_found() -> bool:
        return word in str((await stage.attempt("POST", f"{path}/search", {"query": word}) or {}).get("data"))

    await until(is_found)
    await scene.play(Moment.ANY)
    await stage.stop_hub()
    if in_use := scene.choose({"at rest": False, "in use": True}):
        await stage.start_hub()
        await stage.ask("GET", f"{path}/files")
    noise = scene.chance.randbytes(len(index.read_bytes()) - PAGE_BYTES)
    _overwrite(index, PAGE_BYTES, noise)
    if not in_use:
        await stage.start_hub()
    scene.injection.require(await until(is_found), Promise.RECOVERY, "the document is not found again")
    is_kept = any(noise in one.read_bytes() for one in index.parent.glob("damaged-*/passages.db"))
    scene.injection.require(is_kept, Promise.NOTHING_LOST, "the damaged index was not kept")
    await stage.ask("DELETE", path)
