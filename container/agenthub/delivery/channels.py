"""Finds the satellites, players and phones that reach a room or a person. Exposure does not bind these."""

from dataclasses import dataclass

from agenthub.config.delivery import DeliveryConfig
from agenthub.core.principal import Origin
from agenthub.home.index import HomeIndex
from agenthub.home.model import Entity
from agenthub.home.registry import area_of_device

SATELLITE = "assist_satellite"
_ANNOUNCE = 1
_PLAY_MEDIA = 512
_MEDIA_ANNOUNCE = 1 << 20
_ASLEEP = ("off", "standby")


@dataclass(frozen=True)
class Channels:
    index: HomeIndex
    config: DeliveryConfig

    def every(self, domain: str) -> list[Entity]:
        return self.index.entities(sorted(self.index.in_domain(domain) | self.index.hidden_in_domain(domain)))

    def satellite_of(self, origin: Origin) -> Entity | None:
        """Give the satellite at which something was asked for, whether or not it can announce."""
        if (named := self.index.entity(origin.satellite_id or "")) and named.domain == SATELLITE:
            return named
        return next((one for one in self.every(SATELLITE) if one.device_id and one.device_id == origin.device_id), None)

    def room_of(self, origin: Origin) -> str | None:
        satellite = self.satellite_of(origin)
        present = satellite.area_id if satellite else area_of_device(self.index.devices, origin.device_id)
        return present or origin.area_id

    def is_private(self, origin: Origin) -> bool:
        """Tell whether a user asked in a browser or on a phone, where nobody else heard it."""
        logged_in = bool(origin.user_id) and not origin.at_own_satellite
        return logged_in and not origin.satellite_id and self.satellite_of(origin) is None

    def speakers_for(self, origin: Origin) -> list[Entity]:
        """Give what can speak where something was asked for, best first."""
        if self.is_private(origin):
            return []
        own, room = self.satellite_of(origin), self.room_of(origin)
        first = [own] if own and own.supports(_ANNOUNCE) else []
        return first + [one for one in self.speakers() if room and one.area_id == room and one not in first]

    def speakers(self) -> list[Entity]:
        """Give all that can speak, best first: satellites, then players that go back to what they were playing."""
        satellites = [one for one in self.every(SATELLITE) if one.supports(_ANNOUNCE)]
        # A satellite's own player would talk over it.
        taken = {one.device_id for one in satellites if one.device_id}
        players = [one for one in self.every("media_player") if _can_speak(one) and one.device_id not in taken]
        players.sort(key=lambda one: (not one.available, not one.supports(_MEDIA_ANNOUNCE), not one.exposed))
        return satellites + players

    def announcers(self) -> list[Entity]:
        """Give all that a send device can speak through, which includes televisions and groups."""
        players = [one for one in self.every("media_player") if one.supports(_PLAY_MEDIA)]
        return [one for one in self.every(SATELLITE) if one.supports(_ANNOUNCE)] + players

    def person_of(self, user_id: str | None) -> Entity | None:
        return next((one for one in self.every("person") if user_id and one.text("user_id") == user_id), None)

    def phones_of(self, person: Entity) -> list[str]:
        """Give notify targets: those mapped to the person, or else those of the devices that track them."""
        devices = self.config.send_devices.values()
        mapped = [one for one in devices if one.person_entity_id == person.id and one.device_type == "notify"]
        tracking = {tracker.device_id for tracker in self.index.entities(person.texts("device_trackers"))}
        return list(dict.fromkeys(one.ha_service_target for one in mapped)) or self._notifiers(tracking)

    def phones_for(self, origin: Origin) -> list[str]:
        """Give the phone on which a user asked, or else all of theirs."""
        if not origin.user_id:
            return []
        in_hand = self._notifiers({origin.device_id}) if self.is_private(origin) else []
        person = self.person_of(origin.user_id)
        return in_hand or (self.phones_of(person) if person else [])

    def _notifiers(self, device_ids: set[str | None]) -> list[str]:
        return [one.id for one in self.every("notify") if one.device_id and one.device_id in device_ids]


def _can_speak(player: Entity) -> bool:
    """A group can reach other rooms, and playing on a television takes over its screen."""
    is_screen = player.device_class in ("tv", "projector") or (
        player.device_class == "receiver" and player.state in _ASLEEP
    )
    return player.supports(_PLAY_MEDIA) and not player.members and not is_screen
