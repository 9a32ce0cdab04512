"""The parts of a running hub, and how each comes to follow a config."""

import logging
from collections.abc import Callable
from contextlib import AsyncExitStack, suppress
from dataclasses import replace
from functools import partial

from agenthub.access.account import Account
from agenthub.access.audit import Audit
from agenthub.access.home_users import user_names
from agenthub.access.setup import Setup
from agenthub.access.throttle import Throttle
from agenthub.access.tokens import Tokens
from agenthub.actions.grants import Agents
from agenthub.api.access import ADMIN_TOKEN, CONVERSATION_KEY, Gate, Keyring, RateLimit
from agenthub.api.voice.socket import ConversationSockets
from agenthub.app.chores import Chore, Chores
from agenthub.app.scripting import Scripting
from agenthub.background.feed import Feed
from agenthub.background.wiring import schedule_chores
from agenthub.chat.attachments import Attachments
from agenthub.chat.conversations import Conversations
from agenthub.chat.talk import Talk
from agenthub.chat.tasks.notices import Notices
from agenthub.chat.tasks.worker import Worker
from agenthub.config.agents import agents_of
from agenthub.config.document import Config, origin_of
from agenthub.config.editor import ConfigEditor
from agenthub.config.environment import Environment
from agenthub.config.knowledge import taught
from agenthub.config.live import LiveConfig
from agenthub.config.pairing import Paired, Pairing, read_pairing
from agenthub.config.plugins import PLUGIN_ACTIONS
from agenthub.core.bus import Bus
from agenthub.core.clock import Clock
from agenthub.delivery.courier import Courier
from agenthub.files.library import Library
from agenthub.files.vector_stores import VectorStores
from agenthub.home.link import HomeLink, Login
from agenthub.home.supervisor import announce
from agenthub.insights.admin_view import AdminView
from agenthub.insights.analytics import Analytics
from agenthub.insights.logs import Log
from agenthub.insights.records import Records
from agenthub.insights.replays.fates import offline
from agenthub.insights.replays.trials import Trials
from agenthub.language.catalogue import Languages
from agenthub.llm.accounts import Accounts
from agenthub.llm.messages import ModelError
from agenthub.llm.models import Models
from agenthub.llm.providers import Providers
from agenthub.llm.purse import LONGEST_DAY_S, Purse
from agenthub.plugin_host.plugins import Plugins
from agenthub.runs.agents.orchestrator import Orchestrator
from agenthub.runs.agents.validator import Validator
from agenthub.runs.direct.schedule import ScheduleEditor
from agenthub.runs.journal import Journal
from agenthub.runs.policies.compression import Recoveries
from agenthub.runs.profile_checks import ProfileChecks
from agenthub.runs.retention import Retention
from agenthub.runs.turns import Lineup, Turns
from agenthub.schedule.book import Schedule
from agenthub.schedule.rings import Rings
from agenthub.search.embeddings import Embedder, open_embedder
from agenthub.skills import builtin_actions
from agenthub.skills.briefing.giving import BriefingAction
from agenthub.skills.calendars.reminders import CalendarReminders
from agenthub.skills.mcp_tools import McpServers
from agenthub.skills.memories import Memories
from agenthub.skills.messages import SendMessageAction
from agenthub.store.folder import Store
from agenthub.understanding.routing.meanings import Meanings
from agenthub.understanding.routing.routes import Router

_LOGGER = logging.getLogger(__name__)


class Parts:
    """Only the wiring sees all of them. Each part is given what it uses."""

    validator: Validator

    def __init__(self, environment: Environment, store: Store, clock: Clock, steady: Clock, log: Log) -> None:
        self.log, self.records, hide = log, Records(store.database, clock), log.buffer.hide
        self.environment, self.store, self.clock, self.hide = environment, store, clock, hide
        self.live = LiveConfig(store, clock, self._activate)
        self.pairing = Pairing(self.live, environment, store.secrets)
        self.link, self.bus = HomeLink(), Bus()
        self.analytics = Analytics(self.records, clock, self.link.zone)
        self.schedule, self.memories = Schedule(store.database), Memories(store.database, clock)
        self.rings = Rings(store.database, clock)
        self.courier = Courier(self.link, self.live.config)
        self.registry = builtin_actions(self.memories, self.schedule)
        self.sender = SendMessageAction(self.courier, self.schedule)
        self.registry.add([self.sender])
        self.purse = Purse(clock, self.link.zone, self.records.note_usage)
        self.providers = Providers(environment, store.secrets, hide, self.purse)
        self.accounts = Accounts(self.live, self.providers, environment)
        self.mcp_servers = McpServers(store.secrets, self.registry, hide)
        self.plugins = Plugins(environment.data_dir, self.live, self.registry, self.link, clock)
        self.bus.listen(self.plugins.tell)
        self.turns = Turns(
            journal=Journal(store.database, clock, self.bus),
            link=self.link,
            registry=self.registry,
            languages=Languages(),
            reminders=CalendarReminders(clock),
            clock=clock,
            faulted=self.records.note_fault,
        )
        self.tokens: Tokens = Tokens(store.database, clock, lambda: self.keyring.review())
        self.keyring, self.rate = Keyring(self.tokens), RateLimit(lambda: self.live.config.api.turns_per_minute)
        self._steady, throttle = steady, Throttle(steady)
        self.account = Account(store.database, clock, throttle)
        self.setup = Setup(store.database, clock, self.account, self.pairing, throttle)
        self.gate = Gate(self.keyring, self.account.sessions, Audit(store.database, clock))
        self.sockets = ConversationSockets(turns=self.turns, keyring=self.keyring, rate=self.rate)
        self.library = Library(store.database, environment.data_dir, lambda: self.live.config.files, clock)
        self.talk = Talk(Conversations(store.database, self.turns), Attachments(self.library))
        self.scripting = Scripting(self.turns, self.live, store.database, self.rate)
        self.schedule_editor = ScheduleEditor(self.schedule, self.turns)
        self.tasks = Worker(self.talk, Notices(store.database, self.turns, self.courier))
        self.feed = Feed(self.bus, self.schedule, steady)
        self.recoveries = Recoveries()
        self.profile_checks = ProfileChecks(self.turns, VectorStores(self.library), partial(user_names, self.link))
        self.config_editor = editor = ConfigEditor(self.live, store, environment, self.profile_checks.strays)
        self.trials = Trials(self.records, AdminView(self.turns, store.database), editor, self._lineup_to_try)
        self._connection, self._chores = Chores(), Chores()
        self._embedding = AsyncExitStack()
        self._embedder: tuple[object, Embedder | None] = (None, None)
        self._meanings: tuple[object, Meanings | None] = (None, None)

    @property
    def embedder(self) -> Embedder | None:
        return self._embedder[1]

    async def start(self) -> None:
        await self.schedule.load()
        await self.memories.load()
        self.purse.restore(await self.records.costs_since(self.clock() - LONGEST_DAY_S))
        await self.tokens.load()
        await self.turns.journal.recover()
        await self.turns.reminders.load(self.store.database)
        chores: dict[str, Callable[[], Chore]] = {
            "config": self.live.keep_current,
            "plugins": self.plugins.keep_agents_current,
            "tokens": self.tokens.keep_uses,
            "files": self.library.keep_tidy,
            "task notices": self.tasks.notices.keep_delivering,
            "records": self.records.keep_current,
            "reminders": partial(self.turns.reminders.keep_current, self.link),
            **schedule_chores(self.schedule, self.rings, self.turns, self.courier, self.bus, self._steady),
        }
        await self.live.catch_up()
        if self.environment.supervisor_url and not (await self.pairing.read()).api_key:
            await self.pairing.rotate_api_key()
        for name, chore in chores.items():
            await self._chores.ensure(name, chore)
        await self.tasks.start()

    async def aclose(self) -> None:
        await self._chores.stop("config")
        await self._chores.stop("plugins")
        await self.trials.aclose()
        await self.tasks.aclose()
        await self.turns.finish()
        await self.scripting.aclose()
        # The connection outlasts the chores, which may still be using it.
        for part in (self.plugins, self._chores, self._connection, self._embedding, self.providers, self.mcp_servers):
            await part.aclose()
        await self.library.ingest.aclose()
        await self.records.aclose()

    async def _activate(self, config: Config) -> None:
        """What can fail comes first, so that a failure leaves the earlier config in force."""
        paired = await read_pairing(config, self.environment, self.store.secrets)
        models = await self.providers.models(config.models)
        await self.turns.languages.first_of(config.language)
        await self.mcp_servers.follow(config.mcp_servers)
        await self.plugins.follow(config.plugins)
        orchestrator = await self._orchestrator(config, models)

        self.scripting.routines.follow(config)
        self.registry.add([BriefingAction(self.registry, orchestrator.router.agents, models)])
        for agent in orchestrator.router.agents.by_id.values():
            if unknown := self.registry.unknown(one for one in agent.actions if not one.startswith(PLUGIN_ACTIONS)):
                _LOGGER.warning("The agent %s names actions that do not exist: %s", agent.id, ", ".join(unknown))
        self.turns.lineup = Lineup(config, orchestrator)
        self.turns.reminders.configure(config.calendars)
        self.courier.configure(config)
        self.purse.config = config.budget
        self.validator = Validator(self.store.database, models, config.cache.validator, self.clock)
        self._admit(config, paired)
        self.feed.wake()
        self.tasks.wake()

        login = Login(paired.url, paired.token) if paired.url and paired.token else None
        await self._connection.ensure("home", partial(self.link.keep_connected, login), login)
        if (supervisor := self.environment.supervisor_url) and paired.token and paired.api_key:
            announcing = partial(announce, Login(supervisor, paired.token), self.environment.port, paired.api_key)
            await self._chores.ensure("discovery", announcing, paired.api_key)
        kept = config.retention_days, config.retention_mb
        await self._chores.ensure("retention", Retention(self.store.database, self.clock, *kept).keep_pruning, kept)
        await self._chores.ensure("validator", self.validator.keep_validating, self.validator)
        if orchestrator.is_available:
            await self._chores.ensure("models", partial(_warm_up, models))

    def _admit(self, config: Config, paired: Paired) -> None:
        admin_token = self.environment.admin_token.get_secret_value() if self.environment.admin_token else None
        self.hide(filter(None, (paired.token, paired.api_key, admin_token)))
        keys = (paired.api_key, CONVERSATION_KEY), (admin_token, ADMIN_TOKEN)
        self.keyring.hold({key: credential for key, credential in keys if key})
        own = [origin_of(paired.url)] if paired.url else []
        self.sockets.configure(config.api, {*config.api.allowed_origins, *own})
        if paired.url and paired.token and not paired.api_key and not self.environment.supervisor_url:
            _LOGGER.warning(
                "The integration has no key yet. Finish /setup, set AGENTHUB_API_KEY, or run `agenthub connect`."
            )

    def _agents(self, config: Config) -> Agents:
        return Agents(taught(agents_of(config.agents, self.plugins.agents, config.models), config.knowledge_bases))

    async def _orchestrator(self, config: Config, models: Models) -> Orchestrator:
        agents = self._agents(config)
        return Orchestrator(
            database=self.store.database,
            models=models,
            router=Router(agents, self.registry),
            memories=self.memories,
            library=self.library,
            recoveries=self.recoveries,
            meanings=await self._meanings_for(config, models, agents),
        )

    async def _lineup_to_try(self, config: Config, model: str | None) -> Lineup:
        """It starts nothing, and shares no outages with the one in use. Its requests come out of the same purse."""
        default = model or self.environment.llm_model or config.models.default
        models = self.providers.at(await self.providers.endpoints(config.models), config.models, default)
        registry = offline(self.registry)
        replace(self.scripting.routines, registry=registry).follow(config)
        router = Router(self._agents(config), registry)
        usual = self.turns.lineup.orchestrator
        return Lineup(config, replace(usual, models=models, router=router, recoveries=Recoveries()))

    async def _meanings_for(self, config: Config, models: Models, agents: Agents) -> Meanings | None:
        """Loading a model and embedding the home are slow, so each is redone only if it would come out otherwise."""
        embeddings = config.embeddings
        if self._embedder[0] != (inputs := (embeddings, embeddings.source == "provider" and models)):
            await self._chores.stop("passages")
            await self._embedding.aclose()
            opening = open_embedder(embeddings, models, self.environment.data_dir, local_only=config.models.local_only)
            self._embedder = inputs, await self._embedding.enter_async_context(opening)
        if embedder := self._embedder[1]:
            name = embeddings.provider_model if embeddings.source == "provider" else embeddings.local_model
            await self._chores.ensure("passages", partial(self.library.keep_embedded, str(name), embedder))
        examples = [
            (one.id, one.description, one.examples, one.taught, one.intent_patterns) for one in agents.by_id.values()
        ]
        if self._meanings[0] != (embedder, examples):
            meanings = Meanings(embedder, agents.by_id.values()) if embedder else None
            self._meanings = (embedder, examples), meanings
            await self._chores.stop("meanings")
            if meanings:
                await self._chores.ensure("meanings", partial(meanings.keep_current, self.link))
        return self._meanings[1]


async def _warm_up(models: Models) -> None:
    # A failure is logged, and each turn that needs the model tells of it.
    with suppress(ModelError):
        await models.warm_up()
