"""Cuts a sentence into clauses, and lets each borrow what it shares with its neighbours."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import islice

from agenthub.language.cues import Cue, meaning
from agenthub.language.vocabulary import Vocabulary
from agenthub.understanding.clauses import ASPECTS, Clause, build_clause
from agenthub.understanding.effort import Effort
from agenthub.understanding.frames import frames
from agenthub.understanding.parts import Sentence

MOST_SEQUENCES = 256
MOST_CLAUSES = 8
_EDGES = meaning("set on off open close lock unlock start stop pause up down")
_UNFINISHED = meaning("set ask what which any count") | ASPECTS
"""A clause with no more than these waits for the end of the next: "turn the lamp and the fan *off*"."""


def sequences(sentence: Sentence, vocabulary: Vocabulary, effort: Effort) -> list[tuple[Clause, ...]]:
    """Give each way to read the whole sentence as complete clauses."""
    size = len(sentence.words)
    connectives = [(at, part.end) for at in range(1, size) for part in sentence.parts_at(at) if Cue.AND in part.cues]
    pauses = {at for at in range(1, size) if sentence.marks_after(at) or _leaves_from(sentence, at)}
    cuts = sorted([*connectives, *((at, at) for at in pauses)])

    if sentence.mending:
        cuts = sorted({*cuts, *((at, at) for at in range(2, size - 1) if _may_meet(sentence, at))})

    @cache
    def clauses(start: int, end: int) -> list[Clause]:
        plain = [build_clause(parts, sentence) for parts in sentence.segmentations(start, end)]
        found = [*filter(None, plain), *frames(sentence, start, end, vocabulary)]
        effort.spend(end - start + len(plain) + len(found))
        return [_as_asked(clause) if "?" in sentence.marks_after(end) else clause for clause in dict.fromkeys(found)]

    @cache
    def rest(start: int, room: int) -> list[tuple[Clause, ...]]:
        return list(islice(following(start, room), MOST_SEQUENCES))

    def following(start: int, room: int) -> Iterator[tuple[Clause, ...]]:
        yield from ((clause,) for clause in clauses(start, size))
        for end, resume in cuts if room > 1 else ():
            if start < end and resume < size and clauses(start, end):
                # A comma joins only whole commands, or the items of a list that an "and" closes.
                listing = resume > end or any(at > end for at, _ in connectives)
                for others in rest(resume, room - 1):
                    effort.spend(1)
                    for clause in clauses(start, end):
                        if _joins(clause, others[0], marked=resume > end or end in pauses, listing=listing):
                            yield (clause, *others)

    return list(dict.fromkeys(filter(None, (_shared(one, vocabulary) for one in rest(0, MOST_CLAUSES)))))


def _leaves_from(sentence: Sentence, at: int) -> bool:
    return any(Cue.LEAVE in part.cues for part in sentence.parts_at(at))


def _may_meet(sentence: Sentence, at: int) -> bool:
    """Tell whether one command could end here and another begin, with nothing said between them."""
    return any(part.cues & _EDGES for part in (*sentence.parts_at(at), *sentence.parts_at(at - 1)))


def _joins(first: Clause, second: Clause, *, marked: bool, listing: bool) -> bool:
    alone = _stands_alone(first) and _stands_alone(second)
    if marked:
        return listing or alone
    # In "turn on the lamp off the kitchen", "off" is a misheard "of".
    both_end_in_cues = not first.led_by_verb and not second.led_by_verb
    return (
        alone
        and not first.frame
        and (both_end_in_cues or (second.led_by_verb and not second.cues <= {Cue.ON, Cue.OFF}))
    )


def _as_asked(clause: Clause) -> Clause:
    """With a question mark, "lamp on?" asks. "Turn on the lamp?" is how recognisers write a request."""
    plain = clause.led_by_verb and clause.cues.isdisjoint({Cue.STATE, Cue.COMPLAINT})
    commands = plain or (clause.requested and Cue.COMPLAINT not in clause.cues)
    return clause if commands or not clause.says_what_to_do else replace(clause, cues=clause.cues | {Cue.ASK})


def _has_target(clause: Clause) -> bool:
    return bool(clause.phrase.segments) or clause.phrase.everything


def _stands_alone(clause: Clause) -> bool:
    has_target = _has_target(clause) or clause.phrase.pronoun
    return bool(
        clause.frame
        or Cue.COMPLAINT in clause.cues
        or (has_target and clause.cues - _UNFINISHED)
        or (has_target and clause.value)
    )


def _shared(clauses: Sequence[Clause], vocabulary: Vocabulary) -> tuple[Clause, ...] | None:
    if any(one.dependent and not any(it.requested for it in clauses[: at + 1]) for at, one in enumerate(clauses)):
        return None
    if len(clauses) == 1:
        return tuple(clauses)
    gathered = _with_exceptions_gathered(clauses)
    if gathered is None:
        return None
    done: list[Clause] = []
    for at, clause in enumerate(gathered):
        before, later = done[-1] if done else None, gathered[at + 1 :]
        filled = clause if clause.frame else _borrowing(clause, before, later, vocabulary)
        if filled is None:
            return None
        # Nothing that follows a question is a command: "are the hall light and the fan *on*".
        if before and Cue.ASK in before.cues:
            if filled.frame and filled.frame.action != "list.read":
                return None
            filled = replace(filled, cues=filled.cues | {Cue.ASK})
        done.append(filled)
    # With the question mark at the end, "the lamp on and the fan off?" is one question.
    if Cue.ASK in done[-1].cues and not done[-1].led_by_verb and Cue.ASK not in done[0].cues:
        return None
    return _with_spared(done)


def _with_spared(clauses: Sequence[Clause]) -> tuple[Clause, ...] | None:
    """Make "but leave the hall on" an exception to the other clauses."""
    leaving = [clause for clause in clauses if Cue.LEAVE in clause.cues]
    if not all(map(only_leaves, leaving)):
        return None
    spared = tuple(clause.phrase for clause in leaving)
    return tuple(replace(clause, spared=spared) for clause in clauses if clause not in leaving) or (leaving[0],)


def only_leaves(clause: Clause) -> bool:
    named = bool(clause.phrase.segments) and not clause.value
    return (
        named
        and Cue.LEAVE in clause.cues
        and clause.cues <= meaning("leave state on off open close lock up down resume")
    )


def _with_exceptions_gathered(clauses: Sequence[Clause]) -> list[Clause] | None:
    """In "except the lamp and the fan", the fan is excepted too."""
    gathered: list[Clause] = []
    for clause in clauses:
        if not gathered or not gathered[-1].without or clause.led_by_verb:
            gathered.append(clause)
        elif clause.says_what_to_do or clause.without or not clause.phrase.segments:
            return None
        else:
            gathered[-1] = replace(gathered[-1], without=(*gathered[-1].without, clause.phrase))
    return gathered


def _borrowing(clause: Clause, before: Clause | None, later: Sequence[Clause], vocabulary: Vocabulary) -> Clause | None:
    # The clauses that follow with no verb of their own, up to the first that ends in a cue or a value.
    run: list[Clause] = []
    for other in later if not (clause.says_what_to_do and clause.ends_in_cue and _has_target(clause)) else ():
        if other.led_by_verb or other.frame:
            break
        run.append(other)
        if other.says_what_to_do:
            break
    closing = run[-1] if run and run[-1].says_what_to_do else None
    filled = clause
    if not clause.led_by_verb and before and not before.frame:
        if not clause.says_what_to_do and not (closing and before.ends_in_cue):
            # "Unlock the door and lock" does not unlock a lock.
            if clause.verb_like and before.cues & meaning("unlock unlatch open"):
                return None
            filled = replace(
                clause,
                cues=before.cues,
                value=before.value,
                relation=before.relation,
                tint=before.tint,
                led_by_verb=before.led_by_verb,
            )
            if closing and not closing.value and before.cues != closing.cues | before.cues:
                return None
        elif clause.value and not clause.cues:
            value = replace(clause.value, unit=clause.value.unit or _shared_unit(clause, before))
            filled = replace(clause, cues=before.cues - {Cue.ON}, value=value, led_by_verb=before.led_by_verb)
        elif before.cues & ASPECTS and clause.cues <= meaning("up down little much max min"):
            filled = replace(clause, cues=clause.cues | (before.cues & ASPECTS))
    if closing and filled.value is None and (closing.value or filled.cues <= _UNFINISHED):
        filled = replace(
            filled, cues=filled.cues | closing.cues, value=closing.value, relation=closing.relation, tint=closing.tint
        )
    # In "make it red and 50%" the value goes to the same target.
    aimed = _has_target(clause) or clause.phrase.scope != "nearby"
    adds_value = before and clause.value and (clause.value.unit or clause.value.color)
    if not filled.says_what_to_do or (filled is not clause and not aimed and not adds_value):
        return None
    return _with_target_shared(filled, None if clause.led_by_verb else before, run, vocabulary)


def _shared_unit(clause: Clause, before: Clause) -> Cue | None:
    """Nothing but the unit tells which dial is meant in "the hall to 50% and the den to 20"."""
    said = clause.phrase.segments[0].words if clause.phrase.segments else ()
    is_number = clause.value is not None and clause.value.number is not None and clause.relation is Cue.TO
    return before.value.unit if before.value and before.value.counted and is_number and said else None


def _with_target_shared(clause: Clause, before: Clause | None, run: Sequence[Clause], vocabulary: Vocabulary) -> Clause:
    """Share the kind in "the hall and the landing lights", and the place in "the lamp and the fan in the den"."""
    phrase = clause.phrase
    lenders = [other.phrase.segments[0].words for other in run if other.phrase.segments]
    if before:
        lenders += [before.lent_kinds, *(segment.words for segment in before.phrase.segments[:1])]
    kind_words = next((said for said in lenders if vocabulary.head_kinds(said)), ())
    if run and len(phrase.segments) == 1 and phrase.scope == "nearby" and vocabulary.kinds[phrase.segments[0].words]:
        last = run[-1].phrase
        places = tuple(segment for segment in last.segments[1:] if segment.link is Cue.IN)
        phrase = replace(phrase, segments=(*phrase.segments, *places), scope=last.scope)
    return replace(clause, phrase=phrase, lent_kinds=kind_words)
