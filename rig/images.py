"""Installs and starts the add-on and the container by their own Dockerfiles, beside a real Home Assistant."""

import argparse
import asyncio
import os
import secrets
import shlex
import sys
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path

import psutil
from uv import find_uv_bin

from rig.case_files import parse
from rig.client import connect
from rig.dockerfile import Image, bootstrap, run
from rig.errors import RigError
from rig.hub import add_integration, wait_until_ready
from rig.instance import ROOT, Instance, home_assistant
from rig.process import HOST, child, free_port, run_main, tail
from rig.supervisor import supervising

LARGEST_MB = 750
HOME = {"home": {"entities": [{"id": "light.desk", "name": "Desk Lamp"}]}}


async def check(work: Path) -> None:
    if os.geteuid():
        raise RigError("a chroot needs root")
    await asyncio.to_thread(run, ROOT / "scripts/package", "--out", work)
    packaged = work / "store/ha_agenthub"
    await asyncio.to_thread(_resolve_for_arm, packaged / "requirements.txt", work / "arm")
    await asyncio.to_thread(bootstrap, work / "base")
    addon = await asyncio.to_thread(_build, "add-on", packaged / "Dockerfile", packaged, work)
    container = await asyncio.to_thread(_build, "container", ROOT / "container/Dockerfile", ROOT, work)
    async with home_assistant(parse("lamp", HOME).home, work) as instance:
        await _try_addon(addon, instance, work)
        await _try_container(container, instance)


def _resolve_for_arm(requirements: Path, target: Path) -> None:
    platform = ("--python-version", "3.13", "--python-platform", "aarch64-manylinux_2_40", "--only-binary", ":all:")
    run(find_uv_bin(), "pip", "install", "--python", sys.executable, *platform, "--target", target, "-r", requirements)
    print(f"aarch64: all {len(list(target.glob('*.dist-info')))} requirements have wheels")


def _build(name: str, dockerfile: Path, context: Path, work: Path) -> Image:
    run("cp", "--archive", work / "base", work / name)
    (image := Image(work / name)).build(dockerfile, context)
    size_mb = (_bytes_in(image.root) - _bytes_in(work / "base")) / 1e6
    print(f"{name}: adds {size_mb:.0f} MB to its base")
    if size_mb > LARGEST_MB:
        raise RigError(f"the {name} is larger than {LARGEST_MB} MB")
    return image


def _bytes_in(folder: Path) -> int:
    return int(run("du", "--summarize", "--block-size=1", folder).split()[0])


async def _try_addon(image: Image, instance: Instance, work: Path) -> None:
    async def inside(variables: dict[str, str], command: str) -> None:
        await asyncio.to_thread(run, *image.command(*shlex.split(command), **variables))

    port = free_port()
    async with supervising(image.root / "data") as supervisor:
        supervisor.core_url, supervisor.core_token = instance.url, instance.token
        async with _started(image, port, variables := supervisor.prepare_start()) as url:
            if not supervisor.discovery:
                raise RigError("the add-on did not announce itself")
            agent_id = await _add(instance, url, supervisor.discovery["config"]["api_key"])
            await _speak(image, instance, agent_id, "on")
            await supervisor.back_up(work / "backup", partial(inside, variables))
        supervisor.restore(work / "backup")
        (supervisor.volume / "hub/hub.db").write_bytes(b"torn")
        async with _started(image, port, supervisor.prepare_start()):
            print("add-on: restored from a backup")
            await _speak(image, instance, agent_id, "off")


async def _try_container(image: Image, instance: Instance) -> None:
    port, key = free_port(), secrets.token_urlsafe()
    variables = {"AGENTHUB_HA_URL": instance.url, "AGENTHUB_HA_TOKEN": instance.token, "AGENTHUB_API_KEY": key}
    async with _started(image, port, variables) as url:
        await asyncio.to_thread(run, *image.command("sh", "-c", image.health_check or "false", AGENTHUB_PORT=str(port)))
        await _speak(image, instance, await _add(instance, url, key), "on")


@asynccontextmanager
async def _started(image: Image, port: int, variables: dict[str, str]) -> AsyncIterator[str]:
    log, url = image.root.with_suffix(".log"), f"http://{HOST}:{port}"
    async with child(image.command(*image.start, AGENTHUB_HOST=HOST, AGENTHUB_PORT=str(port), **variables), log) as hub:
        await wait_until_ready(hub, url, log)
        if 0 in (ids := psutil.Process(hub.pid).uids()):
            raise RigError(f"the {image.root.name} runs as root")
        print(f"{image.root.name}: ready, as user {ids.real}")
        yield url
    if hub.returncode:
        raise RigError(f"the {image.root.name} did not stop cleanly:\n{tail(log)}")


async def _add(instance: Instance, url: str, api_key: str) -> str:
    async with connect(instance) as client:
        return await add_integration(client, url, api_key)


async def _speak(image: Image, instance: Instance, agent_id: str, state: str) -> None:
    async with connect(instance) as client:
        reply = await client.converse(agent_id, f"turn {state} the desk lamp")
        if (await client.states())["light.desk"]["state"] != state:
            raise RigError(f"the lamp is not {state}: {reply.speech}")
    print(f"{image.root.name}: {reply.speech}")


if __name__ == "__main__":
    argparse.ArgumentParser(prog="scripts/check-images", description=__doc__).parse_args()
    with tempfile.TemporaryDirectory(prefix="agenthub-images-") as folder:
        sys.exit(run_main("check-images", check(Path(folder))))
