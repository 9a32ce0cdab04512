"""Ends a temporary change."""

from agenthub.actions.definition import Action, Prepared, Ready
from agenthub.actions.situation import Situation
from agenthub.core.plan import Model
from agenthub.core.results import Change, Result
from agenthub.home.link import Home
from agenthub.skills.devices.way_back import WayBack
from agenthub.skills.speech import report


class Revert(Model):
    """Put devices back as they were, unless somebody has changed them since."""

    changes: tuple[Change, ...]


class RevertAction(Action[Revert]):
    """Only the scheduler has it. Its risk was judged, and approved, when the change was asked for."""

    name, request_type = "device.revert", Revert

    def prepare(self, request: Revert, situation: Situation) -> Prepared:
        return Ready(targets=tuple(entity for entity, _ in _way(request, situation).orders))

    async def perform(
        self, request: Revert, ready: Ready, situation: Situation, home: Home, code: str | None
    ) -> Result:
        way = _way(request, situation)
        done = report([*await way.send(situation, home, None), *way.untouched], situation)
        way.left.pop("undo.changed_since", None)
        speech = " ".join(filter(None, (done.speech, *way.excuses(situation))))
        return done.model_copy(update={"speech": speech, "failed": bool(way.left)})


def _way(request: Revert, situation: Situation) -> WayBack:
    way = WayBack()
    for change in request.changes:
        if entity := situation.index.entity(change.entity_id):
            if situation.grant.allows(entity):
                way.add(entity, change, situation)
            else:
                way.leave("undo.out_of_reach")
    return way
