"""Takes spoken turns, each exactly once, and sees them through whether or not anyone is still listening."""

import asyncio
import logging
import uuid
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

from agenthub.actions.definition import Registry
from agenthub.actions.grants import Agents, grant_for
from agenthub.actions.owners import satellite_user
from agenthub.actions.profiles import check_name, grounded
from agenthub.actions.situation import Situation
from agenthub.config.agents import agent_for
from agenthub.config.document import Config
from agenthub.core.bus import TurnEnded
from agenthub.core.clock import Clock
from agenthub.core.errors import (
    ConflictError,
    HomeUnreachableError,
    HubError,
    InvalidInputError,
    RejectedError,
    StorageError,
    UnwritableError,
)
from agenthub.core.events import Filler, Said
from agenthub.core.plan import PauseKind, Recent, Step
from agenthub.core.principal import Origin
from agenthub.core.results import Outcome, Reply, Stop
from agenthub.core.traces import Path, Trace
from agenthub.home.index import HomeIndex
from agenthub.home.link import Home, HomeLink, Speaker
from agenthub.language.catalogue import Languages
from agenthub.runs.agents.orchestrator import Orchestrator, Request
from agenthub.runs.amending import Amended
from agenthub.runs.buttons import Returned
from agenthub.runs.calendars import remind
from agenthub.runs.driver import drive_plan
from agenthub.runs.excuses import excuse
from agenthub.runs.floors import Floors, Live
from agenthub.runs.halting import HaltedError
from agenthub.runs.hearing import Course, Hearing, Turn, decline, heard_as, notes_on, origin_of, sense_of
from agenthub.runs.journal import Journal
from agenthub.runs.names import name_to_offer, taken_over, without
from agenthub.runs.profiles import FixedReply, if_theirs, under, with_fixed_reply
from agenthub.runs.recall import Conversation, PastTurn, PausedRun
from agenthub.runs.run import Called, Run
from agenthub.runs.stream import Place, TurnStream
from agenthub.runs.transcript import Transcript
from agenthub.skills.calendars.reminders import CalendarReminders
from agenthub.understanding.feedback import COMPLAINTS
from agenthub.understanding.parser import NotUnderstood
from agenthub.understanding.times.speech import Speech
from agenthub.understanding.turn import Cancelled, HandedOver, Sense, is_yes
from agenthub.wording.rewriting import rewritten

_LOGGER = logging.getLogger(__name__)

RECENT_LIFE_S = 300
"""How long "it" keeps its meaning: as long as Home Assistant keeps a conversation."""
REUSED_ID = "This turn_id was already used for a different request."
_SETTLED = (Outcome.DONE, Outcome.ANSWERED)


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
    _live: dict[tuple[str, str], Live] = field(default_factory=dict)
    floors: Floors = field(default_factory=Floors)

    @property
    def running(self) -> int:
        return len(self._live)

    def take(self, turn: Turn) -> TurnStream:
        """Start a turn, or attach to it if it is a retry."""
        return self.start(turn).stream

    def start(self, turn: Turn) -> Live:
        key = turn.principal.key, turn.turn_id
        if live := self._live.get(key):
            if live.turn != turn:
                raise ConflictError(REUSED_ID)
            return live
        if not turn.button:
            check_name(turn.profile, self.lineup.config)
        stream = TurnStream()
        live = self._live[key] = Live(turn, stream, Transcript(turn.conversation_id or uuid.uuid4().hex, stream.emit))
        live.task = asyncio.create_task(self._see_through(live))
        return live

    async def finish(self) -> None:
        """Wait for the turns in flight. Each is bounded by its deadline and its wait for the devices."""
        if tasks := [live.task for live in self._live.values()]:
            await asyncio.wait(tasks)

    async def attributed(self, turn: Turn, index: HomeIndex | None = None) -> Turn:
        """Give a turn that names no user to the person whose satellite heard it."""
        who, people = turn.principal, self.lineup.config.calendars
        # A button goes on with an earlier turn, which keeps its owner if the satellite has changed hands.
        if who.user_id or turn.button or not any(one.device_ids for one in people.users.values()):
            return turn
        if index is None:
            index = self.link.index or (await self.link.enter(Speaker(None, turn.turn_id))).index
        user_id = satellite_user(origin_of(turn, index).device_id, people, index)
        return replace(turn, principal=replace(who, satellite_user_id=user_id))

    async def _see_through(self, live: Live) -> None:
        turn, stream = live.turn, live.stream
        try:
            try:
                turn = await self.attributed(turn)
            except HomeUnreachableError:
                await self._miss(await self.attributed(turn, self.link.latest))
                raise
            place = turn.principal.owner, live.transcript.conversation_id
            async with self.floors.lock(place):
                self.floors.speakers[place] = live
                try:
                    reply = await self._on_the_floor(turn, live, place)
                except Exception as error:
                    if turn.writing or turn.button:
                        raise
                    await self._settle(live, place)
                    if not isinstance(error, UnwritableError):
                        raise
                    reply = await self._excuse(live, error)
                finally:
                    del self.floors.speakers[place]
                    self.journal.watchers.tell(place)
            stream.emit(reply)
        except HubError as error:
            if turn.button and isinstance(error, ConflictError | InvalidInputError):
                stream.emit(error)
            else:
                _LOGGER.warning("A turn failed: %s", error)
                self._fail(stream, error)
        except Exception:
            _LOGGER.exception("A turn failed")
            self._fail(stream, HubError("The hub failed during the turn. Its log has the details."))
        finally:
            del self._live[turn.principal.key, turn.turn_id]
            live.begun.set()

    async def _on_the_floor(self, turn: Turn, live: Live, place: Place) -> Reply:
        def emit(event: Said | Filler) -> None:
            live.stream.emit(event)
            self.journal.watchers.tell(place, stored=False)

        who, live.transcript.emit = turn.principal, emit
        known = await self.journal.recall(who.key, turn.turn_id, *place)
        if isinstance(known, PastTurn):
            reply = await self._repeat(turn, known)
            emit(Said(reply.speech))
            return reply
        try:
            home = await self.link.enter(Speaker(who.known_user_id, turn.turn_id))
            live.hearing = hearing = await self.hear(turn, known, home, live.transcript)
        except Exception as error:
            if not isinstance(error, RejectedError):
                await self._miss(turn)
            raise
        if not turn.writing:
            return await self._act(turn, hearing)
        # Its sender is told at once that the message is safe. A spoken turn is spared this commit.
        await hearing.request.run.entry.commit()
        live.is_stored = True
        live.begun.set()
        try:
            return await self._act(turn, hearing)
        except Exception:
            await self.journal.abandon(hearing.request.run.entry, place)
            raise

    async def _settle(self, live: Live, place: Place) -> None:
        """Whatever made a spoken turn fail, its run is over, and so is a question to which it did not say yes."""
        if hearing := live.hearing:
            if hearing.waiting and not hearing.course.approved:
                with suppress(StorageError):
                    await self.journal.void_question(hearing.waiting)
            with suppress(StorageError):
                await self.journal.abandon(hearing.request.run.entry, place)

    async def _miss(self, turn: Turn) -> None:
        """A spoken turn failed before it was understood. Unless it was a yes, an open "are you sure?" is over."""
        if turn.writing or turn.button or not turn.conversation_id:
            return
        languages = turn.language, self.lineup.config.language, self.link.latest.locale.language
        with suppress(StorageError):
            paused = (await self.journal.conversation(turn.principal.owner, turn.conversation_id)).paused
            is_asked = paused and paused.pause.kind is PauseKind.APPROVAL
            if paused and is_asked and not is_yes(turn.text, await self.languages.first_of(*languages)):
                await self.journal.void_question(paused)

    async def _excuse(self, live: Live, error: UnwritableError) -> Reply:
        self.faulted(error)
        if hearing := live.hearing:
            return excuse(live, error, hearing.request.run.situation.language.replies)
        language = await self.languages.first_of(live.turn.language, self.lineup.config.language)
        return excuse(live, error, language.replies)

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

    async def hear(
        self, turn: Turn, conversation: Conversation, home: Home, transcript: Transcript, *, dry: bool = False
    ) -> Hearing:
        """Understand a turn, with no effects. A dry run comes through here too, so it cannot disagree."""
        trace, lineup = Trace(), self.lineup
        situation, now = await self.situation_of(origin_of(turn, home.index), home.index, lineup), self.clock()
        if agent := lineup.agents.named(turn.agent) if turn.agent else None:
            situation = replace(situation, grant=situation.grant.within(lineup.agents.scopes[agent.id]))
        orchestrator = under(situation.profiles, lineup.orchestrator, lineup.config)
        has_model = orchestrator.is_available and (agent is None or situation.profiles.has_agent(agent.id))
        lost = taken_over(conversation.learned, home.index)
        home.index.put_learned(without(conversation.learned, lost))
        waiting = conversation.paused if conversation.paused and self.journal.is_open(conversation.paused) else None
        waiting = waiting if turn.button else await if_theirs(waiting, situation, orchestrator)
        recent = conversation.recent if now - conversation.updated_at < RECENT_LIFE_S else Recent()
        recent = turn.writing.redo.recent if turn.writing and turn.writing.redo else recent
        with trace.span("understanding"):
            speech = Speech(turn.text, recent, self.registry, situation)
            understood = await sense_of(turn, speech, waiting, home, has_model=has_model)
            if not turn.button:
                understood = with_fixed_reply(understood, speech, lineup.agents, orchestrator.router)
            course = self._course(understood.sense, waiting, situation)
        trace.add_later(partial(notes_on, turn, speech, understood, course))
        if dry:
            trace.settle()
        # An offer to learn a name is no pending action in a chat, so there words may take it up.
        if course.approved and not (turn.may_approve or (turn.writing and not course.resumes)):
            raise RejectedError("may_approve: this would approve what the hub asked about, so it must be true")
        heard = heard_as(turn, understood.safe_text, situation)
        entry = self.journal.begin(heard, conversation, turn.extra_system_prompt, dry=dry)
        entry.writing, entry.usage = turn.writing, trace.usage
        entry.forget_names(lost)
        if course.resumes:
            trace.path = Path.ANSWER
            entry.resume_run(course.resumes, course.plan)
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
            done=course.resumes.pause.done if course.resumes else turn.writing.done if turn.writing else (),
        )
        request = Request(
            text=understood.safe_text,
            run=run,
            transcript=transcript,
            recent=recent,
            extra_system_prompt=turn.extra_system_prompt or conversation.extra_system_prompt,
            wants_fillers=turn.wants_fillers,
            agent=agent and orchestrator.router.agents.by_id.get(agent.id),
        )
        return Hearing(orchestrator, request, understood, course, waiting)

    async def _act(self, turn: Turn, hearing: Hearing) -> Reply:
        request = hearing.request
        run, transcript, trace = request.run, request.transcript, request.run.trace
        rewrite = run.situation.config.personality.rewrite
        transcript.holds = rewrite.enabled and hearing.orchestrator.models.has(rewrite.model) and not turn.local_only
        transcript.holds &= not isinstance(hearing.understood.sense, FixedReply)
        try:
            await self._answer(hearing)
        except HaltedError:
            _break_off(run, transcript)
        transcript.stop = transcript.stop or (Stop.ERROR if trace.model_failure else None)
        # A reminder is given once, aloud, and whoever presses a button or calls the webhook need not be whom it is for.
        if not (turn.button or turn.writing or run.situation.origin.remote or transcript.halt.reason):
            await remind(self.reminders, run, transcript)
        reply = transcript.reply()
        trace.agents = trace.agents or _agents_of(run.plan, reply)
        reply = reply.model_copy(update={"agent": next(iter(trace.agents), None)})
        run.entry.publish(TurnEnded(origin=run.situation.origin, text=request.text, reply=reply, chooser=turn.chooser))
        # After a turn that found nothing, "it" means what was not found, and not what came before that.
        await run.entry.end(reply, transcript.recent(tuple(run.plan), request.recent), trace)
        return reply

    async def _answer(self, hearing: Hearing) -> None:
        orchestrator, request, understood, course = (
            hearing.orchestrator,
            hearing.request,
            hearing.understood,
            hearing.course,
        )
        run, transcript = request.run, request.transcript
        if hearing.feedback in COMPLAINTS:
            orchestrator.distrust(request, course.plan[0].undoes if course.plan else None)
        if told := run.redo and run.redo.told:
            transcript.say(told.speech, Outcome.FAILED if told.failed else Outcome.DONE, told.targets)
        if isinstance(understood.sense, HandedOver):
            await orchestrator.take(request, understood.sense.refusal)
        elif isinstance(understood.sense, NotUnderstood):
            await orchestrator.decline(request, understood.sense)
        elif isinstance(understood.sense, Returned) and hearing.waiting:
            await _go_on_from(understood.sense, hearing.waiting, hearing)
        else:
            decline(understood.sense, hearing.waiting, transcript, run.situation)
            if called := await _follow(course, run, transcript, understood.code):
                await orchestrator.conclude(request, called)
        if transcript.holds and (reply := transcript.reply()).outcome in _SETTLED and not run.entry.is_over_budget:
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

    def _course(self, sense: Sense, waiting: PausedRun | None, situation: Situation) -> Course:
        if isinstance(sense, tuple):
            return Course(plan=sense)
        if waiting is None or isinstance(sense, NotUnderstood | HandedOver):
            return Course()
        if isinstance(sense, Cancelled):
            return Course(resumes=waiting)
        pause = waiting.pause
        if pause.position == len(waiting.plan):
            # An offer that is taken up is a run of its own, so that undoing it leaves the command before it.
            return Course(plan=(sense.step,), approved=pause)
        return Course(
            plan=(*waiting.plan[: pause.position], sense.step, *waiting.plan[pause.position + 1 :]),
            resumes=waiting,
            approved=sense.leave if isinstance(sense, Amended) else pause if sense.approves else None,
            offer=name_to_offer(pause, sense.step, self.registry, situation),
        )

    async def situation_of(self, origin: Origin, index: HomeIndex, lineup: Lineup | None = None) -> Situation:
        lineup = lineup or self.lineup
        if not lineup.config.local_parser and lineup.orchestrator.models.purse.is_empty:
            lineup = replace(lineup, config=lineup.config.model_copy(update={"local_parser": True}))
        language = await self.languages.first_of(origin.language, lineup.config.language, index.locale.language)
        origin = grounded(origin, lineup.config, index)
        return Situation(
            index=index,
            language=language,
            config=lineup.config,
            clock=self.clock,
            grant=grant_for(origin, lineup.config, lineup.agents, index),
            origin=origin.model_copy(update={"language": language.code}),
        )


async def _follow(course: Course, run: Run, transcript: Transcript, code: str | None) -> list[Called]:
    await run.read_conditions(course.start, course.conditions)
    called = await drive_plan(run, transcript, start=course.start, approved=course.approved, code=code)
    # In writing, an offer would hold up the next message.
    offer = None if run.entry.writing else course.offer
    if offer and transcript.reply().outcome in _SETTLED and (asked := await run.offer_name(offer)):
        transcript.say(asked.question, Outcome.ASKED)
    return called


async def _go_on_from(returned: Returned, waiting: PausedRun, hearing: Hearing) -> None:
    run, transcript = hearing.request.run, hearing.request.transcript
    speech = run.take_output(waiting.pause, returned.output, failed=returned.failed)
    await hearing.orchestrator.conclude(hearing.request, ())
    if not (transcript.speech or run.entry.is_paused):
        transcript.say(speech, Outcome.FAILED if returned.failed else Outcome.ANSWERED)


def _break_off(run: Run, transcript: Transcript) -> None:
    """What has been said and done stands."""
    transcript.stop = transcript.halt.reason
    transcript.release()
    transcript.say("" if transcript.speech else run.situation.language.replies.say("cancelled"), Outcome.CANCELLED)


def _agents_of(plan: Sequence[Step], reply: Reply) -> list[str]:
    """What no model chose belongs to the agents that look after its targets."""
    chose = [step.agent for step in plan if step.agent]
    return list(dict.fromkeys(chose or (agent_for(one.entity_id.partition(".")[0]) for one in reply.targets)))
