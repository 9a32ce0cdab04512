"""The hub's link to the home: connects, reconnects, and lends each turn a current view."""

import asyncio
import logging
import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from pydantic import JsonValue

from agenthub.core.errors import HomeUnreachableError, HubError
from agenthub.core.waiting import wait_at_most
from agenthub.home.connection import Connection, connect
from agenthub.home.index import HomeIndex
from agenthub.home.mirror import Mirror, Observer

_LOGGER = logging.getLogger(__name__)

FIRST_RETRY_S = 0.5
LONGEST_RETRY_S = 30
LOAD_TIMEOUT_S = 120
CATCH_UP_TIMEOUT_S = 5
RECONNECT_WAIT_S = 3
SETUP_NEEDED = (
    "The hub is not connected to Home Assistant yet. Open its page /setup, run `agenthub connect`, or set "
    "AGENTHUB_HA_URL, AGENTHUB_HA_TOKEN and AGENTHUB_API_KEY."
)
CONNECTING = "The hub is connecting to Home Assistant."


@dataclass(frozen=True)
class Login:
    url: str
    token: str

    def __repr__(self) -> str:
        return f"Login({self.url!r})"


@dataclass(frozen=True)
class Speaker:
    """On whose behalf services run."""

    user_id: str | None
    turn_id: str


class Home:
    """One turn's handle on the home."""

    def __init__(self, connection: Connection, mirror: Mirror, speaker: Speaker) -> None:
        self.index: HomeIndex = mirror.index
        self._connection = connection
        self._mirror = mirror
        self._speaker = speaker

    def watch(self, entity_ids: Iterable[str], changed: Callable[[], None]) -> AbstractContextManager[None]:
        return self._mirror.watch(entity_ids, changed)

    @property
    def is_bridged(self) -> bool:
        """The integration is loaded, so its commands exist."""
        return self._mirror.exposure.bridged

    async def send(self, command: str, /, **fields: JsonValue) -> JsonValue:
        """Send any command with the hub's own rights. The caller sees to exposure, where that applies."""
        answer: JsonValue = await self._connection.send(command, **fields)
        return answer

    async def first_event(self, command: str, /, **fields: JsonValue) -> JsonValue:
        """As `send`, for what Home Assistant gives only to a subscriber."""
        return await self._connection.first_event(command, **fields)

    async def call_service(
        self, service: str, entity_ids: Sequence[str], data: Mapping[str, JsonValue], *, respond: bool = False
    ) -> JsonValue:
        """Raise CommandError if it was refused, and HomeUnreachableError if it is not known whether it ran."""
        domain, _, name = service.partition(".")
        fields = {"domain": domain, "service": name, "service_data": data, "return_response": respond}
        if self._mirror.exposure.bridged:
            speaker = {"user_id": self._speaker.user_id, "turn_id": self._speaker.turn_id}
            result = await self._connection.send("ha_agenthub/call_service", entity_ids=entity_ids, **fields, **speaker)
        else:
            result = await self._connection.send("call_service", target={"entity_id": entity_ids}, **fields)
        response: JsonValue = result.get("response")
        return response


class HomeLink:
    def __init__(self) -> None:
        self.problem: str | None = SETUP_NEEDED
        """Why the home cannot be used, or None while it can."""
        self._login: Login | None = None
        self._current: tuple[Connection, Mirror] | None = None
        self.latest = HomeIndex()
        """The home as it was last known. Nothing may act on it."""
        self._retry_now = asyncio.Event()
        self._attempt_ended = asyncio.Event()
        self._observers: list[Observer] = []
        self.mirrored: Callable[[], None] = lambda: None
        """Is called when the whole home has been read, before any turn gets it."""
        self.loaded_at: datetime | None = None
        """When the whole home was last read. Changes since then have arrived one by one."""

    def observe(self, changed: Observer) -> None:
        """Be told of every change to an entity, and of each entity after a reconnection. Observers must be quick."""
        self._observers.append(changed)

    @property
    def index(self) -> HomeIndex | None:
        """The mirror as it stands, for chores. A turn enters instead."""
        return self._current[1].index if self._current else None

    def zone(self) -> ZoneInfo:
        """Give the home's time zone as it was last known, or else UTC."""
        return ZoneInfo(self.latest.locale.time_zone)

    async def enter(self, speaker: Speaker) -> Home:
        """Return the home as it is now, or raise HomeUnreachableError."""
        try:
            async with asyncio.timeout(CATCH_UP_TIMEOUT_S):
                # A link that died unnoticed shows only when it is used. Nothing is done yet, so a new one will do.
                with suppress(HomeUnreachableError):
                    return await self._caught_up(speaker)
                if self._login:
                    # A turn is good evidence that Home Assistant is back, so the backoff is cut short.
                    self._attempt_ended.clear()
                    self._retry_now.set()
                    await wait_at_most(self._attempt_ended, RECONNECT_WAIT_S)
                return await self._caught_up(speaker)
        except TimeoutError as error:
            raise HomeUnreachableError("Home Assistant is not answering.") from error

    async def reload(self) -> HomeIndex:
        home = await self.enter(Speaker(None, "reload"))
        if self._current:
            await self._current[1].reload()
            self.loaded_at = datetime.now(UTC)
        return home.index

    async def _caught_up(self, speaker: Speaker) -> Home:
        if self._current is None:
            raise HomeUnreachableError(str(self.problem))
        connection, mirror = self._current
        await mirror.catch_up(speaker.turn_id)
        return Home(connection, mirror, speaker)

    async def keep_connected(self, login: Login | None) -> None:
        """Run until cancelled. After that, it can be run with another login."""
        self._login, self.problem = login, CONNECTING if login else SETUP_NEEDED
        if login is None:
            _LOGGER.warning(SETUP_NEEDED)
            return
        try:
            await self._keep_trying(login)
        finally:
            self.problem, self._current = CONNECTING, None

    async def _keep_trying(self, login: Login) -> None:
        delay_s = FIRST_RETRY_S
        while True:
            try:
                await self._mirror(login)
            except* HubError as errors:
                problem = str(errors.exceptions[0])
            except* Exception:
                _LOGGER.exception("Mirroring the home failed")
                problem = "The hub could not read the home from Home Assistant. Its log has the details."
            if problem != self.problem:
                _LOGGER.warning("%s The hub keeps trying.", problem)
            delay_s = FIRST_RETRY_S if self._current else min(delay_s * 2, LONGEST_RETRY_S)
            if self._current is None:
                self._end_attempt()
            self.problem, self._current = problem, None
            await wait_at_most(self._retry_now, delay_s * random.uniform(0.5, 1))

    def _end_attempt(self) -> None:
        self._retry_now.clear()
        self._attempt_ended.set()

    async def _mirror(self, login: Login) -> None:
        """Follow the home until the connection fails."""
        async with connect(login.url, login.token) as connection, asyncio.TaskGroup() as tasks:
            tasks.create_task(connection.listen())
            tasks.create_task(connection.keep_alive())
            mirror = Mirror(connection, self._observers)
            async with asyncio.timeout(LOAD_TIMEOUT_S):
                await mirror.load()
            self.mirrored()
            self.problem, self._current, self.loaded_at = None, (connection, mirror), datetime.now(UTC)
            self._end_attempt()
            self.latest = mirror.index
            _LOGGER.info("Mirrored %d entities from Home Assistant at %s", len(mirror.index), login.url)
            await mirror.follow()
