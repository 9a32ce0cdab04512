"""Previews and probes of policies. Each calls what a turn calls, and none asks a model to answer or has an effect."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from fastapi import Request

from agenthub.api.admin.wire import home_of
from agenthub.api.catalogue import Route, credential_of
from agenthub.api.manage import preview_shapes as shapes
from agenthub.api.manage.plugins import PROBED_WITH
from agenthub.api.manage.wire import manage, may
from agenthub.config.policies import HeaderMutation, Policies
from agenthub.core.errors import InvalidInputError
from agenthub.core.logs import REDACTED
from agenthub.core.principal import Permission
from agenthub.core.traces import Trace
from agenthub.files.consulting import Question
from agenthub.language.catalogue import Language
from agenthub.llm.endpoints import mutated
from agenthub.llm.messages import Message, Prompt
from agenthub.runs.agents.prompts import system_of
from agenthub.runs.policies.bindings import Bindings, Seat
from agenthub.runs.policies.compression import compress
from agenthub.runs.policies.guards import Guards
from agenthub.runs.policies.requests import instructed, selected, with_params
from agenthub.runs.policies.retrieval import passage_notes, place_of, retrieved
from agenthub.wording.cleaning import Sentences


@dataclass(frozen=True)
class PreviewRoutes:
    bindings: Bindings

    def routes(self) -> list[Route]:
        def route(endpoint: Callable[..., Awaitable[object]], permission: Permission = Permission.CONFIG_READ) -> Route:
            return manage("POST", f"/plugins/{endpoint.__name__}/preview", permission, endpoint, only_reads=True)

        return [
            route(self.system_prompt),
            route(self.request_params),
            route(self.header_mutation),
            route(self.fast_response),
            route(self.context_compression),
            route(self.response_jailbreak),
            route(self.hallucination),
            route(self.rag, Permission.DATA_READ),
            route(self.tools),
            route(self.tool_selection),
        ]

    async def system_prompt(self, body: shapes.PromptTrial) -> shapes.PromptPreview:
        """Give an agent's instructions without a policy, and with it."""
        seat, config = self._seat("system_prompt", body), self.bindings.turns.lineup.config
        policy = seat.policies.system_prompt
        before, after = (
            system_of(config, instructed([seat.agent], one), written=body.written) for one in (None, policy)
        )
        return shapes.PromptPreview(enabled=bool(policy), before=before, after=after)

    async def request_params(self, body: shapes.ParamsTrial) -> shapes.ParamsPreview:
        """Give a request's parameters without a policy, and with it."""
        seat, names = self._seat("request_params", body), set(shapes.Params.model_fields)
        before, policy = (
            body.params or shapes.Params(**seat.agent.model_dump(include=names)),
            seat.policies.request_params,
        )
        prompt = with_params(Prompt(messages=(), timeout_s=0, deadline=0, **before.model_dump()), policy)
        after = shapes.Params(**{name: getattr(prompt, name) for name in names})
        return shapes.ParamsPreview(enabled=bool(policy), before=before, after=after)

    async def header_mutation(self, body: shapes.HeadersTrial, request: Request) -> shapes.HeadersPreview:
        """List the changes to a request's headers, in order. Their values need `secret_view`."""
        seat, sees = self._seat("header_mutation", body), may(request, Permission.SECRET_VIEW)
        policy = seat.policies.header_mutation or HeaderMutation()
        operations = [shapes.HeaderOperation(operation="delete", name=name) for name in policy.delete]
        operations += [
            shapes.HeaderOperation(operation=operation, name=name, value=value if sees else REDACTED)
            for operation in ("update", "add")
            for name, value in getattr(policy, operation).items()
        ]
        # A provider's headers are stored secrets, which no route gives out.
        result = mutated(dict.fromkeys(seat.orchestrator.models.headers_of(seat.agent.model), REDACTED), policy)
        headers = result if sees else dict.fromkeys(result, REDACTED)
        return shapes.HeadersPreview(
            enabled=bool(seat.policies.header_mutation), operations=operations, headers=headers
        )

    async def fast_response(self, body: shapes.ReplyTrial) -> shapes.ReplyPreview:
        """Give the fixed reply."""
        policy = self._seat("fast_response", body).policies.fast_response
        return shapes.ReplyPreview(enabled=bool(policy), text=policy.message if policy else None)

    async def context_compression(self, body: shapes.CompressionTrial) -> shapes.CompressionPreview:
        """Tell what would be kept of earlier turns and of results."""
        if not (policy := self._seat("context_compression", body).policies.context_compression):
            return shapes.CompressionPreview(enabled=False)
        pairs = ((Message("user", one.user), Message("assistant", one.assistant)) for one in body.history)
        history, results = [one for pair in pairs for one in pair], [Message("tool", one) for one in body.results]
        targets = [
            shapes.Retained(
                key=one.key,
                kind=one.kind,
                status="whole" if one.retained == one.original else "shortened" if one.retained else "dropped",
                chars_before=len(one.original),
                chars_after=len(one.retained),
                text=one.retained,
            )
            for one in compress(history, results, body.text, policy).targets
        ]
        budgets = policy.model_dump(include={"history_chars", "result_chars"})
        return shapes.CompressionPreview(enabled=True, targets=targets, **budgets)

    async def response_jailbreak(self, body: shapes.JailbreakProbe, request: Request) -> shapes.GuardPreview:
        """Tell what would be said of an answer with injected instructions. A probe looks for them."""
        policy = self._seat("response_jailbreak", body, request).policies.response_jailbreak
        guards = Guards(Policies(response_jailbreak=policy), await self._language(body), Trace())
        return _guarded("response_jailbreak", guards, body)

    async def hallucination(self, body: shapes.HallucinationProbe, request: Request) -> shapes.GuardPreview:
        """Tell what would be said of an answer with unfounded claims. A probe looks for them."""
        policy = self._seat("hallucination", body, request).policies.hallucination
        evidence = body.context if body.fact_check_needed else None
        guards = Guards(Policies(hallucination=policy), await self._language(body), Trace(), evidence, body.acted)
        return _guarded("hallucination", guards, body)

    async def rag(self, body: shapes.RagProbe, request: Request) -> shapes.RagPreview:
        """Give the lines that passages add to a prompt. A probe searches the documents for them."""
        seat, hits = self._seat("rag", body, request), []
        policy, passages = seat.policies.rag, [("supplied context", body.supplied_context)]
        if body.mode == "probe" and not body.text:
            raise InvalidInputError("text: a probe needs a question")
        if searches := bool(policy) and body.mode == "probe":
            usage = Trace().usage if seat.orchestrator.embedder else None
            question = Question(text=body.text, language=await self._language(body), usage=usage)
            hits = await retrieved(seat.orchestrator.library, question, policy, seat.profiles)
            passages = [(place_of(hit), hit.text) for hit in hits]
        return shapes.RagPreview(
            mode=body.mode,
            enabled=bool(policy),
            backend_calls=searches,
            context=passage_notes(passages, policy) if policy else [],
            passages=[shapes.Passage(file_id=hit.file.id, source=place_of(hit), score=hit.score) for hit in hits],
        )

    async def tools(self, body: shapes.ToolsProbe, request: Request) -> shapes.ToolsPreview:
        """List the actions that a model is offered under a tool policy."""
        return await self._offered("tools", body, request)

    async def tool_selection(self, body: shapes.SelectionProbe, request: Request) -> shapes.ToolsPreview:
        """List the actions that are selected for a sentence. To select by meaning takes a probe."""
        return await self._offered("tool_selection", body, request)

    async def _offered(
        self, kind: str, body: shapes.ToolsProbe | shapes.SelectionProbe, request: Request
    ) -> shapes.ToolsPreview:
        seat, turns = self._seat(kind, body, request), self.bindings.turns
        index = await home_of(turns.link) if body.text else None
        routed = await self.bindings.routed(seat, body.text, body.language, index) if index else None
        router, scopes = seat.orchestrator.router, turns.lineup.agents.scopes
        team = [*router.agents.by_id.values()] if seat.is_for_all else [seat.agent]
        team = [*routed[0].agents] if routed else team
        own = [one for one in turns.registry if any(scopes[agent.id].has(one.name) for agent in team)]
        allowed = [one.name for one in own if any(router.has(agent, one.name) for agent in team)]
        preview = shapes.ToolsPreview(
            mode=body.mode,
            enabled=bool(getattr(seat.policies, kind)),
            offered=allowed,
            blocked=[one.name for one in own if one.name not in allowed],
        )
        if routed:
            route, clues = routed
            policy, embedder = seat.profiles.policies([one.id for one in route.agents]).tool_selection, None
            if policy and policy.method == "meaning" and len(route.actions) > policy.top_k:
                embedder = seat.orchestrator.embedder
                preview.needs_probe = body.mode == "preview"
                preview.backend_calls = bool(embedder) and not preview.needs_probe
            actions = await selected(route.actions, clues, None if preview.needs_probe else policy, embedder, [])
            preview.offered = [one.name for one in actions]
        return preview

    def _seat(self, kind: str, body: shapes.Trial, request: Request | None = None) -> Seat:
        if request and isinstance(body, shapes.Probe) and body.mode == "probe":
            credential_of(request).require(PROBED_WITH[kind])
        recipe, decision = (body.binding.recipe, body.binding.decision) if body.binding else (None, None)
        return self.bindings.seat(kind, recipe, decision, body.configuration)

    async def _language(self, body: shapes.Probe) -> Language:
        turns = self.bindings.turns
        of_the_home = turns.link.index.locale.language if turns.link.index else ""
        return await turns.languages.first_of(body.language, turns.lineup.config.language, of_the_home)


def _guarded(kind: str, guards: Guards, body: shapes.GuardProbe) -> shapes.GuardPreview:
    policy, flags, speech, reader = getattr(guards.policies, kind), None, body.response, Sentences()
    if body.mode == "probe":
        speech = " ".join(filter(None, map(guards.screen, reader.feed(body.response) + reader.end())))
        flags = [shapes.Flagged(rule=one.rule, text=one.text) for one in guards.flags]
    elif policy and body.detected:
        speech = guards.enforce(speech, kind, policy.action).strip()
    action = policy.action if policy and (body.detected if flags is None else flags) else None
    return shapes.GuardPreview(mode=body.mode, enabled=bool(policy), action=action, flags=flags, speech=speech)
