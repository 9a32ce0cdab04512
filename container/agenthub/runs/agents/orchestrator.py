"""Takes what the parser hands over: to a cached plan if there is one, and else to the agents that routing chooses."""

import asyncio
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from hashlib import blake2b
from itertools import count, takewhile

from agenthub import __version__
from agenthub.actions.situation import Situation
from agenthub.config.agents import Agent
from agenthub.core.pacing import Turnstile
from agenthub.core.plan import Plan, Recent
from agenthub.core.results import Outcome
from agenthub.core.traces import Path
from agenthub.files.library import Library
from agenthub.home.index import HomeIndex
from agenthub.language.cues import Cue
from agenthub.llm.models import Models
from agenthub.runs.agents.cache import Cached, CacheKey, Tier, epoch_of, evict, is_on, normalised
from agenthub.runs.agents.documents import Consultation
from agenthub.runs.agents.loop import Loop
from agenthub.runs.agents.portable import in_words, is_sound
from agenthub.runs.agents.prompts import PromptInputs
from agenthub.runs.agents.teams import divided, served_by, text_of, work_together
from agenthub.runs.driver import drive_plan
from agenthub.runs.history import Exchange, read_history
from agenthub.runs.policies.compression import Recoveries
from agenthub.runs.policies.shaping import Shaper
from agenthub.runs.run import Called, Performed, Run
from agenthub.runs.transcript import Transcript
from agenthub.search.embeddings import Embedder
from agenthub.skills.memories import Memories
from agenthub.store.database import Database
from agenthub.understanding.parser import NotUnderstood
from agenthub.understanding.routing.candidates import Candidate
from agenthub.understanding.routing.clues import Clues, gather
from agenthub.understanding.routing.meanings import Meanings
from agenthub.understanding.routing.moods import Mood
from agenthub.understanding.routing.routes import Hints, Route, Router, Weighing

FILLERS = 3
ROUTING_GAP_S = 0.01
"""Routing and a prompt take many times a local turn's work, so a burst of them leaves gaps for local turns."""
FEWEST_TURNS = 3
"""The checks and the caches look this far back, however few turns a model is shown."""


@dataclass(frozen=True, kw_only=True)
class Request:
    text: str
    """With anything that may be a code masked."""
    run: Run
    transcript: Transcript
    recent: Recent
    extra_system_prompt: str | None
    wants_fillers: bool
    agent: Agent | None = None
    """Takes the place of routing. The caches hold what routing chose, so they are left out."""
    until: int | None = None
    """For a stored turn that is heard again: the last turn that came before it."""


@dataclass(frozen=True, kw_only=True)
class Foresight:
    """Who would take a sentence. With no agents, nobody would."""

    agents: tuple[str, ...] = ()
    models: tuple[str, ...] = ()
    """Those that would be asked first."""
    candidates: tuple[Candidate, ...] = ()
    plan: Plan = ()
    """From the cache, in place of a model."""
    without_embeddings: bool = False
    teams: tuple[tuple[Agent, ...], ...] = ()
    """Each shares one request to its first agent's model."""


@dataclass(frozen=True, slots=True)
class _Recollection:
    key: CacheKey
    clues: Clues
    history: list[Exchange]
    memories: list[str]
    routed: Cached | None
    planned: Cached | None
    """Only if it can be used."""
    asked: bool
    bypassed: bool
    is_first: bool


@dataclass(kw_only=True)
class Orchestrator:
    database: Database
    models: Models
    router: Router
    memories: Memories
    library: Library
    meanings: Meanings | None
    recoveries: Recoveries
    embeds: bool = True
    """Its turns' words may go to the model that gives embeddings."""
    narrowed: dict[object, "Orchestrator"] = field(default_factory=dict, init=False)
    """What profiles have made of it."""
    _turnstile: Turnstile = field(default_factory=lambda: Turnstile(ROUTING_GAP_S))
    _fillers: Iterator[int] = field(default_factory=count)

    @property
    def embedder(self) -> Embedder | None:
        return self.library.embedding[1] if self.embeds and self.library.embedding else None

    @cached_property
    def is_available(self) -> bool:
        return any(self.models.has(agent.model) for agent in self.router.agents.by_id.values())

    async def take(self, request: Request, refusal: NotUnderstood) -> None:
        """`refusal` is what the parser would have said."""
        run, situation = request.run, request.run.situation
        known = await self._recollect(request)
        key, clues, history, routed = known.key, known.clues, known.history, known.routed
        if known.planned:
            return await self._replay(request, key, known.planned, clues)
        if not known.bypassed:
            run.trace.action_hit = False if is_on(key.config, Tier.ACTION) else None
            run.trace.routing_hit = bool(routed) if is_on(key.config, Tier.ROUTING) else None
        with self._filling(request):
            await self._turnstile.enter()
            loops = await self._teams(request, known, self.meanings)
            if held := run.redo and run.redo.held:
                loops = [loop for loop in loops if not loop.part or loop.part[-1] >= held.first_stretch]
                for loop in loops[:1]:
                    loop.resume(held)
            for loop in loops:
                loop.opening = _opening(history, situation)
            if not loops:
                return await self.decline(request, refusal)
            files = Consultation(self.library, run, request.transcript, clues)
            await files.brief(loops, history)
            is_general = refusal.speech == situation.language.replies.say("not_understood")
            await work_together(loops, clues, None if is_general else refusal.speech)
            files.credit(loops)
        run.trace.agents = list(dict.fromkeys(served_by(loops)))
        if all(loop.faultless for loop in loops) and known.is_first and not known.bypassed:
            self._keep(loops, key, clues, routed)
        return None

    async def decline(self, request: Request, refusal: NotUnderstood) -> None:
        """No model will take it. A file may still hold the answer."""
        if not self.library.is_empty and refusal.outcome in (Outcome.NOT_UNDERSTOOD, Outcome.NO_TARGET):
            clues = gather(request.text, request.run.situation)
            if await Consultation(self.library, request.run, request.transcript, clues).answer_alone():
                return
        request.transcript.say(refusal.speech, refusal.outcome)

    async def foresee(self, request: Request) -> Foresight:
        """Choose as `take` does, but ask no model, not even for an embedding."""
        known, trace = await self._recollect(request), request.run.trace
        if known.planned:
            trace.path = Path.CACHE
            return Foresight(agents=known.planned.agents, plan=known.planned.plan)
        is_remote = request.run.situation.config.embeddings.source == "provider"
        loops = await self._teams(request, known, None if is_remote else self.meanings)
        return Foresight(
            agents=tuple(dict.fromkeys(agent.id for loop in loops for agent in loop.route.agents)),
            models=tuple(dict.fromkeys(self.models.in_turn(loop.route.agents[0].model)[0] for loop in loops)),
            candidates=tuple({one.entity.id: one for loop in loops for one in loop.route.candidates}.values()),
            without_embeddings=bool(loops) and is_remote and self.meanings is not None,
            teams=tuple(loop.route.agents for loop in loops),
        )

    async def weigh(self, request: Request) -> Weighing:
        """Score the agents and entities for the whole sentence. As in `foresee`, no provider is asked."""
        known, is_remote = await self._recollect(request), request.run.situation.config.embeddings.source == "provider"
        hints = await self._hints(request, known.routed, None if is_remote else self.meanings)
        return self.router.weigh(_topic(request, known), hints)

    async def propose(self, request: Request) -> None:
        """Ask as `take` does, up to each team's first steps. They join the plan, and none is taken."""
        known = await self._recollect(request)
        loops = await self._teams(request, known, self.meanings)
        await Consultation(self.library, request.run, request.transcript, known.clues).brief(loops, known.history)
        for loop in loops:
            loop.opening, loop.only_plans = _opening(known.history, request.run.situation), True
            await loop.work()

    async def _recollect(self, request: Request) -> _Recollection:
        run, situation = request.run, request.run.situation
        key = self._key(request.text, run)
        history, routed, planned, epoch = await self.database.read(lambda db: self._recall(db, request, key))
        key = replace(key, epoch=epoch)
        clues = gather(request.text, situation)
        # What was said before can change what the words mean, unless it was these very words.
        earlier = [one for one in history if normalised(one.text) != normalised(request.text)]
        asked = bool(history) and history[-1].outcome is Outcome.ASKED
        writing = run.entry.writing
        is_steered = (
            request.agent or request.extra_system_prompt or (writing and (writing.redo or writing.client_tools))
        )
        is_apart = is_steered or not situation.profiles.uses_caches
        if bypassed := bool(asked or is_apart or (earlier and not _stands_alone(clues))):
            routed = planned = None
        # A plan was made without memories, and this speaker's may give the words another meaning.
        memories = await self.memories.relevant(request.text, situation)
        sound = planned if planned and not memories and is_sound(planned.plan, clues, run) else None
        return _Recollection(key, clues, history, memories, routed, sound, asked, bypassed, is_first=not earlier)

    async def _teams(self, request: Request, known: _Recollection, meanings: Meanings | None) -> list[Loop]:
        clues, topic = known.clues, _topic(request, known)
        hints = await self._hints(request, known.routed, meanings)
        return self._loops(request, self._inputs(request, clues, known.history, known.memories), clues, topic, hints)

    async def conclude(self, request: Request, called: Sequence[Called]) -> None:
        """After an approval, have the model answer from what an outside tool gave back."""
        run = request.run
        data = [one.result.data for one in called if isinstance(one, Performed) and one.succeeded and one.result.data]
        lead = self.router.agents.by_id.get(run.plan[-1].agent or "")
        if not (data or run.outputs) or lead is None or not self.models.has(lead.model) or run.entry.is_paused:
            return
        text = await run.entry.first_text()
        clues = gather(text, run.situation)
        inputs = PromptInputs(text=text, situation=run.situation, informed=True, written=bool(run.entry.writing))
        loop = self._loop(request, Route((lead,), (), ()), inputs, clues, Hints())
        for one in (*run.outputs, *data):
            loop.learn(f"The tool has been used, and must not be used again. It gave back: {one}", of_a_deed=True)
        with self._filling(request):
            await loop.work()

    def distrust(self, request: Request, turn: int | None) -> None:
        """Forget what is cached for the turn that was undone or complained of: by default, the one before this."""
        run = request.run

        def forget(db: sqlite3.Connection) -> None:
            for last in read_history(db, run.situation.owner, request.transcript.conversation_id, 1, until=turn):
                evict(db, last.text, run.situation.language.code)

        run.entry.also(forget)

    def basis(self, index: HomeIndex) -> str:
        """Give a digest of the home and the agents. A cached entry that was made for another counts as missing."""
        return f"{index.digest}-{self._agents_digest}"

    def _key(self, text: str, run: Run) -> CacheKey:
        situation = run.situation
        return CacheKey(
            text=text,
            language=situation.language.code,
            area_id=situation.area_id,
            basis=self.basis(situation.index),
            config=situation.config.cache,
            now=situation.clock(),
            run_id=run.entry.run_id,
        )

    @cached_property
    def _agents_digest(self) -> str:
        agents = [agent.model_dump_json() for agent in self.router.agents.by_id.values()]
        return blake2b(repr((__version__, self.models.default, agents)).encode(), digest_size=8).hexdigest()

    def _recall(
        self, db: sqlite3.Connection, request: Request, key: CacheKey
    ) -> tuple[list[Exchange], Cached | None, Cached | None, int]:
        run, turns = request.run, max(_turns_shown(request.run), FEWEST_TURNS)
        until = run.redo.since - 1 if run.redo else request.until
        place = run.situation.owner, request.transcript.conversation_id
        history = read_history(db, *place, turns, until=until, profiles=run.situation.profiles)
        return history, key.find(db, Tier.ROUTING), key.find(db, Tier.ACTION), epoch_of(db)

    async def _replay(self, request: Request, key: CacheKey, planned: Cached, clues: Clues) -> None:
        run = request.run
        run.trace.path, run.trace.agents, run.trace.action_hit = Path.CACHE, list(planned.agents), True
        run.entry.also(key.used(Tier.ACTION, planned))
        await drive_plan(run, request.transcript, start=run.extend(planned.plan), side_by_side=not clues.is_ordered)

    @contextmanager
    def _filling(self, request: Request) -> Iterator[None]:
        situation = request.run.situation
        filler = situation.config.personality.filler

        def fill() -> None:
            request.transcript.fill(situation.language.replies.say(f"models.fillers.{next(self._fillers) % FILLERS}"))

        timer = asyncio.get_running_loop().call_later(filler.threshold_ms / 1000, fill)
        # A language with no replies of its own would get an English filler.
        if not (filler.enabled and request.wants_fillers and situation.language.has_grammar):
            timer.cancel()
        try:
            yield
        finally:
            timer.cancel()

    async def _hints(self, request: Request, routed: Cached | None, meanings: Meanings | None) -> Hints:
        hints = Hints(focus=request.recent.focus, remembered_agents=routed.agents if routed else ())
        if meanings is None:
            return hints
        with request.run.trace.span("embedding"):
            agents, entities = await meanings.nearest(request.text, request.run.trace.usage)
        return replace(hints, meant_agents=agents, meant_entities=entities)

    def _inputs(self, request: Request, clues: Clues, history: Sequence[Exchange], memories: list[str]) -> PromptInputs:
        situation = request.run.situation
        weighs = any(one.mood in (Mood.ASKS, Mood.LATER) for one in clues.stretches) or Cue.IF in clues.cues
        return PromptInputs(
            text=request.text,
            situation=situation,
            history=history[max(len(history) - _turns_shown(request.run), 0) :],
            memories=memories,
            extra_system_prompt=request.extra_system_prompt,
            informed=weighs or "?" in request.text or not situation.language.has_grammar,
            written=bool(request.run.entry.writing),
        )

    def _loops(self, request: Request, inputs: PromptInputs, clues: Clues, topic: Clues, hints: Hints) -> list[Loop]:
        """One team takes the whole sentence, unless its parts are for agents with different models."""
        with request.run.trace.span("routing") as details:
            parts = divided(clues, hints, self.router) if topic is clues and not request.agent else []
            whole = None if parts else self.router.route(topic, hints, lead=request.agent)
            loops = [self._loop(request, whole, inputs, clues, hints)] if whole else []
            for part, route in parts:
                loops.append(loop := self._loop(request, route, inputs, clues, hints))
                loop.part = part
                loop.notes.append(f"Others see to the rest. Handle only this part: {text_of(part, clues)}")
            details["agents"] = [agent.id for loop in loops for agent in loop.route.agents]
            details["candidates"] = {one.entity.id: one.score for loop in loops for one in loop.route.candidates}
        if not all(self.models.has(loop.route.agents[0].model) for loop in loops):
            return []
        request.run.trace.path = Path.MODEL if loops else Path.LOCAL
        return loops

    def _loop(self, request: Request, route: Route, inputs: PromptInputs, clues: Clues, hints: Hints) -> Loop:
        situation, config = request.run.situation, request.run.situation.config
        recovery = self.recoveries.open(situation.owner, request.transcript.conversation_id)
        return Loop(
            run=request.run,
            transcript=request.transcript,
            models=self.models,
            router=self.router,
            route=route,
            inputs=inputs,
            clues=clues,
            hints=hints,
            shaper=Shaper(
                profiles=situation.profiles, embedder=self.embedder, recovery=recovery, trace=request.run.trace
            ),
            deadline=asyncio.get_running_loop().time() + (config.chat if inputs.written else config.models).deadline_s,
        )

    def _keep(self, loops: Sequence[Loop], key: CacheKey, clues: Clues, routed: Cached | None) -> None:
        """Only a plan that followed from the words alone, in one answer, can stand for the model next time."""
        run, first = loops[0].run, loops[0]
        if routed:
            run.entry.also(key.used(Tier.ROUTING, routed))
        elif len(loops) == 1:
            run.entry.also(key.stored(Tier.ROUTING, run.trace.agents, anywhere=False))
        blind = not (first.inputs.informed or first.inputs.memories or first.inputs.history)
        if blind and all(loop.answers == 1 and not loop.talked and not loop.tainted for loop in loops):
            worded = in_words([one for loop in loops for one in loop.performed], clues, run)
            if worded:
                run.entry.also(key.stored(Tier.ACTION, run.trace.agents, worded[0], anywhere=worded[1]))


def _topic(request: Request, known: _Recollection) -> Clues:
    """An answer to the model's question is about whatever that question was about."""
    if not known.asked:
        return known.clues
    last = known.history[-1]
    return gather(f"{request.text}. {last.text}. {last.speech}", request.run.situation)


def _turns_shown(run: Run) -> int:
    config = run.situation.config
    return (config.chat if run.entry.writing else config.models).history_turns


def _stands_alone(clues: Clues) -> bool:
    """Tell whether a sentence says its own target, so that it means the same after any other."""
    says_its_target = bool(clues.named or clues.places) or Cue.HERE in clues.cues
    return says_its_target and not (clues.leans_on_context or Cue.ALSO in clues.cues)


def _opening(history: Sequence[Exchange], situation: Situation) -> Clues | None:
    """Give the sentence that began the questions which are still open."""
    unsettled = list(takewhile(lambda one: one.outcome is Outcome.ASKED, reversed(history)))
    return gather(unsettled[-1].text, situation) if unsettled else None
