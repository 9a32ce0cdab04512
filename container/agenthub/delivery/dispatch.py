"""Announces a message in several rooms while its sender waits for the reply."""

import asyncio
import logging
from collections.abc import Collection, Sequence

from agenthub.actions.situation import Situation
from agenthub.core.errors import HomeUnreachableError, StorageError
from agenthub.core.principal import Origin
from agenthub.core.results import Status
from agenthub.delivery.aloud import Announcer, Spoken
from agenthub.delivery.channels import SATELLITE
from agenthub.home.link import Home
from agenthub.home.model import Entity
from agenthub.schedule.book import Schedule
from agenthub.schedule.items import Item, Kind

_LOGGER = logging.getLogger(__name__)

REPLY_WAIT_S = 8
"""An announcement is confirmed when it has been played to its end. A longer one goes on after the reply."""


class Dispatch:
    def __init__(self, announcer: Announcer, schedule: Schedule) -> None:
        self._announcer = announcer
        self._schedule = schedule
        self._going_on: set[asyncio.Task[None]] = set()

    async def announce(self, text: str, room: Sequence[Entity], situation: Situation, home: Home) -> Status:
        """Speak on the first of a room's speakers that works. UNDERWAY means that it is playing, or is stored."""
        speakers = [one for one in room if one.available]
        if not speakers:
            return Status.UNAVAILABLE
        speaking = asyncio.create_task(self._speak(text, speakers, situation, home))
        await asyncio.wait([speaking], timeout=REPLY_WAIT_S)
        if speaking.done():
            return speaking.result()
        self._going_on.add(task := asyncio.create_task(self._see_through(speaking, text, speakers[0], situation)))
        task.add_done_callback(self._going_on.discard)
        return Status.UNDERWAY

    async def _speak(self, text: str, speakers: Sequence[Entity], situation: Situation, home: Home) -> Status:
        for speaker in speakers:
            spoken = Spoken.BUSY
            try:
                if speaker.domain != SATELLITE or not self._announcer.is_busy(speaker):
                    spoken = await self._announcer.say(home, speaker, text, situation.language.code, patience_s=0)
            except HomeUnreachableError:
                return Status.UNKNOWN
            if spoken is Spoken.BUSY:
                await self._store(text, speaker, situation)
                return Status.UNDERWAY
            if spoken is Spoken.SAID:
                return Status.DONE
        return Status.FAILED

    async def _see_through(
        self, speaking: asyncio.Task[Status], text: str, speaker: Entity, situation: Situation
    ) -> None:
        """The sender can no longer be told of a failure, so the message is kept for another try."""
        try:
            if not (await speaking).succeeded:
                await self._store(text, speaker, situation)
        except StorageError as error:
            _LOGGER.warning("A message for %s was lost: %s", speaker.id, error)

    async def _store(self, text: str, speaker: Entity, situation: Situation) -> None:
        satellite_id, now = speaker.id if speaker.domain == SATELLITE else None, situation.clock()
        origin = Origin(satellite_id=satellite_id, area_id=speaker.area_id, language=situation.language.code)
        await self._schedule.add(Item(kind=Kind.NOTICE, origin=origin, created_at=now, due=now, name=text))


async def without_telephones(rooms: Collection[Sequence[Entity]], home: Home) -> list[Sequence[Entity]]:
    """Home Assistant leaves VoIP satellites out of a broadcast too, because it would ring them."""
    entries = await home.send(
        "config/entity_registry/get_entries", entity_ids=[one.id for room in rooms for one in room]
    )
    found = entries.items() if isinstance(entries, dict) else ()
    telephones = {key for key, entry in found if isinstance(entry, dict) and entry["platform"] == "voip"}
    return [kept for room in rooms if (kept := [one for one in room if one.id not in telephones])]
