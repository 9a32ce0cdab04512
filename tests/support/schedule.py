"""The hub's schedule, as it is stored."""

from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

from agenthub.schedule.items import Item, Phase
from tests.support.channels import Channels
from tests.support.hub import eventually
from tests.support.voice import sql
from tests.support.world import Answer, World

ZONE = ZoneInfo("Europe/Berlin")


def at(text):
    """Read "2027-03-10 14:00" as a time in the home's zone."""
    return datetime.fromisoformat(text).replace(tzinfo=ZONE)


def stored(hub):
    items = (Item.model_validate_json(item) for (item,) in sql(hub.data_dir, "SELECT item FROM scheduled"))
    return sorted(items, key=lambda item: item.due or 0)


def pending(hub):
    return [item for item in stored(hub) if item.phase is Phase.WAITING]


async def cancel_everything(world):
    await world.say("cancel everything scheduled", language="en")
    assert pending(world.hub) == []


@dataclass
class Household:
    """A home with satellites, whose time passes only when a test says so. It starts on a Wednesday afternoon."""

    world: World
    channels: Channels
    last: Answer | None = None

    @classmethod
    async def of(cls, world, channels):
        await world.hass.config.async_update(time_zone=ZONE.key)
        world.hub.pace = 0.001
        world.hub.move_to(at("2027-03-10 14:00"))
        return cls(world, channels)

    @property
    def hub(self):
        return self.world.hub

    async def say(self, text, room="bedroom", **options):
        """Go on with the conversation, and give the reply's speech."""
        self.last = await self.world.say(text, room=room, after=self.last, **options)
        return self.last.speech

    def move_to(self, text):
        self.hub.move_to(at(text))
        self.last = None

    async def hears(self, room="bedroom"):
        """Wait for the next announcement in a room, and until the hub has noted it."""
        satellite = self.channels.satellites[room]
        await eventually(lambda: satellite.announcements)
        await self.settled()
        return satellite.announcements.pop(0).message

    async def settled(self):
        """Wait until nothing is due."""
        await eventually(lambda: all(item.due is None or item.due > self.hub.now() for item in stored(self.hub)))

    @property
    def unheard(self):
        return {room: one.said for room, one in self.channels.satellites.items() if one.said}

    def dues(self):
        """Give the time of each waiting item, to the minute."""
        return [f"{datetime.fromtimestamp(item.due, ZONE):%Y-%m-%d %H:%M}" for item in pending(self.hub) if item.due]
