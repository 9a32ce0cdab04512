"""Takes spoken turns, each exactly once, and sees them through whether or not anyone is still listening."""

import asyncio
import hashlib
import json
import logging
import uuid
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from weakref import WeakValueDictionary

from agenthub.actions.definition import Registry
from agenthub.actions.grants import Agents, grant_for
from agenthub.actions.situation import Situation
from agenthub.config.agents import agent_for
from agenthub.config.document import Config
from agenthub.core.bus import TurnEnded
from agenthub.core.clock import Clock
from agenthub.core.errors import ConflictError, HubError, RejectedError
from agenthub.core.events import Said
from agenthub.core.plan import Chooser, Pause, Plan, Recent, Step
from agenthub.core.principal import Origin, Principal
from agenthub.core.results import Outcome, Reply
from agenthub.core.text import words
from agenthub.core.traces import Path, Trace
from agenthub.home.index import HomeIndex
from agenthub.home.link import Home, HomeLink, Speaker
from agenthub.home.registry import area_of_device
from agenthub.language.catalogue import Languages
from agenthub.runs.agents.orchestrator import Orchestrator, Request
from agenthub.runs.calendars import remind, unless_unfounded
from agenthub.runs.driver import drive_plan
from agenthub.runs.journal import Conversation, Heard, Journal, PastTurn, PausedRun
from agenthub.runs.names import name_to_offer, taken_over, without
from agenthub.runs.run import Called, Run
from agenthub.runs.stream import TurnStream
from agenthub.runs.transcript import Transcript
from agenthub.skills.calendars.reminders import CalendarReminders
from agenthub.understanding.parser import NotUnderstood
from agenthub.understanding.turn import Cancelled, HandedOver, Sense, Understanding, understand
from agenthub.wording.rewriting import rewritten

_LOGGER = logging.getLogger(__name__)

RECENT_LIFE_S = 300
"""How long "it" keeps its meaning: as long as Home Assistant keeps a conversation."""
REUSED_ID = "This turn_id was already used for a different request."
_SETTLED = (Outcome.DONE, Outcome.ANSWERED)


@dataclass(frozen=True, kw_only=True)
class Turn:
    text: str = field(repr=False)
    principal: Principal
    turn_id: str
    conversation_id: str | None = None
    language: str | None = None
    device_name: str | None = None
    extra_system_prompt: str | None = None
    wants_fillers: bool = False
    local_only: bool = False
    chooser: Chooser = Chooser.PERSON
    """Who worded it. What is risky in a script's sentence always waits for an approval."""
    may_approve: bool = True
    agent: str | None = None
    """Only what this agent may do is done, and it takes whatever goes to a model."""

    @property
    def envelope(self) -> str:
        """A digest of all but the text. A digest of the text would give a four-digit code away."""
        who = self.principal
        given = (self.conversation_id, self.language, self.extra_system_prompt, self.device_name)
        fields = (*given, who.device_id, who.satellite_id, who.area_id, who.area_name, *filter(None, [self.agent]))
        return hashlib.blake2b(json.dumps(fields).encode(), digest_size=12).hexdigest()


@dataclass(frozen=True, slots=True)
class _Live:
    turn: Turn
    stream: TurnStream
    task: asyncio.Task[None]


@dataclass(frozen=True, kw_only=True)
class _Course:
    """What a turn is to do: a new plan, or the rest of one that was paused."""

    plan: Plan = ()
    resumes: PausedRun | None = None
    approved: Pause | None = None
    offer: Step | None = None
    """The step that would learn a name for what was clarified."""


@dataclass(frozen=True, slots=True)
class Lineup:
    """What follows from one version of the config. A turn keeps the one that it began with."""

    config: Config
    orchestrator: Orchestrator

    @property
    def agents(self) -> Agents:
        return self.orchestrator.router.agents


@dataclass(kw_only=True)
class Turns:
    journal: Journal
    link: HomeLink
    registry: Registry
    languages: Languages
    reminders: CalendarReminders
    clock: Clock
    faulted: Callable[[HubError], None]
    """Is told of each turn that ends with no reply."""
    lineup: Lineup = field(init=False)
    _live: dict[tuple[str, str], _Live] = field(default_factory=dict)
    _floors: WeakValueDictionary[tuple[str, str], asyncio.Lock] = field(default_factory=WeakValueDictionary)

    @property
    def running(self) -> int:
        return len(self._live)

    def take(self, turn: Turn) -> TurnStream:
        """Start a turn, or attach to it if it is a retry."""
        key = turn.principal.key, turn.turn_id
        if live := self._live.get(key):
            if live.turn != turn:
                raise ConflictError(REUSED_ID)
            return live.stream
        stream = TurnStream()
        self._live[key] = _Live(turn, stream, asyncio.create_task(self._see_through(turn, stream)))
        return stream

    async def finish(self) -> None:
        """Wait for the turns in flight. Each is bounded by its deadline and its wait for the devices."""
        if tasks := [live.task for live in self._live.values()]:
            await asyncio.wait(tasks)

    async def _see_through(self, turn: Turn, stream: TurnStream) -> None:
        who, conversation_id = turn.principal, turn.conversation_id or uuid.uuid4().hex
        try:
            # One turn at a time in a conversation, so that two answers to one question give one effect.
            async with self._floors.setdefault((who.owner, conversation_id), asyncio.Lock()):
                known = await self.journal.recall(who.key, turn.turn_id, who.owner, conversation_id)
                if isinstance(known, PastTurn):
                    reply = await self._repeat(turn, known)
                    stream.emit(Said(reply.speech))
                else:
                    home = await self.link.enter(Speaker(who.user_id, turn.turn_id))
                    reply = await self._hear(turn, known, home, Transcript(conversation_id, stream.emit))
            stream.emit(reply)
        except HubError as error:
            _LOGGER.warning("A turn failed: %s", error)
            self._fail(stream, error)
        except Exception:
            _LOGGER.exception("A turn failed")
            self._fail(stream, HubError("The hub failed during the turn. Its log has the details."))
        finally:
            del self._live[who.key, turn.turn_id]

    def _fail(self, stream: TurnStream, error: HubError) -> None:
        self.faulted(error)
        stream.emit(error)

    async def _repeat(self, turn: Turn, past: PastTurn) -> Reply:
        """Answer a retry from the journal, and do nothing again."""
        if past.envelope != turn.envelope or past.text not in (None, turn.text):
            raise ConflictError(REUSED_ID)
        if past.reply:
            return past.reply
        say = (await self.languages.first_of(past.language)).replies.say
        sentences = [result.speech if result else say("interrupted") for result in past.results]
        reply = Reply(
            speech=" ".join([*sentences, *([say("rest_skipped")] if past.calls_left else [])]),
            conversation_id=past.conversation_id,
            outcome=Outcome.FAILED,
            targets=tuple(target for result in past.results if result for target in result.targets),
        )
        await self.journal.close_interrupted(past, reply)
        return reply

    async def _hear(self, turn: Turn, conversation: Conversation, home: Home, transcript: Transcript) -> Reply:
        trace, lineup, orchestrator = Trace(), self.lineup, self.lineup.orchestrator
        situation, now = await self.situation_of(_origin(turn, home.index), home.index, lineup), self.clock()
        if agent := lineup.agents.named(turn.agent) if turn.agent else None:
            situation = replace(situation, grant=situation.grant.within(lineup.agents.scopes[agent.id]))
        lost = taken_over(conversation.learned, home.index)
        home.index.put_learned(without(conversation.learned, lost))
        waiting = conversation.paused if conversation.paused and now < conversation.paused.expires_at else None
        recent = conversation.recent if now - conversation.updated_at < RECENT_LIFE_S else Recent()
        with trace.span("understanding") as details:
            pause, has_model = waiting.pause if waiting else None, orchestrator.is_available and not turn.local_only
            understood = understand(turn.text, pause, recent, self.registry, situation, has_model=has_model)
            if has_model:
                understood = await unless_unfounded(understood, self.registry, situation, home)
            course = self._course(understood.sense, waiting, situation)
            details["plan"] = [step.model_dump(mode="json", exclude_defaults=True) for step in course.plan]
        if course.approved and not turn.may_approve:
            raise RejectedError("may_approve: this would approve what the hub asked about, so it must be true")
        entry = self.journal.begin(
            _heard(turn, understood.safe_text, situation), conversation, turn.extra_system_prompt
        )
        entry.forget_names(lost)
        if course.resumes:
            trace.path = Path.ANSWER
            entry.resume_run(course.resumes)
        else:
            entry.start_run(course.plan, turn.chooser)
        run = Run(
            registry=self.registry,
            situation=situation,
            home=home,
            entry=entry,
            agents=lineup.agents,
            trace=trace,
            plan=[*course.plan],
            chooser=turn.chooser,
        )
        request = Request(
            text=understood.safe_text,
            run=run,
            transcript=transcript,
            recent=recent,
            extra_system_prompt=turn.extra_system_prompt or conversation.extra_system_prompt,
            wants_fillers=turn.wants_fillers,
            agent=agent,
        )
        rewrite = lineup.config.personality.rewrite
        transcript.holds = rewrite.enabled and orchestrator.models.has(rewrite.model) and not turn.local_only
        await self._answer(orchestrator, request, understood, course, waiting)
        await remind(self.reminders, run, transcript)
        reply = transcript.reply()
        trace.agents = trace.agents or _agents_of(run.plan, reply)
        reply = reply.model_copy(update={"agent": next(iter(trace.agents), None)})
        entry.publish(TurnEnded(origin=situation.origin, text=understood.safe_text, reply=reply, chooser=turn.chooser))
        # After a turn that found nothing, "it" means what was not found, and not what came before that.
        await entry.end(reply, transcript.recent(tuple(run.plan), recent), trace)
        return reply

    async def _answer(
        self,
        orchestrator: Orchestrator,
        request: Request,
        understood: Understanding,
        course: _Course,
        waiting: PausedRun | None,
    ) -> None:
        run, transcript = request.run, request.transcript
        if isinstance(understood.sense, HandedOver):
            await orchestrator.take(request, understood.sense.refusal)
        else:
            _decline(understood.sense, waiting, transcript, run.situation)
            if called := await _follow(course, run, transcript, understood.code):
                await orchestrator.conclude(request, called)
            if course.plan and course.plan[0].action == "turn.undo":
                orchestrator.distrust_last(request)
        if transcript.holds and (reply := transcript.reply()).outcome in _SETTLED:
            # What was done is on record before any model is waited for.
            await run.entry.commit()
            with run.trace.span("rewrite", plain=reply.speech):
                speech = await rewritten(
                    reply.speech,
                    [target.name for target in reply.targets],
                    config=run.situation.config.personality,
                    language=run.situation.language,
                    models=orchestrator.models,
                    usage=run.trace.usage,
                )
            run.trace.rewritten = speech != reply.speech
            transcript.release(speech)
        transcript.release()

    def _course(self, sense: Sense, waiting: PausedRun | None, situation: Situation) -> _Course:
        if isinstance(sense, tuple):
            return _Course(plan=sense)
        if waiting is None or isinstance(sense, NotUnderstood | HandedOver):
            return _Course()
        if isinstance(sense, Cancelled):
            return _Course(resumes=waiting)
        pause = waiting.pause
        if pause.position == len(waiting.plan):
            # An offer that is taken up is a run of its own, so that undoing it leaves the command before it.
            return _Course(plan=(sense.step,), approved=pause)
        return _Course(
            plan=(*waiting.plan[: pause.position], sense.step, *waiting.plan[pause.position + 1 :]),
            resumes=waiting,
            approved=pause if sense.approves else None,
            offer=name_to_offer(pause, sense.step, self.registry, situation),
        )

    async def situation_of(self, origin: Origin, index: HomeIndex, lineup: Lineup | None = None) -> Situation:
        lineup = lineup or self.lineup
        language = await self.languages.first_of(origin.language, lineup.config.language, index.locale.language)
        return Situation(
            index=index,
            language=language,
            config=lineup.config,
            clock=self.clock,
            grant=grant_for(origin, lineup.config, lineup.agents, index),
            origin=origin.model_copy(update={"language": language.code}),
        )


def _decline(sense: Sense, waiting: PausedRun | None, transcript: Transcript, situation: Situation) -> None:
    """Say why nothing will be done, if that is so."""
    say = situation.language.replies.say
    if isinstance(sense, NotUnderstood):
        transcript.say(sense.speech, sense.outcome)
    elif isinstance(sense, Cancelled):
        transcript.say(say("cancelled"), Outcome.CANCELLED)
        if waiting and waiting.pause.position + 1 < len(waiting.plan):
            transcript.say(say("rest_skipped"), Outcome.CANCELLED)


async def _follow(course: _Course, run: Run, transcript: Transcript, code: str | None) -> list[Called]:
    start = course.resumes.pause.position if course.resumes else 0
    await run.read_conditions(start, course.resumes.conditions if course.resumes else {})
    called = await drive_plan(run, transcript, start=start, approved=course.approved, code=code)
    if course.offer and transcript.reply().outcome in _SETTLED and (asked := await run.offer_name(course.offer)):
        transcript.say(asked.question, Outcome.ASKED)
    return called


def _agents_of(plan: Sequence[Step], reply: Reply) -> list[str]:
    """What no model chose belongs to the agents that look after its targets."""
    chose = [step.agent for step in plan if step.agent]
    return list(dict.fromkeys(chose or (agent_for(one.entity_id.partition(".")[0]) for one in reply.targets)))


def _origin(turn: Turn, index: HomeIndex) -> Origin:
    who = turn.principal
    satellite = index.entity(who.satellite_id or "")
    return Origin(
        user_id=who.user_id,
        device_id=who.device_id or (satellite.device_id if satellite else None),
        satellite_id=who.satellite_id,
        area_id=_room_of(who, index),
        language=turn.language or "",
    )


def _room_of(principal: Principal, index: HomeIndex) -> str | None:
    """A stated room outranks the satellite's own, and that outranks its device's."""
    satellite = index.entity(principal.satellite_id or "")
    named = (place.id for place in index.place_names.exactly(words(principal.area_name or "")))
    candidates = (
        principal.area_id,
        *named,
        satellite.area_id if satellite else None,
        area_of_device(index.devices, principal.device_id),
    )
    return next((area_id for area_id in candidates if index.area(area_id)), None)


def _heard(turn: Turn, safe_text: str, situation: Situation) -> Heard:
    return Heard(
        principal=turn.principal.key,
        turn_id=turn.turn_id,
        envelope=turn.envelope,
        text=safe_text,
        masked=safe_text != turn.text,
        language=situation.language.code,
        device_id=situation.origin.device_id,
        device_name=turn.device_name,
        area_id=situation.area_id,
    )
