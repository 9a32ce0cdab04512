"""Reads a question about what is on the calendar, whether one is free, or when an event is."""

from calendar import monthrange
from collections.abc import Iterator
from datetime import date, timedelta

from agenthub.core.when import DAY_S, WEEK_DAYS
from agenthub.understanding.times.calendars.changes import Reading
from agenthub.understanding.times.calendars.layout import TABLE, Layout
from agenthub.understanding.times.calendars.timing import Args, period
from agenthub.understanding.times.calendars.titles import title_in
from agenthub.understanding.times.spans import Sort
from agenthub.understanding.times.speech import Speech

QUESTION_TAGS = ("read", "on", "free", "busy", "when", "whether")
_STRETCHES = ("this_week", "weekend", "next_weekend", "this_month", "next_month")
_IDLE = frozenset(
    {"glue", "request", "article", "link", "ask", "noun", "next", "first", "idle", "when", "whether", "past", "of"}
)
_SATURDAY = 5
_LONG_AFTERNOON = {"time": "12:00", "until": "21:00"}


def questions(speech: Speech) -> Iterator[Reading]:
    yield from _agenda(speech)
    yield from _search(speech)


def _agenda(speech: Speech) -> Iterator[Reading]:
    """Reading harms nothing, so the order of the words is not looked at."""
    layout = Layout(speech).marking("read", "free", "busy", "today").marking(*_STRETCHES).marking("on").with_calendar()
    for by_clock in (True, False):
        spans = layout.spans(by_clock=by_clock)
        phrases = layout.phrases(spans)
        if any(not one.tags & _IDLE for one in phrases):
            continue
        tags = layout.marks.union(*(one.tags for one in phrases))
        ahead = [one for one in spans if one.sort is Sort.DURATION and ("next" in tags or "lasts" in one.links)]
        args = _period(layout, period(layout, [one for one in spans if one not in ahead]), tags)
        if args is None or not _asks(tags, speech, has_a_time=bool(args or ahead)):
            continue
        if ahead:
            days, rest = divmod(ahead[0].seconds, DAY_S)
            args |= {"days": days} if days and not rest else {}
        elif tags & {"next", "first"} and "many" not in tags:
            args["next"] = True
        elif "next" in tags and not args:
            args["days"] = WEEK_DAYS
        if (asked := tags & {"free", "busy"}) and "when" not in tags:
            args |= {"asks": min(asked)} | ({} if args else {"seconds": 0})
        yield Reading("calendar.read", args, layout)


def _asks(tags: frozenset[str], speech: Speech, *, has_a_time: bool) -> bool:
    if "when" in tags and "noun" in tags and tags.isdisjoint({"next", "first", "many"}):
        return False
    follows_up = speech.recent.step is not None and speech.recent.step.action == "calendar.read"
    if tags & {"noun", "calendar"}:
        # "The meeting is tomorrow" only tells, and "and the work calendar" keeps the day of the last question.
        is_a_heading = tags.isdisjoint({"idle", "past"}) and (has_a_time or "next" in tags or not follows_up)
        return is_a_heading or not tags.isdisjoint({"ask", *QUESTION_TAGS})
    if tags & {"free", "busy"}:
        # In German and Dutch, one word stands for the question.
        return has_a_time or len(speech.words) > 2
    return has_a_time and (bool(tags & {"read", "on"}) or follows_up)


def _period(layout: Layout, args: Args | None, tags: frozenset[str]) -> Args | None:
    today = layout.speech.atoms.today
    if args is None or ((named := _stretch(layout.marks, today)) and args):
        return None
    args = args | named or ({"day": 0} if "today" in layout.marks else {})
    if "past" in tags and args.get("date", "") > today.isoformat():
        args["date"] = f"{int(args['date'][:4]) - 1}{args['date'][4:]}"
    elif "past" in tags and "weekday" in args and args.keys().isdisjoint({"day", "date"}):
        args["day"] = -WEEK_DAYS
    if args.get("part") == "afternoon" and "time" not in args and layout.speech.find(TABLE, "long"):
        del args["part"]
        args |= {"day": 0} if args.keys().isdisjoint({"day", "weekday", "date"}) else {}
        args |= _LONG_AFTERNOON
    return args


def _stretch(marks: frozenset[str], today: date) -> Args:
    to_saturday, to_the_first = _SATURDAY - today.weekday(), monthrange(today.year, today.month)[1] - today.day + 1
    coming = today + timedelta(days=to_the_first)
    stretches = {
        "this_week": (0, WEEK_DAYS),
        "weekend": (to_saturday, 2) if to_saturday >= 0 else (0, 1),
        "next_weekend": (to_saturday + WEEK_DAYS * (to_saturday <= 1), 2),
        "this_month": (0, to_the_first),
        "next_month": (to_the_first, monthrange(coming.year, coming.month)[1]),
    }
    return next(({"day": day, "days": days} for name, (day, days) in stretches.items() if name in marks), {})


def _search(speech: Speech) -> Iterator[Reading]:
    lead = speech.find(TABLE, "when", "whether")
    if (
        lead is None
        or "ask" in lead.tags
        or not all(one.tags & {"glue", "request", "ask"} for one in speech.only(0, lead.start).tagged(TABLE))
    ):
        return
    layout = Layout(speech).taking(0, lead.end).marking(*_STRETCHES).marking("tail").with_calendar()
    spans = layout.spans()
    args, title = _period(layout, period(layout, spans), frozenset()), title_in(layout, spans)
    if args is None or title is None or not title.phrases or args.keys() & {"seconds", "until"}:
        return
    reading = Reading("calendar.find", args | {"text": title.text}, layout, title)
    is_ours = "calendar" in layout.marks or not title.is_for_something_else
    if is_ours and (reading.says_so or "when" in lead.tags):
        yield reading
