"""A client of the script API, and the TypeScript compiler."""

import asyncio
import os
from pathlib import Path

import aiohttp
import pytest

from tests.support.hub import ADMIN_TOKEN

ROOT = Path(__file__).parents[2]
TSC = ROOT / ".cache" / (ROOT / "requirements/typescript.txt").read_text().strip() / "node_modules/.bin/tsc"


class Evaluator:
    def __init__(self, hub, token=ADMIN_TOKEN):
        self._hub, self._headers = hub, {"Authorization": f"Bearer {token}"}

    async def request(self, path="", body=None, *, status=200):
        """Post the body, or else get. Check the status, unless it is None, and give the reply or its `error`."""
        method, url = "GET" if body is None else "POST", f"{self._hub.url}/api/eval{path}"
        async with aiohttp.request(method, url, json=body, headers=self._headers) as response:
            assert status in (None, response.status), await response.text()
            if response.content_type != "application/json":
                return await response.text()
            reply = await response.json()
            return reply if response.ok else reply["error"]

    async def run(self, script, data=None, *, status=200):
        return await self.request(body={"script": script, "data": data}, status=status)

    async def resume(self, source, run, answer, *, status=200, **changed):
        resumption = {"position": run["interrupt"]["position"], "state": run["interrupt"]["state"], "data": answer}
        body = {"script": source, "data": run["data"], "callLog": run["callLog"], "resumption": resumption}
        return await self.request(body=body | changed, status=status)


def commands(home):
    """How many commands have reached each simulated device."""
    return {key: device.commands for key, device in home.simulated.entities.items() if device.commands}


async def tsc(folder, *arguments):
    """Check files in strict mode, and give the lines of complaint."""
    if not TSC.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("No tsc. Run it with scripts/test, and npm.")
    options = ("--strict", "--target", "es2023", "--module", "esnext", "--pretty", "false")
    child = await asyncio.create_subprocess_exec(TSC, *options, *arguments, cwd=folder, stdout=asyncio.subprocess.PIPE)
    lines = (await child.communicate())[0].decode().splitlines()
    assert bool(lines) == bool(child.returncode)
    return [line for line in lines if not line.startswith(" ")]
