"""Try before you switch: stored turns, heard again under a candidate config."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Annotated, Literal, Self, TypeAlias

from fastapi import Path, Query, Request, Response
from pydantic import ConfigDict, Field, model_validator

from agenthub.api.admin.wire import Body, View
from agenthub.api.catalogue import Route, credential_of
from agenthub.api.manage.config import LARGEST_VERSION, Document
from agenthub.api.manage.replays import LARGEST_OFFSET, Choosing, Paged
from agenthub.api.manage.wire import manage, may
from agenthub.api.manage.writing import LARGEST_CONFIG_BYTES, IfMatch, Outlook, Writer, Written, config_write
from agenthub.config.editor import Proposal
from agenthub.config.models import ModelName
from agenthub.core.principal import Permission
from agenthub.insights.replays.reading import Spending
from agenthub.insights.replays.tally import MOST_CHANGES, Changed, Figures, spending_of
from agenthub.insights.replays.trials import Trial, Trials, Wish

TRIALS = "/observability/trials"
MOST_TURNS = 20_000
MOST_MODEL_CALLS = 2000

TrialId: TypeAlias = Annotated[str, Path(alias="id", max_length=100)]


class Narrowing(Choosing, extra="forbid"):
    """As for the list of replays."""


class TrialRequest(Body):
    """The candidate is one of `config`, `version` and `model`."""

    model_config = ConfigDict(str_strip_whitespace=False, allow_inf_nan=True)

    config: Document | None = Field(default=None, examples=[{"risk": {"confirm": "always"}}])
    mode: Literal["merge", "replace"] = Field(default="merge", description="For `config`: as PATCH, or as PUT")
    version: int | None = Field(default=None, ge=0, le=LARGEST_VERSION, description="As a rollback to it")
    model: ModelName | None = Field(default=None, max_length=255, description="As the default model")
    filters: Narrowing = Narrowing()
    limit: int = Field(default=1000, ge=1, le=MOST_TURNS, description="This many of the latest turns")
    ask_models: bool = Field(default=False, description="It costs money, which counts against the daily budget")
    max_model_calls: int = Field(
        default=100, ge=1, le=MOST_MODEL_CALLS, description="No further turn goes to a model after this many requests"
    )

    @model_validator(mode="after")
    def _has_one_candidate(self) -> Self:
        if sum(one is not None for one in (self.config, self.version, self.model)) != 1:
            raise ValueError("give exactly one of config, version and model")
        return self


class TrialView(View):
    id: str
    status: Literal["running", "completed", "cancelled", "failed"]
    error: str | None
    started_at: datetime
    finished_at: datetime | None
    total: int
    done: int
    compared: int
    changed: int
    aspects: dict[str, int] = Field(description="How many turns change in each way")
    left_out: dict[str, int] = Field(description="Turns that were not compared, by the reason")
    unasked: dict[str, int] = Field(
        description="Turns that a model would decide and that none was asked, by the reason"
    )
    asks_models: bool
    uses_caches: bool = Field(description="False if the candidate would outdate them. Neither side then has them")
    before: Figures = Field(description="Under the config that was in use when the trial began")
    after: Figures
    spent: Spending = Field(description="By the trial itself, which makes each distinct request once")
    candidate: Outlook
    untried: list[str] = Field(description="Changes whose effect a trial cannot show")

    @classmethod
    def of(cls, trial: Trial, request: Request) -> "TrialView":
        tally, end = trial.tally, trial.finished_at
        counts = ("done", "compared", "changed", "aspects", "left_out", "unasked")
        return cls(
            **{name: getattr(trial, name) for name in ("id", "status", "error", "total", "uses_caches")},
            **{name: getattr(tally, name) for name in counts},
            started_at=datetime.fromtimestamp(trial.started_at, UTC),
            finished_at=None if end is None else datetime.fromtimestamp(end, UTC),
            asks_models=bool(trial.wish.most_calls),
            before=tally.before.figures(),
            after=tally.after.figures(),
            spent=spending_of(trial.comparer.answers.requests),
            candidate=Outlook.of(trial.draft, request),
            untried=[".".join(keys) for keys in trial.untried],
        )


class TrialList(View):
    data: list[TrialView]


class ChangePage(Paged):
    data: list[Changed]


@dataclass(frozen=True)
class TrialRoutes:
    trials: Trials

    def routes(self) -> list[Route]:
        reading, writing, one = Permission.REPLAY_READ, Permission.CONFIG_WRITE, f"{TRIALS}/{{id}}"
        size = LARGEST_CONFIG_BYTES
        return [
            manage("POST", TRIALS, writing, self.start, status=202, action="trial.start", largest_body_bytes=size),
            manage("GET", TRIALS, reading, self.listed),
            manage("GET", one, reading, self.read),
            manage("GET", f"{one}/changes", reading, self.changes),
            manage("POST", f"{one}/cancel", writing, self.cancel, action="trial.cancel"),
            config_write("POST", f"{one}/apply", self.apply, "trial.apply"),
        ]

    async def start(self, body: TrialRequest, request: Request) -> TrialView:
        """Try a config or a model on the stored turns, with no effects.

        A candidate that only an administrator may write needs `admin` here too.
        """
        wish = Wish(
            proposal=await self._proposal(body),
            model=body.model,
            choice=body.filters.choice(request),
            most_turns=body.limit,
            most_calls=body.max_model_calls if body.ask_models else 0,
        )
        return TrialView.of(await self.trials.start(wish, credential_of(request)), request)

    async def listed(self, request: Request) -> TrialList:
        """List the latest trials since the hub started."""
        return TrialList(data=[TrialView.of(one, request) for one in self.trials.all(credential_of(request).user_id)])

    async def read(self, trial_id: TrialId, request: Request) -> TrialView:
        """Give a trial's progress, and its counts, speed and cost so far."""
        return TrialView.of(self._trial(trial_id, request), request)

    async def changes(
        self,
        trial_id: TrialId,
        request: Request,
        limit: Annotated[int, Query(ge=1, le=MOST_CHANGES)] = 50,
        offset: Annotated[int, Query(ge=0, le=LARGEST_OFFSET)] = 0,
    ) -> ChangePage:
        """List the turns that would change, before and after. Without `replay.detail`, their words are redacted."""
        page, total = await self.trials.changes(self._trial(trial_id, request), offset, limit)
        page = page if may(request, Permission.REPLAY_DETAIL) else [one.without_words() for one in page]
        return ChangePage(data=page, total=total, next_offset=offset + limit if offset + limit < total else None)

    async def cancel(self, trial_id: TrialId, request: Request) -> TrialView:
        """Stop a trial. What it has found stays."""
        await self.trials.cancel(trial := self._trial(trial_id, request))
        return TrialView.of(trial, request)

    async def apply(self, trial_id: TrialId, request: Request, response: Response, if_match: IfMatch = None) -> Written:
        """Switch to a trial's candidate. With its `current_etag` in If-Match, that is exactly what was tried."""
        proposal = self._trial(trial_id, request).wish.proposal
        return await Writer(self.trials.editor).write(proposal, if_match, request, response)

    def _trial(self, trial_id: str, request: Request) -> Trial:
        return self.trials.get(trial_id, credential_of(request).user_id)

    async def _proposal(self, body: TrialRequest) -> Proposal:
        if body.version is not None:
            return Proposal.restoring(await self.trials.editor.version(body.version))
        if body.model:
            return Proposal.merging({"models": {"default": body.model}})
        return Proposal.merging(body.config) if body.mode == "merge" else Proposal.replacing(body.config)
