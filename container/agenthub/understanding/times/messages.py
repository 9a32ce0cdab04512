"""Reads "tell the kitchen that dinner is ready", "announce it everywhere" and "send the list to my phone"."""

from dataclasses import dataclass, replace
from typing import Any

from agenthub.actions.definition import Ready, Refused
from agenthub.actions.secrecy import may_hold_code
from agenthub.core.plan import Step
from agenthub.core.results import Outcome
from agenthub.delivery.recipients import EVERYWHERE, SEND, TABLE, Sort
from agenthub.language.cues import Cue
from agenthub.understanding.parser import NotUnderstood, Parsed
from agenthub.understanding.times.message_heads import LINKS, VERBS, Head, Heads
from agenthub.understanding.times.speech import Speech

LONGEST_STRANGER_WORDS = 4
_QUOTES = "\"'“”„‘’‚«»"
_PLAYERS = frozenset({"player", "tv", "speaker"})
_LITERAL = frozenset({"tell", "announce", "write", "note", "saying"})
"""With one of these, the words that follow are the message. "Send Sam the recipe" only describes one."""


def message_sentence(speech: Speech) -> Parsed | None:
    if not (verb := speech.find(TABLE, *VERBS)) or speech.registry.get(SEND) is None:
        return None
    heads = Heads(speech)
    starts = [at for at in range(verb.start + 2) if at < len(speech.words) and speech.is_idle(0, at)]
    found = sorted((one for at in starts for one in heads.grown(Head(at))), key=lambda one: one.rank)
    closed = [one for one in map(heads.closed, found) if one]
    if closed and not any("particle" in one.tags for one in found):
        if speech.phrase_at(TABLE, len(speech.words) - 2, "denies"):
            return None
        speech = speech.only(0, len(speech.words) - 1)
        heads, found = Heads(speech), closed
    best = next((one for one in found if _is_whole(one, speech)), None)
    # "Send the list to Sam tomorrow" gets the reason why nothing is sent.
    if found and found[0].list_id and found[0].end < len(speech.words) and found[0] is not best:
        return _Message(speech, heads, found[0]).objection() if found[0].tags & {"send", "announce"} else None
    return (_Message(speech, heads, best).read() if best else None) or _after_a_command(speech)


def message_answer(speech: Speech) -> str:
    """Take any words as the answer to "what's the message?", even a command's. A code is not to be stored."""
    link = speech.phrase_at(TABLE, 0, "saying")
    text = _text(speech, link.end if link else 0, len(speech.words))
    return "" if may_hold_code(text, speech.situation) else text[:1].upper() + text[1:]


def _is_whole(head: Head, speech: Speech) -> bool:
    if not head.tags & VERBS or ("half" in head.tags and "particle" not in head.tags):
        return False
    # With no "and" or "that", the second name in "tell Sam Alex is here" starts the message.
    if "listed" in head.tags and not head.tags & LINKS:
        return False
    if head.has_object:
        return head.end == len(speech.words) or (bool(head.list_id) and _is_closing(speech, head.end))
    # "Announce Sam is here" is not for Sam.
    return not _may_be_the_subject(head) or (Sort.PLACE in head.sorts and not speech.phrase_at(TABLE, head.end, "is"))


def _may_be_the_subject(head: Head) -> bool:
    is_bare = "announce" in head.tags and bool(head.to) and not head.to[0].has_preposition
    return is_bare and not (head.tags & {*LINKS, "particle", "note"} or head.is_inverted)


def _is_closing(speech: Speech, at: int) -> bool:
    return any(
        end == len(speech.words) and Cue.FILLER in cues for end, cues in speech.vocabulary.cues.at(speech.words, at)
    )


def _after_a_command(speech: Speech) -> Parsed | None:
    """Read "turn off the oven and tell Sam that dinner is ready"."""
    for at in range(2, len(speech.words) - 2):
        joiner = speech.phrase_at(TABLE, at, "and")
        if not (joiner and speech.phrase_at(TABLE, joiner.end, *VERBS)):
            continue
        first = speech.only(0, at).plainly
        if isinstance(first, tuple) and all(speech.has_effects(step) and not step.only_if for step in first):
            rest = speech.only(joiner.end, len(speech.words))
            second = message_sentence(rest) if not rest.find(TABLE, "it") or rest.find(TABLE, *LINKS) else None
            return (*first, *second) if isinstance(second, tuple) else second
    return None


def _text(speech: Speech, start: int, end: int) -> str:
    if start >= end:
        return ""
    until = speech.tokens[end].start if end < len(speech.words) else len(speech.text)
    text = speech.text[speech.tokens[start].start : until].strip(f" ,:;{_QUOTES}")
    return text.rstrip(".").rstrip(_QUOTES)


@dataclass(frozen=True)
class _Message:
    speech: Speech
    heads: Heads
    head: Head

    def read(self) -> Parsed | None:
        head, size = self.head, len(self.speech.words)
        if head.has_object:
            return self._with_an_object()
        if head.end < size and not self._is_quoted(None):
            if objection := self.objection():
                return objection
            is_no_message = not head.tags & LINKS and self._has(head.end, "describes", "denies", "if")
            if is_no_message or self._runs_to_the_end(head.end, "topic"):
                return None
        end = next((at for at in range(head.end + 1, size) if self._runs_to_the_end(at, "please")), size)
        head, end, unsure = self._with_trailing_recipients(end)
        if not head.to and "announce" not in head.tags:
            return self._stranger()
        is_literal = bool(head.tags & _LITERAL) or self._is_quoted(end)
        if not is_literal or (head.end == end and not self._may_lack_its_text(head)) or self._is_another_wish(head):
            return None
        if any(self._runs_to_the_end(at, "withdraws") for at in range(head.end + 1, size)):
            return NotUnderstood(self._say("cancelled"), Outcome.CANCELLED)
        text = _text(self.speech, head.end, end)
        text = text.rstrip("? ") if self._is_requested() else text
        link = next((one for one in ("that", "forbids", "order") if one in head.tags), None)
        text = self._say(f"messages.wording.{link}", text=text) if link and text else text
        return self._step(head, {"text": text[:1].upper() + text[1:]}, unsure=unsure or self._is_doubtful(end))

    def _with_an_object(self) -> Parsed | None:
        head, last = self.head, self.speech.recent.step
        if (not head.to and "announce" not in head.tags) or self._only_asks_to_hear(head):
            return None
        if head.list_id:
            return self._step(head, {"list_name": head.list_id})
        if last and last.action == SEND:
            return self._step(head, {key: last.args[key] for key in ("text", "list_name") if key in last.args})
        if last and last.action.startswith("list.") and isinstance(ready := self.speech.prepared(last), Ready):
            return self._step(head, {"list_name": ready.targets[0].id}, unsure=last.action != "list.read")
        # "Send it to the kitchen" may be about a vacuum.
        is_for_a_place = "send" in head.tags and Sort.PLACE in head.sorts
        return None if is_for_a_place else NotUnderstood(self._say("messages.nothing_yet"))

    def objection(self) -> NotUnderstood | None:
        """Refuse if the head goes on with a time, or with a recipient that is not known."""
        head = self.head
        if head.tags & {"that", "saying"} or (
            head.sorts <= {Sort.ME} and not (head.list_id or "announce" in head.tags)
        ):
            return None
        if self._is_put_off():
            return NotUnderstood(self._say("messages.only_now"), Outcome.FAILED)
        return self._stranger() if self._has(head.end, "to", "and", "except") else None

    def _is_put_off(self) -> bool:
        """Tell "tell Sam tomorrow that..." from "tell Sam tomorrow is fine"."""
        speech, start = self.speech, self.head.end
        # The Dutch word for "to" also means "at".
        if self.head.tags & LINKS:
            return any(span.start == start - 1 for span in speech.spans(by_clock=True))
        spans = [span for span in speech.spans(by_clock=True) if span.start == start]
        ends = [span.end for span in spans]
        ends += [later.end] if (later := speech.phrase_at(TABLE, start, "later")) else []
        return any(span.links for span in spans) or any(not self._has(end, "is") for end in ends)

    def _stranger(self) -> NotUnderstood | None:
        """Refuse "tell Bob that...", where nobody is called Bob. A model may still know better."""
        speech, start = self.speech, self.head.end
        reach = range(start + 1, min(start + LONGEST_STRANGER_WORDS + 2, len(speech.words)))
        end = next((at for at in reach if self._has(at, "that", "saying")), None)
        end = len(speech.words) if self.head.list_id else end
        if end is None or self.head.tags & LINKS or isinstance(speech.plainly, tuple):
            return None
        start = word.end if (word := speech.phrase_at(TABLE, start, "to", "and", "except")) else start
        return NotUnderstood(self._say("messages.unknown", name=speech.quote(start, end)), Outcome.NO_TARGET)

    def _with_trailing_recipients(self, end: int) -> tuple[Head, int, bool]:
        """Read "announce dinner is ready in the kitchen", where the room may as well be part of the message."""
        head = self.head
        bare = replace(head, tags=head.tags - LINKS)
        for at in range(head.end + 1, end) if not head.to else ():
            whole = next((one for one in self.heads.grown(replace(bare, end=at)) if one.end >= end and one.to), None)
            if whole is None or whole.has_object or not whole.to[0].has_preposition:
                continue
            addressed, is_quoted = replace(head, to=whole.to, without=whole.without), self._is_quoted(at)
            if "announce" in head.tags:
                names_a_speaker = any(self._has(one, "speaker") for one in range(at, end))
                is_clear = is_quoted or names_a_speaker or whole.sorts <= {Sort.EVERYONE, Sort.DEVICE}
                if is_clear or not head.tags & LINKS:
                    return addressed, at, not is_clear
                return head, end, not self._has(at, "inside")
            is_a_statement = "tell" in head.tags and any(self._has(one, "is") for one in range(head.end + 1, at))
            if is_quoted or is_a_statement or "note" in head.tags or whole.sorts == {Sort.PERSON}:
                return addressed, at, not (is_quoted or head.tags & LINKS)
        return head, end, False

    def _may_lack_its_text(self, head: Head) -> bool:
        return Sort.ME not in head.sorts and (bool(head.to) or "note" in head.tags)

    def _only_asks_to_hear(self, head: Head) -> bool:
        return Sort.ME in head.sorts and not head.tags & {"send", "write"}

    def _is_another_wish(self, head: Head) -> bool:
        """Tell a message from "tell me...", "text me at six" and "tell the kitchen lights to turn off"."""
        speech = self.speech
        if Sort.ME in head.sorts:
            is_dictated = bool(head.tags & {"that", "saying"}) or self._is_quoted(None)
            is_for_later = bool(speech.spans(by_clock=True) or speech.find(TABLE, "if"))
            return self._only_asks_to_hear(head) or is_for_later or not is_dictated
        if head.tags & {"that", "saying", "note"} or head.end == len(speech.words):
            return False
        if head.sorts == {Sort.PERSON}:
            return "write" in head.tags and isinstance(speech.plainly, tuple)
        if head.sorts & {Sort.PLACE, Sort.DEVICE} and "announce" not in head.tags:
            starts_with_a_kind = not head.tags & LINKS and any(speech.vocabulary.kinds.at(speech.words, head.end))
            if (
                starts_with_a_kind
                or Sort.DEVICE in head.sorts
                or any(self._has(at, "speaker") for at in range(head.end))
            ):
                return True
        return head.sorts != {Sort.EVERYONE} and isinstance(speech.plainly, tuple)

    def _is_doubtful(self, end: int) -> bool:
        """Tell whether some of the words may be meant for the hub, and not for the recipient."""
        speech, head = self.speech, self.head
        if head.end == end or self._is_quoted(end):
            return False
        inside = range(head.end, end)
        if _may_be_the_subject(head) or self._may_be_for_a_device(end):
            return True
        if not head.tags & {"that", "saying"}:
            early = inside[1 : LONGEST_STRANGER_WORDS + 1]
            is_aside = any(self._has(at, "that") and not self._has(at - 1, "thinks") for at in early if at + 1 < end)
            if is_aside or (len(inside) > 2 and self._has(head.end, "and", "except", "no")):
                return True
            if not head.tags & LINKS and Sort.PERSON not in head.sorts and self._has(head.end, "to"):
                return True
        if any(self._has(at, "if", "corrects", "except") or self._starts_a_command(at, end) for at in inside[1:]):
            return True
        times = [span.start for span in speech.spans(by_clock=True) if span.start > head.end and span.end >= end]
        times += [at for at in inside[1:] if self._runs_to_the_end(at, "later")]
        foretells = any(self._has(at, "future") for at in inside)
        return any(not (foretells or self._has(at - 1, "is")) for at in times)

    def _may_be_for_a_device(self, end: int) -> bool:
        """Notice "tell the house to turn off the lights" and "broadcast the news on the TV"."""
        speech, head = self.speech, self.head
        if "order" in head.tags and head.sorts & {Sort.PLACE, Sort.EVERYONE}:
            return isinstance(speech.only(head.end, end).plainly, tuple)
        kinds = (word.kind for at in range(head.end, end) for _, word in speech.vocabulary.kinds.at(speech.words, at))
        return not (head.to or head.tags & LINKS) and not _PLAYERS.isdisjoint(kinds)

    def _starts_a_command(self, at: int, end: int) -> bool:
        joiner = self.speech.phrase_at(TABLE, at, "and")
        if joiner is None or joiner.end >= end:
            return False
        return self._has(joiner.end, *VERBS) or isinstance(self.speech.only(joiner.end, end).plainly, tuple)

    def _is_requested(self) -> bool:
        said, cues = self.speech.words, self.speech.vocabulary.cues
        verb = self.speech.find(TABLE, *VERBS)
        before = range(verb.start if verb else 0)
        return any(Cue.REQUEST in found for at in before for _, found in cues.at(said, at)) or self._has(0, "please")

    def _is_quoted(self, end: int | None) -> bool:
        """Tell whether a quotation mark opens the message and, if its end is given, whether one closes it."""
        speech, start = self.speech, self.head.end
        if start >= len(speech.words) or (end is not None and end <= start):
            return False
        before = speech.text[speech.tokens[start - 1].end : speech.tokens[start].start]
        if end is None or set(_QUOTES).isdisjoint(before):
            return not set(_QUOTES).isdisjoint(before)
        until = speech.tokens[end].start if end < len(speech.words) else None
        return not set(_QUOTES).isdisjoint(speech.text[speech.tokens[end - 1].end - 1 : until])

    def _step(self, head: Head, content: dict[str, Any], *, unsure: bool = False) -> Parsed:
        args = {"to": list(dict.fromkeys(one.said for one in head.to)) or [EVERYWHERE], **content}
        args |= {"without": [one.said for one in head.without]} if head.without else {}
        step = Step(action=SEND, args=args, unsure=unsure or (head.is_inverted and not self._is_requested()))
        prepared = self.speech.prepared(step)
        if isinstance(prepared, Refused) and not prepared.wants:
            return NotUnderstood(prepared.speech, prepared.outcome)
        return (step,)

    def _has(self, at: int, *wanted: str) -> bool:
        return self.speech.phrase_at(TABLE, at, *wanted) is not None

    def _runs_to_the_end(self, at: int, tag: str) -> bool:
        found = self.speech.phrase_at(TABLE, at, tag)
        return found is not None and found.end == len(self.speech.words)

    def _say(self, key: str, **values: str) -> str:
        return self.speech.situation.language.replies.say(key, many=False, **values)
