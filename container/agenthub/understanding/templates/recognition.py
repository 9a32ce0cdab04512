"""Reads a sentence with Home Assistant's templates. Every match is resolved before one is believed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import TYPE_CHECKING

from agenthub.actions.definition import Ambiguous, Prepared, Ready, Refused, Registry
from agenthub.actions.situation import Situation
from agenthub.core.plan import Phrasing, Plan, Step
from agenthub.core.results import Outcome
from agenthub.delivery.recipients import SEND
from agenthub.language.matches import Match
from agenthub.understanding.parser import NotUnderstood
from agenthub.understanding.templates.names import Mentioned, mentioned
from agenthub.understanding.templates.selectors import Slots
from agenthub.understanding.templates.steps import meaning_of
from agenthub.understanding.templates.timers import COMMAND_SLOT, seconds_of, timer_step
from agenthub.understanding.times.later import deferred

if TYPE_CHECKING:
    from agenthub.language.templates import Templates

LONGEST_SENTENCE_CHARS = 200
QUESTION_MARKS = frozenset("?¿？؟՞\u037e")
_NEVER_MIND = "HassNevermind"
_UNANSWERED = ("data",)
"""Where a household's words go depends on its settings, so Home Assistant's stock answer may be untrue."""


@dataclass(frozen=True, slots=True)
class NeverMind:
    pass


@dataclass(frozen=True, slots=True)
class _Candidate:
    match: Match
    step: Step | None
    prepared: Prepared
    acts: bool = False


def is_question(text: str, templates: "Templates") -> bool:
    # Greek's question mark is usually typed as a semicolon.
    return not QUESTION_MARKS.isdisjoint(text) or (templates.code == "el" and ";" in text)


def recognise(
    text: str, templates: "Templates", registry: Registry, situation: Situation
) -> Plan | NeverMind | NotUnderstood:
    """Read a sentence of a language that has no grammar of its own, with no effects."""
    reader = _Reader(text, templates, registry, situation)
    if (best := reader.best()) is None:
        return NotUnderstood(situation.language.replies.say("not_understood"))
    if best.match.intent == _NEVER_MIND:
        return NeverMind()
    if isinstance(best.prepared, Refused):
        return NotUnderstood(best.prepared.speech, best.prepared.outcome)
    assert best.step is not None
    asks = is_question(text, templates) and not templates.answers.is_polite(text)
    # Free text takes any words, so a "not" in it may belong to the title or to the verb.
    negated = best.match.free_text and templates.answers.has_negation(text)
    unsure = best.step.unsure or (best.acts and (asks or negated or templates.answers.has_doubts(text)))
    return (best.step.model_copy(update={"unsure": unsure, "phrasing": _phrasing(best.match, situation)}),)


def last_resort(text: str, templates: "Templates", registry: Registry, situation: Situation) -> Plan | None:
    """Read a sentence that a grammar could not. Free text could hide a "not" or a "later", so it is left out."""
    best = _Reader(text, templates, registry, situation).best()
    if best is None or best.step is None or best.match.free_text or isinstance(best.prepared, Refused):
        return None
    if best.acts and (is_question(text, templates) or templates.answers.has_doubts(text)):
        return None
    return (best.step.as_guess(),)


@dataclass(frozen=True)
class _Reader:
    text: str
    templates: "Templates"
    registry: Registry
    situation: Situation

    def best(self) -> _Candidate | None:
        if not self.text.strip() or len(self.text) > LONGEST_SENTENCE_CHARS:
            return None
        names = mentioned(self.text, self.situation.index)
        matches = self.templates.recognise(self.text, names.names())
        if is_question(self.text, self.templates):
            matches = [match for match in matches if "Get" in match.intent and not match.free_text] or matches
        # "Play jazz in ten minutes" is not a search for those four words.
        if later := [match for match in matches if COMMAND_SLOT in match.values]:
            matches = [match for match in matches if not match.free_text] or later
        refused: _Candidate | None = None
        for _, equals in groupby(matches, key=lambda match: match.rank):
            # Words that name something which is not there are not free text either.
            kept = [match for match in equals if not (refused and match.free_text)]
            candidates = list(self._candidates(kept, names))
            if usable := [one for one in candidates if not _finds_nothing(one)]:
                best = self._best_of_equals(usable)
                if not refused:
                    return best
                if best.step and not isinstance(best.prepared, Refused):
                    return replace(best, step=best.step.as_guess())
            refused = refused or next(iter(candidates), None)
        return refused

    def _candidates(self, equals: Sequence[Match], names: Mentioned) -> Iterator[_Candidate]:
        """Namesakes that one action serves, such as a light and a switch, make one candidate."""
        meanings = [meaning_of(match) for match in equals]
        keys = [(match.intent, match.values, match.here, one) for match, one in zip(equals, meanings, strict=True)]
        for at, (match, meaning) in enumerate(zip(equals, meanings, strict=True)):
            if keys.index(keys[at]) < at:
                continue
            if timed := self._timed(match):
                yield timed
                continue
            if meaning is None or all(action.name != meaning.action for action in self.registry):
                yield _Candidate(match, None, self._without_action(match))
                continue
            domains = {other.domain for other, key in zip(equals, keys, strict=True) if key == keys[at]}
            slots = Slots(match, meaning, domains, names, self.situation)
            target = None if meaning.action in ("clock.read", SEND) else slots.selector()
            if isinstance(target, Refused):
                yield _Candidate(match, None, target)
                continue
            # A room in a broadcast's words may be where it was meant to be heard.
            unsure = meaning.action == SEND and bool(names.places)
            step = Step(action=meaning.action, target=target, args=meaning.args, unsure=unsure)
            proposal = self.registry.propose(step, self.situation)
            prepared = proposal.prepared
            if isinstance(prepared, Refused) and prepared.outcome is Outcome.NO_TARGET:
                prepared = slots.nothing()
            # The only list that a home has need not be its shopping list.
            if target and target.kind == "list" and target.tentative and isinstance(prepared, Ready):
                step = step.model_copy(update={"unsure": True})
            yield _Candidate(match, step, prepared, proposal.action.has_effects)

    def _timed(self, match: Match) -> _Candidate | None:
        """Read a timer intent. One kind holds a whole command, which is read in its turn."""
        step = timer_step(match)
        if match.intent == "HassStartTimer" and COMMAND_SLOT in match.values:
            command = str(match.values[COMMAND_SLOT])
            inner = _Reader(command, self.templates, self.registry, self.situation).best()
            if inner is None or inner.step is None or isinstance(inner.prepared, Refused) or not inner.step.target:
                refusal = inner.prepared if inner and isinstance(inner.prepared, Refused) else None
                return _Candidate(
                    match, None, refusal or Refused(self._say("not_understood"), outcome=Outcome.NOT_UNDERSTOOD)
                )
            step = deferred(inner.step, {"start": {"seconds": seconds_of(match)}})
        if step is None:
            return None
        proposal = self.registry.propose(step, self.situation)
        return _Candidate(match, step, proposal.prepared, proposal.action.has_effects)

    def _best_of_equals(self, candidates: Sequence[_Candidate]) -> _Candidate:
        """Keep Home Assistant's order, unless one name stands for different things, such as a lock and a door."""
        able = [one for one in candidates if not isinstance(one.prepared, Refused)]
        if not able or candidates[0].step is None:
            return candidates[0]
        if len(able) == 1 or not able[0].acts:
            return able[0]
        if "name" in able[0].match.values:
            able = list(filter(self._is_near, able)) or able
            if len({_entity_ids(one.prepared) for one in able}) > 1:
                speech = self.templates.responses.error("duplicate_entities", entity=able[0].match.said["name"])
                return _Candidate(able[0].match, None, Refused(speech or self._say("unclear")))
        return replace(able[0], step=able[0].step and able[0].step.as_guess())

    def _is_near(self, candidate: _Candidate) -> bool:
        room, prepared = self.situation.area_id, candidate.prepared
        return bool(room) and isinstance(prepared, Ready) and all(one.area_id == room for one in prepared.targets)

    def _without_action(self, match: Match) -> Refused:
        responses = self.templates.responses
        if match.intent == "HassRespond" and match.response not in _UNANSWERED:
            speech, outcome = responses.answer(match.intent, match.response, slots={}), Outcome.ANSWERED
        else:
            speech, outcome = None, Outcome.NOT_UNDERSTOOD
        if speech is None:
            return Refused(self._say("not_understood"), outcome=Outcome.NOT_UNDERSTOOD)
        return Refused(speech, outcome=outcome)

    def _say(self, key: str) -> str:
        return self.situation.language.replies.say(key)


def _finds_nothing(candidate: _Candidate) -> bool:
    return isinstance(candidate.prepared, Refused) and candidate.prepared.outcome is Outcome.NO_TARGET


def _entity_ids(prepared: Prepared) -> frozenset[str]:
    if isinstance(prepared, Refused):
        return frozenset()
    return frozenset(one.id for one in (prepared.options if isinstance(prepared, Ambiguous) else prepared.targets))


def _phrasing(match: Match, situation: Situation) -> Phrasing:
    slots, response = dict(match.said), match.response
    if match.here and (room := situation.index.area(situation.area_id)):
        slots["area"] = room.name
    # Some templates for the speaker's room answer that the whole house was switched.
    if response in ("light_all", "fan_all") and not match.everywhere:
        response = response.replace("_all", "s_area")
    state = match.values.get("state")
    return Phrasing(intent=match.intent, response=response, slots=slots, state=str(state) if state else None)
