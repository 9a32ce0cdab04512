"""The action behind every change to the schedule. A skill only says which items go, and which come."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic

from agenthub.actions.definition import BAD_VALUE_COST, Action, Certainty, Hazard, Prepared, R, Ready, Refused
from agenthub.actions.situation import Situation
from agenthub.core.plan import Detail
from agenthub.core.results import Outcome, Result
from agenthub.home.link import Home
from agenthub.schedule.book import MOST_ITEMS, Schedule
from agenthub.schedule.items import Item, Kind
from agenthub.skills.schedule.telling import labels


@dataclass(frozen=True, kw_only=True)
class Edit:
    speech: str
    old: Sequence[Item] = ()
    new: Sequence[Item] = ()
    risky: Sequence[Item] = ()
    """Items that were confirmed for one time, and now get another or none."""


@dataclass
class EditAction(Action[R], Generic[R]):
    name: str
    request_type: type[R]
    plan: Callable[[R, Schedule, Situation], Edit | Refused]
    schedule: Schedule

    def prepare(self, request: R, situation: Situation) -> Prepared:
        edit = self.plan(request, self.schedule, situation)
        if isinstance(edit, Refused):
            return edit
        if edit.risky:
            targets = situation.index.entities(dict.fromkeys(key for item in edit.risky for key in item.entity_ids))
            # As when it was asked for, a new time is confirmed even for an unmistakable target.
            certainty = Certainty.GUESS if edit.new else Certainty.UNMISTAKABLE
            return Ready(targets=tuple(targets), hazard=Hazard.RISKY, certainty=certainty)
        return (None if edit.old else no_room(self.schedule, situation)) or Ready()

    def describe(self, request: R, ready: Ready, situation: Situation) -> str:
        if isinstance(edit := self.plan(request, self.schedule, situation), Refused):
            return ""
        deed = "change" if edit.old and edit.new else "cancel" if edit.old else "set"
        items = (edit.risky if edit.new else ()) or edit.old or edit.new
        return situation.language.replies.say(f"schedule.todo.{deed}", item=labels(items, situation))

    async def perform(self, request: R, ready: Ready, situation: Situation, home: Home, code: str | None) -> Result:
        if isinstance(edit := self.plan(request, self.schedule, situation), Refused):
            return Result(speech=edit.speech, failed=True)
        return await apply(edit, self.schedule, situation)


async def apply(edit: Edit, schedule: Schedule, situation: Situation) -> Result:
    if not await schedule.replace(edit.old, edit.new):
        return Result(speech=situation.language.replies.say("schedule.changed_meanwhile"), failed=True)
    return Result(
        speech=edit.speech,
        facts={"canceled": len(edit.old)},
        scheduled=tuple(item.id for item in edit.new),
        unscheduled=tuple(item.model_dump(mode="json", exclude_defaults=True) for item in edit.old),
    )


def new_item(kind: Kind, situation: Situation, name: str = "") -> Item:
    return Item(kind=kind, origin=situation.origin, created_at=situation.clock(), name=" ".join(name.split()))


def refusal(key: str, situation: Situation, wants: Detail | None = None, **values: str) -> Refused:
    speech = situation.language.replies.say(f"schedule.{key}", many=False, **values)
    return Refused(speech, BAD_VALUE_COST, Outcome.FAILED, wants)


def no_room(schedule: Schedule, situation: Situation) -> Refused | None:
    return refusal("full", situation) if len(schedule) >= MOST_ITEMS else None
