"""Which rules and models the hub has in use, and how much they have been asked."""

from dataclasses import dataclass
from typing import Literal, get_args

from fastapi import Request
from pydantic import Field, JsonValue

from agenthub.actions.profiles import profiles_of
from agenthub.api.admin.analytics import Hours
from agenthub.api.admin.wire import View
from agenthub.api.catalogue import Route
from agenthub.api.manage.diagnosing import Diagnosing
from agenthub.api.manage.diagnostic_shapes import InRecipe
from agenthub.api.manage.wire import manage
from agenthub.api.manage.writing import shown
from agenthub.core.principal import Permission
from agenthub.insights import requests
from agenthub.insights.analytics import Analytics
from agenthub.insights.diagnostics.agreement import Verdict
from agenthub.insights.diagnostics.bindings import Binding, Task, bindings_of
from agenthub.insights.diagnostics.signals import POSSIBLE_CODE, FactReason
from agenthub.insights.diagnostics.trials import Omitted, Trial
from agenthub.insights.windows import mean
from agenthub.understanding.feedback import STRONGEST_FIRST
from agenthub.wording.flags import INJECTION_RULES, PERSONAL_RULES

_STEERING = {"language", "local_parser", "matching", "embeddings", "diagnostics", "profiles", "models"}


class ModelSource(View):
    repo_id: str


class ModelMetadata(View):
    recipe: str
    resource_id: str = Field(description="The same for all bindings that share their rules or their model")
    provider: str
    device: str
    precision: Omitted[str] = None
    dimension: Omitted[int] = None
    input_max_chars: int
    input_max_tokens: Omitted[int] = None
    max_sequence_length: Omitted[int] = Field(default=None, description="The same as input_max_tokens")


class LoadedModel(View):
    name: str
    task: Task
    artifact: str
    state: Literal["loading", "failed", "ready"] = Field(description="Loading includes the download")
    loaded: bool
    registry: Omitted[ModelSource] = None
    metadata: ModelMetadata

    @classmethod
    def of(cls, binding: Binding) -> "LoadedModel":
        metadata = ModelMetadata(
            resource_id="@".join(filter(None, (binding.artifact, binding.revision))),
            max_sequence_length=binding.limits.input_max_tokens,
            **binding.model_dump(include={"recipe", "provider", "device", "precision", "dimension"}),
            **binding.limits.model_dump(exclude={"max_batch_size"}),
        )
        return cls(
            **binding.model_dump(include={"name", "task", "artifact", "state"}),
            loaded=binding.state == "ready",
            registry=ModelSource(repo_id=binding.repo_id) if binding.repo_id else None,
            metadata=metadata,
        )


class AnsweringModel(View):
    name: str
    recipes: list[str] = Field(description="Those whose turns may come to it")
    is_in_the_house: bool
    state: Literal["configured", "down"] = Field(description="It is not asked here, so it is never called ready")


class Hardware(View):
    gpu_available: Literal[False] = Field(default=False, description="The hub runs nothing on a GPU")


class EmbeddingInventory(View):
    models: list[LoadedModel]


class ModelInventory(EmbeddingInventory):
    generating_models: list[AnsweringModel]
    system: Hardware


class Classifier(View):
    name: str
    method: Literal["rules"] = "rules"
    labels: list[str]


class ClassifierInventory(View):
    status: Literal["ready", "waiting_for_home"]
    classifiers: list[Classifier]
    languages: list[str] = Field(description="Those with a grammar of their own")
    config: JsonValue = Field(description="The parts of the config that steer understanding and routing")


class CallFigures(View):
    calls: int
    errors: int
    avg_latency_ms: float | None
    max_latency_ms: float


class ClassificationMetrics(View):
    turns: requests.Summary
    turns_by_agent: dict[str, int]
    diagnostics: dict[str, CallFigures] = Field(description="By route, since the hub started")


@dataclass(frozen=True)
class InventoryRoutes:
    diagnosing: Diagnosing
    analytics: Analytics

    def routes(self) -> list[Route]:
        return [
            manage("GET", "/inventory/models", Permission.CONFIG_READ, self.models),
            manage("GET", "/inventory/classifier", Permission.CONFIG_READ, self.classifier),
            manage("GET", "/inventory/embedding-models", Permission.CONFIG_READ, self.embedding_models),
            manage("GET", "/observability/classification-metrics", Permission.METRICS_READ, self.metrics),
        ]

    async def models(self, request: Request) -> ModelInventory:
        """List each recipe's bindings, and the models that its turns may ask."""
        trials, users = self._trials(request), dict[str, list[str]]()
        for trial in trials:
            own = trial.orchestrator
            for name in {
                name: None for one in own.router.agents.by_id.values() for name in own.models.in_turn(one.model)
            }:
                users.setdefault(name, []).append(trial.recipe.key)
        models = self.diagnosing.turns.lineup.orchestrator.models
        return ModelInventory(
            models=[LoadedModel.of(one) for trial in trials for one in bindings_of(trial)],
            generating_models=[
                AnsweringModel(
                    name=name,
                    recipes=recipes,
                    is_in_the_house=models.is_local(name),
                    state="down" if name in models.down else "configured",
                )
                for name, recipes in users.items()
            ],
            system=Hardware(),
        )

    async def embedding_models(self, request: Request) -> EmbeddingInventory:
        """List the embedding model for each recipe that may use it."""
        bindings = (one for trial in self._trials(request) for one in bindings_of(trial))
        return EmbeddingInventory(models=[LoadedModel.of(one) for one in bindings if one.task == "embeddings"])

    async def classifier(self, request: Request) -> ClassifierInventory:
        """Give the classifiers' labels and settings. What may hold a secret needs `secret_view`."""
        turns = self.diagnosing.turns
        labels = {
            "intent": turns.lineup.agents.by_id,
            "pii": (*PERSONAL_RULES, POSSIBLE_CODE),
            "security": INJECTION_RULES,
            "fact-check": get_args(FactReason),
            "user-feedback": STRONGEST_FIRST,
            "nli": get_args(Verdict),
        }
        return ClassifierInventory(
            status="waiting_for_home" if turns.link.problem else "ready",
            classifiers=[Classifier(name=name, labels=[*own]) for name, own in labels.items()],
            languages=[code for code, has_grammar in turns.languages.offered().items() if has_grammar],
            config=shown(request, turns.lineup.config.model_dump(mode="json", include=_STEERING)),
        )

    async def metrics(self, hours: Hours = 24) -> ClassificationMetrics:
        """Count the turns of the last hours by path and by agent, and the calls of diagnostics."""
        agents = (await self.analytics.report(requests.agent_report, hours)).agents
        return ClassificationMetrics(
            turns=await self.analytics.report(requests.summary, hours),
            turns_by_agent={one.agent_id: one.request_count for one in agents},
            diagnostics={
                route: CallFigures(
                    calls=one.calls,
                    errors=one.errors,
                    avg_latency_ms=mean(one.total_ms, one.calls),
                    max_latency_ms=round(one.slowest_ms, 1),
                )
                for route, one in self.diagnosing.tallies.items()
            },
        )

    def _trials(self, request: Request) -> list[Trial]:
        recipes = profiles_of(self.diagnosing.turns.lineup.config)
        return [self.diagnosing.trial(InRecipe(recipe=key), request) for key in recipes]
