"""Dry runs, open questions, undo, and whom one can speak as."""

from typing import Annotated, Literal, Self

from fastapi import Request
from pydantic import AwareDatetime, Field, model_validator

from agenthub.api.admin.wire import Body, View, admin, home_of
from agenthub.api.catalogue import Route, credential_of
from agenthub.api.voice.wire import LONGEST_TEXT, Short, TurnRequest, TurnResponse
from agenthub.core.errors import HomeUnreachableError
from agenthub.insights.reasons import Understood, understood
from agenthub.runs.buttons import Answer
from agenthub.runs.direct.on_behalf import OnBehalf, Question
from agenthub.runs.rehearsal import Rehearsal, rehearse


class DryRun(Rehearsal, Understood):
    pass


class Questions(View):
    approvals: list[Question]


class AnswerBody(Body):
    decision: Literal["approve", "decline"] | None = None
    option: Annotated[Short, Field(min_length=1, description="The entity_id of one of a choice's targets")] | None = (
        None
    )
    code: Annotated[Short, Field(min_length=1)] | None = None
    text: Annotated[str, Field(min_length=1, max_length=LONGEST_TEXT)] | None = None

    @model_validator(mode="after")
    def _is_one(self) -> Self:
        if sum(value is not None for _, value in self) != 1:
            raise ValueError("send exactly one of decision, option, code and text")
        return self


class UndoBody(Body):
    created_at: AwareDatetime | None = Field(default=None, description="If given, the turn's own must be this")


class Choice(View):
    id: str
    name: str


class SpokenLanguage(View):
    code: str
    has_grammar: bool


class Speakers(View):
    rooms: list[Choice]
    people: list[Choice]
    """The persons who have a user, by that user's id."""
    languages: list[SpokenLanguage]
    default_language: str


def talk_routes(on_behalf: OnBehalf) -> list[Route]:
    turns = on_behalf.turns

    async def dry_run(body: TurnRequest, request: Request) -> DryRun:
        """What a sentence would do. Nothing is done or stored, and no model is asked."""
        rehearsal, trace = await rehearse(body.as_turn(credential_of(request)), turns)
        return DryRun(**dict(rehearsal), **dict(understood(rehearsal.text, trace.spans, turns.link.index)))

    async def list_approvals() -> Questions:
        """The open questions of all conversations, newest first."""
        return Questions(approvals=await on_behalf.questions())

    async def answer(question_id: str, body: AnswerBody, request: Request) -> TurnResponse:
        """Answer this very question, as its speaker. If it is no longer open, nothing is done."""
        approves = None if body.decision is None else body.decision == "approve"
        given = Answer(question_id=question_id, approves=approves, option=body.option, code=body.code)
        return TurnResponse.of(await on_behalf.answer(given, body.text or "", credential_of(request)))

    async def undo(trace_id: str, request: Request, body: UndoBody | None = None) -> TurnResponse:
        """Take back what this turn changed, as its speaker. What is risky is asked about first."""
        return TurnResponse.of(
            await on_behalf.undo(trace_id, body.created_at if body else None, credential_of(request))
        )

    async def speakers() -> Speakers:
        """The rooms, people and languages that a turn can be spoken in and as."""
        # The history asks for these names too, and should not wait for an attempt to reconnect.
        if turns.link.problem:
            raise HomeUnreachableError(turns.link.problem)
        home = await home_of(turns.link)
        persons = home.entities(home.in_domain("person") | home.hidden_in_domain("person"))
        people = [Choice(id=user_id, name=one.name) for one in persons if (user_id := one.text("user_id"))]
        return Speakers(
            rooms=_by_name([Choice(id=area.id, name=area.name) for area in home.areas()]),
            people=_by_name(people),
            languages=[SpokenLanguage(code=code, has_grammar=own) for code, own in turns.languages.offered().items()],
            default_language=(await turns.languages.first_of(turns.lineup.config.language, home.locale.language)).code,
        )

    return [
        admin("POST", "/chat/dry-run", dry_run),
        admin("GET", "/chat/speakers", speakers),
        admin("GET", "/approvals", list_approvals),
        admin("POST", "/approvals/{question_id}", answer),
        admin("POST", "/traces/{trace_id}/undo", undo),
    ]


def _by_name(choices: list[Choice]) -> list[Choice]:
    return sorted(choices, key=lambda one: one.name.casefold())
