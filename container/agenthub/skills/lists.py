"""To-do and shopping lists."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Literal

from pydantic import BaseModel, Field, StringConstraints

from agenthub.actions.definition import Action, Prepared, Ready
from agenthub.actions.risk import hazard_of
from agenthub.actions.situation import Situation
from agenthub.actions.targets import Fit, Wanted, resolve
from agenthub.core.errors import HomeUnreachableError
from agenthub.core.results import Result, Status, TargetResult
from agenthub.core.text import words
from agenthub.home.connection import CommandError
from agenthub.home.link import Home
from agenthub.home.model import Entity
from agenthub.skills.devices import DeviceRequest, skipped
from agenthub.skills.driving import drive, refusal_status
from agenthub.skills.features import Todo
from agenthub.skills.helpers import as_number
from agenthub.skills.orders import Order, Skip
from agenthub.skills.speech import report, todo

MOST_READ = 15
_FEATURES = {"add": Todo.CREATE, "complete": Todo.UPDATE, "remove": Todo.DELETE}


class ChangeList(DeviceRequest):
    """Add items to a list, check them off, or remove them."""

    items: tuple[Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=255)], ...] = Field(
        min_length=1, max_length=30
    )


class ReadList(DeviceRequest):
    """Read out what is still open on a list."""


class _Item(BaseModel):
    summary: str = ""
    uid: str | None = None
    status: str | None = None


@dataclass
class ChangeListAction(Action[ChangeList]):
    deed: Literal["add", "complete", "remove"]

    def __post_init__(self) -> None:
        self.name, self.request_type = f"list.{self.deed}", ChangeList

    def prepare(self, request: ChangeList, situation: Situation) -> Prepared:
        ready = _one_list(request, _FEATURES[self.deed], situation)
        return (
            replace(ready, hazard=hazard_of([(ready.targets[0], False)], situation))
            if isinstance(ready, Ready)
            else ready
        )

    def describe(self, request: ChangeList, ready: Ready, situation: Situation) -> str:
        return todo(self.deed, situation.language.replies.join(request.items), ready.targets[0].name, situation)

    async def perform(
        self, request: ChangeList, ready: Ready, situation: Situation, home: Home, code: str | None
    ) -> Result:
        (target,) = ready.targets
        items = await _fetch(target, situation, home) if self.deed != "add" or not target.available else []
        if isinstance(items, TargetResult):
            return report([(target, items)], situation)
        results: list[TargetResult] = []
        for text in request.items:
            # One at a time: the list keeps the spoken order, and its count shows each item arriving.
            current = home.index.entity(target.id) or target
            decision = self._decide(current, text, items, situation)
            if isinstance(decision, Skip):
                results.append(skipped(current, decision))
            else:
                results += await drive(home, [(current, decision)], situation.config.home.confirm_timeout_s)
        merged = [
            alike[0].model_copy(update={"value": situation.language.replies.join([one.value for one in alike])})
            for status in Status
            if (alike := [result for result in results if result.status is status])
        ]
        return Result(targets=tuple(results), speech=report([(target, one) for one in merged], situation).speech)

    def _decide(self, target: Entity, text: str, items: list[_Item], situation: Situation) -> Order | Skip:
        count = as_number(target.state) or 0
        if self.deed == "add":
            return Order("todo.add_item", "add", lambda now: (as_number(now.state) or 0) > count, {"item": text}, text)
        item = _find(text, [one for one in items if self.deed == "remove" or one.status != "completed"], situation)
        if item is None:
            return Skip(Status.MISSING, self.deed, text)
        items.remove(item)
        service, extra = ("remove_item", {}) if self.deed == "remove" else ("update_item", {"status": "completed"})
        reached = (
            None if item.status == "completed" else lambda now: now.available and (as_number(now.state) or 0) < count
        )
        return Order(f"todo.{service}", self.deed, reached, {"item": item.uid or item.summary, **extra}, item.summary)


class ReadListAction(Action[ReadList]):
    name, request_type, has_effects = "list.read", ReadList, False

    def prepare(self, request: ReadList, situation: Situation) -> Prepared:
        return _one_list(request, 0, situation)

    async def perform(
        self, request: ReadList, ready: Ready, situation: Situation, home: Home, code: str | None
    ) -> Result:
        (target,), replies = ready.targets, situation.language.replies
        items = await _fetch(target, situation, home)
        if isinstance(items, TargetResult):
            return report([(target, items)], situation)
        texts = [item.summary for item in items if item.status != "completed"]
        if len(texts) > MOST_READ:
            texts[MOST_READ:] = [replies.say("names.more", count=len(texts) - MOST_READ)]
        key, value = ("readings.list", replies.join(texts)) if texts else ("readings.empty_list", "")
        result = TargetResult(entity_id=target.id, name=target.name, status=Status.READ, value=value)
        return Result(targets=(result,), speech=replies.say(key, names=target.name, value=value))


def _one_list(request: DeviceRequest, feature: int, situation: Situation) -> Prepared:
    wanted = Wanted(
        domains=("todo",), fit=lambda entity: Fit.ABLE if entity.supports(feature) else Fit.UNABLE, single=True
    )
    return resolve(request.target, wanted, situation)


async def _fetch(target: Entity, situation: Situation, home: Home) -> list[_Item] | TargetResult:
    if not target.available:
        return skipped(target, None)
    try:
        async with asyncio.timeout(situation.config.home.confirm_timeout_s):
            response = await home.call_service("todo.get_items", [target.id], {}, respond=True)
    except (CommandError, HomeUnreachableError) as error:
        return skipped(target, Skip(refusal_status(error), "read"))
    except TimeoutError:
        return skipped(target, Skip(Status.FAILED, "read"))
    match response:
        case {target.id: {"items": list(items)}}:
            return [_Item.model_validate(item) for item in items]
    return skipped(target, Skip(Status.FAILED, "read"))


def _find(text: str, items: Sequence[_Item], situation: Situation) -> _Item | None:
    """Match the whole item and no less: "milk" is not "oat milk". Open items come first."""
    vocabulary = situation.language.vocabulary
    wanted = [vocabulary.forms(word) for word in words(text) if word not in vocabulary.minor]
    for item in sorted(items, key=lambda item: item.status == "completed"):
        said = [word for word in words(item.summary) if word not in vocabulary.minor]
        if said and len(said) == len(wanted) and all(word in forms for word, forms in zip(said, wanted, strict=True)):
            return item
    return None


ACTIONS = (ChangeListAction("add"), ChangeListAction("complete"), ChangeListAction("remove"), ReadListAction())
