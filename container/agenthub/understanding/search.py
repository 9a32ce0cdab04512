"""Finds the best reading of a run of words, and whether it wins by a clear margin."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from agenthub.actions.definition import Ambiguous, Refused, Registry
from agenthub.actions.lookup import Grade
from agenthub.actions.places import find_place
from agenthub.actions.situation import Situation
from agenthub.core.plan import Plan, Selector
from agenthub.core.text import Token
from agenthub.language.cues import Cue
from agenthub.understanding.clauses import Clause
from agenthub.understanding.context import Context
from agenthub.understanding.effort import Effort
from agenthub.understanding.joining import only_leaves, sequences
from agenthub.understanding.parts import Sentence
from agenthub.understanding.readings import Reader, Reading

MARGIN = 0.5
CLAUSE_COST = 1.0
MOST_RIVALS = 4
_CEILINGS = (Grade.WHOLE - MARGIN, Grade.NEAR - MARGIN, float("inf"))


@dataclass(frozen=True, slots=True)
class Parse:
    clauses: tuple[Clause, ...] = ()
    readings: tuple[Reading, ...] = ()
    """Empty if the words made no sense."""
    cost: float = float("inf")
    contested: bool = False
    """Another meaning is as good."""
    guards: frozenset[Cue] = frozenset()
    rivals: tuple[Reading, ...] = ()
    """The next best readings, for the trace."""

    @property
    def refusal(self) -> Reading | None:
        return next((reading for reading in self.readings if isinstance(reading.prepared, Refused)), None)

    @property
    def works(self) -> bool:
        return bool(self.readings) and not self.contested and not self.refusal

    @property
    def plan(self) -> Plan:
        return tuple(reading.step for reading in self.readings)


@dataclass(frozen=True, slots=True)
class Attempt:
    """The best parse of some words, whether or not it was used."""

    text: str
    tokens: Sequence[Token]
    parse: Parse


@dataclass(frozen=True, slots=True)
class _Options:
    """The ways in which some words form clauses, before any is tried against the home."""

    candidates: Sequence[tuple[Clause, ...]]
    context: Context
    guards: frozenset[Cue]


@dataclass(frozen=True)
class Search:
    text: str
    registry: Registry
    situation: Situation
    attempts: list[Attempt] = field(default_factory=list)
    effort: Effort = field(default_factory=Effort)

    def best(self, tokens: Sequence[Token], context: Context, accept: Callable[[Clause], bool] | None = None) -> Parse:
        """Take the words as they are if that makes sense, and mend them only if it does not."""
        plain = self._options(tokens, context, accept, mending=False)
        best = self._best(plain)
        if not (best.works or best.contested or (best.refusal and best.cost < Grade.NEAR)):
            options = self._options(tokens, context, accept, mending=True)
            mended = best if options == plain else self._best(options)
            guesses = tuple(replace(one, step=one.step.as_guess()) for one in mended.readings)
            best = replace(mended, readings=guesses) if mended.works else best
        self.attempts.append(Attempt(self.text, tokens, best))
        return best

    def _options(
        self, tokens: Sequence[Token], context: Context, accept: Callable[[Clause], bool] | None, *, mending: bool
    ) -> _Options:
        sentence = Sentence(self.text, list(tokens), self.situation, mending=mending)
        candidates = sequences(sentence, self.situation.language.vocabulary, self.effort) if tokens else []
        candidates = [clauses for clauses in candidates if accept is None or all(map(accept, clauses))]
        context = replace(context, elliptical=context.elliptical or sentence.has(Cue.ALSO))
        return _Options(candidates, context, frozenset(sentence.guards))

    def _best(self, options: _Options) -> Parse:
        parses = self._ranked(options.candidates, options.context)
        if not parses:
            leaves = next((clauses for clauses in options.candidates if only_leaves(clauses[0])), ())
            return Parse(leaves, guards=options.guards)
        best, *others = parses
        contested = best.contested or any(
            other.cost < best.cost + MARGIN and self._differ(best.readings, other.readings) for other in others
        )
        rivals = (*best.rivals, *(reading for other in others[:MOST_RIVALS] for reading in other.readings))
        return replace(best, contested=contested and not best.refusal, guards=options.guards, rivals=rivals)

    def _ranked(self, candidates: Sequence[tuple[Clause, ...]], context: Context) -> list[Parse]:
        """Look at looser matches only while they could still win. Most sentences never need them."""
        parses: list[Parse] = []
        for ceiling in _CEILINGS if candidates else ():
            reader = Reader(self.registry, replace(self.situation, ceiling=ceiling), self.effort)
            parses = sorted(
                filter(None, (self._read(one, context, reader) for one in candidates)), key=lambda one: one.cost
            )
            if parses and parses[0].cost <= ceiling:
                break
        return parses

    def _read(self, clauses: tuple[Clause, ...], context: Context, reader: Reader) -> Parse | None:
        chosen, cost, contested = [], CLAUSE_COST * (len(clauses) - 1), False
        commands = any(Cue.COMPLAINT not in clause.cues for clause in clauses)
        places: list[str] = []
        rivals: list[Reading] = []
        for clause in clauses:
            if not (readings := reader.readings(clause, context)):
                return None
            best, *others = readings
            cost, context = cost + best.cost, context.after(best.step)
            # "It's too bright, dim it" is one command with its reason.
            if Cue.COMPLAINT in clause.cues and commands:
                refused, place = isinstance(best.prepared, Refused), best.step.target and best.step.target.place
                if place:
                    places.append(place)
                    context = replace(context, place=Selector(place=place))
                elif refused and clause.phrase.segments:
                    return None
                cost -= best.cost if refused else 0
                continue
            contested |= any(other.cost < best.cost + MARGIN and self._differ([best], [other]) for other in others)
            chosen.append(best)
            rivals += others[:MOST_RIVALS]
        stays = all(self._stays_in(place, chosen) for place in places)
        return Parse(clauses, tuple(chosen), cost, contested, rivals=tuple(rivals)) if stays else None

    def _stays_in(self, place: str, readings: Sequence[Reading]) -> bool:
        """After "it's dark in the nursery", a command is for that room or for none."""
        where = find_place(place, self.situation)
        return where is not None and all(key in where.entity_ids for one in readings for key in one.entity_ids)

    def _differ(self, best: Sequence[Reading], other: Sequence[Reading]) -> bool:
        if any(isinstance(reading.prepared, Refused) for reading in other):
            return False
        # A wrong reading of a question does no harm, and the answer shows it.
        if not any(self.registry.has_effects(reading.step.action) for reading in (*best, *other)):
            return False
        if [(one.step.action, one.step.args) for one in best] != [(one.step.action, one.step.args) for one in other]:
            return True
        # Where the entity is about to be asked for anyway, only the command has to agree.
        pairs = zip(best, other, strict=True)
        return any(one.entity_ids != two.entity_ids and not isinstance(one.prepared, Ambiguous) for one, two in pairs)
