"""Reads "remind me at five to call Sam": an opening, a time, and free text."""

from collections.abc import Sequence

from agenthub.core.plan import Step
from agenthub.core.text import words
from agenthub.language.vocabulary import Vocabulary
from agenthub.understanding.times.spans import Sort, Span, when_of
from agenthub.understanding.times.speech import Speech, Tagged

TABLE = "reminders"
_OPENING = frozenset({"remind", "glue", "make", "about", "note"})


def may_be_a_reminder(text: str, vocabulary: Vocabulary) -> bool:
    """Tell whether it has any of the words that ask for one, even if it cannot be read as one."""
    said, table = words(text), vocabulary.times.tables[TABLE]
    return any(tags & {"remind", "last", "note"} for at in range(len(said)) for _, tags in table.at(said, at))


def reminder_step(speech: Speech) -> Step | None:
    """The verb may come last, as in "kannst du mich um fünf an den Müll erinnern"."""
    if not speech.find(TABLE, "remind", "last", "note"):
        return None
    spans = [one for one in speech.spans(by_clock=True) if one.sort is not Sort.DURATION or one.links]
    phrases = speech.tagged(TABLE, spans)
    opening = _opening(phrases)
    tags = {tag for phrase in opening for tag in phrase.tags}
    start = max((one.end for one in opening), default=0)
    while "about" not in tags and (span := next((one for one in spans if one.start == start), None)):
        start = span.end
    end = len(speech.words)
    closing = [one for one in phrases if "last" in one.tags and one.start >= start and speech.is_idle(one.end, end)]
    end = closing[0].start if closing else speech.without_closing(start, end)
    asked = "remind" in tags or ("note" in tags and bool(spans or tags & {"make", "request"}))
    if not (asked or (closing and tags & {"request", "about"})) or _is_no_task(speech, start, end, tags):
        return None
    # "Remind me how the heating is set" is a question, unless it has a time.
    if not spans and start < end and "about" not in tags and "note" not in tags:
        return None
    # "Tell me" starts many other sentences. It asks for a reminder only with a time right after it.
    if "warns" in tags and not any(one.end <= start and one.sort in (Sort.CLOCK, Sort.DURATION) for one in spans):
        return None
    timing = _timing([one for one in spans if one.end <= start], [one for one in spans if start <= one.start < end])
    if (when := when_of(timing)) is None or (not timing and _has_a_condition(speech, start, end)):
        return None
    if timing and speech.hides_a_time(timing, start, end):
        return None
    text = speech.only(start, end).without([at - start for one in timing for at in one.positions if at >= start]).text
    # Spanish "avísame en diez minutos" says nothing of what about, and is a timer.
    if "warns" in tags and not text.strip(" .,!?") and when.seconds:
        return Step(action="timer.start", args={"seconds": when.seconds})
    args = when.as_args()
    return Step(action="reminder.set", args=args | {"text": text.strip(" .,!?¿¡")})


def _opening(phrases: Sequence[Tagged]) -> list[Tagged]:
    """It ends with the word that leads into the text. Articles after the verb belong to the text."""
    opening: list[Tagged] = []
    for phrase in phrases:
        if phrase.tags.isdisjoint(_OPENING):
            break
        opening.append(phrase)
        if "about" in phrase.tags and len(opening) > 1:
            return opening
    while opening and opening[-1].tags.isdisjoint({"remind", "note"}):
        opening.pop()
    return opening


def _timing(before: list[Span], inside: list[Span]) -> list[Span]:
    """A time before the text is the reminder's, and any other is part of what is to be said."""
    inside = [one for one in inside if one.sort is not Sort.DURATION or "after" in one.links]
    inside = [one for one in inside if not one.links or not one.links <= {"until", "from", "of"}]
    if any(one.sort in (Sort.CLOCK, Sort.DURATION) or one.fields.get("every") == "minute" for one in before):
        return before
    groups: list[list[Span]] = []
    for span in inside:
        if groups and groups[-1][-1].end == span.start:
            groups[-1].append(span)
        else:
            groups.append([span])
    timed = [group for group in groups if any(one.sort in (Sort.CLOCK, Sort.DURATION) for one in group)]
    if len(timed) > 1:
        return before + inside
    if timed and not before and len(groups) == 2 and when_of(inside):
        return inside
    return before + (timed[0] if timed else groups[-1] if groups and not before else [])


def _is_no_task(speech: Speech, start: int, end: int, tags: set[str]) -> bool:
    asks = start < end and speech.words[start] in speech.vocabulary.question_words and "about" not in tags
    negates = start < end and speech.has_doubts(start, start + 1) and "about" not in tags
    return asks or negates or (speech.ends_in_a_question_mark and not tags & {"request", "remind"})


def _has_a_condition(speech: Speech, start: int, end: int) -> bool:
    return any(speech.phrase_at("watches", at, "when") for at in range(start, end))
