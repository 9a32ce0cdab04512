"""Clauses with free text in them: list items, options, titles and names."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from agenthub.language.cues import IDLE_AT_START, Cue, meaning
from agenthub.language.vocabulary import FrameWords, Vocabulary
from agenthub.understanding.clauses import Clause, Framed, Phrase, build_clause
from agenthub.understanding.items import Span, is_grocery, opens_with_grocery, split_items
from agenthub.understanding.parts import Sentence

FIXED_COST = -1.0
"""A wording with no free text is surer than the same words read one by one."""
FRAME_COST = 2.0
OPEN_ENDED_COST = 6.0
"""Nothing marks where the text ends, or begins."""
JOINED_COST = 8.0
"""Free text could swallow a second command, so a reading that finds one there is preferred."""
TELLING_COST = 1.0
"""What a wording saves by implying an argument: "play the album" beats "play"."""
LONGEST_FOLLOWING_WORDS = 8
_ASKING = meaning("ask")
_VERBS = meaning("set on off open close start stop pause lock unlock ask toggle up down undo resume")


def frames(sentence: Sentence, start: int, end: int, vocabulary: Vocabulary) -> list[Clause]:
    """Of two wordings that fit, the one that leaves less as free text has explained more."""
    found = list(dict.fromkeys(_fitting(sentence, start, end, vocabulary)))
    return [one for one in found if not any(_explains_more(other, one) for other in found)]


def _explains_more(one: Clause, other: Clause) -> bool:
    if not (one.frame and other.frame and one.frame.text and other.frame.text):
        return False
    alike = (one.frame.action, one.phrase) == (other.frame.action, other.phrase) and one.cost <= other.cost
    return alike and set(range(*one.frame.text)) < set(range(*other.frame.text))


def _fitting(sentence: Sentence, start: int, end: int, vocabulary: Vocabulary) -> Iterator[Clause]:
    said = sentence.words[:end]
    starts = starts_of(sentence, start, end)
    requested = any(Cue.REQUEST in part.cues for at in starts for part in sentence.parts_at(at))
    asked = "?" in sentence.marks_after(end) and not requested
    lasts: dict[int, int] = {}
    for first in starts:
        opens_idly = len(starts_of(sentence, first, end)) > 1
        for frame in vocabulary.frames_from(said[first]):
            for left, _ in frame.before.at(said, first):
                # With no words of its own to start with, a frame would take "can you" for its text.
                if left == first and opens_idly:
                    continue
                # "We're out of milk?" asks. Only a request or a verb outweighs the question mark.
                if asked and (left == first or frame.groceries) and frame.action != "list.read":
                    continue
                last = lasts[left] = lasts.get(left) or _end(sentence, left, end, vocabulary)
                for right in range(left + 1, last + 1):
                    if frame.after[said[right:last]]:
                        yield from _Filling(frame, sentence, vocabulary, opened=left > first).clauses(left, right)


def starts_of(sentence: Sentence, start: int, end: int) -> list[int]:
    """Give where a frame can start: at once, or after "okay" and "can you"."""
    found = [start]
    for at in found:
        idle = (part.end for part in sentence.parts_at(at) if part.cues & IDLE_AT_START)
        found += [after for after in dict.fromkeys(idle) if after < end and after not in found]
    return found


def _end(sentence: Sentence, start: int, end: int, vocabulary: Vocabulary) -> int:
    """Give the end without any "please" or "as well" that closes the clause."""
    for at in range(start + 1, end):
        closes = any(part.end == end and Cue.FILLER in part.cues for part in sentence.parts_at(at))
        if closes and not vocabulary.groceries[sentence.words[at:end]]:
            return _end(sentence, start, at, vocabulary)
    return end


@dataclass(frozen=True)
class _Filling:
    frame: FrameWords
    sentence: Sentence
    vocabulary: Vocabulary
    opened: bool
    """Words of the frame come before the free text, so the sentence cannot have begun as something else."""

    def clauses(self, start: int, end: int) -> Iterator[Clause]:
        frame = self.frame
        if frame.between is None and frame.target_first:
            framed = Framed(frame.action, frame.args)
            yield from (replace(clause, frame=framed, cost=FIXED_COST) for clause in self._targets(start, end))
        elif frame.between is None:
            yield from self._with_text((start, end), [Clause(Phrase(), led_by_verb=True)], marked=False)
        else:
            said = self.sentence.words[: end - 1]
            for middle in range(start + 1, end):
                for right, _ in frame.between.at(said, middle):
                    spans = (start, middle), (right, end)
                    text, target = spans[::-1] if frame.target_first else spans
                    yield from self._with_text(text, self._targets(*target), marked=right > middle)

    def _targets(self, start: int, end: int) -> list[Clause]:
        # "Turn on the lights in the attic" chooses no option called "the attic".
        if self.frame.action == "mode.set" and {Cue.ON} in self.vocabulary.cues[self.sentence.words[start : start + 1]]:
            return []
        built = (build_clause(parts, self.sentence) for parts in self.sentence.segmentations(start, end))
        return [replace(one, led_by_verb=True) for one in built if one and self._is_target(one)]

    def _is_target(self, clause: Clause) -> bool:
        action, phrase = self.frame.action, clause.phrase
        # "Is it cold in here" names no list, and "remember to lock the door" no lock.
        no_list = action.startswith("list.") and phrase.scope != "nearby"
        no_device = action == "name.learn" and any(segment.link is Cue.OF for segment in phrase.segments[:1])
        return not (clause.says_what_to_do or clause.without or no_list or no_device)

    def _with_text(self, text: Span, targets: list[Clause], *, marked: bool) -> Iterator[Clause]:
        frame, sentence = self.frame, self.sentence
        is_list = frame.action.startswith("list.")
        if not targets or not (args := self._items(*text) if is_list else self._text(*text)):
            return
        joined = sentence.holds(meaning("and"), *text) or any(map(sentence.marks_after, range(text[0] + 1, text[1])))
        cost = (FRAME_COST if marked else OPEN_ENDED_COST) + (JOINED_COST if joined else 0)
        cost -= TELLING_COST if frame.args and not is_list else 0
        by_chance = not marked and frame.between is not None
        loose = by_chance or frame.follows or (not is_list and (joined or sentence.is_number(sentence.words[text[0]])))
        groceries = is_list and all(is_grocery(item, self.vocabulary) for item in args[1])
        # In "buy bread tomorrow" and "add salt to the soup", nothing says that a list is meant.
        if frame.groceries and (not groceries or self._goes_beyond_items(*text)):
            return
        framed = Framed(
            frame.action, (*frame.args, args), frame.follows, by_chance, groceries and not frame.follows, text
        )
        yield from (replace(clause, frame=framed, cost=cost, loose=loose) for clause in targets)

    def _text(self, start: int, end: int) -> tuple[str, str] | None:
        sentence, said = self.sentence, self.sentence.words[start:end]
        # "Tomorrow" after a title or a text may be when, and not what. An option has to exist, so it cannot be.
        if self.frame.action != "mode.set" and any(start < at < end for at in sentence.guarded):
            return None
        if self.frame.action == "media.play":
            if sentence.is_number(said[-1]) and sentence.holds(meaning("at clock in"), max(start, end - 2), end - 1):
                return None
            rooms = (at for at in range(start + 1, end) if sentence.is_room(sentence.words[at]))
            names_a_room = any(sentence.holds(meaning("in here everywhere"), start + 1, at) for at in rooms)
            core = tuple(word for word in said if word not in self.vocabulary.minor)
            # These are "play the music", "play it", and a room that is not there or has no player.
            cues = self.vocabulary.cues[said]
            # Nothing can be put off until yesterday, so after "the song" that is a title.
            is_title = not cues or (bool(self.frame.args) and {Cue.PAST} in cues)
            if self.vocabulary.kinds[core] or not is_title or names_a_room:
                return None
        return "room" if self.frame.action == "vacuum.clean_room" else "text", sentence.quote(start, end)

    def _items(self, start: int, end: int) -> tuple[str, tuple[str, ...]] | None:
        frame, vocabulary, sentence = self.frame, self.vocabulary, self.sentence
        said, items = sentence.words[start:end], split_items(sentence, start, end, vocabulary)
        # At the end, "tomorrow" is part of a task. At the start it says when to add it.
        if not items or items[0][0] in sentence.guarded or not (self.opened or self._can_open(start, items[0])):
            return None
        switches = any(cues & {Cue.ON, Cue.OFF} for cues in vocabulary.cues[said[-1:]])
        first = frozenset[Cue]().union(*vocabulary.cues[said[:1]])
        pronoun = any(cues & {Cue.IT, Cue.THEM} for cues in vocabulary.cues[said]) or (
            frame.action == "list.read" and Cue.IT in first and Cue.ARTICLE not in first
        )
        repeats = any(stop > at for at, _ in items[1:] for stop, _ in frame.before.at(sentence.words, at))
        names_a_list = "list" in vocabulary.kinds_within(said) and (
            frame.between is None or not frame.between.vocabulary().isdisjoint(said)
        )
        # These are "put the lamp on in the hall", "add it to the list", "is it dark in there", and two commands.
        if switches or pronoun or repeats or names_a_list:
            return None
        if frame.follows and (
            len(said) > LONGEST_FOLLOWING_WORDS or sentence.guarded or sentence.holds(_VERBS, start, end)
        ):
            return None
        return "items", tuple(sentence.quote(*item) for item in items)

    def _can_open(self, start: int, item: Span) -> bool:
        """Tell "cheese on the list" from "why is cheese on the list" and "Sam puts cheese on the list"."""
        sentence, vocabulary, (first, last) = self.sentence, self.vocabulary, item
        if self.frame.action == "list.read" or self.frame.target_first:
            return True
        if not vocabulary.question_words.isdisjoint(sentence.words[start:last]) or sentence.holds(
            _ASKING, start, start + 1
        ):
            return False
        return not self.frame.groceries or opens_with_grocery(sentence.words[first:last], vocabulary)

    def _goes_beyond_items(self, start: int, end: int) -> bool:
        sentence = self.sentence
        timed = (sentence.guarded - sentence.negated).intersection(range(start, end))
        return bool(timed) or any(
            part.cues & meaning("in to")
            and any(Cue.ARTICLE in after.cues for after in (part, *sentence.parts_at(part.end)))
            for at in range(start + 1, end)
            for part in sentence.parts_at(at)
        )
