"""Wires the hub together, and serves it."""

import asyncio
import logging
import socket
import time
from collections.abc import AsyncIterator, Callable, Coroutine, Iterable, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass
from typing import TypeAlias

import uvicorn
from fastapi import FastAPI
from pydantic import SecretStr

from agenthub import __version__
from agenthub.actions.definition import Registry
from agenthub.actions.grants import Agents
from agenthub.api.access import ADMIN_TOKEN, CONVERSATION_KEY, Keyring, RateLimit
from agenthub.api.admin.traces import trace_routes
from agenthub.api.catalogue import mount
from agenthub.api.errors import install_renderers
from agenthub.api.probes import probe_routes
from agenthub.api.voice.rest import conversation_routes
from agenthub.api.voice.socket import ConversationSockets
from agenthub.background.wiring import schedule_chores
from agenthub.config.agents import agents_of
from agenthub.config.document import Config, origin_of
from agenthub.config.environment import Environment
from agenthub.config.versions import load_config
from agenthub.core.clock import Clock
from agenthub.core.errors import SetupError, StorageError
from agenthub.core.when import DAY_S
from agenthub.delivery.courier import Courier
from agenthub.home.link import HomeLink, Login
from agenthub.language.catalogue import Languages
from agenthub.llm.messages import ModelError
from agenthub.llm.models import Models, open_models
from agenthub.runs.agents.orchestrator import Orchestrator
from agenthub.runs.agents.validator import Validator
from agenthub.runs.journal import Journal
from agenthub.runs.traces import Traces
from agenthub.runs.turns import Turns
from agenthub.schedule.book import Schedule
from agenthub.search.embeddings import open_embedder
from agenthub.skills import builtin_actions
from agenthub.skills.briefing.giving import BriefingAction
from agenthub.skills.calendars.reminders import CalendarReminders
from agenthub.skills.mcp_tools import mcp_tools
from agenthub.skills.memories import Memories
from agenthub.skills.messages import SendMessageAction
from agenthub.store.folder import Store, claim, open_store
from agenthub.understanding.routing.meanings import Meanings
from agenthub.understanding.routing.routes import Router

_LOGGER = logging.getLogger(__name__)

LARGEST_FRAME_BYTES = 4 * 1024 * 1024
PING_INTERVAL_S = 30
PING_TIMEOUT_S = 10
STOP_TIMEOUT_S = 5

Hide: TypeAlias = Callable[[Iterable[str]], None]
Chore: TypeAlias = Coroutine[object, object, None]


@dataclass(frozen=True)
class Hub:
    """A running hub."""

    url: str


@asynccontextmanager
async def running(
    environment: Environment, *, clock: Clock = time.time, steady: Clock = time.monotonic, hide: Hide = lambda _: None
) -> AsyncIterator[Hub]:
    """Serve until the block is left.

    `steady` is a clock that nobody sets. `hide` is told the secrets, to keep them out of the log.
    """
    async with AsyncExitStack() as stack:
        stack.enter_context(claim(environment.data_dir))
        listener = stack.enter_context(_listen(environment))
        store = await stack.enter_async_context(open_store(environment.data_dir))
        config = (await load_config(store.database)).config
        token = await _secret(environment.ha_token, config.home.token_secret, store)
        api_key = await _secret(environment.api_key, config.api.key_secret, store)
        admin_token = await _secret(environment.admin_token, None, store)
        hide(filter(None, (token, api_key, admin_token)))
        url = environment.ha_url or config.home.url
        keys = {key: grants for key, grants in ((api_key, CONVERSATION_KEY), (admin_token, ADMIN_TOKEN)) if key}
        if url and token and not api_key:
            _LOGGER.warning(
                "The integration has no key to connect with. Set AGENTHUB_API_KEY, or run `agenthub connect`."
            )
        link, schedule = HomeLink(Login(url, token) if url and token else None), Schedule(store.database)
        memories = Memories(store.database, clock)
        await schedule.load()
        await memories.load()
        courier = Courier(link, config)
        registry = builtin_actions(memories, schedule)
        registry.add([SendMessageAction(courier, schedule)])
        orchestrator = await _orchestrator(stack, environment, config, store, registry, memories, hide)
        turns = Turns(
            journal=Journal(store.database, clock),
            link=link,
            registry=registry,
            languages=Languages(),
            config=config,
            agents=orchestrator.router.agents,
            orchestrator=orchestrator,
            reminders=CalendarReminders(config.calendars, clock),
            clock=clock,
        )
        await turns.journal.recover()
        await turns.reminders.load(store.database)
        await turns.languages.first_of(config.language)
        chores = schedule_chores(schedule, turns, courier, steady)
        await stack.enter_async_context(_serving(turns, store, Keyring(keys), url, listener, chores))
        host, port = listener.getsockname()[:2]
        yield Hub(f"http://{f'[{host}]' if ':' in host else host}:{port}")


async def _orchestrator(
    stack: AsyncExitStack,
    environment: Environment,
    config: Config,
    store: Store,
    registry: Registry,
    memories: Memories,
    hide: Hide,
) -> Orchestrator:
    agents = Agents(agents_of(config.agents).values())
    for agent in agents.by_id.values():
        if unknown := [name for name in agent.actions if registry.get(name) is None and not name.endswith(".*")]:
            _LOGGER.warning("The agent %s names actions that do not exist: %s", agent.id, ", ".join(unknown))
    await stack.enter_async_context(mcp_tools(config.mcp_servers, store.secrets, registry, hide))
    models = await stack.enter_async_context(open_models(config.models, environment, store.secrets, hide))
    registry.replace_all("briefing.", [BriefingAction(registry, agents, models)])
    embedder = await stack.enter_async_context(
        open_embedder(config.embeddings, models, environment.data_dir, local_only=config.models.local_only)
    )
    return Orchestrator(
        database=store.database,
        models=models,
        router=Router(agents, registry),
        memories=memories,
        meanings=Meanings(embedder, agents.by_id.values()) if embedder else None,
    )


async def _secret(variable: SecretStr | None, name: str | None, store: Store) -> str | None:
    return variable.get_secret_value() if variable else await store.secrets.get(name)


def _listen(environment: Environment) -> socket.socket:
    address = environment.host, environment.port
    try:
        listener = socket.create_server(address, family=socket.AF_INET6 if ":" in environment.host else socket.AF_INET)
    except OSError as error:
        raise SetupError(
            f"Cannot listen on {environment.host}:{environment.port}: {error.strerror}. "
            "Set AGENTHUB_HOST or AGENTHUB_PORT to another."
        ) from error
    # Connections inherit this. Without it, a reply's second frame waits 40 ms for the first to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Leave signals to the caller, so that sockets are closed with 1000 before uvicorn closes them its way."""
        yield


@asynccontextmanager
async def _serving(
    turns: Turns,
    store: Store,
    keyring: Keyring,
    home_url: str | None,
    listener: socket.socket,
    schedule: Iterable[Chore],
) -> AsyncIterator[None]:
    api, rate = turns.config.api, RateLimit(turns.config.api.turns_per_minute)
    origins = {*api.allowed_origins, *([origin_of(home_url)] if home_url else [])}
    sockets = ConversationSockets(turns=turns, keyring=keyring, rate=rate, config=api, origins=origins)
    app = FastAPI(
        title="HA-AgentHub",
        version=__version__,
        openapi_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    install_renderers(app)
    validator = Validator(store.database, turns.orchestrator.models, turns.config.cache.validator, turns.clock)
    admin_routes = trace_routes(Traces(store.database), validator)
    for route in (*probe_routes(turns.link, keyring), *conversation_routes(turns, rate), *admin_routes):
        mount(app, route, keyring)
    app.add_api_websocket_route("/ws/conversation", sockets.serve)
    server = _Server(_server_config(app))
    serving = asyncio.create_task(server.serve([listener]))
    # The link outlasts the rest, which may still be using it.
    async with _in_background(_chores(turns, validator)), _in_background(schedule):
        try:
            yield
        finally:
            await sockets.close_all(STOP_TIMEOUT_S)
            server.should_exit = True
            await serving
            await turns.finish()


@asynccontextmanager
async def _in_background(chores: Iterable[Chore]) -> AsyncIterator[None]:
    tasks = list(map(asyncio.create_task, chores))
    try:
        yield
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)


def _chores(turns: Turns, validator: Validator) -> Iterator[Chore]:
    orchestrator = turns.orchestrator
    yield turns.link.keep_connected()
    yield _prune(turns.journal, turns.config, turns.clock)
    yield turns.reminders.keep_current(turns.link)
    yield validator.keep_validating()
    if orchestrator.is_available:
        yield _warm_up(orchestrator.models)
    if orchestrator.meanings:
        yield orchestrator.meanings.keep_current(turns.link)


async def _warm_up(models: Models) -> None:
    # A failure is logged, and each turn that needs the model tells of it.
    with suppress(ModelError):
        await models.warm_up()


def _server_config(app: FastAPI) -> uvicorn.Config:
    return uvicorn.Config(
        app,
        lifespan="off",
        log_config=None,
        access_log=False,
        proxy_headers=False,
        server_header=False,
        ws_max_size=LARGEST_FRAME_BYTES,
        ws_ping_interval=PING_INTERVAL_S,
        ws_ping_timeout=PING_TIMEOUT_S,
        ws_per_message_deflate=False,
        timeout_graceful_shutdown=STOP_TIMEOUT_S,
    )


async def _prune(journal: Journal, config: Config, clock: Clock) -> None:
    while True:
        try:
            await journal.prune(before=clock() - config.retention_days * DAY_S)
        except StorageError as error:
            _LOGGER.warning("Old turns could not be removed: %s", error)
        await asyncio.sleep(DAY_S)
