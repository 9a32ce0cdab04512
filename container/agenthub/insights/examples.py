"""Sentences to try, made from the home's own devices. Each is harmless, and the parser has understood it."""

import asyncio
import heapq
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from agenthub.actions.definition import Certainty, Hazard, Ready, Registry
from agenthub.actions.situation import Situation
from agenthub.core.plan import Model, Recent
from agenthub.core.principal import Origin
from agenthub.home.index import HomeIndex
from agenthub.home.model import Entity
from agenthub.language.catalogue import FALLBACK
from agenthub.runs.turns import Turns
from agenthub.understanding.times.speech import Speech
from agenthub.understanding.turn import understand

MOST_TRIES = 6
"""Devices for each sentence. One fails if its name is shared, or reads as something else."""
_SHADES = ("blind", "curtain", "shade")


class Examples(Model):
    language: str
    sentences: list[str]


@dataclass(frozen=True, slots=True)
class _Pattern:
    key: str
    action: str
    domain: str | None = None
    """The home must have something exposed of it."""
    fits: Callable[[Entity], bool] | None = None
    """Chooses the device that the sentence names. With none, it names no device."""


def _dims(light: Entity) -> bool:
    return bool(set(light.texts("supported_color_modes")) - {"onoff"})


_PATTERNS = (
    _Pattern("turn_on", "device.turn", "light", lambda one: one.state == "off"),
    _Pattern("dim", "light.set", "light", _dims),
    _Pattern("lights_on", "state.read", "light"),
    _Pattern("close", "cover.move", "cover", lambda one: one.device_class in _SHADES and one.state == "open"),
    _Pattern("temperature", "state.read", "climate", lambda one: one.number("current_temperature") is not None),
    _Pattern("list", "list.read", "todo", lambda _: True),
    _Pattern("timer", "timer.start"),
    _Pattern("turn_off", "device.turn", "light", lambda one: one.state == "on"),
)


async def examples(turns: Turns, index: HomeIndex) -> Examples:
    """They are in the home's language if the hub has a grammar for it, and else in English."""
    situation = await turns.situation_of(Origin(language="auto"), index)
    if not situation.language.has_grammar:
        situation = await turns.situation_of(Origin(language=FALLBACK), index)
    sentences, used = list[str](), set[str]()
    for pattern in _PATTERNS:
        for entity in _subjects(pattern, index, used):
            # Turns go first.
            await asyncio.sleep(0)
            text = situation.language.replies.say(f"examples.{pattern.key}", name=entity and entity.name)
            if _works(text, pattern, entity, turns.registry, situation):
                sentences.append(text)
                used |= {entity.id} if entity else set()
                break
    return Examples(language=situation.language.code, sentences=sentences)


def _subjects(pattern: _Pattern, index: HomeIndex, used: set[str]) -> Iterator[Entity | None]:
    """Devices that no sentence has named come first, and then those whose names are easy to say."""
    members = index.in_domain(pattern.domain) if pattern.domain else None
    if pattern.fits is None:
        yield from [None] if members is None or members else []
        return
    fitting = (one for one in index.entities(members or ()) if one.exposed and one.available and pattern.fits(one))
    yield from heapq.nsmallest(
        MOST_TRIES,
        fitting,
        key=lambda one: (one.id in used, not one.name.replace(" ", "").isalpha(), " " not in one.name, one.id),
    )


def _works(text: str, pattern: _Pattern, entity: Entity | None, registry: Registry, situation: Situation) -> bool:
    plan = understand(Speech(text, Recent(), registry, situation), None, has_model=False).sense
    if not isinstance(plan, tuple) or [step.action for step in plan] != [pattern.action] or plan[0].unsure:
        return False
    ready = registry.propose(plan[0], situation).prepared
    if not isinstance(ready, Ready) or ready.hazard is not Hazard.NONE:
        return False
    return entity is None or (
        ready.certainty is Certainty.UNMISTAKABLE and [one.id for one in ready.targets] == [entity.id]
    )
