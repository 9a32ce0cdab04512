"""How people are reached: send devices, the notification profile, and Home Assistant's persons."""

from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Literal, TypeAlias

from pydantic import Field, ValidationError

from agenthub.api.admin.typed import BLANK_IS_NULL, LOWER
from agenthub.api.admin.wire import Added, Body, Done, Ok, View, admin
from agenthub.api.catalogue import Route
from agenthub.config.delivery import NotificationProfile, SendDevice
from agenthub.config.document import explain
from agenthub.config.entries import Entries, send_devices
from agenthub.config.live import LiveConfig
from agenthub.core.errors import InvalidInputError, RejectedError
from agenthub.delivery.courier import Courier
from agenthub.home.model import Entity

TargetType: TypeAlias = Annotated[Literal["notify", "tts"] | None, LOWER, BLANK_IS_NULL]


class DeviceBody(Body):
    echoed = ("id", "created_at")
    display_name: str
    device_type: Annotated[str, LOWER] = Field(description="notify or tts")
    ha_service_target: Annotated[str, LOWER]
    person_entity_id: Annotated[str | None, LOWER, BLANK_IS_NULL] = None

    def checked(self) -> dict[str, object]:
        try:
            return SendDevice.model_validate(self.model_dump()).model_dump()
        except ValidationError as error:
            raise RejectedError(explain(error)) from error


class Device(View):
    id: int
    display_name: str
    device_type: str
    ha_service_target: str
    person_entity_id: str | None
    created_at: datetime | None


class Target(View):
    id: str
    label: str
    type: Literal["notify", "tts"]


class ProfileFields(Body):
    # Programs for other hubs send these with every profile. They mean nothing here.
    echoed = ("voice_followup_enabled", "tts_to_listen_delay")
    tts_enabled: bool = True
    tts_engine: Annotated[str | None, LOWER, BLANK_IS_NULL] = None
    chime_enabled: bool = True
    chime_url: Annotated[str | None, BLANK_IS_NULL] = None
    persistent_enabled: bool = True
    push_enabled: bool = False
    push_targets: tuple[Annotated[str, LOWER], ...] = ()


class ProfileChange(ProfileFields):
    profile: ProfileFields | None = Field(default=None, description="Replaces the whole profile")


class Profile(View):
    profile: NotificationProfile


class Person(View):
    entity_id: str
    friendly_name: str
    id: str | None
    user_id: str | None
    device_trackers: tuple[str, ...]
    exposed: bool
    """Where a person is, below, is told only if they are exposed."""
    state: str | None = None
    source: str | None = None
    latitude: float | None = None
    longitude: float | None = None
    gps_accuracy: float | None = None


def _person(person: Entity) -> Person:
    known = Person(
        entity_id=person.id,
        friendly_name=person.name,
        id=person.text("id"),
        user_id=person.text("user_id"),
        device_trackers=person.texts("device_trackers"),
        exposed=person.exposed,
    )
    place = {key: person.number(key) for key in ("latitude", "longitude", "gps_accuracy")}
    whereabouts = {"state": person.state, "source": person.text("source"), **place}
    return known.model_copy(update=whereabouts) if person.exposed else known


@dataclass
class _Delivery:
    live: LiveConfig
    courier: Courier
    devices: Entries[SendDevice]

    async def list_devices(self) -> list[Device]:
        """The names that messages can be sent to."""
        listed = await self.devices.listed()
        return [Device(id=one.id, created_at=one.dates.created_at, **one.value.model_dump()) for one in listed]

    async def create_device(self, body: DeviceBody) -> Added:
        """Give a notifier or a speaker a name."""
        return Added(id=await self.devices.add(body.checked()))

    async def replace_device(self, id: int, body: DeviceBody) -> Ok:  # noqa: A002
        """Replace all of a send device but its id."""
        await self.devices.change(id, body.checked())
        return Ok()

    async def delete_device(self, id: int) -> Ok:  # noqa: A002
        """Remove a send device."""
        await self.devices.remove(id)
        return Ok()

    async def available_targets(self, type: TargetType = None) -> list[Target]:  # noqa: A002
        """Notify services and entities, or satellites and media players. With no type, all of them."""
        channels, targets = await self.courier.channels(), list[Target]()
        if type != "tts":
            services = await self.courier.notify_services()
            targets += [Target(id=name, label=f"notify.{name}", type="notify") for name in services]
            targets += [Target(id=one.id, label=one.name, type="notify") for one in channels.every("notify")]
        if type != "notify":
            targets += [Target(id=one.id, label=one.name, type="tts") for one in channels.announcers()]
        return targets

    async def get_profile(self) -> Profile:
        """How timers, alarms, reminders and notices are told."""
        return Profile(profile=self.live.config.delivery.profile)

    async def change_profile(self, body: ProfileChange) -> Done:
        """Change the fields that are sent, or replace the whole `profile`."""
        fields = body.given()
        if "profile" in fields and (len(fields) > 1 or body.profile is None):
            raise InvalidInputError("profile: send either this object, or its fields on their own")
        prefix = "delivery" if body.profile else "delivery.profile"
        await self.live.set({f"{prefix}.{name}": value for name, value in fields.items()})
        return Done()

    async def list_persons(self) -> list[Person]:
        """Home Assistant's persons, to map send devices and calendar users to."""
        return [_person(one) for one in (await self.courier.channels()).every("person")]


def delivery_routes(live: LiveConfig, courier: Courier) -> list[Route]:
    delivery = _Delivery(live, courier, send_devices(live))
    return [
        admin("GET", "/send-devices", delivery.list_devices),
        admin("POST", "/send-devices", delivery.create_device),
        admin("GET", "/send-devices/available-targets", delivery.available_targets),
        admin("PUT", "/send-devices/{id}", delivery.replace_device),
        admin("DELETE", "/send-devices/{id}", delivery.delete_device),
        admin("GET", "/notification-profile", delivery.get_profile),
        admin("PUT", "/notification-profile", delivery.change_profile),
        admin("GET", "/persons", delivery.list_persons),
    ]
