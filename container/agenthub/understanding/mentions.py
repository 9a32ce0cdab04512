"""Finds every way to divide a phrase into name, kind and place. The resolver says which of them exist."""

from collections.abc import Iterator
from dataclasses import dataclass

from agenthub.actions.situation import Situation
from agenthub.core.plan import Selector
from agenthub.core.text import Words
from agenthub.understanding.clauses import Phrase, Segment

LONGEST_PLACE_WORDS = 5
REORDERED_COST = 1.0
"""For "the lamp on the desk" as the Desk Lamp."""
EVERY_OF_ONE_NAME_COST = 3.5
"""For "all the kitchen lights" as the one entity called Kitchen Lights."""


@dataclass(frozen=True, slots=True)
class Mention:
    selector: Selector
    cost: float = 0


def mentions(phrase: Phrase, situation: Situation) -> list[Mention]:
    found = []
    for thing, place, cost in _divisions(phrase.segments, situation):
        if (place and phrase.scope == "here") or (phrase.everything and thing):
            continue
        # "Everywhere upstairs" stays upstairs.
        every = phrase.every or phrase.scope == "everywhere"
        scope = "nearby" if place else "everywhere" if every and phrase.scope == "nearby" else phrase.scope
        for name, kind, many in [((), "everything", True)] if phrase.everything else _things(thing, situation):
            selector = Selector(
                name=" ".join(name) or None,
                kind=kind,
                place=" ".join(place) or None,
                scope=scope,
                many=many or every,
            )
            found.append(
                Mention(selector, cost + (EVERY_OF_ONE_NAME_COST if phrase.every and name and not kind else 0))
            )
    return found


def _divisions(segments: tuple[Segment, ...], situation: Situation) -> Iterator[tuple[Words, Words, float]]:
    """Yield the words for the thing, the words for the place, and the cost."""
    for at, segment in enumerate(segments):
        if segment.link or segment.place_only:
            others = segments[:at] + segments[at + 1 :]
            if not any(other.place_only for other in others):
                yield _merged(others, situation), segment.words, REORDERED_COST if len(others) > 1 else 0
    if any(segment.place_only for segment in segments):
        return
    said = _merged(segments, situation)
    yield said, (), REORDERED_COST if len(segments) > 1 else 0
    if len(segments) != 1:
        return
    sizes = range(1, min(len(said), LONGEST_PLACE_WORDS) + 1)
    splits = [*((said[size:], said[:size]) for size in sizes), *((said[:-size], said[-size:]) for size in sizes)]
    for thing, place in dict.fromkeys(splits):
        if _may_be_a_place(place, situation):
            yield thing, place, 0


def _merged(segments: tuple[Segment, ...], situation: Situation) -> Words:
    """Put "the lamp on the desk" in the order of a name, so that its kind is still at the head."""
    backwards = situation.language.vocabulary.data.names.head == "last"
    return tuple(word for segment in (segments[::-1] if backwards else segments) for word in segment.words)


def _may_be_a_place(said: Words, situation: Situation) -> bool:
    """Spare the resolver splits such as "lamp" for a room, when no room has that word."""
    vocabulary, places = situation.language.vocabulary, situation.index.place_names
    return all(places.knows(word) or word not in vocabulary.kind_words for word in said)


def _things(said: Words, situation: Situation) -> Iterator[tuple[Words, str | None, bool]]:
    """Yield the name, the kind, and whether the kind is plural."""
    yield said, None, False
    vocabulary = situation.language.vocabulary
    for size in range(1, min(len(said), 3) + 1):
        for kind_words, name in dict.fromkeys([(said[-size:], said[:-size]), (said[:size], said[size:])]):
            at_head = kind_words == (said[-size:] if vocabulary.data.names.head == "last" else said[:size])
            for word in vocabulary.kinds[kind_words]:
                # Away from the head a kind word only labels: "scene movie night", but not "light sensor".
                if at_head or not vocabulary.head_kinds(name) or word.kind in ("scene", "script", "automation", "list"):
                    yield name, word.kind, word.many
