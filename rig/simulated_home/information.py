"""Sensors, weather, lists and calendars."""

from datetime import date, datetime, time, timedelta
from typing import Any
from uuid import uuid4

from homeassistant.components import (
    binary_sensor,
    calendar,
    sensor,
    todo,
    weather,
)
from homeassistant.core import HomeAssistant
from homeassistant.util import dt as dt_util

from .base import OnOff, SimulatedEntity


class BinarySensor(OnOff, binary_sensor.BinarySensorEntity):
    pass


class Sensor(SimulatedEntity, sensor.SensorEntity):
    DEFAULTS = dict.fromkeys(("state", "unit_of_measurement", "device_class", "state_class"))

    def fields(self, **values: Any) -> dict[str, Any]:
        state, unit = values.pop("state"), values.pop("unit_of_measurement")
        if state and values["device_class"] in ("date", "timestamp"):
            state = (date if values["device_class"] == "date" else datetime).fromisoformat(state)
        return {"native_value": state, "native_unit_of_measurement": unit, **values}


class Weather(SimulatedEntity, weather.WeatherEntity):
    DEFAULTS = {"state": "sunny", "temperature_unit": "°C", "forecasts": {}}
    DEFAULTS |= dict.fromkeys(("temperature", "humidity", "wind_speed", "wind_speed_unit"))
    _attr_forecasts: dict[str, list[dict[str, Any]]]

    def fields(self, **values: Any) -> dict[str, Any]:
        plain = {"condition": values.pop("state"), "humidity": values.pop("humidity")}
        forecasts = values.pop("forecasts")
        features = sum(weather.WeatherEntityFeature[f"FORECAST_{kind.upper()}"] for kind in forecasts)
        plain |= {"forecasts": forecasts, "supported_features": weather.WeatherEntityFeature(features)}
        return plain | {f"native_{key}": value for key, value in values.items()}

    def _forecast(self, kind: str) -> list[weather.Forecast]:
        """Each period is given with `at`, such as "1d 12:00", and Home Assistant's own keys."""
        periods: list[Any] = [dict(period) for period in self._attr_forecasts[kind]]
        for period in periods:
            period["datetime"] = dt_util.as_utc(datetime.fromisoformat(str(moment(period.pop("at"))))).isoformat()
        return periods

    async def async_forecast_daily(self) -> list[weather.Forecast]:
        return self._forecast("daily")

    async def async_forecast_twice_daily(self) -> list[weather.Forecast]:
        return self._forecast("twice_daily")

    async def async_forecast_hourly(self) -> list[weather.Forecast]:
        return self._forecast("hourly")


class TodoList(SimulatedEntity, todo.TodoListEntity):
    DEFAULTS = {"items": [], "features": ["create_todo_item", "update_todo_item", "delete_todo_item"]}
    FEATURES = todo.TodoListEntityFeature

    def fields(self, **values: Any) -> dict[str, Any]:
        items = [
            todo.TodoItem(item["summary"], uuid4().hex, todo.TodoItemStatus(item.get("status", "needs_action")))
            for item in values.pop("items")
        ]
        return {"todo_items": items, **values}

    async def async_create_todo_item(self, item: todo.TodoItem) -> None:
        item.uid = uuid4().hex
        await self.change(todo_items=[*(self.todo_items or []), item])

    async def async_update_todo_item(self, item: todo.TodoItem) -> None:
        await self.change(todo_items=[item if old.uid == item.uid else old for old in self.todo_items or []])

    async def async_delete_todo_items(self, uids: list[str]) -> None:
        await self.change(todo_items=[old for old in self.todo_items or [] if old.uid not in uids])


def moment(text: str) -> date:
    """Read "2d" (the day after tomorrow) or "0d 19:30" (today at half past seven)."""
    days, _, clock = text.partition("d")
    day = dt_util.now().date() + timedelta(days=int(days))
    return datetime.combine(day, time.fromisoformat(clock.strip()), dt_util.get_default_time_zone()) if clock else day


class Calendar(SimulatedEntity, calendar.CalendarEntity):
    DEFAULTS = {"events": [], "features": ["create_event"]}
    FEATURES = calendar.CalendarEntityFeature
    _attr_events: list[calendar.CalendarEvent]

    def fields(self, **values: Any) -> dict[str, Any]:
        events = [e | {"start": moment(e["start"]), "end": moment(e["end"])} for e in values["events"]]
        return values | {"events": [calendar.CalendarEvent(uid=uuid4().hex, **event) for event in events]}

    @property
    def event(self) -> calendar.CalendarEvent | None:
        coming = [event for event in self._attr_events if event.end_datetime_local > dt_util.now()]
        return min(coming, key=lambda event: event.start_datetime_local, default=None)

    async def async_get_events(
        self, hass: HomeAssistant, start_date: datetime, end_date: datetime
    ) -> list[calendar.CalendarEvent]:
        return [e for e in self._attr_events if e.end_datetime_local > start_date and e.start_datetime_local < end_date]

    async def async_create_event(self, **kwargs: Any) -> None:
        await self.change(events=[*self._attr_events, _event(uuid4().hex, kwargs)])

    async def async_update_event(self, uid: str, event: dict[str, Any], *args: Any, **kwargs: Any) -> None:
        await self.change(events=[_event(uid, event) if old.uid == uid else old for old in self._attr_events])

    async def async_delete_event(self, uid: str, *args: Any, **kwargs: Any) -> None:
        await self.change(events=[old for old in self._attr_events if old.uid != uid])


def _event(uid: str, given: dict[str, Any]) -> calendar.CalendarEvent:
    """A series keeps its rule, but only its first occurrence is listed."""
    details = {key: given.get(key) for key in ("description", "location", "rrule")}
    return calendar.CalendarEvent(given["dtstart"], given["dtend"], given["summary"], uid=uid, **details)
