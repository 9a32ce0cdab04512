"""How replies name entities."""

from collections import Counter
from collections.abc import Sequence

from agenthub.actions.kinds import kind_of_domain
from agenthub.actions.situation import Situation
from agenthub.core.text import words
from agenthub.home.model import Entity

MOST_NAMED = 3


def kind_word(kind: str | None, situation: Situation, *, many: bool = False) -> str:
    said = situation.language.vocabulary.data.kinds.get(kind or "")
    if said is None:
        return situation.language.replies.say("names.devices")
    return (said.many if many else said.one)[0]


def labels(entities: Sequence[Entity], situation: Situation) -> list[str]:
    """Name each entity so that a listener can tell it from the others, and from a namesake in another room."""
    replies, index = situation.language.replies, situation.index
    placed = []
    for entity in entities:
        area, namesakes = index.area(entity.area_id), index.entities(index.names.exactly(words(entity.name)))
        elsewhere = any(other.area_id != entity.area_id for other in namesakes)
        placed.append(
            replies.say("names.in_area", name=entity.name, area=area.name) if area and elsewhere else entity.name
        )
    uses = Counter(placed)
    return [
        replies.say("names.with_kind", name=label, kind=kind_word(kind, situation))
        if uses[label] > 1 and (kind := kind_of_domain(entity.domain))
        else label
        for entity, label in zip(entities, placed, strict=True)
    ]


def name_all(entities: Sequence[Entity], situation: Situation, most: int = MOST_NAMED) -> str:
    """Name a few entities, or count many: "7 lights"."""
    replies = situation.language.replies
    if len(entities) <= most:
        return replies.join(labels(entities, situation))
    domains = {entity.domain for entity in entities}
    kind = kind_of_domain(domains.pop()) if len(domains) == 1 else None
    return replies.say("names.counted", count=len(entities), kind=kind_word(kind, situation, many=True))


def are_many(entities: Sequence[Entity], situation: Situation) -> bool:
    """Tell whether the verb is plural, as it is for one entity called "Patio Lights"."""
    vocabulary = situation.language.vocabulary
    name = words(entities[0].name)
    return len(entities) > 1 or any(
        word.many and not vocabulary.forms(name[-1]).isdisjoint(vocabulary.data.kinds[word.kind].one)
        for word in vocabulary.head_kinds(name)
    )
