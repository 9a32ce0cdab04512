"""An automation's sentence, announcement or briefing."""

from typing import Annotated

from fastapi import Request
from pydantic import Field, StringConstraints

from agenthub.api.access import RateLimit
from agenthub.api.admin.wire import View
from agenthub.api.catalogue import Route, credential_of
from agenthub.api.integration.remote import remote_routes
from agenthub.api.integration.wire import Asked, Id, integration
from agenthub.api.voice.wire import LONGEST_TEXT, Target, TurnResponse
from agenthub.core.plan import Chooser
from agenthub.core.principal import Principal
from agenthub.runs.direct.announcing import Announced, Announcements, Audience
from agenthub.runs.hearing import Turn
from agenthub.runs.turns import Turns
from agenthub.skills.messages import LONGEST_TEXT_CHARS

MOST_PLACES = 100


class Question(Asked):
    turn_id: Id = Field(description="Makes a retry safe: it gets the first try's answer")
    text: Annotated[str, StringConstraints(min_length=1, max_length=LONGEST_TEXT)]
    agent: Id | None = None
    area_id: Id | None = None
    conversation_id: Id | None = None
    may_approve: bool = False


class Addressed(Asked):
    call_id: Id = Field(description="The integration finds the caller's context by it")
    area_ids: tuple[Id, ...] = Field(default=(), max_length=MOST_PLACES)
    satellite_ids: tuple[Id, ...] = Field(default=(), max_length=MOST_PLACES)

    @property
    def audience(self) -> Audience:
        return Audience(area_ids=self.area_ids, satellite_ids=self.satellite_ids)


class Announcement(Addressed):
    message: Annotated[str, StringConstraints(min_length=1, max_length=LONGEST_TEXT_CHARS)]
    verbatim: bool = False


class Spoken(View):
    text: str
    report: str = Field(description="A sentence on where it was heard")
    targets: list[Target]

    @classmethod
    def of(cls, told: Announced) -> "Spoken":
        targets = [
            Target(entity_id=one.entity_id, name=one.name, status=one.status, success=one.status.succeeded)
            for one in told.targets
        ]
        return cls(text=told.text, report=told.report, targets=targets)


def speaking_routes(turns: Turns, announcements: Announcements, rate: RateLimit) -> list[Route]:
    async def ask(body: Question, request: Request) -> TurnResponse:
        """Take a sentence that no person said, so that whatever is risky waits for an approval."""
        rate.spend(request)
        turn = Turn(
            text=body.text,
            principal=Principal(credential=credential_of(request), user_id=body.user_id, area_id=body.area_id),
            turn_id=body.turn_id,
            conversation_id=body.conversation_id,
            language=body.language,
            chooser=Chooser.SCRIPT,
            may_approve=body.may_approve,
            agent=body.agent,
        )
        return TurnResponse.of(await turns.take(turn).reply())

    async def announce(body: Announcement, request: Request) -> Spoken:
        """Say a message aloud, in the personality's words."""
        rate.spend(request)
        told = await announcements.announce(
            body.message, body.audience, body.origin(request), body.call_id, verbatim=body.verbatim
        )
        return Spoken.of(told)

    async def brief(body: Addressed, request: Request) -> Spoken:
        """Compose the briefing, and say it aloud if it is addressed to anyone."""
        rate.spend(request)
        return Spoken.of(await announcements.brief(body.audience, body.origin(request), body.call_id))

    return [
        integration("POST", "/ask", ask),
        *remote_routes(turns, rate),
        integration("POST", "/announce", announce),
        integration("POST", "/briefing", brief),
    ]
