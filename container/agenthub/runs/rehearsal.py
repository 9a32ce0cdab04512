"""A dry run: a turn that is understood and taken up to the door, and of which nothing is done or stored."""

import uuid
from collections.abc import Sequence
from typing import Literal

from pydantic import Field

from agenthub.actions.definition import Refused
from agenthub.actions.naming import labels
from agenthub.actions.profiles import check_name
from agenthub.actions.situation import Situation
from agenthub.core.plan import Model, PauseKind, Step
from agenthub.core.results import Outcome
from agenthub.core.traces import Path, Trace
from agenthub.home.link import Speaker
from agenthub.home.model import Entity
from agenthub.runs.agents.orchestrator import Foresight
from agenthub.runs.driver import blank_approval
from agenthub.runs.hearing import Hearing, Turn, decline
from agenthub.runs.run import Cleared, Paused, Run
from agenthub.runs.transcript import Transcript
from agenthub.runs.turns import Turns
from agenthub.understanding.parser import NotUnderstood
from agenthub.understanding.turn import HandedOver


class Named(Model):
    entity_id: str
    name: str
    """With its room, if it has a namesake."""


class RehearsedStep(Model):
    step: Step
    verdict: Literal["runs", "asks", "refused"]
    todo: str | None = None
    """What it would do to its targets, in the turn's language."""
    targets: list[Named] = Field(default_factory=list)
    """Or the options, if it would ask which."""
    has_effects: bool = False
    question: PauseKind | None = None
    speech: str | None = None
    """The question, or the refusal."""


class Scored(Named):
    score: float


class Rehearsal(Model):
    text: str
    """With anything that may be a code masked."""
    language: str
    area_id: str | None
    profiles: list[str]
    """All of them bind."""
    path: Path
    outcome: Outcome | None
    """What the turn would end in if every device obeyed. None if a model would decide."""
    asks_first: bool = False
    speech: str | None = None
    """The questions and refusals. What is said of a deed depends on how it goes."""
    steps: list[RehearsedStep] = Field(default_factory=list)
    agents: list[str] = Field(default_factory=list)
    candidates: list[Scored] = Field(default_factory=list)
    """The entities that a model would be shown."""
    without_embeddings: bool = False
    """A real turn would also ask the provider of embeddings, and may get other agents and candidates."""


def named(entities: Sequence[Entity], situation: Situation) -> list[Named]:
    names = labels(entities, situation)
    return [Named(entity_id=entity.id, name=name) for entity, name in zip(entities, names, strict=True)]


async def rehearse(turn: Turn, turns: Turns) -> tuple[Rehearsal, Trace]:
    hearing = await hear_dry(turn, turns)
    return (await play_through(hearing))[0], hearing.request.run.trace


async def hear_dry(turn: Turn, turns: Turns) -> Hearing:
    check_name(turn.profile, turns.lineup.config)
    turn = await turns.attributed(turn)
    conversation = await turns.journal.conversation(turn.principal.owner, turn.conversation_id or uuid.uuid4().hex)
    home = await turns.link.enter(Speaker(turn.principal.known_user_id, turn.turn_id))
    return await turns.hear(turn, conversation, home, Transcript(conversation.id, lambda _: None), dry=True)


async def foreseen(hearing: Hearing) -> Foresight:
    """Tell who would take what the parser hands over. If nobody would, a document's words or a refusal are said."""
    run, sense, seen = hearing.request.run, hearing.understood.sense, Foresight()
    if isinstance(sense, HandedOver):
        seen = await hearing.orchestrator.foresee(hearing.request)
        run.extend(seen.plan)
        sense = sense if seen.agents else sense.refusal
    if isinstance(sense, NotUnderstood):
        await hearing.orchestrator.decline(hearing.request, sense)
    else:
        decline(sense, hearing.waiting, hearing.request.transcript, run.situation)
    return seen


async def play_through(hearing: Hearing) -> tuple[Rehearsal, Foresight]:
    """Every step is judged against the home as it is now, also those after one that would ask."""
    run, transcript, seen = hearing.request.run, hearing.request.transcript, await foreseen(hearing)
    steps = await judged_steps(hearing, transcript)
    reply = None if run.trace.path is Path.MODEL else transcript.reply()
    entities = named([one.entity for one in seen.candidates], run.situation)
    rehearsal = Rehearsal(
        text=hearing.understood.safe_text,
        language=run.situation.language.code,
        area_id=run.situation.area_id,
        profiles=[*run.situation.profiles.keys],
        path=run.trace.path,
        outcome=reply.outcome if reply else None,
        asks_first=any(one.verdict == "asks" for one in steps),
        speech=transcript.speech.strip() or None,
        steps=steps,
        agents=[*seen.agents],
        candidates=[Scored(**dict(one), score=it.score) for one, it in zip(entities, seen.candidates, strict=True)],
        without_embeddings=seen.without_embeddings,
    )
    return rehearsal, seen


async def judged_steps(hearing: Hearing, transcript: Transcript) -> list[RehearsedStep]:
    run, course, code = hearing.request.run, hearing.course, hearing.understood.code
    await run.read_conditions(course.start, course.conditions)
    steps, approved = list[RehearsedStep](), course.approved
    for position, step in list(enumerate(run.plan))[course.start :]:
        cleared = await run.clear(position, step, approved or blank_approval(position, step), code)
        if approved:
            approved = code = None
        if not any(one.verdict == "asks" for one in steps):
            _tell(cleared, transcript)
        steps.append(_judged(step, cleared, run))
    return steps


def _tell(cleared: Cleared | Paused | Refused, transcript: Transcript) -> None:
    if isinstance(cleared, Paused):
        transcript.say(cleared.question, Outcome.ASKED)
    elif isinstance(cleared, Refused):
        transcript.say(cleared.speech, cleared.outcome)
    else:
        transcript.count(Outcome.DONE if cleared.action.has_effects else Outcome.ANSWERED)


def _judged(step: Step, cleared: Cleared | Paused | Refused, run: Run) -> RehearsedStep:
    if isinstance(cleared, Refused):
        return RehearsedStep(step=step, verdict="refused", speech=cleared.speech or None)
    action = run.registry.get(step.action)
    if isinstance(cleared, Paused):
        pause = cleared.pause
        return RehearsedStep(
            step=step,
            verdict="asks",
            todo=pause.wording or None,
            targets=named(run.situation.index.entities(pause.entity_ids), run.situation),
            has_effects=bool(action and action.has_effects),
            question=pause.kind,
            speech=cleared.question,
        )
    ready = cleared.ready
    return RehearsedStep(
        step=step,
        verdict="runs",
        todo=(cleared.action.describe(cleared.request, ready, cleared.situation) or None) if ready.targets else None,
        targets=named(ready.targets, run.situation),
        has_effects=cleared.action.has_effects,
    )
