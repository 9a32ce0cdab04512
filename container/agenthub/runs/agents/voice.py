"""Decides which of a model's sentences are spoken, and when."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from agenthub.core.results import Outcome
from agenthub.core.text import words
from agenthub.language.cues import Cue
from agenthub.runs.transcript import Transcript
from agenthub.understanding.routing.clues import Clues
from agenthub.understanding.routing.moods import VERBS, Mood
from agenthub.wording.claims import claims
from agenthub.wording.cleaning import Sentences
from agenthub.wording.lexicon import LEXICON

QUESTION_MARKS = ("?", "？", "؟")
LONGEST_BARE_CLAIM_WORDS = 3


def is_a_command(clues: Clues) -> bool:
    """Tell whether the speaker wants something in the home changed, so that words alone cannot be the answer."""
    if not clues.situation.language.has_grammar:
        return bool(clues.named) and not clues.sentence.text.rstrip().endswith(QUESTION_MARKS)
    wishes = [one for one in clues.stretches if one.mood not in (Mood.ASKS, Mood.DENIES)]
    points = clues.named or clues.kinds or clues.places or clues.cues & {Cue.IT, Cue.THEM, Cue.HERE, Cue.EVERYTHING}
    return any(Cue.COMPLAINT in one.cues or (points and one.cues & VERBS) for one in wishes)


def _is_brief(sentence: str) -> bool:
    return len(words(sentence)) <= LONGEST_BARE_CLAIM_WORDS


@dataclass
class Voice:
    """One answer of a model."""

    clues: Clues
    transcript: Transcript
    holds: bool
    """Nothing is spoken until it is known whether tool calls follow."""
    reader: Sentences = field(default_factory=Sentences)
    kept: list[str] = field(default_factory=list)
    spoken: int = 0

    def hear(self, sentences: Sequence[str]) -> None:
        for sentence in sentences:
            self.holds |= self._claims(sentence) or self.reader.wrote_a_call
            if self.holds:
                self.kept.append(sentence)
            else:
                self._speak(sentence)

    def pretends(self) -> bool:
        """Tell whether, with no call made, what is left to say would pass for a deed."""
        if any(map(self._claims, self.kept)):
            return True
        declines = not LEXICON.denials.isdisjoint(words(" ".join(self.kept)))
        asks = bool(self.kept) and self.kept[-1].endswith(QUESTION_MARKS)
        return is_a_command(self.clues) and not (declines or asks)

    def finish(self, *, beside_calls: bool) -> None:
        """Speak the rest. Beside calls the hub says what happened, so only what adds something is kept."""
        named = [set(words(one.entity.name)) for one in self.clues.named.values()]
        for sentence in self.kept:
            said = set(words(sentence))
            about_devices = any(name <= said for name in named) or any(
                said.intersection(self.clues.sentence.words[span.start : span.stop]) for span in self.clues.kinds
            )
            if not self._claims(sentence) and not (beside_calls and about_devices):
                self._speak(sentence)
        self.kept.clear()

    def ends_with_a_question(self) -> bool:
        return bool(self.spoken) and self.transcript.speech.rstrip("\"'”»").endswith(QUESTION_MARKS)

    def _claims(self, sentence: str) -> bool:
        # In the middle of a story or a recipe, "I opened the door" is no claim.
        told = self.clues.only_asks and (
            self.spoken > 0 or not (self.clues.named or self.clues.kinds or _is_brief(sentence))
        )
        return not told and claims(sentence, self.clues.situation.language.vocabulary)

    def _speak(self, sentence: str) -> None:
        self.spoken += 1
        self.transcript.release()
        self.transcript.say(sentence, Outcome.ANSWERED)
