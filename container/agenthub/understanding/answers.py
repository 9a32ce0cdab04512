"""Reads the answer to a question that the hub asked."""

from collections.abc import Collection, Sequence

from agenthub.actions.definition import Certainty, Ready, Refused, Registry
from agenthub.actions.kinds import KINDS
from agenthub.actions.situation import Situation
from agenthub.core.plan import Selector, Step
from agenthub.core.text import Words
from agenthub.home.model import Entity
from agenthub.language.cues import Cue
from agenthub.language.vocabulary import Vocabulary


def is_only(said: Words, roles: Collection[str], vocabulary: Vocabulary) -> bool:
    """Tell whether the words are "yes", say, and politeness. "Yes, but not the garage" is not."""
    if all(vocabulary.answer_words[role].isdisjoint(said) for role in roles):
        return False
    core = stripped(said, (), vocabulary)
    return bool(core) and not stripped(core, roles, vocabulary)


def stripped(said: Words, roles: Collection[str], vocabulary: Vocabulary) -> Words:
    """Remove the fillers, and the answer words that have those roles."""
    kept, at = [], 0
    while at < len(said):
        ends = [end for end, role in vocabulary.answers.at(said, at) if role in roles]
        ends += [end for end, cues in vocabulary.cues.at(said, at) if Cue.FILLER in cues]
        if not ends:
            kept.append(said[at])
        at = max(ends, default=at + 1)
    return tuple(kept)


def spoken_code(text: str, said: Words, vocabulary: Vocabulary) -> str | None:
    for roles in (("before_code",), ("before_code", "padding")):
        for start in range(min(len(said), 5)):
            if not stripped(said[:start], roles, vocabulary) and (
                code := vocabulary.numbers.digits(stripped(said[start:], (), vocabulary))
            ):
                return code
    # A code with letters in it can only be typed, and is taken as it is.
    typed = text.strip()
    return typed if len(typed.split()) == 1 and any(map(str.isdigit, typed)) and any(map(str.isalpha, typed)) else None


def chosen(said: Words, step: Step, options: Sequence[Entity], registry: Registry, situation: Situation) -> Step | None:
    """Return the step with its target settled or narrowed by the answer, or None if this is no answer."""
    vocabulary, target = situation.language.vocabulary, step.target or Selector()
    # "One" is padding in "the left one", and part of the name in "bedroom one".
    cores = [
        core
        for core in dict.fromkeys((_unpadded(said, vocabulary, keep_numbers=True), _unpadded(said, vocabulary)))
        if core
    ]
    for core in cores:
        if picked := _picked(core, options, situation):
            is_one = (
                len(picked) == 1
                or is_only(core, ("every",), vocabulary)
                or _names_their_room(core, picked, target, situation)
            )
            ids = tuple(entity.id for entity in picked)
            narrowed = step.model_copy(update={"target": target.model_copy(update={"among": ids})})
            return settled_on(step, ids) if is_one else narrowed
    for core in cores:
        for amended in _amendments(core, target, vocabulary):
            candidate = step.model_copy(update={"target": amended})
            prepared = registry.propose(candidate, situation).prepared
            if not isinstance(prepared, Refused) and not (
                isinstance(prepared, Ready) and prepared.certainty is Certainty.DOUBTFUL
            ):
                return candidate
    return None


def settled_on(step: Step, entity_ids: tuple[str, ...]) -> Step:
    target = Selector(entity_ids=entity_ids, kind=step.target.kind if step.target else None)
    return step.model_copy(update={"target": target})


def _unpadded(said: Words, vocabulary: Vocabulary, *, keep_numbers: bool = False) -> Words:
    if is_only(said, ("every",), vocabulary):
        return said
    kept = stripped(said, ("padding",), vocabulary)
    last = stripped(said, (), vocabulary)[-1:]
    return (
        (*kept, *last)
        if keep_numbers and last and last != kept[-1:] and vocabulary.numbers.is_number(last[0])
        else kept
    )


def _picked(core: Words, options: Sequence[Entity], situation: Situation) -> list[Entity]:
    vocabulary, index = situation.language.vocabulary, situation.index
    if exact := [entity for entity in options if entity.id in index.names.exactly(core)]:
        return exact
    for variant in vocabulary.variants(core):
        fitting = [entity for entity in options if all(_describes(word, entity, situation) for word in variant)]
        if fitting and (len(fitting) < len(options) or not vocabulary.ordinals[core]):
            return fitting
    if is_only(core, ("every",), vocabulary):
        return list(options)
    if is_only(core, ("last",), vocabulary):
        return list(options[-1:])
    return [options[at] for at in vocabulary.ordinals[core] if at < len(options)]


def _describes(word: str, entity: Entity, situation: Situation) -> bool:
    index, vocabulary = situation.index, situation.language.vocabulary
    area = index.area(entity.area_id)
    names = (*index.names.names(entity.id), *(index.place_names.names(area) if area else ()))
    return any(not vocabulary.forms(word).isdisjoint(name) for name in names) or any(
        situation.kinds.includes(said.kind, entity) for said in vocabulary.kinds[(word,)]
    )


def _names_their_room(core: Words, picked: Sequence[Entity], target: Selector, situation: Situation) -> bool:
    """After "turn off the lights", "the kitchen" means all of them there."""
    plural = target.many or (target.kind is not None and KINDS[target.kind].collective)
    rooms = {place.id for place in situation.index.place_names.exactly(core)}
    return plural and all(entity.area_id in rooms for entity in picked)


def _amendments(core: Words, target: Selector, vocabulary: Vocabulary) -> list[Selector]:
    answer = " ".join(core)
    if is_only(core, ("every",), vocabulary):
        return [target.model_copy(update={"many": True, "scope": "everywhere"})]
    named = [] if target.name else [target.model_copy(update={"name": answer, "many": False})]
    return [target.model_copy(update={"place": answer}), *named]
