"""Speaks on a satellite or a media player, one message at a time."""

import asyncio
from collections import defaultdict
from contextlib import suppress
from enum import Enum, auto

from pydantic import BaseModel, JsonValue

from agenthub.config.delivery import NotificationProfile
from agenthub.delivery.channels import SATELLITE
from agenthub.delivery.services import CALL_TIMEOUT_S, call, with_retries, without_markup
from agenthub.home.connection import CommandError
from agenthub.home.link import Home
from agenthub.home.model import Entity
from agenthub.language.codes import subtags

BUSY = ("listening", "processing", "responding")
SETTLE_S = 0.4
"""A satellite is idle for a moment between asking a question and listening for the answer."""
CHIME_S = 1.5
SPOKEN_CHARS_PER_S = 14


class Spoken(Enum):
    SAID = auto()
    BUSY = auto()
    FAILED = auto()


class _Pipeline(BaseModel):
    id: str
    tts_engine: str | None
    tts_language: str | None
    tts_voice: str | None


class _Pipelines(BaseModel):
    pipelines: list[_Pipeline] = []
    preferred_pipeline: str | None = None


class _Engine(BaseModel):
    engine_id: str
    supported_languages: list[str] | None


class _Engines(BaseModel):
    providers: list[_Engine] = []


class _StillBusyError(Exception):
    pass


class Announcer:
    def __init__(self, profile: NotificationProfile) -> None:
        self.profile = profile
        self._queues: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._playing_until: dict[str, float] = {}

    def is_busy(self, speaker: Entity) -> bool:
        playing = self._playing_until.get(speaker.id, 0) > asyncio.get_running_loop().time()
        return speaker.state in BUSY or self._queues[speaker.id].locked() or playing

    async def say(self, home: Home, speaker: Entity, text: str, language: str, patience_s: float) -> Spoken:
        """Wait for the hub's earlier messages, and for at most `patience_s` while someone else has the satellite."""
        text = without_markup(text)
        async with self._queues[speaker.id]:
            try:
                if speaker.domain == SATELLITE:
                    said = await with_retries(lambda: self._announce(home, speaker.id, text, patience_s))
                else:
                    said = await self._play(home, speaker.id, text, language)
            except _StillBusyError:
                return Spoken.BUSY
        return Spoken.SAID if said else Spoken.FAILED

    async def _announce(self, home: Home, entity_id: str, text: str, patience_s: float) -> bool:
        # An announcement cancels whatever the satellite is doing.
        await _until_idle(home, entity_id, patience_s)
        if not _is_available(home, entity_id):
            return False
        data: dict[str, JsonValue] = {"entity_id": entity_id, "message": text}
        data["preannounce"] = self.profile.chime_enabled
        if self.profile.chime_enabled and self.profile.chime_url:
            data["preannounce_media_id"] = self.profile.chime_url
        return await call(home, "assist_satellite.announce", data, 2 * (CALL_TIMEOUT_S + _length_s(text)))

    async def _play(self, home: Home, entity_id: str, text: str, language: str) -> bool:
        if (voice := await self._voice(home, language)) is None:
            return False
        now = asyncio.get_running_loop().time
        await asyncio.sleep(self._playing_until.get(entity_id, 0) - now())
        if self.profile.chime_enabled and (url := self.profile.chime_url):
            chime: dict[str, JsonValue] = {"media_content_id": url, "media_content_type": "music", "announce": True}
            with suppress(TimeoutError):
                if await call(home, "media_player.play_media", {"entity_id": entity_id, **chime}):
                    await asyncio.sleep(CHIME_S)

        async def speak() -> bool:
            data = {**voice, "media_player_entity_id": entity_id, "message": text, "cache": False}
            return _is_available(home, entity_id) and await call(home, "tts.speak", data)

        if said := await with_retries(speak):
            # A player does not report the end of an announcement.
            self._playing_until[entity_id] = now() + _length_s(text)
        return said

    async def _voice(self, home: Home, language: str) -> dict[str, JsonValue] | None:
        """Take an engine that the user chose. Just any would not do: Home Assistant comes with one in the cloud."""
        if engine := self.profile.tts_engine:
            engines = _Engines.model_validate(await _ask(home, "tts/engine/list", language=language)).providers
            spoken = [code for one in engines if one.engine_id == engine for code in one.supported_languages or ()]
            voice: dict[str, JsonValue] = {"entity_id": engine, **({"language": spoken[0]} if spoken else {})}
            return voice if _is_available(home, engine) else None
        listed = _Pipelines.model_validate(await _ask(home, "assist_pipeline/pipeline/list"))

        def misfit(one: _Pipeline) -> tuple[bool, bool]:
            return subtags(one.tts_language or "")[:1] != subtags(language)[:1], one.id != listed.preferred_pipeline

        usable = [one for one in listed.pipelines if _is_available(home, one.tts_engine or "")]
        if (best := min(usable, key=misfit, default=None)) is None:
            return None
        voice = {"entity_id": best.tts_engine, "options": {"voice": best.tts_voice} if best.tts_voice else {}}
        return voice | ({"language": best.tts_language} if best.tts_language else {})


async def _ask(home: Home, command: str, **fields: JsonValue) -> JsonValue:
    """A component that is not set up has nothing to list."""
    try:
        return await home.send(command, **fields)
    except CommandError:
        return {}


def _length_s(text: str) -> float:
    return len(text) / SPOKEN_CHARS_PER_S


def _is_available(home: Home, entity_id: str) -> bool:
    """Home Assistant skips an unavailable entity, and reports success."""
    return bool((entity := home.index.entity(entity_id)) and entity.available)


async def _until_idle(home: Home, entity_id: str, patience_s: float) -> None:
    def is_busy() -> bool:
        return bool((satellite := home.index.entity(entity_id)) and satellite.state in BUSY)

    changed = asyncio.Event()
    await home.send("ping")  # Its answer follows every earlier change of state.
    try:
        with home.watch([entity_id], changed.set):
            async with asyncio.timeout(patience_s):
                while is_busy():
                    changed.clear()
                    await changed.wait()
                    await asyncio.sleep(SETTLE_S)
    except TimeoutError as error:
        raise _StillBusyError from error
