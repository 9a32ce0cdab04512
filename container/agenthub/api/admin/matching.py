"""The matching weights, and a preview of what some words match."""

from collections import Counter
from dataclasses import replace
from typing import Annotated, Literal

from fastapi import Query
from pydantic import Field, JsonValue

from agenthub.actions.definition import Ambiguous, Certainty, Prepared, Ready
from agenthub.actions.grants import Grant, Scope
from agenthub.actions.matching import Match, preview
from agenthub.actions.situation import Situation
from agenthub.api.admin.settings import items_of
from agenthub.api.admin.wire import Done, View, admin, home_of, write
from agenthub.api.catalogue import Route
from agenthub.config.limits import VisibilityRule
from agenthub.config.live import LiveConfig
from agenthub.config.matching import Weights
from agenthub.core.errors import InvalidInputError
from agenthub.core.principal import Origin
from agenthub.core.text import words
from agenthub.runs.direct.agents import AgentEditor
from agenthub.runs.turns import Turns

Reason = Literal["unknown", "no_entities_of_allowed_domains", "filtered_out"]
_WEIGHTS = {f"weight.{signal}": f"matching.{signal}" for signal in Weights.model_fields}


class WeightList(View):
    weights: dict[str, str]


class Resolution(View):
    query: str
    resolution_path: str = Field(description="The grade of the match, or ambiguous or no_match")
    match_count: int


class Picked(View):
    entity_id: str | None
    friendly_name: str | None
    speech: str | None
    asks_first: bool
    domain_allowed: bool
    error: None = None
    metadata: Resolution


class Candidate(View):
    entity_id: str
    friendly_name: str
    domain: str
    area: str | None
    grade: str
    score: float
    signal_scores: dict[str, float]


class Visible(View):
    agent_id: str | None
    rules: tuple[VisibilityRule, ...]
    visible_entity_count: int
    total_entity_count: int


class Diagnostics(View):
    reason: Reason
    allowed_domains: list[str]
    domain_counts: dict[str, int]


class Preview(View):
    query: str
    agent_id: str | None
    domain: str | None
    agent_allowed_domains: list[str]
    preferred_domains: list[str]
    hybrid_error: None = None
    deterministic: Picked
    hybrid: list[Candidate]
    visibility: Visible
    diagnostics: Diagnostics | None = Field(exclude_if=lambda value: value is None)


def matching_routes(live: LiveConfig, editor: AgentEditor, turns: Turns) -> list[Route]:
    async def get_weights() -> WeightList:
        """How far each way of matching a name is trusted."""
        return WeightList(weights={f"weight.{signal}": str(weight) for signal, weight in live.config.matching})

    async def put_weights(body: dict[str, JsonValue]) -> Done:
        """Change the weights that are sent. Other keys are ignored."""
        given = items_of(nested if isinstance(nested := body.get("weights"), dict) else body)
        if not (weights := {key: value for key, value in given.items() if key in _WEIGHTS}):
            raise InvalidInputError(f"Send at least one of {', '.join(_WEIGHTS)}.")
        if switches := [key for key, value in weights.items() if isinstance(value, bool)]:
            raise InvalidInputError(f"{switches[0]}: must be a number")
        await write(live, _WEIGHTS, weights)
        return Done()

    async def match_preview(
        q: Annotated[str, Query(min_length=1, max_length=200, pattern=r"\S")],
        agent_id: str | None = None,
        domain: str | None = None,
        language: Annotated[str, Query(max_length=255)] = "",
    ) -> Preview:
        """What these words would pick as a device's name, for one agent or for the local parser. Nothing is done."""
        agent, domain = editor.agent(agent_id) if agent_id else None, (domain or "").strip().lower() or None
        situation = await turns.situation_of(Origin(language=language), await home_of(turns.link))
        rules = agent.limits.visibility if agent else ()
        if agent:
            situation = replace(situation, grant=situation.grant.through([Scope(agent.limits)]))
        preferred = [domain] if domain else []
        prepared, matches = preview(q, preferred or None, situation)
        counts = Counter(one.domain for one in situation.index.exposed() if situation.grant.allows(one))
        allowed = [rule.rule_value for rule in rules if rule.rule_type == "domain_include"]
        return Preview(
            query=q,
            agent_id=agent.id if agent else None,
            domain=domain,
            agent_allowed_domains=allowed,
            preferred_domains=preferred,
            deterministic=_picked(q, prepared, matches, domain_allowed=not (domain and allowed) or domain in allowed),
            hybrid=[_candidate(match, situation) for match in matches],
            visibility=Visible(
                agent_id=agent.id if agent else None,
                rules=rules,
                visible_entity_count=counts.total(),
                total_entity_count=len(situation.index),
            ),
            diagnostics=None if matches else _diagnose(q, preferred or allowed, counts, situation),
        )

    return [
        admin("GET", "/entity-matching-weights", get_weights),
        admin("PUT", "/entity-matching-weights", put_weights),
        admin("GET", "/entity-index/match-preview", match_preview),
    ]


def _picked(query: str, prepared: Prepared, matches: list[Match], *, domain_allowed: bool) -> Picked:
    first, speech, asks = None, None, isinstance(prepared, Ambiguous)
    if isinstance(prepared, Ready):
        first, count, asks = prepared.targets[0], len(prepared.targets), prepared.certainty is Certainty.DOUBTFUL
        path = next((match.grade.name.lower() for match in matches if match.entity in prepared.targets), "partial")
    elif isinstance(prepared, Ambiguous):
        path, count = "ambiguous", len(prepared.options or matches)
    else:
        path, count, speech = "no_match", 0, prepared.speech
    return Picked(
        entity_id=first.id if first else None,
        friendly_name=first.name if first else None,
        speech=speech,
        asks_first=asks,
        domain_allowed=domain_allowed,
        metadata=Resolution(query=query, resolution_path=path, match_count=count),
    )


def _candidate(match: Match, situation: Situation) -> Candidate:
    entity = match.entity
    return Candidate(
        entity_id=entity.id,
        friendly_name=entity.name,
        domain=entity.domain,
        area=area.name if (area := situation.index.area(entity.area_id)) else None,
        grade=match.grade.name.lower(),
        score=match.score,
        signal_scores={str(signal): value for signal, value in match.signals.items()},
    )


def _diagnose(query: str, allowed: list[str], counts: Counter[str], situation: Situation) -> Diagnostics:
    hidden = (
        situation.index.hidden_names.exactly(words(query)) or preview(query, None, replace(situation, grant=Grant()))[1]
    )
    none = not any(counts[domain] for domain in allowed or counts)
    reason: Reason = "filtered_out" if hidden else "no_entities_of_allowed_domains" if none else "unknown"
    return Diagnostics(reason=reason, allowed_domains=allowed, domain_counts=dict(counts))
