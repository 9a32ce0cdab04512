"""The devices that people speak to: where each stands, and whose it is."""

from dataclasses import dataclass

from agenthub.actions.owners import login_of
from agenthub.actions.situation import Situation
from agenthub.config.document import Config
from agenthub.config.live import LiveConfig, Update
from agenthub.core.errors import InvalidInputError, NotFoundError
from agenthub.core.plan import Model
from agenthub.core.principal import HOUSEHOLD, Origin
from agenthub.delivery.channels import SATELLITE, Channels
from agenthub.home.editing import move_device, move_entity
from agenthub.home.index import HomeIndex
from agenthub.insights.admin_view import AdminView, room_name

_SPOKEN_TO = f"""
    WITH RECURSIVE heard(id) AS (
        SELECT min(device_id) FROM turns
        UNION ALL SELECT (SELECT min(device_id) FROM turns WHERE device_id > heard.id) FROM heard WHERE id NOT NULL
    )
    SELECT id FROM heard
    WHERE (SELECT principal FROM turns WHERE device_id = heard.id ORDER BY heard_at DESC) LIKE '%/{HOUSEHOLD}'"""
"""Steps through the index from one device to the next. A phone is left out, as it names its user."""


class Owner(Model):
    id: str
    name: str
    has_login: bool
    """Without a Home Assistant user, only their calendars follow them to a satellite."""


class Satellite(Model):
    device_id: str
    name: str
    area_id: str | None
    room: str | None
    owner: str | None
    """None for the household."""


@dataclass(frozen=True)
class Satellites:
    admin_view: AdminView
    live: LiveConfig

    async def listed(self, situation: Situation) -> list[Satellite]:
        index, channels = situation.index, Channels(situation.index, situation.config.delivery)
        users = reversed(situation.config.calendars.users.items())
        owners = {device_id: key for key, user in users for device_id in user.device_ids}
        spoken_to = await self.admin_view.database.scan(lambda db: [key for (key,) in db.execute(_SPOKEN_TO)])
        found = []
        for key in index.devices.keys() & {*owners, *spoken_to, *(one.device_id for one in channels.every(SATELLITE))}:
            area_id, name = channels.room_of(Origin(device_id=key)), index.devices[key].name or "Unnamed"
            room = room_name(area_id, index)
            found.append(Satellite(device_id=key, name=name, area_id=area_id, room=room, owner=owners.get(key)))
        return sorted(found, key=lambda one: (one.name.casefold(), one.device_id))

    async def overview(self) -> tuple[list[Satellite], list[Owner]]:
        situation = await self.admin_view.look()
        return await self.listed(situation), list(_owners(situation.config, situation.index).values())

    async def change(self, device_id: str, *, area_id: str | None, owner: str | None) -> None:
        """What is None stays. The owner may be the household."""
        home, situation = await self.admin_view.enter()
        if device_id not in home.index.devices:
            raise NotFoundError("Home Assistant has no such device.")
        if owner not in (None, HOUSEHOLD, *_owners(situation.config, home.index)):
            raise InvalidInputError("owner: there is no such person")
        if area_id is not None:
            own = Channels(home.index, situation.config.delivery).satellite_of(Origin(device_id=device_id))
            # A room that the satellite's entity has for itself outranks its device's.
            if own and own.area_id and own.area_id != home.index.devices[device_id].area_id:
                await move_entity(home, own, area_id)
            await move_device(home, device_id, area_id)
        if owner is not None:
            await self.live.change(lambda config: _given(config, home.index, device_id, owner))


def _owners(config: Config, index: HomeIndex) -> dict[str, Owner]:
    """Give the people in the config, and Home Assistant's persons who are not among them yet."""
    users = config.calendars.users
    known = {one for user in users.values() for one in (user.person_entity_id, login_of(user, index)) if one}
    found = [
        Owner(id=key, name=user.display_name or key, has_login=bool(login_of(user, index)))
        for key, user in users.items()
    ]
    found += [
        Owner(id=person.id, name=person.name, has_login=bool(person.text("user_id")))
        for person in Channels(index, config.delivery).every("person")
        if known.isdisjoint((person.id, person.text("user_id"))) and person.id not in users
    ]
    return {one.id: one for one in sorted(found, key=lambda one: one.name.casefold())}


def _given(config: Config, index: HomeIndex, device_id: str, owner: str) -> Update:
    users = config.calendars.users
    changes: dict[tuple[str, ...], object] = {
        ("calendars", "users", key, "device_ids"): [
            *(one for one in user.device_ids if one != device_id),
            *([device_id] if key == owner else []),
        ]
        for key, user in users.items()
    }
    if owner not in users and (person := index.entity(owner)):
        new = {"display_name": person.name[:100], "person_entity_id": person.id, "device_ids": [device_id]}
        changes["calendars", "users", owner] = new
    return Update(changes)
