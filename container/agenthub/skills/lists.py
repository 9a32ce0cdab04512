"""To-do and shopping lists."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Literal

from pydantic import BaseModel, Field, StringConstraints

from agenthub.actions.definition import Action, Prepared, Ready
from agenthub.actions.risk import hazard_of
from agenthub.actions.situation import Situation
from agenthub.actions.targets import Fit, Wanted, resolve
from agenthub.core.plan import Model
from agenthub.core.results import Change, Result, Status, TargetResult
from agenthub.core.text import words
from agenthub.home.link import Home
from agenthub.home.model import Entity
from agenthub.skills.devices.action import DeviceRequest, skipped
from agenthub.skills.devices.driving import drive
from agenthub.skills.devices.features import Todo
from agenthub.skills.devices.helpers import as_number
from agenthub.skills.devices.orders import Order, Skip
from agenthub.skills.fetching import fetch
from agenthub.skills.reading import answer, read_results
from agenthub.skills.speech import report, todo

MOST_READ = 15
_FEATURES = {"add": Todo.CREATE, "complete": Todo.UPDATE, "remove": Todo.DELETE}


class ChangeList(DeviceRequest):
    """Add items to a list, check them off, or remove them."""

    items: tuple[Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=255)], ...] = Field(
        min_length=1, max_length=30
    )


class ReadList(DeviceRequest):
    """Read out what is still open on a list, or tell whether some items are."""

    items: tuple[str, ...] = Field(default=(), max_length=30)


class OpenItems(Model):
    items: tuple[str, ...] = Field(default=(), description="All that are still open")


class _Item(BaseModel):
    summary: str = ""
    uid: str | None = None
    status: str | None = None
    due: str | None = None
    description: str | None = None


class _Items(BaseModel):
    items: list[_Item]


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
        items = await _fetch(target, home) if self.deed != "add" or not target.available else []
        if isinstance(items, TargetResult):
            return report([(target, items)], situation)
        results: list[TargetResult] = []
        changes: list[Change] = []
        for text in request.items:
            # One at a time: the list keeps the spoken order, and its count shows each item arriving.
            current = home.index.entity(target.id) or target
            item = _Item(summary=text) if self.deed == "add" else self._take(text, items, situation)
            if item is None:
                results.append(skipped(current, Skip(Status.MISSING, self.deed, text)))
                continue
            order = _order(self.deed, current, item)
            results += await drive(home, [(current, order)], situation.config.home.confirm_timeout_s)
            if results[-1].status.succeeded:
                before = item.model_dump(exclude_none=True)
                changes.append(Change(entity_id=target.id, before=before, after={"deed": self.deed}))
        merged = [
            alike[0].model_copy(update={"value": situation.language.replies.join([one.value for one in alike])})
            for status in Status
            if (alike := [result for result in results if result.status is status])
        ]
        speech = report([(target, one) for one in merged], situation).speech
        return Result(targets=tuple(results), speech=speech, changes=tuple(changes))

    def _take(self, text: str, items: list[_Item], situation: Situation) -> _Item | None:
        item = _find(text, [one for one in items if self.deed == "remove" or one.status != "completed"], situation)
        if item:
            items.remove(item)
        return item


def _order(deed: str, target: Entity, item: _Item) -> Order:
    count = as_number(target.state) or 0
    if deed in ("add", "restore"):
        data = {"item": item.summary} if deed == "add" else {"item": item.uid or item.summary, "status": "needs_action"}
        if deed == "add" and item.description and target.supports(Todo.DESCRIPTION):
            data["description"] = item.description
        if deed == "add" and item.due and target.supports(Todo.DUE_TIME if "T" in item.due else Todo.DUE_DATE):
            data["due_datetime" if "T" in item.due else "due_date"] = item.due
        service = "todo.add_item" if deed == "add" else "todo.update_item"
        return Order(service, "add", lambda now: (as_number(now.state) or 0) > count, data, item.summary)
    service, extra = ("remove_item", {}) if deed == "remove" else ("update_item", {"status": "completed"})
    reached = None if item.status == "completed" else lambda now: now.available and (as_number(now.state) or 0) < count
    return Order(f"todo.{service}", deed, reached, {"item": item.uid or item.summary, **extra}, item.summary)


async def restore_items(target: Entity, change: Change, situation: Situation, home: Home) -> TargetResult | None:
    """Take back the change to one item. Return None if someone has changed that item since."""
    items = await _fetch(target, home)
    if isinstance(items, TargetResult):
        return items
    was, deed = _Item.model_validate(change.before), change.after["deed"]
    open_ones = [one for one in items if one.summary == was.summary and one.status != "completed"]
    if deed == "add":
        reverse, item = "remove", open_ones[-1] if open_ones else None
    elif deed == "complete":
        done = (one for one in items if one.status == "completed" and (one.uid, one.summary) == (was.uid, was.summary))
        reverse, item = "restore", next(done, None)
    else:
        reverse, item = "add", None if open_ones else was
    if item is None:
        return None
    if not target.supports(_FEATURES.get(reverse, Todo.UPDATE)):
        return skipped(target, None)
    steps = [(reverse, item)]
    if reverse == "add" and was.status == "completed" and target.supports(Todo.UPDATE):
        steps.append(("complete", _Item(summary=was.summary)))
    results: list[TargetResult] = []
    for step, one in steps:
        current = home.index.entity(target.id) or target
        results += await drive(home, [(current, _order(step, current, one))], situation.config.home.confirm_timeout_s)
        if not results[-1].status.succeeded:
            return results[-1]
    return results[0]


class ReadListAction(Action[ReadList]):
    name, request_type, has_effects = "list.read", ReadList, False
    output_type = OpenItems

    def prepare(self, request: ReadList, situation: Situation) -> Prepared:
        return _one_list(request, 0, situation)

    async def perform(
        self, request: ReadList, ready: Ready, situation: Situation, home: Home, code: str | None
    ) -> Result:
        (target,), replies = ready.targets, situation.language.replies
        items = await _fetch(target, home)
        if isinstance(items, TargetResult):
            return report([(target, items)], situation)
        items = [item for item in items if item.status != "completed"]
        texts = [item.summary for item in items]
        output = OpenItems(items=tuple(texts)).model_dump(mode="json")
        if request.items:
            return _tell_whether(request.items, items, target, situation).model_copy(update={"output": output})
        if len(texts) > MOST_READ:
            texts[MOST_READ:] = [replies.say("names.more", count=len(texts) - MOST_READ)]
        key, value = ("readings.list", replies.join(texts)) if texts else ("readings.empty_list", "")
        result = TargetResult(entity_id=target.id, name=target.name, status=Status.READ, value=value)
        return Result(targets=(result,), speech=replies.say(key, names=target.name, value=value), output=output)


def _tell_whether(asked: Sequence[str], items: Sequence[_Item], target: Entity, situation: Situation) -> Result:
    replies = situation.language.replies
    found = {text: [item.summary for item in items if _holds(item, text, situation)] for text in asked}
    missing = [text for text, hits in found.items() if not hits]
    key = "deeds.remove.missing" if missing else "readings.list"
    value = replies.join(missing or [hit for hits in found.values() for hit in hits])
    told = answer(replies.say(key, names=target.name, value=value), situation, holds=not missing)
    return told.model_copy(update={"targets": read_results([target])})


def _holds(item: _Item, text: str, situation: Situation) -> bool:
    vocabulary, said = situation.language.vocabulary, words(item.summary)
    wanted = [vocabulary.forms(word) for word in words(text) if word not in vocabulary.minor]
    return bool(wanted) and all(not forms.isdisjoint(said) for forms in wanted)


def _one_list(request: DeviceRequest, feature: int, situation: Situation) -> Prepared:
    wanted = Wanted(
        domains=("todo",), fit=lambda entity: Fit.ABLE if entity.supports(feature) else Fit.UNABLE, single=True
    )
    return resolve(request.target, wanted, situation)


async def open_items(target: Entity, home: Home) -> list[str] | TargetResult:
    items = await _fetch(target, home)
    return items if isinstance(items, TargetResult) else [one.summary for one in items if one.status != "completed"]


async def _fetch(target: Entity, home: Home) -> list[_Item] | TargetResult:
    fetched = await fetch(home, target, "todo.get_items", {"status": ["needs_action", "completed"]}, _Items)
    return fetched if isinstance(fetched, TargetResult) else fetched.items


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
