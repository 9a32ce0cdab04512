"""Sentences about memories. Their free text runs to the end, so nothing in it is ever read as a command."""

from agenthub.actions.lookup import Grade
from agenthub.actions.situation import Situation
from agenthub.core.plan import Step
from agenthub.core.text import Words, words
from agenthub.language.cues import Cue, meaning
from agenthub.language.vocabulary import FrameWords, Vocabulary
from agenthub.understanding.frames import starts_of
from agenthub.understanding.parts import Sentence
from agenthub.understanding.search import Parse

RECALL = "memory.recall"


def opens_like_a_memory(said: Words, situation: Situation) -> bool:
    """A cheap test, which spares most sentences the others."""
    vocabulary = situation.language.vocabulary
    openings = (vocabulary.whereabouts, *(frame.before for frame in vocabulary.memory_frames))
    return any(next(phrases.at(said, at), None) for phrases in openings for at in phrases.starts(said))


def memory_step(sentence: Sentence, situation: Situation) -> Step | None:
    """Read "remember that ...", "what do you remember about ..." and "forget about ...". The longest wording wins."""
    vocabulary, said = situation.language.vocabulary, sentence.words
    starts = starts_of(sentence, 0, len(said))
    asked = "?" in sentence.marks_after(len(said)) and not sentence.holds(meaning("request"), 0, max(starts))
    found = [
        (left, frame)
        for first in starts
        for frame in vocabulary.memory_frames
        for left, _ in frame.before.at(said, first)
        if frame.action == RECALL or not asked
    ]
    if not found:
        return None
    start, frame = max(found, key=lambda pair: pair[0])
    end = _without_closing(sentence, start, vocabulary)
    if frame.action == RECALL:
        return Step(action=RECALL, args={"text": sentence.quote(start, end) if start < end else ""})
    args = dict(frame.args)
    if frame.action == "memory.remember" and (shared := _for_everyone(sentence, start, end, vocabulary)):
        end, args["household"] = shared, True
    if not _is_a_fact(frame, said[start:end], vocabulary) or _is_corrected(sentence, start, end):
        return None
    return Step(action=frame.action, args={"text": sentence.quote(start, end), **args})


def whereabouts_step(sentence: Sentence, situation: Situation) -> Step | None:
    """Read "where is the spare key" as a question about memories."""
    vocabulary, size = situation.language.vocabulary, len(sentence.words)
    for first in starts_of(sentence, 0, size):
        for start, _ in vocabulary.whereabouts.at(sentence.words, first):
            if start < (end := _without_closing(sentence, start, vocabulary)):
                return Step(action=RECALL, args={"text": sentence.quote(start, end)})
    return None


def is_a_name_or_an_item(parse: Parse, step: Step, situation: Situation) -> bool:
    """Tell whether the grammar's own reading of a sentence beats the step.

    "Remember that the cat is called Tom" is a fact, though it loosely fits the Cat Feeder. And the "that" of
    "remember that" is not the device that was last spoken of.
    """
    actions = {reading.step.action for reading in parse.readings}
    if actions == {"name.learn"} and not parse.clauses[0].phrase.segments:
        first = situation.language.vocabulary.cues[words(str(step.args["text"]))[:1]]
        if not any(Cue.IT in cues for cues in first) or any(Cue.ARTICLE in cues for cues in first):
            return False
    close = all(reading.prepared.cost <= Grade.WHOLE for reading in parse.readings)
    return actions == {"name.forget"} or (close and actions in ({"name.learn"}, {"list.add"}))


def _without_closing(sentence: Sentence, start: int, vocabulary: Vocabulary) -> int:
    """Most fillers can end a fact, as in "Sam likes honey", so they are dropped only after a pause."""
    said = sentence.words
    for at in range(start, len(said)):
        is_filler = any(Cue.FILLER in cues for cues in vocabulary.cues[said[at:]])
        if is_filler and (sentence.marks_after(at) or vocabulary.item_asides[said[at:]]):
            return at
    return len(said)


def _for_everyone(sentence: Sentence, start: int, end: int, vocabulary: Vocabulary) -> int | None:
    """Find a closing ", for everyone". With no pause it may be part of the fact, which then stays the speaker's."""
    cuts = (at for at in range(start + 1, end) if vocabulary.for_everyone[sentence.words[at:end]])
    return next(filter(sentence.marks_after, cuts), None)


def _is_a_fact(frame: FrameWords, said: Words, vocabulary: Vocabulary) -> bool:
    if not said or said[0] in vocabulary.question_words or next(vocabulary.not_facts.at(said, 0), None):
        return False
    if vocabulary.common.issuperset(said):
        return False
    if frame.action == "memory.remember":
        return len(said) > 1
    # "Vergiss den Schlüssel nicht" and "oublie pas la clé" ask for the opposite.
    return not any({Cue.NEGATION} in vocabulary.cues[(word,)] for word in (said[0], said[-1]))


def _is_corrected(sentence: Sentence, start: int, end: int) -> bool:
    return any(
        Cue.CORRECTION in part.cues and (part.end > at + 1 or sentence.marks_after(part.end))
        for at in range(start + 1, end)
        if sentence.marks_after(at)
        for part in sentence.parts_at(at)
    )
