"""What a turn is, and how it is understood. Nothing here has effects."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field

from pydantic import JsonValue

from agenthub.actions.situation import Situation
from agenthub.config.profiles import DEFAULT_PROFILE
from agenthub.core.plan import Chooser, Pause, Plan, Step
from agenthub.core.principal import Origin, Principal
from agenthub.core.results import Outcome, Result
from agenthub.core.text import words
from agenthub.home.index import HomeIndex
from agenthub.home.link import Home
from agenthub.home.registry import area_of_device
from agenthub.runs.agents.orchestrator import Orchestrator, Request
from agenthub.runs.buttons import Button, no_answer, pressed
from agenthub.runs.entry import Heard
from agenthub.runs.programs import passed_on
from agenthub.runs.recall import PausedRun
from agenthub.runs.revising import only_for_later, unless_about_a_file, unless_unfounded
from agenthub.runs.transcript import Transcript
from agenthub.runs.writing import Writing
from agenthub.understanding.codes import MASK
from agenthub.understanding.feedback import Feedback, feedback_in
from agenthub.understanding.glosses import glossed
from agenthub.understanding.parser import NotUnderstood
from agenthub.understanding.times.speech import Speech
from agenthub.understanding.turn import Answered, Cancelled, HandedOver, Sense, Understanding, understand

REMOTE = "remote:"
"""Starts the id of a conversation through the webhook. Its limits bind whoever goes on with it, by any entrance."""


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
    for_later: bool = False
    """It may only put something on the schedule. This binds the parser, so it goes with `local_only`."""
    chooser: Chooser = Chooser.PERSON
    """Who worded it. What is risky in a script's sentence always waits for an approval."""
    may_approve: bool = True
    agent: str | None = None
    """Only what this agent may do is done, and it takes whatever goes to a model."""
    profile: str | None = None
    """A profile's name. It cannot lift the limits of the speaker's satellite, room or user."""
    button: Button | None = None
    writing: Writing | None = None

    @property
    def envelope(self) -> str:
        """A digest of all but the text. A digest of the text would give a four-digit code away."""
        who = self.principal
        given = (self.conversation_id, self.language, self.extra_system_prompt, self.device_name)
        fields = (*given, who.device_id, who.satellite_id, who.area_id, who.area_name, *filter(None, [self.agent]))
        fields += (f"profile {self.profile}",) if self.profile else ()
        return hashlib.blake2b(json.dumps(fields).encode(), digest_size=12).hexdigest()


@dataclass(frozen=True, kw_only=True)
class Course:
    """What a turn is to do: a new plan, or the rest of one that was paused."""

    plan: Plan = ()
    resumes: PausedRun | None = None
    approved: Pause | None = None
    offer: Step | None = None
    """The step that would learn a name for what was clarified."""

    @property
    def start(self) -> int:
        return self.resumes.pause.position if self.resumes else 0

    @property
    def conditions(self) -> Mapping[int, Result]:
        return self.resumes.conditions if self.resumes else {}


@dataclass(frozen=True, slots=True)
class Hearing:
    """A turn that has been understood, and of which nothing has been done or stored yet."""

    orchestrator: Orchestrator
    request: Request
    understood: Understanding
    course: Course
    waiting: PausedRun | None

    @property
    def feedback(self) -> Feedback | None:
        """What it says of the turn before it. "The other one", in answer to a question, finds no fault."""
        words = "" if self.waiting else self.understood.safe_text
        return feedback_in(words, self.course.plan, self.request.run.situation.language)


async def sense_of(
    turn: Turn, speech: Speech, waiting: PausedRun | None, home: Home, *, has_model: bool
) -> Understanding:
    if turn.button and (meant := pressed(turn.button, waiting, speech.registry, speech.situation)):
        return passed_on(meant, waiting)
    pause, has_model = waiting.pause if waiting else None, has_model and not turn.local_only
    understood = passed_on(understand(speech, pause, has_model=has_model), waiting)
    if turn.writing and MASK in turn.text and isinstance(understood.sense, tuple):
        # A stored message is cut off where a code may begin. The lost words may have been a time or a condition.
        refusal = NotUnderstood(speech.situation.language.replies.say("not_understood"))
        understood = Understanding(HandedOver(refusal) if has_model else refusal, understood.safe_text)
    if has_model and turn.writing and turn.writing.has_files:
        understood = unless_about_a_file(understood, speech.situation)
    if (redo := turn.writing and turn.writing.redo) and redo.told:
        # The journal has the whole answer, unless a model had more to say.
        return (
            understood
            if isinstance(understood.sense, HandedOver) and not redo.is_all_told
            else Understanding((), turn.text)
        )
    if turn.button and pause and not isinstance(understood.sense, Answered | Cancelled):
        raise no_answer(pause)
    if turn.for_later:
        return only_for_later(understood, speech.situation)
    return await unless_unfounded(understood, speech.registry, speech.situation, home) if has_model else understood


def notes_on(turn: Turn, speech: Speech, understood: Understanding, course: Course) -> dict[str, JsonValue]:
    notes: dict[str, JsonValue] = {"plan": [one.model_dump(mode="json", exclude_defaults=True) for one in course.plan]}
    # A button that answers this turn's question is held to the same limits.
    chooser = None if turn.chooser is Chooser.PERSON else turn.chooser
    limits = {"satellite_id": turn.principal.satellite_id, "agent": turn.agent, "chooser": chooser}
    notes |= {name: value for name, value in limits.items() if value}
    notes |= {"profile": turn.profile} if turn.profile else {}
    # Whoever replays the turn is held to these, whatever has become of its profiles.
    is_kept_in = turn.local_only or speech.situation.config.models.local_only
    notes["models"] = "none" if is_kept_in else speech.situation.profiles.models
    notes |= {"local_only": True} if turn.local_only else {}
    if (keys := speech.situation.profiles.keys) != (DEFAULT_PROFILE,):
        notes["profiles"] = [*keys]
    if turn.button or isinstance(understood.sense, Answered | Cancelled):
        return notes | {"reader": "button" if turn.button else "answer"}
    return notes | glossed(understood.safe_text, course.plan, speech.attempts, speech.situation)


def decline(sense: Sense, waiting: PausedRun | None, transcript: Transcript, situation: Situation) -> None:
    """Say why nothing will be done, if that is so."""
    say = situation.language.replies.say
    if isinstance(sense, NotUnderstood):
        transcript.say(sense.speech, sense.outcome)
    elif isinstance(sense, Cancelled):
        transcript.say(say("cancelled"), Outcome.CANCELLED)
        if waiting and waiting.pause.position + 1 < len(waiting.plan):
            transcript.say(say("rest_skipped"), Outcome.CANCELLED)


def origin_of(turn: Turn, index: HomeIndex) -> Origin:
    who = turn.principal
    satellite = index.entity(who.satellite_id or "")
    return Origin(
        user_id=who.known_user_id,
        at_own_satellite=bool(who.satellite_user_id),
        remote=(turn.conversation_id or "").startswith(REMOTE),
        device_id=who.device_id or (satellite.device_id if satellite else None),
        satellite_id=who.satellite_id,
        area_id=_room_of(who, index),
        language=turn.language or "",
        profile=turn.profile,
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


def heard_as(turn: Turn, safe_text: str, situation: Situation) -> Heard:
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
