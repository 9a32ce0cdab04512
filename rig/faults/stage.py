"""Home Assistant, the hub, a proxy in each direction between them, a model and an MCP server."""

import asyncio
import json
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import aiohttp
import psutil
from yarl import URL

from rig.case_files import Entity, Home
from rig.client import connect
from rig.errors import RigError
from rig.garden import Garden
from rig.hub import PROGRAM, add_integration, configure, hub_variables, url_of, wait_until_ready
from rig.instance import CALLS_FILE, Instance, home_assistant
from rig.process import child
from rig.proxy import Proxy, proxy_to
from rig.scripted_model import ScriptedModel, scripted_model

_ANIMALS = """
    alpaca badger beaver bison camel cheetah condor coyote dolphin donkey falcon ferret flamingo gazelle gecko giraffe
    gorilla hamster hedgehog heron iguana jackal jaguar kangaroo koala lemur leopard lobster magpie meerkat mongoose
    narwhal ocelot octopus ostrich panda pelican penguin puffin rabbit raccoon reindeer scorpion sparrow squirrel
    tortoise toucan vulture walrus weasel wombat zebra"""
_TREES = "aspen birch cedar chestnut cypress hazel juniper magnolia maple poplar sycamore willow"
LAMPS = tuple(f"light.{name}_lamp" for name in _ANIMALS.split())
LOCKS = tuple(f"lock.{name}_door" for name in _TREES.split())
LIST, HIDDEN = "todo.shopping_list", "light.vault_lamp"
LAMP_AT_FIRST = {"state": "on", "brightness": 60}
PATIENCE_S = 60
_SETTINGS = {
    "risk.confirm": "always",
    "pause_timeout_s": 600,
    "home.confirm_timeout_s": 0.6,
    "models.default": None,
    "models.cooldown_s": 0,
    "models.agent_timeout_s": 1,
    "cache.enabled": False,
    "cache.validator.enabled": False,
}


def name_of(entity_id: str) -> str:
    return entity_id.partition(".")[2].replace("_", " ")


def _home() -> Home:
    lamp = LAMP_AT_FIRST | {"supported_color_modes": ["brightness"]}
    entities = [
        Entity(id=key, name=name_of(key).title(), exposed=key != HIDDEN, values=lamp if "light." in key else {})
        for key in (*LAMPS, *LOCKS, LIST, HIDDEN)
    ]
    return Home(floors=[], areas=[], devices=[], entities=entities)


async def until(check: Callable[[], Awaitable[object]], timeout_s: float = PATIENCE_S, every_s: float = 0.05) -> bool:
    """Tell whether it came true in time."""
    deadline = time.monotonic() + timeout_s
    while not await check():
        if time.monotonic() > deadline:
            return False
        await asyncio.sleep(every_s)
    return True


@dataclass(frozen=True)
class Answer:
    """What Home Assistant gives the speaker."""

    speech: str = ""
    is_done: bool = False
    listens: bool = False


@dataclass(kw_only=True)
class Stage:
    work: Path
    http: aiohttp.ClientSession
    model: ScriptedModel
    garden: Garden
    instance: Instance = field(init=False)
    to_hub: Proxy = field(init=False)
    to_home: Proxy = field(init=False)
    variables: dict[str, str] = field(init=False)
    agent_id: str = field(init=False)
    hub: asyncio.subprocess.Process = field(init=False)
    starts: int = 0
    home_is_saved: bool = False
    _home: AsyncExitStack = field(default_factory=AsyncExitStack)
    _hub: AsyncExitStack = field(default_factory=AsyncExitStack)

    @property
    def data(self) -> Path:
        return Path(self.variables["AGENTHUB_DATA_DIR"])

    @property
    def log(self) -> Path:
        return self.work / f"hub-{self.starts}.log"

    async def open(self, stack: AsyncExitStack) -> None:
        (self.work / CALLS_FILE).touch()
        await stack.enter_async_context(self._home)
        self.instance = await self._home.enter_async_context(home_assistant(_home(), self.work))
        self.to_home = await stack.enter_async_context(proxy_to(self.instance.url))
        self.variables = hub_variables(replace(self.instance, url=self.to_home.url), self.work)
        self.variables |= {"PYTHONPATH": str(Path(__file__).with_name("watch")), "RIG_ADDRESSES": "addresses"}
        self.to_hub = await stack.enter_async_context(proxy_to(url_of(self.variables)))
        settings = [f"{path}={json.dumps(value)}" for path, value in (self.model.settings | _SETTINGS).items()]
        await configure(settings, self.log, self.variables)
        await stack.enter_async_context(self._hub)
        await self.start_hub()
        async with connect(self.instance) as client:
            self.agent_id = await add_integration(client, self.to_hub.url, self.variables["AGENTHUB_API_KEY"])

    async def launch_hub(self) -> None:
        self.starts += 1
        self.hub = await self._hub.enter_async_context(child((PROGRAM, "serve"), self.log, self.variables))

    async def start_hub(self) -> None:
        await self.launch_hub()
        await wait_until_ready(self.hub, url_of(self.variables), self.log)

    async def stop_hub(self, *, kill: bool = False) -> None:
        if kill:
            self.hub.kill()
        await self._hub.aclose()

    async def restart_home(self, *, in_order: bool) -> None:
        async def has_stopped() -> bool:
            with suppress(aiohttp.ClientError):
                async with self.http.get(self.instance.url):
                    return False
            return True

        if in_order:
            with suppress(aiohttp.ClientError):
                await self._post("services/homeassistant/stop", {})
            self.home_is_saved = await until(has_stopped)
        await self._home.aclose()
        await self._home.enter_async_context(home_assistant(_home(), self.work, port=URL(self.instance.url).port or 0))

    async def say(self, text: str, conversation: str | None = None) -> Answer:
        """Speak through Home Assistant. The answer is empty if that has gone away."""
        body = {"text": text, "agent_id": self.agent_id, "language": "en"}
        try:
            result = await self._post("conversation/process", body | {"conversation_id": conversation or text})
        except aiohttp.ClientError:
            return Answer()
        response, listens = result["response"], result["continue_conversation"]
        speech = response["speech"].get("plain", {}).get("speech", "")
        return Answer(speech, response["response_type"] == "action_done" and not listens, listens)

    async def command(self, command: str, **fields: Any) -> Any:
        async with connect(self.instance) as client:
            return await client.call(command, **fields)

    async def _post(self, path: str, body: object) -> Any:
        url, headers = f"{self.instance.url}/api/{path}", {"Authorization": f"Bearer {self.instance.token}"}
        async with self.http.post(url, json=body, headers=headers, raise_for_status=True) as response:
            return await response.json()

    async def attempt(self, method: str, path: str, body: object = None, **options: Any) -> Any:
        """Use one of the hub's APIs. Give None if it refuses, or is away."""
        with suppress(aiohttp.ClientError, RigError):
            return await self.ask(method, path, body, **options)
        return None

    async def ask(self, method: str, path: str, body: object = None, *, etag: str = "", **options: Any) -> Any:
        headers = {"Authorization": f"Bearer {self.variables['AGENTHUB_ADMIN_TOKEN']}", "X-User-Id": "household"}
        url, headers = f"{url_of(self.variables)}/api/{path}", headers | ({"If-Match": etag} if etag else {})
        async with self.http.request(method, url, json=body, headers=headers, **options) as response:
            if not response.ok:
                raise RigError(f"{method} {path} answered {response.status}: {await response.text()}")
            return response.headers["ETag"] if path == "v1/config/hash" else await response.json()

    async def change_config(self, patch: object) -> None:
        await self.ask("PATCH", "v1/config", patch, etag=await self.ask("GET", "v1/config/hash"))

    async def health(self, part: str) -> Any:
        return (await self.ask("GET", "admin/health/extended"))[part]

    def addresses_tried(self) -> set[str]:
        """Since the last call. What native code has opened shows only while it is open."""
        file, port = self.work / "addresses", int(self.variables["AGENTHUB_PORT"])
        found = set(file.read_text().split())
        file.write_text("")
        sockets = psutil.Process(self.hub.pid).net_connections()
        return found | {f"{one.raddr.ip}:{one.raddr.port}" for one in sockets if one.raddr and one.laddr.port != port}

    @property
    def configured(self) -> set[str]:
        urls = (self.to_home.url, self.model.url, f"http://127.0.0.1:{self.garden.port}")
        return {URL(url).authority for url in urls}


@asynccontextmanager
async def open_stage(work: Path) -> AsyncIterator[Stage]:
    async with AsyncExitStack() as stack:
        http = await stack.enter_async_context(aiohttp.ClientSession(connector=aiohttp.TCPConnector(force_close=True)))
        stage = Stage(
            work=work, http=http, model=await stack.enter_async_context(scripted_model()), garden=Garden(work)
        )
        stack.push_async_callback(stage.garden.stop)
        await stage.open(stack)
        yield stage
