"""Turns the times in a sentence into the arguments of a calendar's actions. None means that they do not add up."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TypeAlias

from agenthub.core.when import DAY_MINUTES, DAY_S, MINUTE_S, WEEK_DAYS, When
from agenthub.understanding.times.calendars.layout import Layout
from agenthub.understanding.times.spans import Sort, Span, when_of

Args: TypeAlias = dict[str, Any]


def new_event(layout: Layout, spans: Sequence[Span]) -> Args | None:
    lengths = [one for one in spans if one.sort is Sort.DURATION and "after" not in one.links]
    args = stretch(layout, [one for one in spans if one not in lengths])
    if args is None or len(lengths) > 1 or _is_only_a_week(layout, spans) or _counts_from_a_day(spans):
        return None
    if lengths and ("until" in args or "days" in args or not lengths[0].seconds):
        return None
    if lengths and lengths[0].seconds % DAY_S == 0 and "time" not in args:
        args["days"] = lengths[0].seconds // DAY_S
    elif lengths:
        args["length_minutes"] = lengths[0].seconds // MINUTE_S
    if "all_day" in layout.marks or "days" in args:
        if args.keys() & {"time", "part", "length_minutes"}:
            return None
        args["all_day"] = True
    each = next((one for one in ("month", "year") if f"each_{one}" in layout.marks), None)
    return args | {"each": each} if each else args


def stretch(layout: Layout, spans: Sequence[Span]) -> Args | None:
    """Read a moment, "from two to four", or "from Monday to Friday"."""
    cut = next((at for at in range(1, len(spans)) if _ends_a_stretch(spans[at], spans[:at])), len(spans))
    ending = [one for one in spans[cut : cut + 2] if one is spans[cut] or _belongs_to(one, spans[cut])]
    opening = [one for one in spans if one not in ending]
    start, end = when_of(opening), when_of(ending)
    if start is None or end is None or any(one.links == {"until"} for one in opening):
        return None
    if start.seconds and start.seconds % DAY_S == 0 and not start.names_a_day:
        start = start.model_copy(update={"seconds": None, "day": start.seconds // DAY_S})
    if not ending:
        return start.as_args()
    return _hours(start, end) if end.time else _days(start, end, layout)


def _ends_a_stretch(span: Span, before: Sequence[Span]) -> bool:
    alike = [one for one in before if one.sort is span.sort]
    if span.sort not in (Sort.CLOCK, Sort.DAY) or not alike:
        return False
    follows_on = span.sort is Sort.CLOCK and before[-1].end == span.start and "of" in span.links
    return "until" in span.links or ("onto" in span.links and ("from" in alike[-1].links or follows_on))


def _belongs_to(span: Span, end: Span) -> bool:
    return span.start == end.end and span.sort is (Sort.PART if end.sort is Sort.CLOCK else Sort.DAY)


def _hours(start: When, end: When) -> Args | None:
    """In "from seven to nine pm", the end says which half of the day the start is in."""
    starts, ends = start.minutes(), end.minutes()
    if not (starts and ends):
        return None
    if len(ends) > 1:
        return start.as_args() | {"until": end.time, "until_either_half": True}
    if len(starts) > 1:
        nearest = min(starts, key=lambda one: (ends[0] - one - 1) % DAY_MINUTES)
        start = start.model_copy(update={"time": _clock(nearest), "either_half": False})
    return start.as_args() | {"until": _clock(ends[0])}


def _days(start: When, end: When, layout: Layout) -> Args | None:
    today = layout.speech.atoms.today
    if start.time or start.part or end.part or start.repeat or (first := start.first_day(today)) is None:
        return None
    last = end.first_day(first if end.day is None and end.date is None else today)
    return start.as_args() | {"days": (last - first).days + 1} if last and last > first else None


def period(layout: Layout, spans: Sequence[Span]) -> Args | None:
    """Read the days that are asked about, or the day and the time by which an event is known."""
    args = stretch(layout, spans)
    if args is None or args.keys() & {"every", "weekdays"}:
        return None
    return args | {"days": WEEK_DAYS} if _is_only_a_week(layout, spans) else args


def moving(layout: Layout, spans: Sequence[Span]) -> Args | None:
    """The new time starts at the last "to". In French and Spanish that word is also "at", so a day's goes first."""
    shifts = [one for one in spans if one.sort is Sort.DURATION]
    sign = -1 if "earlier" in layout.marks else 1 if layout.marks & {"later", "usually_later"} else 0
    onto = [at for at, one in enumerate(spans) if "onto" in one.links]
    if sign > 0 and not (onto or shifts) and spans and spans[0].links == {"until"}:
        spans, onto = [replace(spans[0], links=frozenset({"onto"})), *spans[1:]], [0]
    cut = max([at for at in onto if "at" not in spans[at].links] or onto, default=len(spans))
    if shifts:
        old = period(layout, [one for one in spans if one not in shifts])
        is_a_shift = len(shifts) == 1 and "after" not in shifts[0].links and shifts[0].seconds >= MINUTE_S
        has_a_goal = _counts_from_a_day(spans) or any("at" not in spans[at].links for at in onto)
        if old is None or not (is_a_shift and sign) or has_a_goal:
            return None
        return old | {"by_minutes": sign * (shifts[0].seconds // MINUTE_S)}
    old, new = period(layout, spans[:cut]), when_of(spans[cut:])
    if old is None or new is None or new.repeat or _is_only_a_week(layout, spans[cut:]):
        return None
    return None if any(one.links in ({"from"}, {"until"}) for one in spans[cut:]) else old | {"to": new.as_args()}


def _counts_from_a_day(spans: Sequence[Span]) -> bool:
    """In "a week on Friday" and "Friday two weeks", the weeks are no length."""
    weeks = [one for one in spans if one.sort is Sort.DURATION and one.seconds >= DAY_S and one.links <= {"of"}]
    days = [one for one in spans if one.sort is Sort.DAY]
    return any(one.end == day.start or one.start == day.end for one in weeks for day in days)


def _is_only_a_week(layout: Layout, spans: Sequence[Span]) -> bool:
    """Its span gives next week's Monday, which is only right beside a weekday."""
    speech = layout.speech
    weeks = (
        next(speech.vocabulary.times.next_week.at(speech.words, at), None) for one in spans for at in one.positions
    )
    return any(weeks) and not any(one.fields.keys() & {"weekday", "weekdays"} for one in spans)


def _clock(minutes: int) -> str:
    return f"{minutes // 60 % 24:02}:{minutes % 60:02}"
