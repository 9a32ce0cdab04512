"""The simulated entity of each domain, and the platform that adds them."""

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant
from homeassistant.helpers.entity_platform import AddEntitiesCallback, async_get_current_platform

from . import appliances, information, openings, satellite, switched
from .base import SimulatedEntity

CLASSES: dict[str, type[SimulatedEntity]] = {
    "alarm_control_panel": openings.AlarmPanel,
    "assist_satellite": satellite.Satellite,
    "binary_sensor": information.BinarySensor,
    "button": switched.Button,
    "calendar": information.Calendar,
    "climate": appliances.Climate,
    "cover": openings.Cover,
    "fan": switched.Fan,
    "humidifier": appliances.Humidifier,
    "lawn_mower": appliances.Mower,
    "light": switched.Light,
    "lock": openings.Lock,
    "media_player": appliances.MediaPlayer,
    "scene": switched.Scene,
    "sensor": information.Sensor,
    "switch": switched.Switch,
    "todo": information.TodoList,
    "vacuum": appliances.Vacuum,
    "valve": openings.Valve,
    "water_heater": appliances.WaterHeater,
    "weather": information.Weather,
}


async def async_setup_entry(hass: HomeAssistant, entry: ConfigEntry, add: AddEntitiesCallback) -> None:
    """Set up whichever platform is being loaded: every platform module re-exports this."""
    prefix = f"{async_get_current_platform().domain}."
    add([entity for key, entity in entry.runtime_data.entities.items() if key.startswith(prefix)])
