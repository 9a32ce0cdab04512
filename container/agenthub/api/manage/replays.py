"""Stored turns, which this API calls replays, and the outcomes that rate them."""

from dataclasses import dataclass, replace
from typing import Annotated, Literal, TypeAlias, TypeVar

from fastapi import Header, Path, Query, Request
from pydantic import Field, JsonValue, field_validator

from agenthub.api.admin.history import Filtering, Text
from agenthub.api.admin.wire import Body, View
from agenthub.api.catalogue import Route, credential_of
from agenthub.api.manage.wire import manage, may
from agenthub.chat.feedback import LONGEST_COMMENT
from agenthub.core.principal import Permission
from agenthub.insights.replays.choosing import Choice
from agenthub.insights.replays.datasets import Dataset, Datasets
from agenthub.insights.replays.outcomes import Evidence, Outcomes, Receipt, Verdict
from agenthub.insights.replays.reading import Aggregate, Replay, Replays, WholeReplay

R = TypeVar("R", bound=Replay)

REPLAYS = "/observability/replays"
OUTCOMES = "/observability/outcomes"
LARGEST_OFFSET = 10**9

ReplayId: TypeAlias = Annotated[str, Path(alias="id", max_length=100, description="A replay's id, or a trace's")]
Key: TypeAlias = Annotated[str | None, Header(max_length=255, description="A retry with the same key does nothing")]


class Choosing(Filtering):
    user_id: Text = Field(default="", description="A token that is bound to a user always has that one")
    session_id: Text = Field(default="", description="A conversation's id")
    recipe: Text = ""
    model: Text = ""
    rating: Literal["up", "down"] | None = None

    @field_validator("path", "outcome", "rating", mode="before")
    @classmethod
    def _as_typed(cls, given: object) -> object:  # type: ignore[override]
        return given.strip().lower() or None if isinstance(given, str) else given

    def choice(self, request: Request) -> Choice:
        credential = credential_of(request)
        if self.search or self.label:
            # Whoever can search for words can read them.
            credential.require(Permission.REPLAY_DETAIL)
        given = {name: getattr(self, name) for name in Choosing.model_fields}
        return replace(Choice(**given), user_id=credential.user(self.user_id))


class Listing(Choosing):
    limit: int = Field(default=50, ge=1, le=500)
    offset: int = Field(default=0, ge=0, le=LARGEST_OFFSET)

    def next_offset(self, total: int) -> int | None:
        return self.offset + self.limit if self.offset + self.limit < total else None


class Following(Listing):
    session_id: Text = Field(min_length=1, description="A conversation's id")
    recipe: Text = Field(default="", description="By default that of its latest turn")


class Paged(View):
    total: int
    next_offset: int | None = Field(description="Null on the last page")


class ReplayPage(Paged):
    data: list[Replay]


class TrajectoryPage(Paged):
    session_id: str
    user_id: str | None
    recipe: str
    recipes: list[str] = Field(description="All under which the session has turns")
    steps: list[Replay]


class Manifest(Dataset):
    schema_version: Literal["v1"] = "v1"
    next_offset: int | None


class OutcomeRequest(Body):
    replay_id: str = Field(min_length=1, max_length=100, examples=["1"])
    target: Literal["model", "route", "plan", "entity", "reply", "policy", "provider"] = Field(
        description="What the verdict is about. It is recorded, and the effect is the same"
    )
    verdict: Verdict
    score: float | None = Field(default=None, ge=0, le=1)
    reason: str | None = Field(default=None, max_length=LONGEST_COMMENT)
    entity_id: str | None = Field(default=None, max_length=255, description="What was meant, to suggest a name for")
    source: JsonValue = Field(default=None, description="Ignored. The token says who sent it")

    @field_validator("target", "verdict", "entity_id", mode="before")
    @classmethod
    def _as_typed(cls, given: object) -> object:
        return given.strip().lower() if isinstance(given, str) else given


def _shown(request: Request, replays: list[R]) -> list[R]:
    return replays if may(request, Permission.REPLAY_DETAIL) else [one.without_words() for one in replays]


@dataclass(frozen=True)
class ReplayRoutes:
    replays: Replays
    datasets: Datasets
    outcomes: Outcomes

    def routes(self) -> list[Route]:
        reading = Permission.REPLAY_READ
        return [
            manage("GET", REPLAYS, reading, self.listed),
            manage("GET", f"{REPLAYS}/aggregate", reading, self.aggregate),
            manage("GET", f"{REPLAYS}/trajectory", reading, self.trajectory),
            manage("GET", f"{REPLAYS}/dataset", reading, self.dataset),
            manage("GET", f"{REPLAYS}/{{id}}", reading, self.read),
            manage("POST", OUTCOMES, Permission.LEARNING_INGEST, self.submit, action="outcome.ingest"),
        ]

    async def listed(self, query: Annotated[Listing, Query()], request: Request) -> ReplayPage:
        """List the stored turns, the newest first. Without `replay.detail`, their words are redacted."""
        found, total = await self.replays.page(query.choice(request), query.offset, query.limit)
        return ReplayPage(data=_shown(request, found), total=total, next_offset=query.next_offset(total))

    async def aggregate(self, query: Annotated[Choosing, Query()], request: Request) -> Aggregate:
        """Sum up turns, time, tokens and cost, by profile, path, outcome, agent and model."""
        return await self.replays.aggregate(query.choice(request))

    async def trajectory(self, query: Annotated[Following, Query()], request: Request) -> TrajectoryPage:
        """Give one conversation's turns under one profile, in order."""
        found = await self.replays.trajectory(query.choice(request), query.offset, query.limit)
        fields = vars(found) | {"steps": _shown(request, found.steps)}
        return TrajectoryPage(**fields, session_id=query.session_id, next_offset=query.next_offset(found.total))

    async def dataset(self, query: Annotated[Listing, Query()], request: Request) -> Manifest:
        """Export the turns that a trial would hear again, with what became of each."""
        found = await self.datasets.page(query.choice(request), query.offset, query.limit)
        fields = dict(found) | {"examples": _shown(request, found.examples)}
        return Manifest(**fields, next_offset=query.next_offset(found.total))

    async def read(self, replay_id: ReplayId, request: Request) -> WholeReplay:
        """Give one stored turn, with its spans, its requests to models and its calls."""
        return _shown(request, [await self.replays.get(replay_id, credential_of(request).user_id)])[0]

    async def submit(self, body: OutcomeRequest, request: Request, idempotency_key: Key = None) -> Receipt:
        """Say how a turn went. After a bad outcome the caches forget its sentence, and do not learn it again."""
        evidence = Evidence(**body.model_dump(exclude={"source"}))
        return await self.outcomes.submit(evidence, (idempotency_key or "").strip() or None, credential_of(request))
