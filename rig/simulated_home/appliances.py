"""Robots, media players and whatever heats, cools or humidifies."""

from typing import Any, ClassVar

from homeassistant.components import (
    climate,
    humidifier,
    lawn_mower,
    media_player,
    vacuum,
    water_heater,
)

from .base import OnOff, SimulatedEntity


class Vacuum(SimulatedEntity, vacuum.StateVacuumEntity):
    DEFAULTS = {"state": "docked", "features": ["state", "start", "stop", "pause", "return_home"]}
    DEFAULTS |= {"mapped_areas": []}  # the rooms that it can be sent to
    FEATURES = vacuum.VacuumEntityFeature

    def fields(self, **values: Any) -> dict[str, Any]:
        return {"activity": vacuum.VacuumActivity(values.pop("state")), **values}

    async def async_start(self) -> None:
        await self.change(activity=vacuum.VacuumActivity.CLEANING)

    async def async_pause(self) -> None:
        await self.change(activity=vacuum.VacuumActivity.PAUSED)

    async def async_stop(self, **kwargs: Any) -> None:
        await self.change(activity=vacuum.VacuumActivity.IDLE)

    async def async_return_to_base(self, **kwargs: Any) -> None:
        await self.change(activity=vacuum.VacuumActivity.RETURNING)

    async def async_locate(self, **kwargs: Any) -> None:
        await self.change()

    async def async_clean_segments(self, segment_ids: list[str], **kwargs: Any) -> None:
        await self.change(activity=vacuum.VacuumActivity.CLEANING, extra_state_attributes={"segments": segment_ids})


class Mower(SimulatedEntity, lawn_mower.LawnMowerEntity):
    DEFAULTS = {"state": "docked", "features": ["start_mowing", "pause", "dock"]}
    FEATURES = lawn_mower.LawnMowerEntityFeature

    def fields(self, **values: Any) -> dict[str, Any]:
        return {"activity": values.pop("state"), **values}

    async def async_start_mowing(self) -> None:
        await self.change(activity="mowing")

    async def async_pause(self) -> None:
        await self.change(activity="paused")

    async def async_dock(self) -> None:
        await self.change(activity="returning")


class MediaPlayer(SimulatedEntity, media_player.MediaPlayerEntity):
    DEFAULTS = {"state": "idle", "volume_level": 0.5, "features": []}
    DEFAULTS |= dict.fromkeys(("device_class", "is_volume_muted", "media_track", "media_title", "media_artist"))
    DEFAULTS |= dict.fromkeys(("source", "source_list"))
    DEFAULTS |= {"library": {}}  # what a search can find: each title, and its class
    DEFAULTS |= {"music_assistant": False}  # it looks like one of Music Assistant's players
    FEATURES = media_player.MediaPlayerEntityFeature
    _attr_library: dict[str, str]

    def fields(self, **values: Any) -> dict[str, Any]:
        return {
            "extra_state_attributes": {"mass_player_type": "player"} if values.pop("music_assistant") else {}
        } | values

    async def async_turn_on(self) -> None:
        await self.change(state="idle" if self.state == "off" else self.state)

    async def async_turn_off(self) -> None:
        await self.change(state="off")

    async def async_media_play(self) -> None:
        await self.change(state="playing")

    async def async_media_pause(self) -> None:
        await self.change(state="paused")

    async def async_media_stop(self) -> None:
        await self.change(state="idle")

    async def async_media_next_track(self) -> None:
        await self.change(state="playing", media_track=(self.media_track or 0) + 1)

    async def async_media_previous_track(self) -> None:
        await self.change(state="playing", media_track=max((self.media_track or 0) - 1, 0))

    async def async_set_volume_level(self, volume: float) -> None:
        await self.change(volume_level=round(volume, 4))

    async def async_mute_volume(self, mute: bool) -> None:
        await self.change(is_volume_muted=mute)

    async def async_select_source(self, source: str) -> None:
        await self.change(source=source)

    async def async_play_media(self, media_type: str, media_id: str, **kwargs: Any) -> None:
        await self.change(state="playing", media_title=media_id)

    async def async_search_media(self, query: media_player.SearchMediaQuery) -> media_player.SearchMedia:
        found = [
            media_player.BrowseMedia(
                title=title,
                media_class=kind,
                media_content_id=title,
                media_content_type=kind,
                can_play=kind != "directory",
                can_expand=False,
            )
            for title, kind in self._attr_library.items()
            if query.search_query.casefold() in title.casefold()
            and (not query.media_filter_classes or kind in query.media_filter_classes)
        ]
        return media_player.SearchMedia(result=found)


class Climate(SimulatedEntity, climate.ClimateEntity):
    DEFAULTS = {
        "state": "off",
        "hvac_modes": ["off", "heat", "cool", "auto"],
        "temperature_unit": "°C",
        "target_temperature_step": None,
        "preset_mode": None,
        "preset_modes": None,
        "features": ["target_temperature", "turn_on", "turn_off"],
    } | dict.fromkeys(("temperature", "current_temperature", "target_temp_low", "target_temp_high", "fan_mode"))
    FEATURES = climate.ClimateEntityFeature
    TARGETS: ClassVar = {
        "state": "hvac_mode",
        "temperature": "target_temperature",
        "target_temp_low": "target_temperature_low",
        "target_temp_high": "target_temperature_high",
    }
    _attr_fan_modes = ["low", "high", "off"]

    def fields(self, **values: Any) -> dict[str, Any]:
        return {self.TARGETS.get(key, key): value for key, value in values.items()}

    async def async_set_temperature(self, **kwargs: Any) -> None:
        await self.change(**self.fields(**{key: kwargs[key] for key in (*self.TARGETS, "hvac_mode") if key in kwargs}))

    async def async_set_hvac_mode(self, hvac_mode: climate.HVACMode) -> None:
        await self.change(hvac_mode=hvac_mode)

    async def async_set_fan_mode(self, fan_mode: str) -> None:
        await self.change(fan_mode=fan_mode)

    async def async_set_preset_mode(self, preset_mode: str) -> None:
        await self.change(preset_mode=preset_mode)


class WaterHeater(SimulatedEntity, water_heater.WaterHeaterEntity):
    DEFAULTS = {"state": "eco", "temperature": 50, "features": ["target_temperature", "operation_mode", "on_off"]}
    FEATURES = water_heater.WaterHeaterEntityFeature
    _attr_operation_list = ["off", "eco", "performance"]
    _attr_temperature_unit = "°C"

    def fields(self, **values: Any) -> dict[str, Any]:
        return {"current_operation": values.pop("state"), "target_temperature": values.pop("temperature"), **values}

    async def async_set_temperature(self, **kwargs: Any) -> None:
        await self.change(target_temperature=kwargs["temperature"])

    async def async_set_operation_mode(self, operation_mode: str) -> None:
        await self.change(current_operation=operation_mode)

    async def async_turn_on(self, **kwargs: Any) -> None:
        await self.change(current_operation="eco")

    async def async_turn_off(self, **kwargs: Any) -> None:
        await self.change(current_operation="off")


class Humidifier(OnOff, humidifier.HumidifierEntity):
    DEFAULTS = OnOff.DEFAULTS | {"target_humidity": 45, "min_humidity": 30, "max_humidity": 80, "mode": "normal"}
    _attr_supported_features = humidifier.HumidifierEntityFeature.MODES
    _attr_available_modes = ["normal", "sleep"]

    async def async_turn_on(self, **kwargs: Any) -> None:
        await self.change(is_on=True)

    async def async_turn_off(self, **kwargs: Any) -> None:
        await self.change(is_on=False)

    async def async_set_humidity(self, humidity: int) -> None:
        await self.change(target_humidity=humidity)

    async def async_set_mode(self, mode: str) -> None:
        await self.change(mode=mode)
