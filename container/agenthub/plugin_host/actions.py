"""What a plugin declares, as the hub's own actions and agents."""

from collections.abc import Awaitable, Callable, Iterator, Mapping
from copy import deepcopy
from typing import TypeAlias

from pydantic import JsonValue

from agenthub.actions.definition import BAD_VALUE_COST, Action, Hazard, Prepared, Ready, Refused
from agenthub.actions.situation import Situation
from agenthub.config.agents import Agent
from agenthub.config.plugins import PLUGIN_AGENTS, plugin_action
from agenthub.core.plan import Step
from agenthub.core.results import Outcome, Result
from agenthub.core.text import words
from agenthub.home.link import Home
from agenthub.mcp_client.schemas import checker, shortened
from agenthub.plugin_host.protocol import DeclaredAction, Ending, Manifest, Report
from agenthub.skills.mcp_tools import Arguments, describe_use, spoken_name

Perform: TypeAlias = Callable[[str, Mapping[str, JsonValue], Situation], Awaitable[Report]]


class PluginAction(Action[Arguments]):
    request_type = Arguments

    def __init__(
        self, plugin: str, name: str, declared: DeclaredAction, perform: Perform, is_running: Callable[[], bool]
    ) -> None:
        """Raise ValueError if the declaration cannot be used."""
        self.name, self.has_effects = plugin_action(plugin, name), declared.effects
        self.sentences = {words(text): Step(action=self.name, args=args) for text, args in declared.sentences.items()}
        if () in self.sentences:
            raise ValueError(f"a sentence of {name} has no words")
        self._own_name, self._declared, self._perform, self._is_running = name, declared, perform, is_running
        self._accepts, self._schema = checker(declared.request_schema), shortened(declared.request_schema)
        self._plugin_name, self._spoken_name = spoken_name(plugin), spoken_name(f"{plugin} {name}")

    @property
    def description(self) -> str:
        return self._declared.description

    def schema(self) -> dict[str, JsonValue]:
        return deepcopy(self._schema)

    def prepare(self, request: Arguments, situation: Situation) -> Prepared:
        say = situation.language.replies.say
        if not self._accepts(request.model_extra or {}):
            return Refused(say("refusals.invalid"), BAD_VALUE_COST, Outcome.FAILED)
        if not self._is_running():
            return Refused(say("tools.unreachable", name=self._plugin_name), outcome=Outcome.FAILED)
        return Ready(hazard=Hazard.RISKY if self._declared.risky else Hazard.NONE)

    def describe(self, request: Arguments, ready: Ready, situation: Situation) -> str:
        return describe_use(self._spoken_name, request, situation)

    async def perform(
        self, request: Arguments, ready: Ready, situation: Situation, home: Home, code: str | None
    ) -> Result:
        report = await self._perform(self._own_name, request.model_extra or {}, situation)
        say, own = situation.language.replies.say, " ".join(report.text.split())
        match report.ending:
            case Ending.DONE:
                speech = own or say("tools.done", name=self._spoken_name)
            case Ending.DECLINED if own:
                speech = own
            case Ending.DECLINED | Ending.RAISED:
                speech = say("tools.failed", name=self._spoken_name)
            case Ending.INVALID:
                speech = say("refusals.invalid")
            case Ending.UNKNOWN if self.has_effects:
                speech = say("tools.unknown", name=self._spoken_name)
            case _:
                speech = say("tools.unreachable", name=self._plugin_name)
        return Result(speech=speech, failed=report.ending is not Ending.DONE)


def declared_agents(plugin: str, manifest: Manifest) -> Iterator[Agent]:
    """A name with no dot is one of the plugin's own actions. Raise ValueError if it has no such action."""
    for name, declared in manifest.agents.items():
        wanted = manifest.actions if declared.actions is None else declared.actions
        if unknown := [one for one in wanted if "." not in one and one not in manifest.actions]:
            raise ValueError(f"the agent {name} names the action {unknown[0]}, which the plugin does not have")
        actions = tuple(one if "." in one else plugin_action(plugin, one) for one in wanted)
        yield Agent(id=f"{PLUGIN_AGENTS}{plugin}-{name}", actions=actions, **declared.model_dump(exclude={"actions"}))
