"""Gathers a turn's reply while its sentences are streamed."""

from collections.abc import Callable
from dataclasses import dataclass, field

from agenthub.core.events import Filler, Said
from agenthub.core.plan import Plan, Recent, Step
from agenthub.core.results import Outcome, Reply, Stop, TargetResult
from agenthub.runs.halting import Halt


@dataclass
class Transcript:
    conversation_id: str
    emit: Callable[[Said | Filler], None]
    last_step: Step | None = None
    holds: bool = False
    """Speech is kept back, because it may yet be rewritten."""
    speech: str = ""
    halt: Halt = field(default_factory=Halt)
    stop: Stop | None = None
    _sent: int = 0
    _outcomes: list[Outcome] = field(default_factory=list)
    _targets: list[TargetResult] = field(default_factory=list)

    @property
    def sent(self) -> str:
        return self.speech[: self._sent]

    def say(self, sentence: str, outcome: Outcome, targets: tuple[TargetResult, ...] = ()) -> None:
        """A step that is held back for a reason already given has no speech, and is left out."""
        if not sentence and not targets:
            self._outcomes = self._outcomes or [outcome]
            return
        # A piece of a written answer brings its own white space. After one with lines, a sentence gets its own.
        gap = "" if not sentence or sentence[0].isspace() else "\n\n" if "\n" in self.speech else " "
        self.speech = f"{self.speech}{gap}{sentence}" if self.speech else sentence.lstrip()
        self._outcomes.append(outcome)
        self._targets += targets
        if not self.holds:
            self.release()

    def ask(self) -> None:
        """The speech so far ends in a question, so the microphone is to stay open."""
        self._outcomes.append(Outcome.ASKED)

    def count(self, outcome: Outcome) -> None:
        """Note how a step would end, where there is no result to speak of."""
        self._outcomes.append(outcome)

    def release(self, rewritten: str | None = None) -> None:
        """Send what was kept back, or its rewrite, and keep nothing back from now on."""
        self.holds, self.speech = False, rewritten or self.speech
        if piece := self.speech[self._sent :]:
            self._sent = len(self.speech)
            self.emit(Said(piece))

    def fill(self, filler: str) -> None:
        if not self._sent:
            self.emit(Filler(filler))

    def recent(self, plan: Plan, before: Recent) -> Recent:
        focus = tuple(dict.fromkeys(target.entity_id for target in self._targets))
        repeats = before.step and [(one.action, one.args) for one in plan] == [(before.step.action, before.step.args)]
        series = tuple(dict.fromkeys((*(before.series or before.focus), *focus))) if repeats else ()
        return Recent(focus=focus, series=series, step=self.last_step)

    def reply(self) -> Reply:
        """An open question outranks what was done, and anything done outranks a failure, which the speech tells."""
        order = (Outcome.ASKED, Outcome.DONE, Outcome.ANSWERED, *self._outcomes)
        outcome = next(outcome for outcome in order if outcome in self._outcomes)
        return Reply(
            speech=self.speech,
            conversation_id=self.conversation_id,
            outcome=outcome,
            targets=tuple(self._targets),
            stop=self.stop,
        )
