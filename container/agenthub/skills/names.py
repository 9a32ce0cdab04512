"""Names that the household teaches by voice."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, TypeAlias

from pydantic import StringConstraints

from agenthub.actions.definition import Action, Prepared, Ready, Refused
from agenthub.actions.grants import Grant
from agenthub.actions.lookup import LONGEST_NAME_WORDS, Grade, Lookup
from agenthub.actions.naming import name_all
from agenthub.actions.risk import hazard_of
from agenthub.actions.situation import Situation
from agenthub.actions.targets import Wanted, resolve
from agenthub.core.plan import Model, Selector
from agenthub.core.results import LearnedName, Outcome, Result, Status, TargetResult
from agenthub.core.text import Words, words
from agenthub.home.link import Home
from agenthub.home.model import Entity
from agenthub.language.cues import Cue, meaning
from agenthub.language.vocabulary import Vocabulary
from agenthub.skills.devices.action import DeviceRequest
from agenthub.skills.reading import limited
from agenthub.skills.speech import report, todo

Name: TypeAlias = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=80)]
_PICKING = meaning("all everywhere here and except negation")
"""Words that choose among devices. Inside a name they would turn "all the lights" into one."""


class LearnName(DeviceRequest):
    """Remember another name for one device."""

    text: Name


class ForgetName(Model):
    """Forget a name that was learned. The names and aliases in Home Assistant stay."""

    text: Name


class ListNames(Model):
    """Read out the learned names."""


class LearnNameAction(Action[LearnName]):
    name, request_type = "name.learn", LearnName

    def prepare(self, request: LearnName, situation: Situation) -> Prepared:
        ready = resolve(request.target, Wanted(domains=None, single=True), situation)
        if not isinstance(ready, Ready):
            return ready
        if reason := objection(request.text, ready.targets[0], situation):
            speech = situation.language.replies.say(f"learned.{reason}", value=request.text)
            return Refused(speech, ready.cost, Outcome.FAILED)
        # The name will make its target unmistakable, so a lock must not get one by a guess.
        return replace(ready, hazard=hazard_of([(ready.targets[0], False)], situation))

    def describe(self, request: LearnName, ready: Ready, situation: Situation) -> str:
        return todo("learn", request.text, name_all(ready.targets, situation), situation)

    async def perform(
        self, request: LearnName, ready: Ready, situation: Situation, home: Home, code: str | None
    ) -> Result:
        (target,) = ready.targets
        known = target.id in situation.index.names.exactly(words(request.text))
        status = Status.ALREADY if known else Status.DONE
        result = TargetResult(entity_id=target.id, name=target.name, status=status, deed="learn", value=request.text)
        learned = () if known else (LearnedName(name=request.text, entity_id=target.id),)
        return report([(target, result)], situation).model_copy(update={"learned": learned})


class ForgetNameAction(Action[ForgetName]):
    name, request_type = "name.forget", ForgetName

    def prepare(self, request: ForgetName, situation: Situation) -> Prepared:
        if _learned_as(request.text, situation):
            return Ready()
        return Refused(situation.language.replies.say("learned.unknown", value=request.text), Grade.PARTIAL)

    async def perform(
        self, request: ForgetName, ready: Ready, situation: Situation, home: Home, code: str | None
    ) -> Result:
        found = _learned_as(request.text, situation)
        return Result(speech=situation.language.replies.say("learned.forgotten", value=request.text), forgotten=found)


class ListNamesAction(Action[ListNames]):
    name, request_type, has_effects = "name.list", ListNames, False

    def prepare(self, request: ListNames, situation: Situation) -> Prepared:
        return Ready()

    async def perform(
        self, request: ListNames, ready: Ready, situation: Situation, home: Home, code: str | None
    ) -> Result:
        index, replies = situation.index, situation.language.replies
        sentences = [
            replies.say("learned.entry", value=name, names=name_all([entity], situation))
            for entity in filter(situation.grant.allows, index.entities(index.learned))
            for name in index.learned[entity.id]
        ]
        spoken = limited([one[:1].upper() + one[1:] for one in sentences], situation)
        return Result(speech=spoken or replies.say("learned.none"))


def objection(name: str, target: Entity, situation: Situation) -> str | None:
    """Give the key of the reply that refuses a name, if it would take words away from something else."""
    index, vocabulary, said = situation.index, situation.language.vocabulary, _bare(name, situation)
    if not 0 < len(said) <= LONGEST_NAME_WORDS:
        return "too_general"
    for spelling in {said, words(name)}:
        for names in (index.names, index.hidden_names):
            matches = Lookup(names, vocabulary, lambda *_: False).search(spelling, Grade.INFLECTED)
            if any(ids - {target.id} for _, ids in matches):
                return "taken"
        places = Lookup(index.place_names, vocabulary, lambda *_: False).search(spelling, Grade.INFLECTED)
        if any(found for _, found in places):
            return "taken"
    if any(target not in meant for meant in _already_meant(name, situation)):
        return "too_general" if vocabulary.kinds[said] else "taken"
    return "too_general" if _is_grammar(said, vocabulary) else None


def _is_grammar(said: Words, vocabulary: Vocabulary) -> bool:
    """Tell whether the words are needed to say something else: "lamp", "off", "yes", "all lights"."""
    if vocabulary.kinds[said] or vocabulary.cues[said] or vocabulary.answers[said]:
        return True
    if (len(said) == 1 and vocabulary.means_something(said[0])) or all(map(vocabulary.numbers.is_number, said)):
        return True
    return any(cues & _PICKING for at in range(len(said)) for _, cues in vocabulary.cues.at(said, at))


def _already_meant(name: str, situation: Situation) -> Iterator[tuple[Entity, ...]]:
    """Yield what the words mean without being a name: "back door" the Back Door Lock, "study lamp" those in there."""
    vocabulary = situation.language.vocabulary
    said = tuple(word for word in _bare(name, situation) if not any(Cue.IN in one for one in vocabulary.cues[(word,)]))
    selectors = [Selector(name=name, many=True, scope="everywhere")]
    for at in range(1, len(said)):
        for place, thing in ((said[:at], said[at:]), (said[at:], said[:at])):
            there = Selector(place=" ".join(place), many=True)
            selectors += [there.model_copy(update={"kind": word.kind}) for word in vocabulary.kinds[thing]]
            selectors.append(there.model_copy(update={"name": " ".join(thing)}))
    # A name is the whole household's, so it must not take words from what only others may use.
    anyone = replace(situation, grant=Grant(), ceiling=Grade.WHOLE)
    for selector in selectors:
        ready = resolve(selector, Wanted(domains=None, gathers=True), anyone)
        if isinstance(ready, Ready) and ready.cost <= Grade.WHOLE:
            yield ready.targets


def _bare(name: str, situation: Situation) -> Words:
    return tuple(word for word in words(name) if word not in situation.language.vocabulary.minor)


def _learned_as(text: str, situation: Situation) -> tuple[LearnedName, ...]:
    """The name of a device that is gone or hidden can be forgotten too, except by a speaker with limits."""
    wanted, index, grant = "".join(_bare(text, situation)), situation.index, situation.grant
    return tuple(
        LearnedName(name=name, entity_id=entity_id)
        for entity_id, names in index.learned.items()
        for name in names
        if "".join(_bare(name, situation)) == wanted
        and (not grant.limits or any(map(grant.allows, index.entities([entity_id]))))
    )


ACTIONS = (LearnNameAction(), ForgetNameAction(), ListNamesAction())
