"""Why a turn went as it did, from what was noted while it ran. Nothing is read anew."""

from collections.abc import Iterator, Sequence
from typing import Literal

from pydantic import JsonValue, TypeAdapter

from agenthub.core.plan import Model, Plan
from agenthub.core.traces import Span
from agenthub.home.index import HomeIndex
from agenthub.insights.traces import TraceDetail


class Word(Model):
    text: str
    role: str
    cues: list[str]


class WeighedReading(Model):
    action: str
    entity_ids: list[str]
    """The first few."""
    count: int
    cost: float
    """How far it is from the words. The cheapest wins."""
    taken: bool


class Understood(Model):
    reader: Literal["grammar", "pattern", "answer", "button", "none"] | None
    """None if nothing was noted: for an errand, or a turn from before the hub noted this."""
    words: list[Word]
    readings: list[WeighedReading]
    names: dict[str, str]
    """What the entities are called now. One that is gone is left out."""


class _Notes(Model, extra="ignore"):
    reader: Literal["grammar", "pattern", "answer", "button", "none"] | None = None
    readings: Sequence[tuple[str, list[str], int, float, bool]] = ()


class Why(TraceDetail, Understood):
    plan: Plan
    """What the parser made of it. A model's steps are among the calls."""
    candidates: dict[str, float]
    """The entities that a model was shown, by their scores. The highest is the likeliest."""


def understood(text: str, spans: Sequence[Span], index: HomeIndex | None) -> Understood:
    notes = _Notes.model_validate(_details(spans, "understanding"))
    fields = list(WeighedReading.model_fields)
    readings = [WeighedReading.model_validate(dict(zip(fields, one, strict=True))) for one in notes.readings]
    names = _names([key for one in readings for key in one.entity_ids], index)
    words = [word for _, word in placed_words(text, spans)]
    return Understood(reader=notes.reader, words=words, readings=readings, names=names)


def why(trace: TraceDetail, index: HomeIndex | None) -> Why:
    read = understood(trace.text, trace.spans, index)
    candidates = TypeAdapter(dict[str, float]).validate_python(_details(trace.spans, "routing").get("candidates", {}))
    names = read.names | _names([*candidates, *(key for call in trace.calls for key in call.entity_ids)], index)
    plan = _details(trace.spans, "understanding").get("plan", [])
    return Why.model_validate({**dict(trace), **dict(read), "plan": plan, "candidates": candidates, "names": names})


def _names(entity_ids: Sequence[str], index: HomeIndex | None) -> dict[str, str]:
    if index is None:
        return {}
    rooms = ((entity, index.area(entity.area_id)) for entity in index.entities(entity_ids))
    return {entity.id: f"{entity.name} ({area.name})" if area else entity.name for entity, area in rooms}


def _details(spans: Sequence[Span], name: str) -> dict[str, JsonValue]:
    return next((span.details for span in spans if span.name == name), {})


def placed_words(text: str, spans: Sequence[Span]) -> Iterator[tuple[int, Word]]:
    """Give each after the place where it starts."""
    for gloss in filter(None, str(_details(spans, "understanding").get("words", "")).split(";")):
        start, end, role, *cues = gloss.split()
        yield int(start), Word(text=text[int(start) : int(end)], role=role, cues=cues)
