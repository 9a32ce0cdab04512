"""Stores learned names, and decides when a clarification is worth one."""

import sqlite3
from collections.abc import Collection, Iterable, Mapping

from agenthub.actions.definition import Certainty, Hazard, Ready, Registry
from agenthub.actions.naming import kind_word
from agenthub.actions.situation import Situation
from agenthub.core.plan import Pause, PauseKind, Selector, Step
from agenthub.core.results import LearnedName
from agenthub.core.text import Words, words
from agenthub.home.index import HomeIndex
from agenthub.home.model import Entity


def read_names(db: sqlite3.Connection) -> dict[str, tuple[str, ...]]:
    names: dict[str, tuple[str, ...]] = {}
    for entity_id, name in db.execute("SELECT entity_id, name FROM learned_names ORDER BY rowid"):
        names[entity_id] = (*names.get(entity_id, ()), name)
    return names


def write_names(db: sqlite3.Connection, learned: Iterable[LearnedName], forgotten: Iterable[LearnedName]) -> None:
    for one in forgotten:
        db.execute("DELETE FROM learned_names WHERE entity_id = ? AND name = ?", (one.entity_id, one.name))
    for one in learned:
        db.execute("INSERT OR IGNORE INTO learned_names VALUES (?, ?)", (one.entity_id, one.name))


def taken_over(learned: Mapping[str, tuple[str, ...]], index: HomeIndex) -> list[LearnedName]:
    """Give the learned names that Home Assistant has since given to another entity, or to a place."""

    def is_taken(said: Words, entity_id: str) -> bool:
        others = index.entities({*index.names.exactly(said), *index.hidden_names.exactly(said)} - {entity_id})
        return bool(index.place_names.exactly(said)) or any(said in map(words, other.names) for other in others)

    return [
        LearnedName(name=name, entity_id=entity_id)
        for entity_id, names in learned.items()
        for name in names
        if is_taken(words(name), entity_id)
    ]


def without(learned: Mapping[str, tuple[str, ...]], lost: Collection[LearnedName]) -> Mapping[str, tuple[str, ...]]:
    gone = {(one.entity_id, one.name) for one in lost}
    return {key: tuple(name for name in names if (key, name) not in gone) for key, names in learned.items()}


def claim_offer(db: sqlite3.Connection, name: str) -> bool:
    """Tell whether these words are offered for the first time, and note that they now have been."""
    return bool(db.execute("INSERT OR IGNORE INTO offered_names VALUES (?)", (" ".join(words(name)),)).rowcount)


def name_to_offer(pause: Pause, answered: Step, registry: Registry, situation: Situation) -> Step | None:
    """Give the step that would learn the words that had to be asked about, if they could fairly be a name."""
    asked = pause.step.target if pause.step.within is None else None
    if asked is None or not asked.name or asked.place or asked.many or pause.step.action.startswith("name."):
        return None
    ready = registry.propose(answered, situation).prepared
    if not isinstance(ready, Ready) or len(ready.targets) != 1:
        return None
    if pause.kind is not PauseKind.CHOICE and ready.certainty is not Certainty.DOUBTFUL:
        return None
    (target,) = ready.targets
    name = " ".join(filter(None, (asked.name, asked.kind and kind_word(asked.kind, situation))))
    rivals = situation.index.entities(key for key in pause.entity_ids if key != target.id)
    # With too many options to read out, the words are common to many names.
    if not pause.entity_ids or any(_is_called(one, words(name), situation) for one in rivals):
        return None
    step = Step(action="name.learn", target=Selector(entity_ids=(target.id,)), args={"text": name})
    learning = registry.propose(step, situation).prepared
    is_new = target.id not in situation.index.names.exactly(words(name))
    return step if is_new and isinstance(learning, Ready) and learning.hazard is Hazard.NONE else None


def _is_called(entity: Entity, said: Words, situation: Situation) -> bool:
    """The Left Bedside Lamp is a bedside lamp, whichever one was meant this time."""
    forms = situation.language.vocabulary.forms
    return any(
        all(word in forms(wanted) for word, wanted in zip(name[start:], said, strict=False))
        for name in situation.index.names.names(entity.id)
        for start in range(len(name) - len(said) + 1)
    )
