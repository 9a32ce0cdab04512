"""Finds the remark beside a command: "we're watching a film, dim the lights", "... so I can see"."""

from collections.abc import Iterator, Sequence

from agenthub.actions.situation import Situation
from agenthub.core.text import Token
from agenthub.language.cues import Cue, meaning
from agenthub.understanding.parts import Sentence

LONGEST_REMARK_WORDS = 10
_IDLE = meaning("filler opener")
_CHANGES_THE_COMMAND = meaning("except correction leave if everything everywhere undo")
_COMMANDS = meaning("set open close lock unlock start stop pause toggle run")


def beside_a_remark(sentence: Sentence, situation: Situation) -> Iterator[tuple[int, int]]:
    """Yield the start and end of what is left, for each remark that cannot bear on what is to be done."""
    size = len(sentence.words)
    for at in range(1, size):
        reasons = _ends(sentence, at, Cue.REASON)
        paused = bool(sentence.marks_after(at))
        for body in (*reasons, *(_bodies(sentence, at) if paused else ())):
            if _is_harmless(sentence, body, size, situation, is_reason=body in reasons):
                yield 0, at
        therefore = _ends(sentence, at, Cue.THEREFORE)
        for body in _bodies(sentence, 0) if paused or therefore else ():
            if body <= at and _is_harmless(sentence, body, at, situation, is_reason=bool(therefore)):
                yield max(therefore, default=at), size


def only_acknowledges(tokens: Sequence[Token], situation: Situation) -> bool:
    """Tell whether it is no more than "okay, cool, thanks". A device that is called just that comes first."""
    said, vocabulary = tuple(token.word for token in tokens), situation.language.vocabulary
    reached = {(0, False)}
    for at in range(len(said)):
        for approves in [approves for start, approves in reached if start == at]:
            reached |= {(end, approves) for end, cues in vocabulary.cues.at(said, at) if cues & _IDLE}
            reached |= {(end, True) for end, _ in vocabulary.acknowledgements.at(said, at)}
    return (len(said), True) in reached and not any(situation.index.names.exactly((word,)) for word in said)


def _ends(sentence: Sentence, at: int, cue: Cue) -> list[int]:
    return [part.end for part in sentence.parts_at(at) if cue in part.cues]


def _bodies(sentence: Sentence, start: int) -> Iterator[int]:
    """Yield where the free words begin, after "oh" and "we're"."""
    yield from _ends(sentence, start, Cue.REMARK)
    if idle := [part.end for part in sentence.parts_at(start) if part.cues & _IDLE]:
        yield from _bodies(sentence, max(idle))


def _is_harmless(sentence: Sentence, start: int, end: int, situation: Situation, *, is_reason: bool) -> bool:
    """A place, a thing, a value, a time or a "not" could qualify the command, and a second one could hide there."""
    span, vocabulary, said = range(start, end), situation.language.vocabulary, sentence.words[:end]
    parts = [part for at in span for part in sentence.parts_at(at) if part.end <= end]
    joined = [part.end for part in parts if Cue.AND in part.cues]
    # Beside a mere pause, an unknown word could take the command back or quote it. In a reason it could be a room.
    checked = next((at for at in span if said[at] in vocabulary.before_places), end) if is_reason else start
    return not (
        len(span) > LONGEST_REMARK_WORDS
        or not (span or is_reason)
        or not vocabulary.harmless.issuperset(said[checked:])
        or sentence.guarded.intersection(span)
        or "?" in sentence.marks_after(end)
        or any(map(sentence.marks_after, span[1:]))
        or any(part.cues & _CHANGES_THE_COMMAND or (part.value and not part.value.loose) for part in parts)
        or any(part.cues & _COMMANDS for part in parts if joined and part.start >= joined[0])
        or any(sentence.is_room(said[at]) or next(vocabulary.kinds.at(said, at), None) for at in span)
        or any(
            entity.domain not in ("scene", "script")
            for at in span
            for until in range(at + 1, end + 1)
            for entity in situation.index.entities(situation.index.names.exactly(said[at:until]))
        )
    )
