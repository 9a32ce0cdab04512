"""Finds the ways to read the words before a message: the verb, the recipients, and what stands for the message."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

from agenthub.actions.definition import Ready
from agenthub.core.plan import Recent
from agenthub.delivery.recipients import ME, TABLE, Directory, Recipient, Sort
from agenthub.language.times import Tags
from agenthub.understanding.times.speech import Speech

VERBS = frozenset({"tell", "announce", "write", "send", "half"})
LINKS = frozenset({"that", "saying", "order", "forbids"})
LONGEST_NAME_WORDS = 6
MOST_HEADS = 200


@dataclass(frozen=True, slots=True)
class Named:
    said: str
    recipient: Recipient = field(compare=False)
    has_preposition: bool


@dataclass(frozen=True, slots=True)
class Head:
    end: int
    tags: Tags = frozenset()
    """Of its verb, its noun and its link."""
    to: tuple[Named, ...] = ()
    without: tuple[Named, ...] = ()
    list_id: str = ""
    is_inverted: bool = False
    """The verb came last, as it also does in a statement."""

    @property
    def has_object(self) -> bool:
        return bool(self.list_id) or "it" in self.tags

    @property
    def rank(self) -> tuple[int, bool, int]:
        """The longest comes first, and of those the one that names the fewest recipients, but some."""
        return -self.end, not self.to, len(self.to)

    @property
    def sorts(self) -> set[Sort]:
        return {one.recipient.sort for one in self.to}


@dataclass(frozen=True)
class Heads:
    """The parts come in any order, which covers languages that put the verb last."""

    speech: Speech

    @cached_property
    def directory(self) -> Directory:
        return Directory(self.speech.situation)

    def grown(self, head: Head) -> list[Head]:
        """Give a head and all that can be made of it with the words that follow, longest first."""
        found, waiting = {head: None}, [head]
        while waiting and len(found) < MOST_HEADS:
            fresh = [one for one in self._next(waiting.pop()) if one not in found]
            found |= dict.fromkeys(fresh)
            waiting += fresh
        return sorted(found, key=lambda one: one.rank)

    def closed(self, head: Head) -> Head | None:
        """Give the head with the verb's particle, if that stands after the message: "roep ... om"."""
        found = (tags for _, tags in self._phrases(len(self.speech.words) - 1) if "closes" in tags)
        tags = next((one for one in found if self._fits(head, one)), None)
        return _with(head, head.end, tags) if tags and head.end < len(self.speech.words) - 1 else None

    def _phrases(self, at: int) -> list[tuple[int, Tags]]:
        return list(self.speech.vocabulary.times.tables[TABLE].at(self.speech.words, at))

    def _next(self, head: Head) -> Iterator[Head]:
        if head.end >= len(self.speech.words) or head.tags & LINKS:
            return
        for end, tags in self._phrases(head.end):
            if self._fits(head, tags):
                yield _with(head, end, tags)
            if "and" in tags and head.to:
                yield from self._with_recipient(head, end, left_out=bool(head.without))
            if "except" in tags and head.sorts & {Sort.EVERYONE, Sort.PLACE}:
                yield from self._with_recipient(head, end, left_out=True)
        for longer in () if head.without else self._with_recipient(head, head.end, left_out=False):
            # "Send me the list on my phone" names one recipient twice.
            if not head.to or longer.sorts == {Sort.ME}:
                yield longer
            elif longer.sorts.isdisjoint({Sort.ME, Sort.EVERYONE}) and not longer.to[-1].has_preposition:
                yield replace(longer, tags=longer.tags | {"listed"})
        if not head.has_object:
            yield from self._with_list(head)

    def _fits(self, head: Head, tags: Tags) -> bool:
        has_verb = bool(head.tags & VERBS)
        if particles := {tag.replace("is:", "with:") for tag in tags if tag.startswith("is:")}:
            return bool(particles & head.tags) and "particle" not in head.tags
        if tags & VERBS and "note" not in tags:
            is_first = not (head.to or head.has_object or "note" in head.tags)
            return not has_verb and (is_first or "last" in tags)
        if tags & LINKS:
            return has_verb and not head.has_object and (bool(head.to) or bool(tags & {"that", "saying"}))
        if tags & {"note", "it"}:
            return not head.has_object and "note" not in head.tags & tags
        return bool(tags & {"glue", "by_phone"})

    def _with_recipient(self, head: Head, at: int, *, left_out: bool) -> Iterator[Head]:
        said = self.speech.words
        for start in (at, *(end for end, tags in self._phrases(at) if "to" in tags)):
            for end in range(start + 1, min(start + LONGEST_NAME_WORDS, len(said)) + 1):
                if recipient := self.directory.identify(said[start:end]):
                    is_adverb = any(last == end and "everywhere" in tags for last, tags in self._phrases(start))
                    named = (Named(self.speech.quote(start, end), recipient, start > at or is_adverb),)
                    more = replace(head, without=head.without + named) if left_out else _to(head, named)
                    yield replace(more, end=end)

    def _with_list(self, head: Head) -> Iterator[Head]:
        """The parser knows what people call their lists, so it is asked to read this one."""
        speech, index = self.speech, self.speech.situation.index
        for end in range(head.end + 1, min(head.end + LONGEST_NAME_WORDS, len(speech.words)) + 1):
            said = speech.words[head.end : end]
            named = index.entities(key for skipped in (0, 1) for key in index.names.exactly(said[skipped:]))
            if not (any(one.domain == "todo" for one in named) or any(map(self._is_a_word_for_lists, said))):
                continue
            if end < len(speech.words) and not self._phrases(end) and not self.directory.identify(speech.words[end:]):
                continue
            text = speech.situation.language.replies.say("messages.read_list", name=speech.quote(head.end, end))
            plan = replace(speech, text=text, recent=Recent()).plainly
            step = plan[0] if isinstance(plan, tuple) and len(plan) == 1 else None
            if step and step.action == "list.read" and not step.args.get("items"):
                ready = speech.prepared(step)
                if isinstance(ready, Ready) and not any(map(self._names_a_room, said)):
                    yield replace(head, end=end, list_id=ready.targets[0].id)

    def _names_a_room(self, word: str) -> bool:
        """In "announce the list in the kitchen", the kitchen is the recipient, and no part of the list's name."""
        index = self.speech.situation.index
        in_a_list = any(word in one.name.casefold() for one in index.entities(index.in_domain("todo")))
        return bool(index.place_names.exactly((word,))) and not in_a_list

    def _is_a_word_for_lists(self, word: str) -> bool:
        table = self.speech.vocabulary.times.tables[TABLE]
        return any("list" in tags for at in range(len(word)) for tags in table[(word[at:],)])


def _to(head: Head, named: tuple[Named, ...]) -> Head:
    return replace(head, to=head.to + named)


def _with(head: Head, end: int, tags: Tags) -> Head:
    if "glue" in tags:
        return replace(head, end=end)
    is_inverted = head.is_inverted or ("last" in tags and bool(head.to))
    is_particle = any(tag.startswith("is:") for tag in tags)
    grown = replace(head, end=end, tags=head.tags | tags | ({"particle"} if is_particle else set()))
    grown = replace(grown, is_inverted=is_inverted)
    # Spanish joins the pronoun to the verb, and a phone that is nobody else's is the speaker's.
    is_mine = "for_me" in tags or ("by_phone" in tags and "own" in tags and not head.to)
    return _to(grown, (Named(ME, Recipient(Sort.ME), has_preposition=True),)) if is_mine else grown
