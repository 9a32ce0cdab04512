"""The set-up wizard: how far it has come, and the code that keeps strangers out of it."""

import hmac
import re
import secrets
import sqlite3
from dataclasses import dataclass
from enum import IntEnum

from agenthub.access.account import Account
from agenthub.access.sessions import Sessions
from agenthub.access.throttle import Throttle
from agenthub.config.pairing import Pairing
from agenthub.core.clock import Clock
from agenthub.core.errors import ForbiddenError
from agenthub.store.database import Database

_ALPHABET = "ABCDEFGHJKMNPQRSTVWXYZ23456789"
"""No two of these are easily taken for each other."""


class WizardStep(IntEnum):
    PASSWORD = 1
    HOME = 2
    KEY = 3
    MODELS = 4
    FINISH = 5


@dataclass(frozen=True)
class Progress:
    done: frozenset[WizardStep]
    skipped: frozenset[WizardStep]
    """Those that a variable or a command has settled, so the wizard does not offer them."""

    def next_after(self, step: int = 0) -> WizardStep:
        """Give the next step to take. The last comes only after all that cannot be left out."""
        left = [one for one in WizardStep if one not in self.done and (one > step or one < WizardStep.MODELS)]
        return min(left, key=lambda one: (one is WizardStep.FINISH, one <= step, one), default=WizardStep.FINISH)


class Setup:
    def __init__(
        self, database: Database, clock: Clock, account: Account, pairing: Pairing, throttle: Throttle
    ) -> None:
        self._database, self._clock, self._throttle = database, clock, throttle
        self._account, self._pairing = account, pairing
        self.sessions = Sessions("setup", database, clock)
        self.code = "-".join("".join(secrets.choice(_ALPHABET) for _ in range(4)) for _ in range(3))
        """Never stored, so each start has its own. A browser that gave an earlier one has a session."""

    async def is_finished(self) -> bool:
        return WizardStep.FINISH in await self._taken()

    def check_code(self, typed: str, address: str) -> None:
        self._throttle.check(address)
        if not hmac.compare_digest(_bare(typed), _bare(self.code)):
            self._throttle.fail(address)
            raise ForbiddenError("code: this is not the code that the hub printed when it last started")

    @property
    def is_addon(self) -> bool:
        """Home Assistant then vouches for administrators, so there is no code to tell and no password to choose."""
        return bool(self._pairing.environment.supervisor_url)

    @property
    def model(self) -> str | None:
        return self._pairing.environment.llm_model or self._pairing.live.config.models.default

    async def progress(self) -> Progress:
        taken, paired = await self._taken(), await self._pairing.read()
        holds = {
            WizardStep.PASSWORD: self.is_addon or await self._account.username(),
            WizardStep.HOME: paired.url and paired.token,
            WizardStep.KEY: paired.api_key,
            WizardStep.MODELS: self.model or WizardStep.MODELS in taken,
        }
        done = frozenset(step for step, value in holds.items() if value)
        return Progress(done, done - taken)

    async def record(self, step: WizardStep) -> None:
        def write(db: sqlite3.Connection) -> None:
            db.execute("INSERT OR REPLACE INTO setup_steps VALUES (?, ?)", (step.value, self._clock()))
            if step is WizardStep.FINISH:
                self.sessions.end_all(db)

        await self._database.write(write)

    async def _taken(self) -> set[WizardStep]:
        return await self._database.read(
            lambda db: {WizardStep(one) for (one,) in db.execute("SELECT step FROM setup_steps")}
        )


def _bare(code: str) -> bytes:
    return re.sub(r"[\W_]", "", code).upper().encode()
