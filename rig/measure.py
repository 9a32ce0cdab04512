"""Plays the cases of one home against the hub and the built-in agent, in the same Home Assistant."""

import asyncio
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from rig.case_files import Case, Suite, Turn
from rig.client import Client, Reply, connect
from rig.errors import CallError
from rig.hub import run_hub
from rig.instance import home_assistant
from rig.judge import Outcome, Verdict, judge

HUB, BUILT_IN = "hub", "built-in"

# In no case file. The second makes an agent load whatever it keeps for sentences that it cannot match.
WARM_UP = ("what time is it", "is the purple giraffe awake yet")
SETTLE_S = 0.1  # before each sentence
GRACE_S = 0.02  # between a reply and reading the states


@dataclass(frozen=True)
class TurnResult:
    turn: Turn
    reply: Reply
    verdict: Verdict
    ms: float


@dataclass(frozen=True)
class CaseResult:
    case: Case
    turns: list[TurnResult]

    @property
    def outcome(self) -> Outcome:
        return max((turn.verdict.outcome for turn in self.turns), key=list(Outcome).index)


type ByAgent = dict[str, list[CaseResult]]


@dataclass(frozen=True)
class Measurement:
    suite: Suite
    ready_s: float
    resident_mb: float
    cases: ByAgent
    after_rename: ByAgent


async def measure(suite: Suite, *, renames: int = 0) -> Measurement:
    """Play every case, then the first `renames` cases again, each right after an entity was renamed."""
    with tempfile.TemporaryDirectory(prefix="agenthub-benchmark-") as work:
        async with (
            home_assistant(suite.home, Path(work)) as instance,
            run_hub(instance, Path(work)) as hub,
            connect(instance) as client,
        ):
            agents = {HUB: hub.agent_id, BUILT_IN: "conversation.home_assistant"}
            player = Player(client, agents, {entity.id for entity in suite.home.entities})
            turns = [Turn(say=text) for text in WARM_UP]
            languages = sorted({case.language for case in suite.cases})
            await player.play_all([Case(id="warm-up", language=language, turns=turns) for language in languages])
            cases = await player.play_all(suite.cases)
            after_rename = await player.play_all(suite.cases[:renames], rename=suite.home.entities[-1].id)
            return Measurement(suite, hub.ready_s, hub.resident_mb(), cases, after_rename)


@dataclass(frozen=True)
class Player:
    client: Client
    agents: dict[str, str]  # name in the report -> conversation entity
    entity_ids: set[str]

    async def play_all(self, cases: list[Case], rename: str | None = None) -> ByAgent:
        """Give each case to both agents. They take turns at going first, so that neither gains from the order."""
        results: ByAgent = {agent: [] for agent in self.agents}
        for number, case in enumerate(cases):
            for place, agent in enumerate(reversed(self.agents) if number % 2 else self.agents):
                await self.client.call("simulated_home/reset", setup=case.setup)
                if rename:
                    name = f"Renamed {number} {place}"
                    await self.client.call("config/entity_registry/update", entity_id=rename, name=name)
                results[agent].append(await self._play(self.agents[agent], case))
        return results

    async def _play(self, agent_id: str, case: Case) -> CaseResult:
        device_id = self.client.instance.devices[case.device] if case.device else None
        before = await self.client.states(self.entity_ids)
        turns: list[TurnResult] = []
        conversation_id = None
        for turn in case.turns:
            await asyncio.sleep(SETTLE_S)
            started = time.perf_counter()
            try:
                reply = await self.client.converse(
                    agent_id, turn.say, language=case.language, conversation_id=conversation_id, device_id=device_id
                )
            except CallError as error:
                reply = Reply(str(error), conversation_id, failed=True)
            ms = (time.perf_counter() - started) * 1000
            await asyncio.sleep(GRACE_S)
            after = await self.client.states(self.entity_ids)
            turns.append(TurnResult(turn, reply, judge(turn, before, after, reply), ms))
            before, conversation_id = after, reply.conversation_id
        return CaseResult(case, turns)
