"""Tells people something, where they asked for it."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress
from enum import Enum, auto

from agenthub.config.document import Config
from agenthub.core.errors import HomeUnreachableError
from agenthub.core.principal import Origin
from agenthub.delivery.aloud import Announcer, Spoken
from agenthub.delivery.channels import Channels
from agenthub.delivery.written import post, push
from agenthub.home.link import Home, HomeLink, Speaker


class Told(Enum):
    ALOUD = auto()
    IN_WRITING = auto()


class Courier:
    """There is one for the hub, so that its announcements take turns."""

    def __init__(self, link: HomeLink, config: Config) -> None:
        self.announcer = Announcer(config.delivery.profile)
        self._link = link
        self._config = config.delivery

    def configure(self, config: Config) -> None:
        self._config, self.announcer.profile = config.delivery, config.delivery.profile

    async def channels(self) -> Channels:
        """Give the channels as they are now, or raise HomeUnreachableError."""
        return Channels((await self._link.enter(Speaker(None, "channels"))).index, self._config)

    async def notify_services(self) -> list[str]:
        """Give their names. `send_message` is the way to notify entities, and no target itself."""
        services = await (await self._link.enter(Speaker(None, "channels"))).send("get_services")
        notify = services.get("notify") if isinstance(services, dict) else None
        return sorted(set(notify if isinstance(notify, dict) else ()) - {"send_message"})

    async def tell(
        self, text: str, origin: Origin, *, tag: str, urgent: bool = False, private: str = ""
    ) -> Told | None:
        """Give None if no channel took it. A notification replaces an earlier one with the same tag.

        What is `urgent`, as a timer is, wakes a phone. Home Assistant hides the failure of such a push, so a copy is
        posted even if it is one user's. What is `private` follows the text, except in copies that all can read.
        """
        told = None
        # Entering cuts the link's backoff short, which is for turns to do.
        if self._link.index is None:
            return None
        with suppress(HomeUnreachableError):
            home = await self._link.enter(Speaker(None, tag))
            if await self._speak(home, f"{text} {private}".strip(), origin):
                told = Told.ALOUD
            elif await _is_starting(home):
                return None
            if await self._write(home, text, origin, tag, private=private, urgent=urgent, heard=told is not None):
                told = told or Told.IN_WRITING
        return told

    async def _speak(self, home: Home, text: str, origin: Origin) -> bool:
        speakers = Channels(home.index, self._config).speakers_for(origin) if self._config.profile.tts_enabled else []
        for speaker in speakers:
            if await self.announcer.say(home, speaker, text, origin.language, self._config.busy_wait_s) is Spoken.SAID:
                return True
        return False

    async def write_to_all(self, home: Home, text: str, *, tag: str, heard: bool, urgent: bool = False) -> bool:
        """Send the household the copies that the profile asks for. What nobody has got is always posted."""
        profile = self._config.profile
        pushed = await _push(home, profile.push_targets if profile.push_enabled else (), text, tag if urgent else None)
        posted = (profile.persistent_enabled or not (heard or pushed)) and await post(home, text, tag)
        return pushed or posted

    async def _write(
        self, home: Home, text: str, origin: Origin, tag: str, *, private: str, urgent: bool, heard: bool
    ) -> bool:
        if not origin.user_id:
            return await self.write_to_all(home, text, tag=tag, heard=heard, urgent=urgent)
        phones = [] if heard else Channels(home.index, self._config).phones_for(origin)
        pushed = await _push(home, phones, f"{text} {private}".strip(), tag if urgent else None)
        wants_copy = urgent and self._config.profile.persistent_enabled
        posted = (wants_copy or not (heard or pushed)) and await post(home, text, tag)
        return pushed or posted


async def _push(home: Home, targets: Iterable[str], text: str, urgent_tag: str | None) -> bool:
    return any(await asyncio.gather(*(push(home, one, text, urgent_tag=urgent_tag) for one in dict.fromkeys(targets))))


async def _is_starting(home: Home) -> bool:
    """Home Assistant answers long before its satellites and phones are back."""
    config = await home.send("get_config")
    return isinstance(config, dict) and config.get("state") != "RUNNING"
