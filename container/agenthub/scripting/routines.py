"""Saves routines in the config, and keeps an action for each that is switched on."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import count

from agenthub.actions.definition import Registry
from agenthub.config.document import Config
from agenthub.config.live import LiveConfig, Update
from agenthub.config.routines import Routine
from agenthub.config.versions import Edit
from agenthub.core.errors import ConflictError, InvalidInputError, NotFoundError
from agenthub.core.plan import ROUTINE_ACTIONS
from agenthub.core.text import words
from agenthub.scripting.programs import RoutineAction, Runner, ScriptAction

LONGEST_KEY_CHARS = 56


@dataclass(frozen=True)
class Routines:
    live: LiveConfig
    registry: Registry
    runner: Runner

    @property
    def all(self) -> Mapping[str, Routine]:
        return self.live.config.routines

    def follow(self, config: Config) -> None:
        enabled = [RoutineAction(self.runner, key, one) for key, one in config.routines.items() if one.enabled]
        self.registry.add([ScriptAction(self.runner)])
        self.registry.replace_all(ROUTINE_ACTIONS, enabled)

    def key_of(self, name: str) -> str:
        """Find a routine by its id, or by its name as people type it."""
        named = (key for key, one in self.all.items() if words(one.name) == words(name))
        if key := name if name in self.all else next(named, None):
            return key
        names = ", ".join(one.name for one in self.all.values())
        raise NotFoundError(f"There is no such routine. {f'There are: {names}.' if names else 'None is saved.'}")

    async def save(self, routine: Routine, key: str | None = None) -> str:
        """Without a key it is a new one. It keeps its key when it is renamed."""
        if failure := await self.runner.sandbox.check(routine.script):
            raise InvalidInputError(f"script: {failure}")

        def edit(config: Config) -> Update:
            nonlocal key
            key = key or _free_key(routine.name, config)
            self._refuse_clashes(routine, key, config)
            return Update({("routines", key): routine.model_dump(mode="json")})

        await self.live.change(edit)
        return key or ""

    async def remove(self, key: str) -> None:
        await self.live.change(lambda _: Update({("routines", key): Edit.REMOVE}))

    def _refuse_clashes(self, routine: Routine, key: str, config: Config) -> None:
        others = [one for other, one in config.routines.items() if other != key]
        if any(words(one.name) == words(routine.name) for one in others):
            raise ConflictError("name: another routine has this name")
        plugins = (action for action in self.registry if not action.name.startswith(ROUTINE_ACTIONS))
        taken = {said: action.name for action in plugins for said in action.sentences}
        taken |= {words(sentence): one.name for one in others for sentence in one.sentences}
        for sentence in routine.sentences:
            if owner := taken.get(words(sentence)):
                raise ConflictError(f"sentences: “{sentence}” already runs {owner}")


def _free_key(name: str, config: Config) -> str:
    stem = "-".join(word for word in words(name) if word.isascii() and word.isalnum())[:LONGEST_KEY_CHARS] or "routine"
    return next(
        key for number in count(1) if (key := stem if number == 1 else f"{stem}-{number}") not in config.routines
    )
