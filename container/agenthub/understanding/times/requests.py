"""Reads sentences that set, change, cancel or ask about timers, alarms and what else is on the schedule.

Word order differs so much that the sentence is read as a bag of tagged phrases. sentences/schedule.toml lists the tags.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile
from typing import Any

from agenthub.core.plan import DEFER, Step
from agenthub.core.text import plain_apostrophes, words
from agenthub.language.cues import Cue, meaning
from agenthub.understanding.times.spans import Sort, Span, when_of
from agenthub.understanding.times.speech import Speech, Tagged

TABLE = "schedule"
LONGEST_NAME_WORDS = 5
NOUNS = ("timer", "alarm", "reminder", "command", "watch", "anything")
SETTERS = {"timer.start": "timer", "alarm_clock.set": "alarm", "reminder.set": "reminder", "watch.start": "watch"}
_VERBS = ("ask", "snooze", "skip", "move", "restart", "pause", "resume", "cancel", "stop", "more", "less", "wake")
"""By rank. "Set" is in none of them: in German and Dutch it is also half of "turn off" and "add"."""
_NO_NAME = meaning("and set on off open close lock unlock toggle activate start stop mute")
_BESIDE_A_NAME = frozenset({"glue", "named", "mine", "fresh", "many", "next", "the", "in", "it", "halts"})


@dataclass(frozen=True)
class Request:
    speech: Speech
    spans: Sequence[Span]
    phrases: Sequence[Tagged]

    @classmethod
    def of(cls, speech: Speech) -> "Request":
        spans = _spans(speech)
        # In "set one alarm" and "cancel that one", the number is no hour.
        spans = [one for one in spans if not (one.bare and not one.links and speech.phrase_at(TABLE, one.start))]
        spans = [_as_a_day(one, speech) for one in spans]
        return cls(speech, spans, list(_by_position(speech.tagged(TABLE, spans), spans)))

    @cached_property
    def tags(self) -> frozenset[str]:
        return frozenset(tag for phrase in self.phrases for tag in phrase.tags)

    @cached_property
    def noun(self) -> str | None:
        said = [noun for noun in NOUNS if noun in self.tags]
        said = [noun for noun in said if noun != "anything"] or said
        # A kitchen timer is a "wekker" in Dutch, and people say "alarm" for one too.
        if said == ["alarm"] and "wake" not in self.tags and self._is_a_countdown():
            return "timer"
        return said[0] if len(said) == 1 else None

    def _is_a_countdown(self) -> bool:
        lengths = self._lengths()
        plain = len(lengths) == len(self.spans) == 1 and "after" not in lengths[0].links
        return plain and self.verb is None and lengths[0].seconds < 3 * 3600

    @cached_property
    def verb(self) -> str | None:
        """Note that "take five minutes off" and "remove five minutes" shorten a timer, and do not end it."""
        tags, lengths = self.tags, self._lengths()
        if "left" in tags:
            return "ask"
        if (
            "less" in tags
            and "move" not in tags
            and "ask" not in tags
            and (len(lengths) > 1 or any(not self._names_a_timer(one) for one in lengths))
        ):
            return "less"
        verb = next((one for one in _VERBS if one in tags), None)
        # In "add an alarm for seven", nothing is made longer.
        return None if verb == "more" and self.noun_is_fresh and not (lengths and "timer" not in tags) else verb

    @cached_property
    def noun_is_fresh(self) -> bool:
        """Tell "add a timer" and "another timer" from "add a minute to the timer"."""
        before = takewhile(lambda one: one.tags.isdisjoint(NOUNS), self.phrases)
        return (
            bool(self.tags & {*NOUNS})
            and all(one.tags.isdisjoint({"the", "named"}) for one in before)
            and not self.phrases[0].tags & {*NOUNS}
        )

    def _names_a_timer(self, span: Span) -> bool:
        """Tell whether a length is part of "the ten minute timer" or "le minuteur de dix minutes"."""
        nouns = [one for one in self.phrases if "timer" in one.tags]
        if any(one.end == span.start and "the" in one.tags for one in self.phrases):
            return any(span.end == one.start for one in nouns)
        # In "réduis le minuteur de deux minutes", the same words say by how much.
        shortens = any("less" in one.tags and one.tags.isdisjoint({"cancel", "stop"}) for one in self.phrases)
        follows = any(span.start == one.end for one in nouns) and bool(span.links & {"of", "lasts"})
        return follows and (len(self.spans) > 1 or not shortens)

    @cached_property
    def name(self) -> str | None:
        """The one run of unknown words: "" if there is none, and None if they are not a name."""
        at = [index for index, phrase in enumerate(self.phrases) if not phrase.tags]
        if not at:
            return ""
        run = self.phrases[at[0] : at[-1] + 1]
        start, end = run[0].start, run[-1].end
        if end - start > LONGEST_NAME_WORDS or self.speech.has_doubts(start, end):
            return None
        if any(not one.tags <= _BESIDE_A_NAME for one in run) or any(start < one.start < end for one in self.spans):
            return None
        # It must not be a command of its own: "disarm the house alarm at seven".
        cues, said = self.speech.vocabulary.cues, self.speech.words
        leads = {cue for _, found in cues.at(said, start) for cue in found}
        leads &= _NO_NAME if end - start > 1 or not at[0] else {Cue.AND}
        inside = {cue for one in range(start, end) for _, found in cues.at(said, one) for cue in found}
        if leads or inside & {Cue.ARM, Cue.DISARM}:
            return None
        return self.speech.quote(start, end) if self._stands_as_a_name(at[0], at[-1]) else None

    def _stands_as_a_name(self, first: int, last: int) -> bool:
        """It touches its noun, or follows a word like "for". Anything else may be who said or did it."""
        before, after = self.phrases[:first], self.phrases[last + 1 :]
        if after and not after[0].tags.isdisjoint(NOUNS):
            return True
        said = {tag for phrase in before for tag in phrase.tags}
        if self.tags & {*NOUNS} and said.isdisjoint({*NOUNS, "named", "in"}):
            return False
        return bool(before) and not before[-1].tags.isdisjoint({*NOUNS, *_BESIDE_A_NAME})

    def steps(self) -> Iterator[Step]:
        """Give the readings, the likeliest first."""
        verb, tags = self.verb, self.tags
        if self.name is None or self._is_negated() or (tags & {*NOUNS} and self.noun is None):
            return
        if verb == "ask":
            yield from self._list()
        elif (
            "subject" in tags
            or self._hides_a_time()
            or (self._may_only_wonder() and verb not in (None, "wake"))
            or len(tags & {"pause", "resume", "cancel", "snooze", "skip"}) > 1
        ):
            return
        elif self.noun or verb == "wake":
            yield from self._about(self.noun or "alarm", {})
        else:
            yield from self._without_a_noun()

    def _is_negated(self) -> bool:
        """Before a verb, a "no" corrects only if a pause follows it."""
        speech = self.speech
        corrections = (one for one in self.phrases if "instead" in one.tags and one.end < len(speech.words))
        return "never" in self.tags or any(
            speech.has_doubts(one.start, one.end)
            and not speech.text[speech.tokens[one.end - 1].end : speech.tokens[one.end].start].strip()
            and bool(self.verb or self.noun or "make" in self.tags)
            for one in corrections
        )

    def _hides_a_time(self) -> bool:
        """In "an alarm for seven next month", the month is no name."""
        unknown = [one for one in self.phrases if not one.tags]
        return bool(unknown and self.spans) and self.speech.hides_a_time(self.spans, 0, unknown[-1].end)

    def _may_only_wonder(self) -> bool:
        return self.speech.ends_in_a_question_mark and "request" not in self.tags

    def _about(self, kind: str, which: dict[str, Any]) -> Iterator[Step]:
        verb = self.verb
        if verb == "snooze" or (verb == "more" and kind == "alarm" and self._lengths()):
            yield from self._snooze(kind)
        elif verb in ("cancel", "stop", "skip"):
            yield from self._cancel(kind, which)
        elif kind == "timer" and (verb or "again" in self.tags or self.noun is None) and verb != "wake":
            yield from self._change_timer(which)
        elif verb == "move" or (self.noun is None and verb is None) or (verb in ("more", "less") and self._lengths()):
            yield from self._move(kind, which)
        elif verb in (None, "wake") and "many" not in self.tags:
            yield from self._set(kind)

    def _without_a_noun(self) -> Iterator[Step]:
        """Only what is ringing, a timer by its name, or what was set just now can be meant."""
        verb, lengths, kind = self.verb, self._lengths(), last_set(self.speech)
        last = (kind, {"pick": "newest"}) if kind else _last_listed(self.speech)
        if verb == "snooze" or (self._wants_more() and not self.name):
            yield from self._snooze(None)
        if verb == "stop" and not (self.name or self.spans or self.tags & {"many", "next"}):
            yield Step(action="ringing.stop")
        if self.name and (verb == "cancel" or (verb in ("more", "less") and lengths)):
            yield from self._about("timer", {})
        elif not self.name and last and self._leans_on_the_last():
            yield from self._about(*last)
        elif not self.name and lengths and (verb in ("more", "less") or self._wants_more()):
            yield from self._change_timer({})

    def _leans_on_the_last(self) -> bool:
        if self.verb is None:
            return "instead" in self.tags and bool(self.spans)
        return self.verb != "snooze" and ("it" in self.tags or "instead" in self.tags or bool(self.spans))

    def _wants_more(self) -> bool:
        inside = (self.speech.phrase_at(TABLE, at, "more") for span in self._lengths() for at in span.positions)
        return bool(self._lengths()) and (self.verb == "more" or (self.verb is None and any(inside)))

    def _lengths(self) -> list[Span]:
        return [span for span in self.spans if span.sort is Sort.DURATION]

    def _set(self, kind: str) -> Iterator[Step]:
        is_a_room = "in" in self.tags and self.speech.situation.index.place_names.exactly(words(self.name or ""))
        name = {"room" if is_a_room else "name": self.name} if self.name else {}
        # Without a verb, "the alarm rang at seven" must not pass for "alarm, work, at seven".
        described = self.phrases[0].tags & {"the"} or "instead" in self.tags or self._may_only_wonder()
        wanted = self.tags & {"make", "wake", "request", "more"} or (
            (self.spans or "fresh" in self.tags) and not described
        )
        if kind == "timer" and wanted and len(self._lengths()) == len(self.spans) <= 1:
            length = {"seconds": self.spans[0].seconds} if self.spans else {}
            yield Step(action="timer.start", args={**name, **length})
        elif kind == "alarm" and wanted and (when := when_of(self.spans)) and not self._has_link("until", "by"):
            briefing = {"briefing": True} if "briefing" in self.tags else {}
            # "Wake Sam at seven" is not for the speaker's room.
            if self.noun or "name" not in name or "named" in self.tags:
                yield Step(action="alarm_clock.set", args={**when.as_args(), **name, **briefing})

    def _has_link(self, *links: str) -> bool:
        return any(span.links and span.links <= {*links} for span in self.spans)

    def _list(self) -> Iterator[Step]:
        kind = self.noun or ("alarm" if "wake" in self.tags else "timer" if "left" in self.tags else None)
        if kind and (which := self._which(kind, self.spans)) is not None:
            yield Step(action="schedule.list", args=which)

    def _snooze(self, kind: str | None) -> Iterator[Step]:
        if len(self._lengths()) == len(self.spans) <= 1 and not self.name and kind in (None, *NOUNS[:3]):
            length = {"seconds": self.spans[0].seconds} if self.spans else {}
            yield Step(action="ringing.snooze", args={**length, **({"kind": kind} if kind else {})})

    def _cancel(self, kind: str, known: dict[str, Any]) -> Iterator[Step]:
        # "Stop the timer in five minutes" is not for now.
        if any("after" in span.links for span in self.spans) or (which := self._which(kind, self.spans)) is None:
            return
        may_ring = self.verb != "skip" and kind in NOUNS[:3] and not self.spans and "next" not in self.tags
        if may_ring and (self.verb == "stop" or which == {"kind": kind}):
            yield Step(action="ringing.stop", args={"kind": kind})
        action = "schedule.skip" if self.verb == "skip" else "schedule.cancel"
        yield Step(action=action, args=which | known)
        # "The fan timer" and "the sleep timer" are commands for later.
        if self.noun == "timer" and not self.spans and (self.name or "sleep" in self.tags):
            yield Step(action=action, args=which | {"kind": "command"})

    def _change_timer(self, known: dict[str, Any]) -> Iterator[Step]:
        commands = {"more": "add", "less": "remove", "move": "set", None: "add" if self._wants_more() else "set"}
        command = "restart" if "again" in self.tags and not self.spans else commands.get(self.verb, self.verb)
        command = next((commands[one] for one in ("more", "less") if one in self.tags and command == "set"), command)
        takes_one = command in ("add", "remove", "set")
        nouns = [phrase for phrase in self.phrases if "timer" in phrase.tags]
        naming = [one for one in self.spans if not takes_one or len(self.spans) > 1]
        beside = [one for one in naming if any(one.end == noun.start or one.start == noun.end for noun in nouns)]
        naming = ([one for one in beside if self._names_a_timer(one)] or beside)[:1]
        rest = [one for one in self.spans if one not in naming]
        which = self._which("timer", naming)
        if which is None or len(rest) > takes_one or any(one.sort is not Sort.DURATION for one in self.spans):
            return
        length = {"seconds": rest[0].seconds} if rest else {}
        yield Step(action="timer.change", args={**which, **known, **length, "command": command})

    def _move(self, kind: str, known: dict[str, Any]) -> Iterator[Step]:
        """The new time starts at the last "to", or else it is all that follows the noun."""
        cuts = [at for at, span in enumerate(self.spans) if "onto" in span.links or span.sort is Sort.DURATION]
        noun = next((phrase.start for phrase in self.phrases if not phrase.tags.isdisjoint(NOUNS)), -1)
        cut = cuts[-1] if cuts else sum(span.start < noun for span in self.spans)
        which, new = self._which(kind, self.spans[:cut]), self.spans[cut:]
        if which is None or (when := when_of(new)) is None:
            return
        by_a_length = when.seconds and not any("after" in span.links for span in new)
        to = (
            {"by_s": (-1 if "less" in self.tags else 1) * (when.seconds or 0)}
            if by_a_length
            else {"to": when.as_args()}
        )
        yield Step(action="schedule.move", args={**which, **known, **to})

    def _which(self, kind: str, spans: Sequence[Span]) -> dict[str, Any] | None:
        if (when := when_of(spans)) is None:
            return None
        which: dict[str, Any] = {"kind": kind} if kind != "anything" else {}
        which |= {"name": self.name} if self.name else {}
        which |= {"many": True} if "many" in self.tags else {"pick": "next"} if "next" in self.tags else {}
        if when.seconds is not None:
            return which | {"length_s": when.seconds} if kind == "timer" and len(spans) == 1 else None
        return which | ({"at": when.as_args()} if spans else {})


def _spans(speech: Speech) -> list[Span]:
    """In French and Dutch, the same words are "six o'clock" and "six hours". What is spoken of decides."""
    if speech.find(TABLE, "timer", "snooze", "left"):
        return speech.spans(by_clock=False)
    is_named = speech.find(TABLE, "alarm", "wake", "reminder", "command")
    if not is_named and (last_set(speech) == "timer" or speech.find(TABLE, "more", "less")):
        return speech.spans(by_clock=False)
    spans, lengths = speech.spans(by_clock=True, loose=True), speech.spans(by_clock=False)
    shifts = spans and lengths and speech.find(TABLE, "move") and "onto" not in spans[-1].links
    if shifts and lengths[-1].sort is Sort.DURATION and lengths[-1].positions == spans[-1].positions:
        return [*spans[:-1], lengths[-1]]
    return spans


def _as_a_day(span: Span, speech: Speech) -> Span:
    """Only an apostrophe tells "Friday's alarm" from "Fridays"."""
    weekdays = span.fields.get("weekdays", ())
    if len(weekdays) == 1 and plain_apostrophes(speech.quote(span.start, span.end)).endswith("'s"):
        return replace(span, sort=Sort.DAY, fields={"weekday": weekdays[0]})
    return span


def _by_position(phrases: Sequence[Tagged], spans: Sequence[Span]) -> Iterator[Tagged]:
    """Settle the tags that depend on what came before."""
    seen: set[str] = set()
    for phrase in phrases:
        tags = phrase.tags
        # Spanish "para" is "stop" where it leads, and "for" anywhere else.
        if "halts" in tags and seen <= {"glue", "request"} and not any(span.start < phrase.start for span in spans):
            tags = frozenset({"stop"})
        # "A timer to check the oven" asks nothing, and "the timer I set" has no subject.
        if "ask" in tags and {"make", "named"} <= seen and "ask" not in seen:
            tags = frozenset()
        if "glue" in tags and not seen.isdisjoint(NOUNS):
            tags -= {"subject"}
        seen |= tags or {"name"}
        yield replace(phrase, tags=tags)


def _last_listed(speech: Speech) -> tuple[str, dict[str, Any]] | None:
    step = speech.recent.step
    if step is None or not step.action.startswith("schedule.") or "kind" not in step.args or "cancel" in step.action:
        return None
    return str(step.args["kind"]), {key: step.args[key] for key in ("name", "pick") if key in step.args}


def last_set(speech: Speech) -> str | None:
    """Give the kind of item that the turn before this one set."""
    step = speech.recent.step
    if step and step.action == DEFER and "start" in step.args:
        return "command"
    return (SETTERS | {"timer.change": "timer"}).get(step.action) if step else None
