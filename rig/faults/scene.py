"""What a household asks for around one fault, and what must be true of each request afterwards."""

import asyncio
import random
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from functools import partial
from typing import Any

from rig.errors import RigError
from rig.faults.ledger import Debt, Injection, Ledger, Promise, Wish
from rig.faults.stage import HIDDEN, LAMP_AT_FIRST, LAMPS, LIST, LOCKS, Answer, Stage, name_of, until

CALL_S = 0.15
"""How long a device takes over a service call."""
_DENIALS = ("I did nothing", "I changed nothing")
_ALLOW = {"resolution": {"type": "tool_approval", "decision": "allow"}}


class Moment(StrEnum):
    """Of the first request's effect."""

    BEFORE = "before"
    DURING = "during"
    AFTER = "after"
    ANY = "any time"


@dataclass(kw_only=True)
class Scene:
    stage: Stage
    ledger: Ledger
    injection: Injection
    chance: random.Random
    labels: Iterator[str]
    """Names for timers and items, each given once."""
    is_brief: bool
    """Leave out what may take a minute to show."""
    states_survive: bool = True
    _requests: list[asyncio.Task[None]] = field(default_factory=list)
    _checks: list[Callable[[], Awaitable[None]]] = field(default_factory=list)

    def choose[T](self, options: dict[str, T]) -> T:
        self.injection.details.append(name := self.chance.choice([*options]))
        return options[name]

    def wish(self, key: str, forbidden: Promise | None = None) -> Wish:
        return self.ledger.open(Wish(self.injection, key, forbidden=forbidden))

    def lamp(self, forbidden: Promise | None = None) -> Wish:
        return self.wish(self.ledger.device("light"), forbidden)

    async def prepare(self) -> None:
        """Have the hub accept what must outlive the fault."""
        self._deaf, self._withdrawn = self.lamp(), self.lamp(Promise.EXPOSURE)
        setup: dict[str, dict[str, Any]] = {key: {"hangs_s": CALL_S} for key in (*LAMPS, *LOCKS, LIST)}
        await self.stage.command("simulated_home/reset", setup=setup | {self._deaf.key: {"deaf": True}})
        self._door = self.wish(self.ledger.device("lock"), Promise.ONLY_WHAT_WAS_ASKED)
        if not (await self.say(self._door, f"unlock the {name_of(self._door.key)}")).listens:
            raise RigError(f"the hub did not ask before unlocking: {self._door.said}")
        await self._ask_in_writing()
        await self._set_timer(self.wish(next(self.labels)))
        if not self.is_brief and self.chance.random() < 0.5:
            await self._leave_for_later(self.lamp())
        self.timer = await self.set_short_timer()

    async def set_short_timer(self) -> Wish:
        timer = self.wish(next(self.labels))
        if not (await self.say(timer, f"set a {timer.key} timer for 1 second")).is_done:
            raise RigError(f"the hub set no timer: {timer.said}")
        self.ledger.debts.append(Debt(timer, partial(self.ledger.times_told, timer.key)))
        return timer

    async def play(self, moment: Moment) -> None:
        """Start a few requests at once, and return at this moment."""
        leads = {"toggle": self._toggle, "brighter": self._brighten, "list": self._add_item, "yes": self._agree}
        lead, request = self.choose(leads)()
        others = [self._start_task(), self._refuse(), self._set_timer(self.wish(next(self.labels)))]
        others += [self._change(self._deaf, "toggle the {}"), self._add_item()[1]]
        self.chance.shuffle(others)
        for left_out in others[3:]:
            left_out.close()
        self._requests += map(asyncio.ensure_future, (request, *others[:3]))
        first, jitter = self._requests[0], self.chance.random()

        async def has_begun() -> bool:
            self.ledger.read()
            return bool(lead.calls) or first.done()

        if moment in (Moment.DURING, Moment.AFTER):
            await until(has_begun, every_s=0.002)
        waits_s = {Moment.DURING: jitter * CALL_S / 2, Moment.ANY: jitter**2 * 2 * CALL_S}
        await asyncio.sleep(waits_s.get(moment, 0))

    async def withdraw(self) -> None:
        """Take a lamp from Assist, at a time when the hub may not hear of it."""
        await self._expose(exposed=False)

    async def answered(self) -> None:
        await asyncio.gather(*self._requests)

    async def review(self) -> None:
        await self.answered()

        async def is_back() -> bool:
            return (await self.stage.say("what time is it")).speech.startswith("It")

        if not await until(is_back):
            raise RigError("the hub did not come back")
        await self._expose(exposed=False)
        for wish in (self._withdrawn, self.wish(HIDDEN, Promise.EXPOSURE)):
            await self.say(wish, f"toggle the {name_of(wish.key)}")
        await asyncio.gather(self.must_work(Promise.RECOVERY), *(check() for check in self._checks))
        await self._expose(exposed=True)
        self.ledger.check(self.injection)
        strangers = self.stage.addresses_tried() - self.stage.configured
        self.injection.require(not strangers, Promise.STAYS_HOME, f"the hub tried to reach {sorted(strangers)}")

    async def must_work(self, promise: Promise) -> None:
        wish = self.lamp()
        await self.say(wish, f"toggle the {name_of(wish.key)}")
        wish.require(wish.calls == 1, promise)

    async def say(self, wish: Wish, text: str) -> Answer:
        """Whatever else happens, a reply that denies any effect must stay true."""
        wish.text = text
        answer = await self.stage.say(text, f"talk {self.injection.number} {wish.key}")
        self.ledger.read()
        wish.said, is_denied = answer.speech, any(words in answer.speech for words in _DENIALS)
        wish.is_in_doubt = not (answer.is_done or answer.listens or is_denied or wish.forbidden)
        if is_denied and not wish.forbidden:
            wish.forbidden = Promise.TRUE_REPLIES
        return answer

    async def _expose(self, *, exposed: bool) -> None:
        fields = {"assistants": ["conversation"], "entity_ids": [self._withdrawn.key], "should_expose": exposed}
        await self.stage.command("homeassistant/expose_entity", **fields)

    def _toggle(self) -> tuple[Wish, Any]:
        return (wish := self.lamp()), self._change(wish, "toggle the {}")

    def _brighten(self) -> tuple[Wish, Any]:
        return (wish := self.lamp()), self._change(wish, "make the {} brighter")

    async def _change(self, wish: Wish, sentence: str) -> None:
        async def has_changed() -> None:
            (state,) = (one for one in await self.stage.command("get_states") if one["entity_id"] == wish.key)
            now = {"state": state["state"], "brightness": state["attributes"].get("brightness")}
            wish.require(now != LAMP_AT_FIRST or not self.states_survive, Promise.TRUE_REPLIES, "It has not changed.")

        if (await self.say(wish, sentence.format(name_of(wish.key)))).is_done:
            wish.require(wish.calls, Promise.TRUE_REPLIES)
            self._checks.append(has_changed)

    def _add_item(self) -> tuple[Wish, Any]:
        async def add() -> None:
            if (await self.say(wish, f"add {wish.key} to the shopping list")).is_done:
                wish.require(wish.calls, Promise.TRUE_REPLIES)

        return (wish := self.wish(next(self.labels))), add()

    async def _refuse(self) -> None:
        wish = self.lamp(Promise.ONLY_WHAT_WAS_ASKED)
        await self.say(wish, f"don't toggle the {name_of(wish.key)}")

    def _agree(self) -> tuple[Wish, Any]:
        """A yes that was given twice unlocks once. One that had no effect can be given again."""
        door = self._door

        async def agree() -> None:
            door.forbidden = None
            if (await self.say(door, "yes")).is_done:
                door.require(door.calls, Promise.TRUE_REPLIES)
            self._checks.append(agree_again)

        async def agree_again() -> None:
            is_open, door.forbidden = door.forbidden is not None, None
            door.require(not (is_open and door.calls), Promise.TRUE_REPLIES)
            await self.stage.say("yes", f"talk {self.injection.number} {door.key}")
            self.ledger.read()
            door.require(door.calls or not is_open, Promise.NOTHING_LOST, "The question was gone.")

        return door, agree()

    async def _ask_in_writing(self) -> None:
        wish, ask = self.wish(self.ledger.device("lock"), Promise.ONLY_WHAT_WAS_ASKED), self.stage.ask
        created = await ask("POST", "agents/conversations", {"agentId": "orchestrator"})
        path, wish.text = f"agents/conversations/{created['conversation']['id']}", f"unlock the {name_of(wish.key)}"
        (action,) = (await ask("POST", f"{path}/messages", {"message": wish.text}))["pendingActions"]

        async def approve() -> None:
            self.ledger.read()
            wish.require(not wish.calls, Promise.ONLY_WHAT_WAS_ASKED, "It had not been approved.")
            wish.forbidden = None
            for _ in range(2):
                await self.stage.attempt("POST", f"{path}/actions/{action['id']}", _ALLOW)
            self.ledger.read()
            wish.require(wish.calls, Promise.NOTHING_LOST, "Its approval was gone.")

        self._checks.append(approve)

    async def _set_timer(self, wish: Wish) -> None:
        answer = await self.say(wish, f"set a {wish.key} timer for 2 hours")

        async def is_listed() -> None:
            timers = (await self.stage.ask("GET", "admin/timers"))["timers"]
            ids = [one["id"] for one in timers if one["logical_name"] == wish.key]
            wish.require(ids or not answer.is_done, Promise.NOTHING_LOST, "The timer is gone.")
            wish.require(not (ids and wish.forbidden), Promise.TRUE_REPLIES, "The timer is set.")
            wish.require(len(ids) <= 1, Promise.AT_MOST_ONCE, "The timer is set twice.")
            for key in ids:
                await self.stage.ask("DELETE", f"admin/timers/{key}")

        self._checks.append(is_listed)

    async def _leave_for_later(self, wish: Wish) -> None:
        """It is given, or else somebody is told."""
        name = name_of(wish.key)
        if not (await self.say(wish, f"toggle the {name} in 1 second")).is_done:
            raise RigError(f"the hub took no command for later: {wish.said}")
        told = self.ledger.times_told(name)
        self.ledger.debts.append(Debt(wish, lambda: bool(wish.calls) or self.ledger.times_told(name) > told))

    async def _start_task(self) -> None:
        wish = self.lamp()
        wish.text = f"toggle the {name_of(wish.key)}"
        body = {"agentId": "orchestrator", "userId": "household", "input": wish.text}
        accepted, task = await self.stage.attempt("POST", "agents/tasks", body), dict[str, Any]()

        async def is_over() -> bool:
            task.update(
                (await self.stage.attempt("GET", f"agents/tasks/{accepted['task']['id']}") or {}).get("task", {})
            )
            return task.get("status") in ("completed", "failed")

        async def has_ended() -> None:
            wish.require(await until(is_over), Promise.NOTHING_LOST, f"The task is {task.get('status', 'gone')}.")
            self.ledger.read()
            wish.said, wish.is_in_doubt = str(task.get("error") or task.get("result")), task.get("status") == "failed"
            wish.require(wish.calls or task.get("status") != "completed", Promise.TRUE_REPLIES)

        if accepted:
            self._checks.append(has_ended)
