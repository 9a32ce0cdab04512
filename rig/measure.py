"""Plays the cases of one home against the hub and the built-in agent, in the same Home Assistant."""

import asyncio
import tempfile
import time
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from itertools import cycle, permutations
from pathlib import Path

from rig.case_files import Case, Home, Suite, Turn
from rig.client import Client, Reply, connect
from rig.errors import CallError
from rig.floor import run_floor
from rig.hub import run_hub
from rig.instance import home_assistant
from rig.instant_model import MOST_APPROVALS, YES, Consultation, InstantModel, instant_model
from rig.judge import Outcome, Verdict, judge
from rig.needs import needs

HUB, BUILT_IN, FLOOR = "hub", "built-in", "floor"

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
    consultation: Consultation | None = None  # with the instant model
    approvals: int = 0  # how often the hub asked before it made the instant model's calls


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


async def measure(
    suite: Suite, *, renames: int = 0, settings: Sequence[str] = (), instant: bool = False, alone: bool = False
) -> Measurement:
    """Play every case, then the first `renames` cases again, each right after an entity was renamed.

    With `instant` the hub has the instant model, and with `alone` the built-in agent is left out. A run with renames
    is one for speed, and has the floor too.
    """
    with tempfile.TemporaryDirectory(prefix="agenthub-benchmark-") as work:
        async with (
            home_assistant(suite.home, Path(work)) as instance,
            instant_model() if instant else nullcontext() as model,
            run_hub(instance, Path(work), settings=[*(model.settings if model else ()), *settings]) as hub,
            run_floor(instance, Path(work), suite) if renames and not instant else nullcontext() as floor,
            connect(instance) as client,
        ):
            agents = {HUB: hub.agent_id} | ({} if alone else {BUILT_IN: "conversation.home_assistant"})
            agents |= {FLOOR: floor} if floor else {}
            player = Player(client, agents, suite.home, model)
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
    home: Home
    model: InstantModel | None

    async def play_all(self, cases: list[Case], rename: str | None = None) -> ByAgent:
        """Give each case to every agent. They go through all orders, so that none gains from its place."""
        results: ByAgent = {agent: [] for agent in self.agents}
        for number, (case, order) in enumerate(zip(cases, cycle(permutations(self.agents)), strict=False)):
            for place, agent in enumerate(order):
                await self.client.call("simulated_home/reset", setup=case.setup)
                if rename:
                    name = f"Renamed {number} {place}"
                    await self.client.call("config/entity_registry/update", entity_id=rename, name=name)
                results[agent].append(await self._play(agent, case))
        return results

    async def _play(self, agent: str, case: Case) -> CaseResult:
        entity_ids = {entity.id for entity in self.home.entities}
        before = await self.client.states(entity_ids)
        model, needed = self.model if agent == HUB else None, needs(self.home, case)
        turns: list[TurnResult] = []
        conversation_id = None
        for turn in case.turns:
            consultation = model.expect(next(needed)) if model else None
            await asyncio.sleep(SETTLE_S)
            started = time.perf_counter()
            reply = await self._say(agent, turn.say, case, conversation_id)
            ms, approvals = (time.perf_counter() - started) * 1000, 0
            # The instant model's calls are right, so the speaker agrees, and the next turn finds them done.
            while consultation and consultation.need.calls and reply.listens and approvals < MOST_APPROVALS:
                reply = await self._say(agent, YES.get(case.language, "yes"), case, reply.conversation_id)
                approvals += 1
            await asyncio.sleep(GRACE_S)
            after = await self.client.states(entity_ids)
            turns.append(TurnResult(turn, reply, judge(turn, before, after, reply), ms, consultation, approvals))
            before, conversation_id = after, reply.conversation_id
        return CaseResult(case, turns)

    async def _say(self, agent: str, text: str, case: Case, conversation_id: str | None) -> Reply:
        device_id = self.client.instance.devices[case.device] if case.device else None
        try:
            return await self.client.converse(
                self.agents[agent], text, language=case.language, conversation_id=conversation_id, device_id=device_id
            )
        except CallError as error:
            return Reply(str(error), conversation_id, failed=True)
