"""Takes devices back to what they were before a change, unless somebody has changed them since."""

from dataclasses import dataclass, field

from agenthub.actions.naming import are_many, name_all
from agenthub.actions.situation import Situation
from agenthub.core.results import Change, Status, TargetResult
from agenthub.home.link import Home
from agenthub.home.model import Entity
from agenthub.skills.devices.action import skipped
from agenthub.skills.devices.changes import differences, facets
from agenthub.skills.devices.driving import drive
from agenthub.skills.devices.orders import Order, Skip
from agenthub.skills.devices.restoring import restore

_SELF_CHANGING = ("media_player", "vacuum", "lawn_mower")
"""A track ends by itself, and that is no reason to leave the volume."""


@dataclass
class WayBack:
    orders: list[tuple[Entity, list[Order]]] = field(default_factory=list)
    untouched: list[tuple[Entity, TargetResult]] = field(default_factory=list)
    left: dict[str, list[Entity]] = field(default_factory=dict)
    """What stays as it is, by the key of the reply that says why."""

    def leave(self, key: str, *entities: Entity) -> None:
        known = self.left.setdefault(key, [])
        known += [entity for entity in entities if entity not in known]

    def excuses(self, situation: Situation) -> list[str]:
        say = situation.language.replies.say
        return [
            say(key, many=are_many(some, situation), names=name_all(some, situation)) if some else say(key)
            for key, some in self.left.items()
        ]

    def add(self, entity: Entity, change: Change, situation: Situation) -> None:
        if not entity.available:
            self.untouched.append((entity, skipped(entity, None)))
            return
        now = facets(entity)
        touched = differences(change.before, change.after if change.settled else now)
        apart = differences(change.before, now)
        if not (touched & apart if touched else apart) and entity.state not in ("opening", "closing"):
            if touched or not change.settled:
                self.untouched.append((entity, skipped(entity, Skip(Status.ALREADY, "restore"))))
        elif change.settled and _changed_since(entity, change, touched):
            self.leave("undo.changed_since", entity)
        else:
            orders = restore(entity, change.before, touched, situation)
            if any(orders):
                self.orders.append((entity, list(filter(None, orders))))
            if not (orders and all(orders)):
                self.leave("undo.cannot", entity)

    async def send(self, situation: Situation, home: Home, code: str | None) -> list[tuple[Entity, TargetResult]]:
        """Drive the entities together, and each one's orders one after another, until one of them fails."""
        results: dict[str, TargetResult] = {}
        for turn in range(max((len(orders) for _, orders in self.orders), default=0)):
            batch = []
            for entity, orders in self.orders:
                if turn < len(orders) and (turn == 0 or results[entity.id].status.succeeded):
                    now, order = home.index.entity(entity.id) or entity, orders[turn]
                    if turn == 0 or not (order.reached and order.reached(now)):
                        batch.append((now, order))
            for result in await drive(home, batch, situation.config.home.confirm_timeout_s, code):
                earlier = results.get(result.entity_id)
                if earlier is None or earlier.status is not Status.UNDERWAY or not result.status.succeeded:
                    results[result.entity_id] = result.model_copy(update={"deed": "restore"}) if earlier else result
        return [(entity, results[entity.id]) for entity, _ in self.orders]


def _changed_since(entity: Entity, change: Change, touched: set[str]) -> bool:
    now = facets(entity)
    # An attribute that only one side has was reported late, or is hidden in this state.
    moved = {name for name in differences(change.after, now) if name in now and name in change.after}
    if entity.domain == "light" and any(name.endswith(("_color", "_kelvin")) for name in change.after.keys() - now):
        return True
    if entity.state in ("opening", "closing") and entity.domain != "lock":
        start, end = change.before.get("current_position"), change.after.get("current_position")
        if isinstance(start, int | float) and isinstance(end, int | float):
            return (end > start) != (entity.state == "opening")
    return not now or bool(moved & touched if touched and entity.domain in _SELF_CHANGING else moved)
