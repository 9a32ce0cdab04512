"""A voice satellite that shows what it would announce."""

from typing import Any, NoReturn

from homeassistant.components import assist_satellite

from .base import SimulatedEntity


class Satellite(SimulatedEntity, assist_satellite.AssistSatelliteEntity):
    DEFAULTS = {"announced": None}
    _attr_supported_features = assist_satellite.AssistSatelliteEntityFeature.ANNOUNCE

    def fields(self, **values: Any) -> dict[str, Any]:
        return {"extra_state_attributes": values}

    async def async_internal_announce(self, message: str | None = None, *args: Any, **kwargs: Any) -> None:
        """Take the words before they are turned into sound, so that the home needs no voice."""
        await self.change(**self.fields(announced=message))

    def on_pipeline_event(self, event: object) -> None:
        """It has no microphone."""

    def async_get_configuration(self) -> NoReturn:
        raise NotImplementedError

    async def async_set_configuration(self, config: object) -> None:
        raise NotImplementedError
