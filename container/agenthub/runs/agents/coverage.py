"""How much of a sentence a team's calls have seen to, which decides whether its model is asked again."""

from collections.abc import Sequence
from dataclasses import dataclass

from agenthub.core.plan import WATCH
from agenthub.language.cues import Cue
from agenthub.runs.agents.reading import Planned, Reading
from agenthub.understanding.routing.clues import Clues
from agenthub.understanding.routing.moods import VERBS, Mood


@dataclass(frozen=True)
class Coverage:
    clues: Clues
    part: Sequence[int] | None
    performed: Sequence[Planned]
    talked: bool

    def was_looked_up(self, readings: Sequence[Reading]) -> bool:
        """A plain question about the home is answered by its reading, with no need to ask the model again."""
        clues, steps = self.clues, [one for reading in readings if isinstance(reading, list) for one in reading]
        return (
            clues.only_asks
            and len(clues.stretches) == len(readings) == len(steps) == 1
            and clues.is_plain(clues.stretches[0])
            and (steps[0].step.action == "clock.read" or any(map(clues.ties, steps[0].targets)))
        )

    def _own_stretches(self) -> list[int]:
        return list(range(len(self.clues.stretches)) if self.part is None else self.part)

    def is_unserved(self) -> bool:
        """Tell whether the sentence asks for a change to something that no call has touched."""
        clues = self.clues
        served = {at for one in self.performed for entity in one.targets for at in clues.ties(entity)}
        pointed = {at for one in clues.named.values() if one.whole for at in one.positions}
        pointed |= {at for span in clues.kinds for at in span}
        own = [clues.stretches[at] for at in self._own_stretches()]
        has_text = any("items" in one.step.args or "text" in one.step.args for one in self.performed)
        return len(own) > 1 and any(
            one.mood is Mood.WISHES
            and (one.cues & VERBS or not has_text)
            and Cue.REMARK not in one.cues
            and Cue.EXCEPT not in clues.cues
            and pointed.intersection(one.span)
            and served.isdisjoint(one.span)
            for one in own
        )

    def has_other_wishes(self) -> bool:
        """With one stretch, the call is the whole answer, and any words beside it are a preamble."""
        return len(self._own_stretches()) > 1 and (
            self.owes_an_answer() or any("items" in one.step.args for one in self.performed)
        )

    def owes_an_answer(self) -> bool:
        """A request like "tell me when it opens" has the form of a question, and a watch answers it."""
        asks = any(self.clues.stretches[at].mood is Mood.ASKS for at in self._own_stretches())
        return asks and not self.talked and all(one.step.action != WATCH for one in self.performed)
