"""The local parser. It makes a plan only when it has accounted for every word, and one reading wins clearly."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeAlias

from agenthub.actions.definition import NO_MATCH_COST, Ready, Refused
from agenthub.actions.places import find_place
from agenthub.actions.secrecy import may_hold_code
from agenthub.actions.situation import Situation
from agenthub.core.plan import UNDO, Plan, Recent, Selector, Step
from agenthub.core.results import Outcome
from agenthub.core.text import Token, Words, words
from agenthub.language.cues import Cue
from agenthub.language.vocabulary import Vocabulary
from agenthub.understanding.answers import is_only
from agenthub.understanding.asides import beside_a_remark, only_acknowledges
from agenthub.understanding.clauses import Clause
from agenthub.understanding.compounds import split_compounds
from agenthub.understanding.context import Context
from agenthub.understanding.parts import Sentence
from agenthub.understanding.remembering import is_a_name_or_an_item, memory_step, opens_like_a_memory, whereabouts_step
from agenthub.understanding.search import Parse, Search

LONGEST_SENTENCE_WORDS = 60
_MEMORY_CHANGES = ("memory.remember", "memory.forget")
_UNDO = Step(action=UNDO, args={"if_any": True})


@dataclass(frozen=True, slots=True)
class NotUnderstood:
    speech: str
    outcome: Outcome = Outcome.NOT_UNDERSTOOD


Parsed: TypeAlias = Plan | NotUnderstood


def parse(search: Search, tokens: list[Token], recent: Recent) -> Parsed:
    """Read a sentence, with no effects."""
    situation = search.situation
    if not 0 < len(tokens) <= LONGEST_SENTENCE_WORDS:
        return NotUnderstood(situation.language.replies.say("not_understood"))
    return _Parser(search, split_compounds(tokens, situation), Context.of(recent, situation)).run()


@dataclass(frozen=True)
class _Parser:
    search: Search
    tokens: Sequence[Token]
    context: Context

    def run(self) -> Parsed:
        say = self.search.situation.language.replies.say
        correction = next(self._spans(Cue.CORRECTION), None)
        if self._is_withdrawn():
            return NotUnderstood(say("cancelled"), Outcome.CANCELLED)
        if only_acknowledges(self.tokens, self.search.situation):
            return NotUnderstood(say("not_understood"))
        opens_with_one = correction and _is_idle(self._said[: correction[0]], self.search.situation)
        whole = self.search.best(self.tokens, replace(self.context, corrects=bool(opens_with_one)))
        if about_memories := self._about_memories(whole):
            return about_memories
        # Free text would swallow a correction: "add milk, no, eggs to the list".
        swallows = correction is not None and any(clause.frame and clause.cost > 2 for clause in whole.clauses)
        plan = None if whole.works and not swallows else self._corrected() or self._conditional()
        plan = plan or (None if whole.works or whole.contested else self._without_remark())
        if plan or whole.works:
            return plan or whole.plan
        if whole.clauses and not whole.readings:
            return NotUnderstood(say("cancelled"), Outcome.CANCELLED)
        return NotUnderstood(say("unclear")) if whole.contested else _explain(whole, self.search.situation)

    @property
    def _vocabulary(self) -> Vocabulary:
        return self.search.situation.language.vocabulary

    @property
    def _said(self) -> Words:
        return tuple(token.word for token in self.tokens)

    @cached_property
    def _sentence(self) -> Sentence:
        return Sentence(self.search.text, list(self.tokens), self.search.situation)

    def _about_memories(self, whole: Parse) -> Parsed | None:
        situation, registry, last = self.search.situation, self.search.registry, self.context.step
        if whole.works and whole.plan[0].action == _UNDO.action and last and last.action in _MEMORY_CHANGES:
            return NotUnderstood(situation.language.replies.say("memory.no_undo"), Outcome.FAILED)
        if not opens_like_a_memory(self._said, situation):
            return None
        if step := memory_step(self._sentence, situation):
            if may_hold_code(str(step.args["text"]), situation):
                return NotUnderstood(situation.language.replies.say("memory.code"), Outcome.FAILED)
            if is_a_name_or_an_item(whole, step, situation):
                return None
            prepared = registry.propose(step, situation).prepared
            return NotUnderstood(prepared.speech, prepared.outcome) if isinstance(prepared, Refused) else (step,)
        if not whole.works and (step := whereabouts_step(self._sentence, situation)):
            prepared = registry.propose(step, situation).prepared
            return (step,) if isinstance(prepared, Ready) and prepared.cost == 0 else None
        return None

    def _without_remark(self) -> Plan | None:
        """The rest must be an outright command. It still counts as a guess, so a risky one asks first."""
        rests = set(beside_a_remark(self._sentence, self.search.situation))
        for start, end in sorted(rests, key=lambda span: span[0] - span[1]):
            rest = self.search.best(self.tokens[start:end], self.context, _is_outright)
            if rest.works:
                return tuple(step.as_guess() for step in rest.plan)
        return None

    def _spans(self, cue: Cue) -> Iterator[tuple[int, int]]:
        """Yield the longest phrase with that cue at each place, from the left, without overlap."""
        said, at = self._said, 0
        while at < len(said):
            end = next((end for end, cues in self._vocabulary.cues.at(said, at) if cue in cues), None)
            if end:
                yield at, end
            at = end or at + 1

    def _is_withdrawn(self) -> bool:
        """Tell whether it ends in "oh wait, never mind"."""
        said, vocabulary = self._said, self._vocabulary
        return any(
            start and is_only(said[end:], ("cancel", "no"), vocabulary) for start, end in self._spans(Cue.CORRECTION)
        )

    def _corrected(self) -> Plan | None:
        """Read "the hall light, no, the landing light", and "no, I said 60" after an earlier turn."""
        runs: list[tuple[int, int]] = []
        for start, end in self._spans(Cue.CORRECTION):
            runs.append((runs.pop()[0] if runs and runs[-1][1] == start else start, end))
        # The first may be only an "um".
        return next(filter(None, (self._corrected_at(*run) for run in runs[:2])), None)

    def _corrected_at(self, start: int, end: int) -> Plan | None:
        if self._runs_into_a_negation(start, end):
            return None
        before = self.search.best(self.tokens[:start], self.context)
        said = self._said
        # "Turn off, no, turn on the lamp" drops a start that had no target yet.
        restarts = not before.readings and not _is_idle(said[:start], self.search.situation)
        # "Turn the fan, no, the lamp off" drops one that had no deed yet.
        retargets = restarts and {Cue.SET} in self._vocabulary.cues[said[:1]]
        if restarts and (before.guards or not (retargets or all(self._is_cue(word) for word in said[:start]))):
            return None
        context = self.context.after(before.plan[-1]) if before.readings else self.context
        context = replace(context, elliptical=True, corrects=True)
        # A bare "no" may negate what follows, so without a pause after it only a new target or value can follow.
        negates = {Cue.NEGATION} in self._vocabulary.cues[said[end - 1 : end]]
        paused = end < len(said) and self.search.text[self.tokens[end - 1].end : self.tokens[end].start].strip()
        if before.readings and not paused and {Cue.CONTRAST} in self._vocabulary.cues[said[start:end]]:
            return None
        after = self.search.best(self.tokens[end:], context, self._is_fragment(end) if negates and not paused else None)
        kept = replace(before, readings=before.readings[:-1])
        if not after.works or kept.refusal or kept.contested:
            return None
        if restarts and not (after.clauses[0].led_by_verb or (retargets and paused and after.clauses[0].cues)):
            return None
        last = context.step
        moved = not after.clauses[0].says_what_to_do and not before.readings
        # "No, the other one" takes back what was done to the first.
        undo = (_UNDO,) if moved and last and self.search.registry.has_effects(last.action) else ()
        return (*undo, *kept.plan, *after.plan)

    def _runs_into_a_negation(self, start: int, end: int) -> bool:
        """Tell "no he dicho apaga", which denies, from "no, he dicho apaga", which corrects."""
        sentence = self._sentence
        cues = self._vocabulary.cues
        return any(
            start <= first < last - 1 < end
            and not any(Cue.CORRECTION in one for one in cues[sentence.words[first:last]])
            and not any(map(sentence.marks_after, range(first + 1, last + 1)))
            for first, last in self._spans(Cue.NEGATION)
        )

    def _is_cue(self, word: str) -> bool:
        return bool(self._vocabulary.cues[(word,)])

    def _is_fragment(self, start: int) -> Callable[[Clause], bool]:
        vocabulary = self._vocabulary
        first = tuple(token.word for token in self.tokens[start : start + 1])
        # "No lights" is not a correction, and "no the lights" is.
        return lambda clause: (
            not clause.frame
            and (
                (not clause.cues and not vocabulary.kinds[first])
                or (not vocabulary.data.no_negates_verbs and clause.led_by_verb and Cue.SET in clause.cues)
            )
        )

    def _conditional(self) -> Plan | None:
        """Read "if it is below 19, set the heating to 21", with the condition at either end."""
        tokens = self.tokens
        start, end = next(self._spans(Cue.IF), (0, 0))
        if end in (0, len(tokens)):
            return None
        if _is_idle(tuple(token.word for token in tokens[:start]), self.search.situation):
            splits = [(tokens[end:at], tokens[at:]) for at in range(end + 2, len(tokens))]
        else:
            splits = [(tokens[end:], tokens[:start])]
        found = sorted(filter(None, (self._guarded_by(*split) for split in splits)), key=lambda pair: pair[0])
        return found[0][1] if found else None

    def _guarded_by(self, condition: Sequence[Token], command: Sequence[Token]) -> tuple[float, Plan] | None:
        """Each half may take its target or its place from the other."""
        search = self.search
        test = search.best(condition, self.context, _is_condition)
        if not test.readings and condition[0].start < command[0].start:
            return None
        deed = search.best(command, _leaning_on(test.plan[0]) if test.works else self.context, _is_command)
        if deed.works and condition[0].start > command[0].start:
            test = search.best(condition, _leaning_on(deed.plan[-1]), _is_condition)
        elif deed.works and not _names_a_target(test.plan[0]):
            test = search.best(condition, replace(_leaning_on(deed.plan[0]), referent=None), _is_condition)
        if not (test.works and deed.works) or len(test.plan) != 1 or not _is_yes_or_no(test.plan[0]):
            return None
        return test.cost + deed.cost, tuple(step.model_copy(update={"only_if": test.plan[0]}) for step in deed.plan)


def _is_condition(clause: Clause) -> bool:
    return not clause.cues.isdisjoint({Cue.ASK, Cue.STATE})


def _is_yes_or_no(step: Step) -> bool:
    if step.action == "people.read":
        return step.args["form"] != "where" and _names_a_target(step)
    return step.action == "state.read" and not step.args.keys().isdisjoint({"condition", "above", "below"})


def _is_command(clause: Clause) -> bool:
    return (
        clause.says_what_to_do
        and clause.cues.isdisjoint({Cue.ASK, Cue.STATE})
        and (clause.led_by_verb or clause.imperative)
    )


def _is_outright(clause: Clause) -> bool:
    return clause.says_what_to_do and Cue.STATE not in clause.cues and not (clause.frame and clause.frame.follows)


def _names_a_target(step: Step) -> bool:
    return step.target is not None and bool(step.target.name or step.target.place or step.target.entity_ids)


def _leaning_on(step: Step) -> Context:
    target = step.target
    return Context(referent=target, place=Selector(place=target.place) if target and target.place else None)


def _is_idle(said: tuple[str, ...], situation: Situation) -> bool:
    """Tell whether the words are no more than "oh" or "um"."""
    idle = (end for end, cues in situation.language.vocabulary.cues.at(said, 0) if cues & {Cue.FILLER, Cue.OPENER})
    return not said or any(_is_idle(said[end:], situation) for end in idle)


def _explain(parse: Parse, situation: Situation) -> NotUnderstood:
    replies, reading = situation.language.replies, parse.refusal
    asks = any(Cue.ASK in clause.cues for clause in parse.clauses)
    if parse.guards and Cue.NEGATION not in parse.guards and not asks:
        return NotUnderstood(replies.say("not_now"))
    if reading is None or not isinstance(reading.prepared, Refused) or Cue.NEGATION in parse.guards:
        return NotUnderstood(replies.say("not_understood"))
    # "What is the capital of France" fits the shape of a question about a device, and is not one.
    if reading.prepared.cost >= NO_MATCH_COST and asks and not reading.step.args:
        return NotUnderstood(replies.say("not_understood"))
    if _invents_a_place(reading.step, parse.clauses, situation):
        return NotUnderstood(replies.say("not_understood"))
    return NotUnderstood(reading.prepared.speech, reading.prepared.outcome)


def _invents_a_place(step: Step, clauses: Sequence[Clause], situation: Situation) -> bool:
    """Stray words fit where a place can stand. They were meant as one only after "in", or if they sound like a room."""
    place = step.target.place if step.target else None
    if not place or find_place(place, situation) or not situation.language.vocabulary.rooms.isdisjoint(words(place)):
        return False
    segments = (segment for clause in clauses for segment in clause.phrase.segments)
    return not any(segment.link and segment.words == words(place) for segment in segments)
