"""Reads "tell me when the washing machine finishes", with its halves in either order."""

from collections.abc import Iterator
from dataclasses import replace

from agenthub.core.plan import Selector, Step
from agenthub.understanding.times.speech import Speech

TABLE = "watches"
_STATES = ("finished", "unlocked", "locked", "open", "closed", "off", "home", "away", "on")
"""By rank: in "ist angekommen" and "is on its way home", the last is only a particle."""


def watch_steps(speech: Speech) -> Iterator[Step]:
    """Give the readings, the likeliest first."""
    when = speech.find(TABLE, "when")
    if when is None or (body := _body(speech, when.start, when.end)) is None:
        return
    phrases = body.tagged(TABLE)
    tags = {tag for phrase in phrases for tag in phrase.tags}
    state = next((one for one in _STATES if one in tags), None)
    compares = "compares" in tags
    # "Tell me if the door is open" asks about now. "Tell me if the door opens" does not.
    if not (state or compares) or ("if" in when.tags and "event" not in tags and state != "finished"):
        return
    dropped = {"glue", "event"} | (set() if compares else {*_STATES})
    cut = [
        at for one in phrases if one.tags & dropped and "compares" not in one.tags for at in range(one.start, one.end)
    ]
    subject = body.without(cut)
    if not subject.words or subject.has_doubts(0, len(subject.words)) or subject.spans(by_clock=False):
        return
    # The plain parser knows every way to name a device, so it is asked about this one.
    asked = replace(subject, text=speech.situation.language.replies.say("watches.probe", name=subject.text)).plainly
    read = asked[0] if isinstance(asked, tuple) and len(asked) == 1 and asked[0].action == "state.read" else None
    if compares:
        args = {key: value for key, value in read.args.items() if key in ("above", "below", "aspect")} if read else {}
        if read and args.keys() - {"aspect"}:
            yield Step(action="watch.start", target=read.target, args=args)
        return
    name = " ".join(word for word in subject.words if word not in speech.vocabulary.minor)
    for target in (*([read.target] if read else []), *([Selector(name=name)] if name else [])):
        yield Step(action="watch.start", target=target, args={"state": state})


def _body(speech: Speech, start: int, end: int) -> Speech | None:
    """Give what is waited for, if all the other words ask to be told."""
    size = len(speech.words)
    if _asks_to_be_told(speech.only(0, start)):
        return speech.only(end, size)
    if speech.is_idle(0, start):
        cuts = (at for at in range(end + 1, size) if speech.phrase_at(TABLE, at, "notify"))
        return next((speech.only(end, at) for at in cuts if _asks_to_be_told(speech.only(at, size))), None)
    return None


def _asks_to_be_told(speech: Speech) -> bool:
    phrases = speech.tagged(TABLE)
    return all(one.tags & {"notify", "glue"} for one in phrases) and any("notify" in one.tags for one in phrases)
