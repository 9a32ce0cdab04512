"""The weather now, and the forecast."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from typing import Literal

from pydantic import BaseModel, Field

from agenthub.actions.definition import Action, Prepared, Ready
from agenthub.actions.situation import Situation
from agenthub.actions.targets import Wanted, resolve
from agenthub.core.plan import Selector
from agenthub.core.results import Result, TargetResult
from agenthub.home.link import Home
from agenthub.home.model import Entity
from agenthub.skills.days import DayRequest, at_home, say_day
from agenthub.skills.devices.action import skipped
from agenthub.skills.devices.features import Weather
from agenthub.skills.devices.orders import say_number
from agenthub.skills.fetching import fetch
from agenthub.skills.reading import answer, read_results
from agenthub.skills.speech import report

LIKELY_PERCENT = 50
_SKIES = {
    "rain": ("rainy", "pouring", "lightning-rainy", "snowy-rainy", "hail"),
    "snow": ("snowy", "snowy-rainy"),
    "sun": ("sunny", "partlycloudy"),
}


class ReadWeather(DayRequest):
    """Tell the weather now or, given a day, its forecast. Rain, snow and sun are answered with yes or no."""

    target: Selector = Selector(kind="weather")
    topic: Literal["summary", "rain", "snow", "sun", "wind", "temperature"] = "summary"


class _Period(BaseModel):
    start: datetime = Field(alias="datetime")
    condition: str | None = None
    temperature: float | None = None
    templow: float | None = None
    precipitation_probability: float | None = None
    wind_speed: float | None = None
    is_daytime: bool | None = None


class _Forecast(BaseModel):
    forecast: list[_Period] = []


@dataclass(frozen=True, slots=True, kw_only=True)
class _Outlook:
    day: str | None = None
    """None is now."""
    skies: Sequence[str]
    """The prevailing one first."""
    temperatures: Sequence[float]
    wind: float | None
    chance: float | None = None


class ReadWeatherAction(Action[ReadWeather]):
    name, request_type, has_effects = "weather.read", ReadWeather, False

    def prepare(self, request: ReadWeather, situation: Situation) -> Prepared:
        """Weather services describe the same sky, so the first that can answer is taken without asking."""
        target = request.target.model_copy(update={"many": True})
        ready = resolve(target, Wanted(domains=("weather",), gathers=True), situation)
        if not isinstance(ready, Ready):
            return ready
        ahead = request.day is not None or request.weekday is not None
        best = min(ready.targets, key=lambda one: (not one.available, ahead and not _forecast_types(one)))
        return replace(ready, targets=(best,))

    async def perform(
        self, request: ReadWeather, ready: Ready, situation: Situation, home: Home, code: str | None
    ) -> Result:
        (target,) = ready.targets
        day = request.on(situation.now().date())
        outlook = _present(target) if day is None else await _forecast(target, day, situation, home)
        if not target.available:
            outlook = skipped(target, None)
        if isinstance(outlook, TargetResult):
            return report([(target, outlook)], situation)
        say = situation.language.replies.say
        if outlook is not None:
            result = _tell(outlook, request.topic, target, situation)
        else:
            sentences = [say("weather.no_forecast", names=target.name)]
            if day == situation.now().date():
                sentences.append(_tell(_present(target), request.topic, target, situation).reading)
            result = Result(speech=" ".join(sentences))
        return result.model_copy(update={"targets": read_results([target])})


def _forecast_types(entity: Entity) -> list[str]:
    return [kind.name.lower() for kind in (Weather.DAILY, Weather.TWICE_DAILY, Weather.HOURLY) if entity.supports(kind)]


def _present(entity: Entity) -> _Outlook:
    temperature = entity.number("temperature")
    return _Outlook(
        skies=[] if entity.state == "unknown" else [entity.state],
        temperatures=[] if temperature is None else [temperature],
        wind=entity.number("wind_speed"),
    )


async def _forecast(entity: Entity, day: date, situation: Situation, home: Home) -> _Outlook | TargetResult | None:
    """Try each type in turn: a daily forecast often begins with tomorrow."""
    failure = None
    for kind in _forecast_types(entity):
        fetched = await fetch(home, entity, "weather.get_forecasts", {"type": kind}, _Forecast)
        if isinstance(fetched, TargetResult):
            failure = fetched
        elif periods := [one for one in fetched.forecast if at_home(one.start, situation).date() == day]:
            by_day = [one for one in periods if one.is_daytime is not False and one.condition != "clear-night"]
            skies = [sky for sky, _ in Counter(one.condition for one in by_day).most_common()]
            chances = (one.precipitation_probability for one in periods)
            return _Outlook(
                day=say_day(day, situation),
                skies=[sky for sky in (*skies, *(one.condition for one in periods)) if sky],
                temperatures=[
                    value for one in periods for value in (one.temperature, one.templow) if value is not None
                ],
                wind=max((one.wind_speed for one in periods if one.wind_speed is not None), default=None),
                chance=max((chance for chance in chances if chance is not None), default=None),
            )
    return failure


def _tell(outlook: _Outlook, topic: str, entity: Entity, situation: Situation) -> Result:
    replies, holds = situation.language.replies, None
    sky, value = next(iter(outlook.skies), None), None
    if topic in _SKIES and sky:
        # One shower makes a rainy day, but one bright hour does not make a sunny one.
        found = [one for one in (outlook.skies[:1] if topic == "sun" else outlook.skies) if one in _SKIES[topic]]
        likely = topic == "rain" and (outlook.chance or 0) >= LIKELY_PERCENT and "snowy" not in outlook.skies
        sky, holds = next(iter(found), sky), bool(found) or likely
    elif topic == "wind":
        sky, value = None, _wind(outlook, entity, situation)
    elif topic not in _SKIES:
        sky, value = sky if topic == "summary" else None, _temperatures(outlook, situation)
    if not (sky or value):
        return answer(replies.say("weather.not_reported", names=entity.name), situation, holds=None)
    key = "summary" if sky and value else "sky" if sky else "wind" if topic == "wind" else "temperature"
    if outlook.day is None:
        key = "now" if key == "summary" else f"now_{key}"
    sentences = [replies.say(f"weather.{key}", day=outlook.day, state=replies.word("states", sky or ""), value=value)]
    if outlook.chance and (topic in ("summary", "rain") or (topic == "snow" and holds)):
        sentences.append(replies.say("weather.chance", value=say_number(round(outlook.chance), situation, "percent")))
    return answer(" ".join(sentences), situation, holds=holds)


def _temperatures(outlook: _Outlook, situation: Situation) -> str | None:
    if not outlook.temperatures:
        return None
    low, high = round(min(outlook.temperatures)), round(max(outlook.temperatures))
    top = say_number(high, situation, "degrees")
    return (
        top if low == high else situation.language.replies.say("values.range", low=say_number(low, situation), high=top)
    )


def _wind(outlook: _Outlook, entity: Entity, situation: Situation) -> str | None:
    if outlook.wind is None:
        return None
    replies = situation.language.replies
    unit = replies.word("units", entity.text("wind_speed_unit") or "")
    return replies.say("values.with_unit", number=say_number(round(outlook.wind), situation), unit=unit).strip()


ACTIONS = (ReadWeatherAction(),)
