"""Satellites, a speaker, notifiers and phones, for tests of what the hub tells people.

A module that uses the `channels` fixture overrides `components` to return `COMPONENTS`, or `WITH_PHONES`.
"""

import asyncio
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from aiohttp import web
from aiohttp.test_utils import TestServer
from homeassistant.components import assist_pipeline, intent, media_player, notify, person, tts
from homeassistant.components.assist_pipeline import PipelineEvent, PipelineEventType
from homeassistant.components.assist_satellite import AssistSatelliteEntity, AssistSatelliteEntityFeature
from homeassistant.components.tts.const import DATA_TTS_MANAGER
from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import entity_registry as er
from pytest_homeassistant_custom_component.common import MockConfigEntry, MockEntityPlatform
from yarl import URL

COMPONENTS = ("persistent_notification", "assist_satellite", "notify")
WITH_PHONES = (*COMPONENTS, "mobile_app")
ROOMS = ("kitchen", "living_room", "hall", "bedroom", "study")


class Satellite(AssistSatelliteEntity):
    _attr_supported_features = AssistSatelliteEntityFeature.ANNOUNCE

    def __init__(self, room, device_id):
        self.entity_id, self._attr_unique_id = f"assist_satellite.{room}", room
        self._attr_name = f"{room.replace('_', ' ').title()} Satellite"
        self.device_id = device_id
        self.announcements = []
        self.failures = 0
        """How many of the next announcements fail."""
        self.interruptions = 0
        """How many announcements came while it was busy with someone."""
        self.playing_s = 0
        self.timer_events = []
        """The kind of event, and the timer's name, seconds left and whether it runs."""
        self._in_use = False

    @property
    def said(self):
        return [announcement.message for announcement in self.announcements]

    @property
    def rung(self):
        """The name of each native timer that has finished."""
        return [name for kind, name, *_ in self.timer_events if kind == "finished"]

    def support_timers(self):
        """Return a function that withdraws the support."""

        def handle(kind, timer):
            self.timer_events.append((kind.value, timer.name, timer.seconds_left, timer.is_active))

        return intent.async_register_timer_handler(self.hass, self.device_id, handle)

    def set_busy(self, busy):
        self._in_use = busy
        self._internal_on_pipeline_event(
            PipelineEvent(PipelineEventType.STT_START if busy else PipelineEventType.RUN_END)
        )

    def set_available(self, available):
        self._attr_available = available
        self.async_write_ha_state()

    async def async_announce(self, announcement):
        self.interruptions += self._in_use
        if self.failures:
            self.failures -= 1
            raise HomeAssistantError("No sound")
        await asyncio.sleep(self.playing_s)
        self.announcements.append(announcement)

    def on_pipeline_event(self, event):
        pass

    def async_get_configuration(self):
        raise NotImplementedError

    async def async_set_configuration(self, config):
        raise NotImplementedError


class Voice(tts.TextToSpeechEntity):
    entity_id, _attr_name = "tts.voice", "Voice"
    _attr_default_language = "en-GB"
    _attr_supported_languages = ("en-GB", "de-DE")

    async def async_get_tts_audio(self, message, language, options):
        return "mp3", b""


class Player(media_player.MediaPlayerEntity):
    _attr_supported_features = media_player.MediaPlayerEntityFeature.PLAY_MEDIA
    _attr_state = media_player.MediaPlayerState.IDLE

    def __init__(self, room):
        self.entity_id, self._attr_unique_id = f"media_player.{room}_speaker", room
        self._attr_name = f"{room.title()} Speaker"
        self.played = []

    @property
    def said(self):
        return [text for url in self.played if (text := URL(url).query.get("message"))]

    async def async_play_media(self, media_type, media_id, **options):
        self.played.append(media_id)


class Notifier(notify.NotifyEntity):
    def __init__(self, name):
        self.entity_id, self._attr_unique_id, self._attr_name = f"notify.{name}", name, name.title()
        self.messages = []

    async def async_send_message(self, message, title=None):
        self.messages.append(message)


@dataclass
class Phone:
    """Home Assistant's own mobile app integration, with its push service on a loopback socket."""

    user: object
    device_id: str = ""
    pushes: list[dict] = field(default_factory=list)
    failing: bool = False

    @property
    def messages(self):
        return [push["message"] for push in self.pushes]


@dataclass
class Channels:
    hass: HomeAssistant
    entry: ConfigEntry
    satellites: dict[str, Satellite] = field(default_factory=dict)
    """By room."""
    _phones: dict[str, Phone] = field(default_factory=dict)
    _push_service: TestServer | None = None

    @property
    def notifications(self):
        """The text of each persistent notification."""
        return [one["message"] for one in self.hass.data.get("persistent_notification", {}).values()]

    async def add(self, entity, integration="channels", **registered):
        platform = MockEntityPlatform(self.hass, domain=entity.entity_id.partition(".")[0], platform_name=integration)
        platform.config_entry = self.entry
        await platform.async_add_entities([entity])
        if registered:
            er.async_get(self.hass).async_update_entity(entity.entity_id, **registered)
        return entity

    async def add_player(self, room):
        return await self.add(Player(room), area_id=room)

    async def add_notifier(self, name):
        return await self.add(Notifier(name))

    async def add_phone(self, name):
        """Add a user, their person and their phone. This needs `WITH_PHONES`."""
        user = await self.hass.auth.async_create_user(name, group_ids=["system-users"])
        await person.async_create_person(self.hass, name, user_id=user.id)
        self._phones[name] = phone = Phone(user)
        app = {"push_token": name, "push_url": await self._push_url()}
        details = dict.fromkeys(("app_id", "app_name", "app_version", "manufacturer", "model", "os_name"), "test")
        details |= {"os_version": "1", "device_id": name, "device_name": f"{name} Pixel", "webhook_id": f"hook{name}"}
        data = {**details, "app_data": app, "user_id": user.id, "supports_encryption": False}
        await self.hass.config_entries.flow.async_init("mobile_app", data=data, context={"source": "registration"})
        await self.hass.async_block_till_done()
        phone.device_id = er.async_get(self.hass).async_get(f"notify.{name.lower()}_pixel").device_id
        return phone

    async def _push_url(self):
        async def receive(request):
            push = await request.json()
            if (phone := self._phones[push["push_token"]]).failing:
                return web.json_response({}, status=500)
            phone.pushes.append(push)
            return web.json_response({})

        if self._push_service is None:
            app = web.Application()
            app.router.add_post("/", receive)
            self._push_service = TestServer(app, host="127.0.0.1")
            await self._push_service.start_server()
        return str(self._push_service.make_url("/"))

    async def close(self):
        if self._push_service:
            await self._push_service.close()


@asynccontextmanager
async def channels_in(home, rooms=ROOMS):
    """A satellite on each of the house's satellite devices, and a voice for them."""
    hass = home.hass
    hass.config.internal_url = home.url
    hass.data[DATA_TTS_MANAGER].use_file_cache = False
    entry = MockConfigEntry(domain="channels")
    entry.add_to_hass(hass)
    channels = Channels(hass, entry)
    await channels.add(Voice())
    pipeline = assist_pipeline.async_get_pipeline(hass)
    await assist_pipeline.async_update_pipeline(hass, pipeline, tts_engine="tts.voice", tts_language="en-GB")
    for room in rooms:
        device_id = home.simulated.devices[room]
        channels.satellites[room] = await channels.add(Satellite(room, device_id), device_id=device_id)
    yield channels
    await channels.close()
