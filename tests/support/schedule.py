"""The hub's schedule, as it is stored."""

from datetime import datetime
from zoneinfo import ZoneInfo

from agenthub.schedule.items import Item, Phase
from tests.support.voice import sql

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
