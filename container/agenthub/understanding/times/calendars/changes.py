"""Reads a command to add, move or delete an event."""

from collections.abc import Iterator
from dataclasses import dataclass

from agenthub.understanding.times.calendars.layout import TABLE, Layout
from agenthub.understanding.times.calendars.timing import Args, moving, new_event, period
from agenthub.understanding.times.calendars.titles import Title, title_in
from agenthub.understanding.times.spans import Span
from agenthub.understanding.times.speech import Speech, Tagged

DEEDS = ("add", "move", "delete")
VERB_TAGS = tuple(f"{deed}{strength}" for deed in DEEDS for strength in ("", "_sure", "_loose", "_split"))
_DIRECTIONS = frozenset({"earlier", "later", "usually_later"})
_MARKS = {"add": ("all_day", "each_month", "each_year"), "move": ("later", "earlier"), "delete": ()}


@dataclass(frozen=True)
class Command:
    deed: str
    layout: Layout
    is_sure: bool
    """Its verb needs no word for an event or a calendar beside it."""
    is_loose: bool

    def timings(self) -> Iterator[tuple[list[Span], Args]]:
        """In French and Dutch, the same words can be an hour on the clock and a length."""
        read = {"add": new_event, "move": moving, "delete": period}[self.deed]
        for by_clock in (True, False):
            spans = self.layout.spans(by_clock=by_clock, onto_an_hour=self.deed == "move")
            args = read(self.layout, spans)
            # "Une heure plus tard" is no time on the clock.
            lacks_its_length = self.layout.marks & {"later", "earlier"} and args and args.get("to") == {} and by_clock
            if args is not None and not lacks_its_length:
                yield spans, args


@dataclass(frozen=True)
class Reading:
    action: str
    args: Args
    layout: Layout
    title: Title | None = None

    @property
    def says_so(self) -> bool:
        """It has a word for a calendar or an event."""
        return "calendar" in self.layout.marks or self.title is None or self.title.has_a_noun


def commands(speech: Speech) -> Iterator[Command]:
    """A verb counts where it leads the sentence, or where German and Dutch put an infinitive."""
    spans = Layout(speech).spans()
    phrases = speech.tagged(TABLE)
    in_a_time = {at for span in spans for at in span.positions}
    leading = next((one for one in phrases if not one.tags & {"glue", "request"} and one.start not in in_a_time), None)
    verb = (
        leading if leading and leading.tags & {*VERB_TAGS} else next((it for it in phrases if "last" in it.tags), None)
    )
    if verb is None or (speech.ends_in_a_question_mark and not any("request" in one.tags for one in phrases)):
        return
    if speech.has_doubts(0, verb.start) or speech.has_doubts(verb.end, len(speech.words)):
        return
    opening = [one for one in phrases if leading and one.end <= leading.start and one.start not in in_a_time]
    layout = Layout(speech, frozenset(at for one in opening for at in range(one.start, one.end)))
    closing = next(one for one in reversed(phrases) if one is verb or one.tags != {"glue"})
    for deed in DEEDS:
        if command := _command(deed, layout.taking(verb.start, verb.end, verb.tags & _DIRECTIONS), verb, closing):
            yield command


def _command(deed: str, layout: Layout, verb: Tagged, closing: Tagged) -> Command | None:
    if not any(tag.startswith(deed) for tag in verb.tags & {*VERB_TAGS}):
        return None
    layout = layout.marking(*_MARKS[deed]) if _MARKS[deed] else layout
    layout = layout.with_calendar()
    # A time or the calendar may follow the particle: "voeg yoga toe aan de agenda".
    before_those = [one for one in layout.phrases(layout.spans()) if one.tags != {"glue"}][-1:]
    particle = next((one for one in (closing, *before_those) if f"{deed}_particle" in one.tags), None)
    is_sure = f"{deed}_sure" in verb.tags or (f"{deed}_split" in verb.tags and particle is not None)
    if not (is_sure or verb.tags & {deed, f"{deed}_loose"}):
        return None
    if particle:
        layout = layout.taking(particle.start, particle.end, particle.tags & _DIRECTIONS)
    return Command(deed, layout, is_sure, is_loose=not is_sure and deed not in verb.tags)


def changes(speech: Speech) -> Iterator[Reading]:
    for command in commands(speech):
        for spans, args in command.timings():
            title = title_in(command.layout, spans)
            if title is None or ("calendar" not in command.layout.marks and title.is_for_something_else):
                continue
            reading = Reading(f"calendar.{command.deed}", args, command.layout, title)
            if not (reading.says_so or command.is_sure):
                continue
            more = _adding(command, title, args) if command.deed == "add" else _changing(command, title, args)
            if more is not None:
                yield Reading(reading.action, args | more, command.layout, title)


def _adding(command: Command, title: Title, args: Args) -> Args | None:
    marks, text = command.layout.marks, title.for_a_new_event()
    if text is None or "next" in title.around or ("from" in marks and "into" not in marks):
        return None
    if "calendar" in marks:
        # "Add a work calendar" is not about an event.
        is_meant = "into" in marks or title.has_a_noun
    else:
        # "Put the meeting at three" is about one that is there.
        is_meant = not (command.is_loose and "definite" in title.around) and bool(title.phrases)
        is_meant &= bool(args) or title.has_a_noun
    if not is_meant:
        return None
    is_untimed = bool(args) and args.keys().isdisjoint({"time", "part", "seconds", "length_minutes"})
    lasts_all_day = is_untimed and any("whole_day" in one.tags for one in title.phrases)
    return ({"text": text} if text else {}) | ({"all_day": True} if lasts_all_day else {})


def _changing(command: Command, title: Title, args: Args) -> Args | None:
    marks = command.layout.marks
    if not title.phrases or args.keys() & {"seconds", "until"} or any("many" in one.tags for one in title.phrases):
        return None
    if command.deed == "delete" and command.is_loose and "from" not in marks:
        return None
    # "Move it to the work calendar" names no new time, and is not asking for one.
    if args.get("to") == {} and ("into" in marks or not (command.is_sure or title.has_a_noun) or command.is_loose):
        return None
    return {"text": title.text} | ({"next": True} if "next" in title.around else {})
