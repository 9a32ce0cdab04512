"""Decides which of a model's sentences are spoken, and when."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from agenthub.core.results import Outcome
from agenthub.core.text import words
from agenthub.language.cues import Cue, meaning
from agenthub.runs.transcript import Transcript
from agenthub.understanding.routing.clues import Clues, gather
from agenthub.understanding.routing.moods import VERBS, Mood
from agenthub.wording.claims import claims
from agenthub.wording.cleaning import Sentences
from agenthub.wording.lexicon import LEXICON
from agenthub.wording.passages import Passages

QUESTION_MARKS = ("?", "？", "؟")
LONGEST_BARE_CLAIM_WORDS = 3
LONGEST_REPORT_WORDS = 7
FIRST_SENTENCES = 2
"""A report of a deed comes in these. Later ones are more likely a story's or a recipe's."""
_STATES = meaning("on off open close lock unlock arm disarm")


def is_a_command(clues: Clues, part: Sequence[int] | None) -> bool:
    """Tell whether the speaker wants something in the home changed, so that words alone cannot be the answer."""
    if not clues.situation.language.has_grammar:
        return bool(clues.named) and not clues.sentence.text.rstrip().endswith(QUESTION_MARKS)
    own = [one for at, one in enumerate(clues.stretches) if part is None or at in part]
    wishes = [one for one in own if one.mood not in (Mood.ASKS, Mood.DENIES)]
    points = clues.named or clues.kinds or clues.places or clues.cues & {Cue.IT, Cue.THEM, Cue.HERE, Cue.EVERYTHING}
    # In "find a recipe and add it to my list", words are a part of the answer.
    if own and own[0].outright and any(map(clues.changes_a_list, wishes)):
        return True
    return any(Cue.COMPLAINT in one.cues or (points and one.cues & VERBS) for one in wishes)


def _without_courtesies(text: str) -> str:
    """Put a bar for each. "No problem" declines nothing, and "anything else?" asks nothing about the request."""
    said = f" {' '.join(words(text))} "
    for courtesy in LEXICON.courtesies:
        said = said.replace(f" {' '.join(words(courtesy))} ", " | ")
    return said


def _is_brief(sentence: str) -> bool:
    return len(words(sentence)) <= LONGEST_BARE_CLAIM_WORDS


@dataclass
class Voice:
    """One answer of a model."""

    clues: Clues
    transcript: Transcript
    holds: bool
    """Nothing is spoken until it is known whether tool calls follow."""
    commanded: bool
    """Words alone cannot be the answer."""
    has_seen: bool
    """The model has been shown states, so it can tell of them."""
    screen: Callable[[str], str] = str
    """Gives what is said in place of a sentence."""
    reader: Sentences | Passages = field(default_factory=Sentences)
    kept: list[str] = field(default_factory=list)
    spoken: int = 0
    _unfounded: set[str] = field(default_factory=set)

    def hear(self, sentences: Sequence[str]) -> None:
        for sentence in sentences:
            if self._reports_unseen(self._plain(sentence)):
                self._unfounded.add(sentence)
            self.holds |= self._claims(sentence) or self.reader.wrote_a_call
            if self.holds:
                self.kept.append(sentence)
            else:
                self._speak(sentence)

    def pretends(self) -> bool:
        """Tell whether, with no call made, what is left to say would pass for a deed."""
        if any(map(self._claims, self.kept)):
            return True
        declines = not LEXICON.denials.isdisjoint(_without_courtesies(" ".join(self.kept)).split())
        asks = any(one.endswith(QUESTION_MARKS) and "|" not in _without_courtesies(one) for one in self.kept[-1:])
        return self.commanded and not (declines or asks)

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

    def _plain(self, sentence: str) -> str:
        return self.reader.plain(sentence) if isinstance(self.reader, Passages) else sentence

    def _claims(self, sentence: str) -> bool:
        if sentence in self._unfounded:
            return True
        clues, sentence = self.clues, self._plain(sentence)
        if not claims(sentence, clues.situation.language.vocabulary):
            return False
        about_the_home = bool(clues.named or clues.kinds)
        if not clues.only_asks or (not self.spoken and (about_the_home or _is_brief(sentence))):
            return True
        # In a story or a recipe, "I opened the door" is no claim. Nor is "it is on now" in an answer.
        names = about_the_home or any(one.whole for one in gather(sentence, clues.situation).named.values())
        return names and not LEXICON.selves.isdisjoint(words(sentence))

    def _reports_unseen(self, sentence: str) -> bool:
        """From a model that was shown no state, "the doors are locked" can only pass for a deed."""
        is_late = self.spoken + len(self.kept) >= FIRST_SENTENCES
        if (self.has_seen and not self.commanded) or is_late or sentence.endswith(QUESTION_MARKS):
            return False
        told = gather(sentence, self.clues.situation)
        devices = {at for span in told.kinds for at in span} | told.spent
        return any(
            one.cues & _STATES
            and not one.outright
            and len(one.span) <= LONGEST_REPORT_WORDS
            and devices.intersection(one.span)
            and LEXICON.denials.isdisjoint(told.sentence.words[at] for at in one.span)
            for one in told.stretches
        )

    def _speak(self, sentence: str) -> None:
        self.spoken += 1
        self.transcript.release()
        self.transcript.say(self.screen(sentence), Outcome.ANSWERED)
