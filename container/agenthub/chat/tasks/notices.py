"""Delivers what a task has to tell, at least once: callbacks to programs, and its questions to its owner."""

import asyncio
import logging
import sqlite3
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from http import HTTPStatus

import aiohttp
from yarl import URL

from agenthub.chat.tasks.records import Task, find
from agenthub.core.errors import HubError, InvalidInputError, NotFoundError
from agenthub.core.principal import Origin
from agenthub.core.waiting import wait_at_most
from agenthub.delivery.courier import Courier
from agenthub.runs.turns import Turns
from agenthub.store.database import Database

_LOGGER = logging.getLogger(__name__)

WAITS_S = (1, 2, 5, 15, 30, 60, 120, 300, 900, 1800, *[3600] * 23)
"""After each failed try. Together they are about a day."""
TIMEOUT_S = 10
AT_ONCE = 8
LONGEST_SLEEP_S = 60
"""The clock may be set meanwhile."""
_NEXT = """
    SELECT * FROM task_notices AS notice WHERE due NOT NULL AND NOT EXISTS (
        SELECT 1 FROM task_notices WHERE task = notice.task AND kind = notice.kind AND id < notice.id AND due NOT NULL
    ) ORDER BY due LIMIT ?"""
"""A task's callbacks arrive in their order."""


def allowed_url(address: str, hosts: Collection[str]) -> URL:
    """What is checked here is what is sent to, so no two parsers can read the address differently."""
    try:
        url = URL(address.strip())
        is_sound = url.scheme in ("http", "https") and url.raw_host and url.port and "@" not in url.raw_authority
        allowed = [URL(f"//{host}") for host in hosts]
    except ValueError:
        is_sound = False
    if not is_sound:
        raise InvalidInputError("callbackUrl: must be an http or https address, with no password in it")
    if not any(one.raw_host == url.raw_host and one.explicit_port in (None, url.port) for one in allowed):
        raise InvalidInputError(
            f"callbackUrl: {url.host_port_subcomponent} is not among the hosts allowed in Settings, Tasks.",
            details={"reason": "callback_host_not_allowed"},
        )
    return url


@dataclass
class Notices:
    database: Database
    turns: Turns
    courier: Courier
    _news: asyncio.Event = field(default_factory=asyncio.Event)
    _underway: set[int] = field(default_factory=set)

    def wake(self) -> None:
        self._news.set()

    async def keep_delivering(self) -> None:
        async with asyncio.TaskGroup() as group:
            while True:
                self._news.clear()
                sleep_s: float = LONGEST_SLEEP_S
                # One that ends during the read would otherwise be sent again.
                taken = {*self._underway}
                with suppress(HubError):
                    for row in await self.database.scan(lambda db: db.execute(_NEXT, (2 * AT_ONCE,)).fetchall()):
                        if (wait_s := row["due"] - self.turns.clock()) > 0:
                            sleep_s = min(sleep_s, wait_s)
                        elif row["id"] not in taken and len(self._underway) < AT_ONCE:
                            self._underway.add(row["id"])
                            group.create_task(self._deliver(row))
                await wait_at_most(self._news, sleep_s)

    async def _deliver(self, row: sqlite3.Row) -> None:
        try:
            task = await self.database.scan(partial(find, row["task"]))
            problem = await (self._call_back if row["kind"] == "callback" else self._notify)(task, row["body"])
            due = self.turns.clock() + WAITS_S[row["tries"]] if problem and row["tries"] < len(WAITS_S) else None
            if problem and (not row["tries"] or due is None):
                _LOGGER.warning("A notice of %s was not delivered (%s): %s", task.id, row["kind"], problem)
            noting = "UPDATE task_notices SET tries = tries + 1, due = ?, problem = ? WHERE id = ?"
            await self.database.write(lambda db: db.execute(noting, (due, problem, row["id"])).rowcount)
        except NotFoundError:
            _LOGGER.debug("%s went with its conversation", row["task"])
        except Exception:
            _LOGGER.exception("A notice of %s failed", row["task"])
            # It is still due, and must not be tried in a tight loop.
            await asyncio.sleep(LONGEST_SLEEP_S)
        finally:
            self._underway.remove(row["id"])
            self.wake()

    async def _call_back(self, task: Task, body: str) -> str | None:
        """Give what went wrong. The host is checked on each try, since it may have been struck off."""
        headers, timeout = {"Content-Type": "application/json"}, aiohttp.ClientTimeout(TIMEOUT_S)
        try:
            url = allowed_url(task.callback_url or "", self.turns.lineup.config.tasks.callback_hosts)
            async with aiohttp.request(
                "POST", url, data=body, headers=headers, allow_redirects=False, timeout=timeout
            ) as response:
                status = response.status
        except InvalidInputError:
            return "Its host is no longer allowed."
        except TimeoutError:
            return f"There was no answer within {TIMEOUT_S} seconds."
        except (aiohttp.ClientError, ValueError) as error:
            # The error's own text has the address, whose path is often a secret.
            return f"The host could not be reached ({type(error).__name__})."
        if HTTPStatus.MULTIPLE_CHOICES <= status < HTTPStatus.BAD_REQUEST:
            return f"It answered {status}, and redirects are not followed."
        return None if status < HTTPStatus.MULTIPLE_CHOICES else f"It answered {status}."

    async def _notify(self, task: Task, question: str) -> str | None:
        """A user's question goes to their phone, and stays out of what every user can read."""
        if (index := self.turns.link.index) is None:
            return "Home Assistant is not connected."
        asked = Origin(user_id=task.chat.user_id, language=task.job.language or "")
        situation = await self.turns.situation_of(asked, index)
        text = situation.language.replies.say("tasks.waiting")
        text, private = (text, question) if asked.user_id else (f"{text} {question}".strip(), "")
        told = await self.courier.tell(text, situation.origin, tag=task.id, private=private)
        return None if told else "Home Assistant took no notification."
