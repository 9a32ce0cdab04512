"""Starts the hub, and connects Home Assistant to it as a user would."""

import asyncio
import secrets
import time
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from http import HTTPStatus
from pathlib import Path

import aiohttp
import psutil

from rig.client import Client, connect
from rig.errors import RigError
from rig.instance import ROOT, Instance, Login
from rig.process import HOST, child, free_port, tail

PROGRAM = ROOT / ".cache/hub/bin/agenthub"
READY_TIMEOUT_S = 180


@dataclass(frozen=True)
class Hub:
    agent_id: str
    url: str
    pid: int
    ready_s: float
    log: Path
    admin_token: str
    api_key: str
    data_dir: Path

    def resident_mb(self) -> float:
        """Sum the resident memory of the hub's process tree."""
        total = 0
        with suppress(psutil.NoSuchProcess):
            for process in (root := psutil.Process(self.pid), *root.children(recursive=True)):
                with suppress(psutil.NoSuchProcess):
                    total += process.memory_info().rss
        return total / 1e6


@asynccontextmanager
async def run_hub(
    instance: Instance, work: Path, program: Path = PROGRAM, settings: Sequence[str] = (), port: int = 0
) -> AsyncIterator[Hub]:
    """`settings` are arguments of `agenthub config`."""
    variables, log = hub_variables(instance, work, port), work / "hub.log"
    url, api_key, admin_token = url_of(variables), variables["AGENTHUB_API_KEY"], variables["AGENTHUB_ADMIN_TOKEN"]
    if settings:
        await configure(settings, log, variables, program)
    started = time.perf_counter()
    async with child((program, "serve"), log, variables) as process:
        await wait_until_ready(process, url, log)
        ready_s = time.perf_counter() - started
        async with connect(instance) as client:
            agent_id = await add_integration(client, url, api_key)
        yield Hub(agent_id, url, process.pid, ready_s, log, admin_token, api_key, work / "hub-data")
        _check_alive(process, log)


def hub_variables(instance: Instance, work: Path, port: int = 0) -> dict[str, str]:
    return {
        "AGENTHUB_HA_URL": instance.url,
        "AGENTHUB_HA_TOKEN": instance.token,
        "AGENTHUB_API_KEY": secrets.token_urlsafe(32),
        "AGENTHUB_ADMIN_TOKEN": secrets.token_urlsafe(32),
        "AGENTHUB_DATA_DIR": str(work / "hub-data"),
        "AGENTHUB_HOST": HOST,
        "AGENTHUB_PORT": str(free_port(port)),
    }


def url_of(variables: Mapping[str, str]) -> str:
    return f"http://{HOST}:{variables['AGENTHUB_PORT']}"


async def configure(settings: Sequence[str], log: Path, variables: Mapping[str, str], program: Path = PROGRAM) -> None:
    async with child((program, "config", *settings), log, variables) as process:
        if await process.wait():
            raise RigError(f"the hub refused the settings:\n{tail(log)}")


def _check_alive(process: asyncio.subprocess.Process, log: Path) -> None:
    if process.returncode is not None:
        raise RigError(f"the hub exited with status {process.returncode}:\n{tail(log)}")


async def wait_until_ready(process: asyncio.subprocess.Process, url: str, log: Path) -> None:
    try:
        async with asyncio.timeout(READY_TIMEOUT_S), aiohttp.ClientSession() as http:
            while True:
                _check_alive(process, log)
                with suppress(aiohttp.ClientError):
                    async with http.get(f"{url}/ready") as response:
                        if response.status == 200:
                            return
                await asyncio.sleep(0.02)
    except TimeoutError as error:
        raise RigError(f"the hub was not ready in {READY_TIMEOUT_S} s:\n{tail(log)}") from error


async def add_integration(client: Client, url: str, api_key: str) -> str:
    """Go through the config flow, and return the new entry's conversation entity."""
    flows = "/api/config/config_entries/flow"
    form = await client.post(flows, {"handler": "ha_agenthub"})
    done = await client.post(f"{flows}/{form['flow_id']}", {"url": url, "api_key": api_key})
    if done["type"] != "create_entry":
        raise RigError(f"the config flow made no entry: {done.get('errors') or done.get('reason') or done['type']}")
    for entity in await client.call("config/entity_registry/list"):
        if entity["config_entry_id"] == done["result"]["entry_id"] and entity["entity_id"].startswith("conversation."):
            return str(entity["entity_id"])
    raise RigError(f"the config entry has no conversation entity:\n{tail(client.instance.log)}")


async def finish_wizard(hub: Hub, login: Login) -> None:
    """Take its first and last step. The variables have settled the others."""
    account = {"username": login.username, "password": login.password}
    async with aiohttp.ClientSession(hub.url, headers={"Authorization": f"Bearer {hub.admin_token}"}) as http:
        for step, form in ((1, account), (5, {})):
            async with http.post(f"/setup/step/{step}", json=form, allow_redirects=False) as response:
                if response.status != HTTPStatus.SEE_OTHER:
                    raise RigError(f"the hub's wizard refused step {step} with the status {response.status}")
