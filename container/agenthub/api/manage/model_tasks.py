"""Embeddings, similarity, and the calls to one named binding. Each reply tells which binding gave it."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated

from fastapi import Query, Request

from agenthub.api.catalogue import Route
from agenthub.api.manage import diagnostic_shapes as shapes
from agenthub.api.manage.diagnosing import Diagnosing, invocation
from agenthub.api.manage.wire import manage
from agenthub.core.principal import Permission
from agenthub.core.text import words
from agenthub.insights.diagnostics import scores, signals
from agenthub.insights.diagnostics.bindings import Binding, Task, binding_named, bindings_of, embedding_binding
from agenthub.insights.diagnostics.trials import Trial, past_the_limit
from agenthub.insights.diagnostics.vectors import similarities, vectors_of


@dataclass(frozen=True)
class ModelTaskRoutes:
    diagnosing: Diagnosing

    def routes(self) -> list[Route]:
        return [
            invocation("/diagnostics/embeddings", self.embeddings),
            invocation("/diagnostics/similarity", self.similarity),
            invocation("/diagnostics/similarity/batch", self.similar_texts),
            manage("GET", "/diagnostics/models", Permission.CONFIG_READ, self.prepared),
            invocation("/diagnostics/models/labels", self.labels),
            invocation("/diagnostics/models/label-scores", self.label_scores),
            invocation("/diagnostics/models/tokens", self.tokens),
            invocation("/diagnostics/models/embeddings", self.bound_embeddings),
            invocation("/diagnostics/models/rerank", self.rerank),
        ]

    async def embeddings(self, body: shapes.TextsToEmbed, request: Request) -> shapes.Embeddings:
        """Give the vectors of texts."""
        return await self.diagnosing.run(body, request, partial(_embedded, body))

    async def similarity(self, body: shapes.TextPair, request: Request) -> shapes.Similarity:
        """Tell how close two texts are in meaning."""

        async def work(trial: Trial) -> shapes.Similarity:
            (cosine,) = await similarities("text1 or text2", body.text1, [body.text2], trial)
            return shapes.Similarity(binding=embedding_binding(trial), similarity=cosine)

        return await self.diagnosing.run(body, request, work)

    async def similar_texts(self, body: shapes.TextCandidates, request: Request) -> shapes.SimilarTexts:
        """Order texts by how close they are in meaning to a query."""

        async def work(trial: Trial) -> shapes.SimilarTexts:
            trial.check_batch("candidates", body.candidates)
            cosines = await similarities("query or candidates", body.query, body.candidates, trial)
            order = sorted(range(len(cosines)), key=lambda at: -cosines[at])[: body.top_k]
            matches = [shapes.SimilarText(index=at, text=body.candidates[at], similarity=cosines[at]) for at in order]
            return shapes.SimilarTexts(binding=embedding_binding(trial), matches=matches)

        return await self.diagnosing.run(body, request, work)

    async def prepared(self, recipe: Annotated[shapes.Name, Query()], request: Request) -> shapes.PreparedBindings:
        """List the bindings that are ready in a recipe."""
        trial = self.diagnosing.trial(shapes.InRecipe(recipe=recipe), request)
        ready = [one for one in bindings_of(trial) if one.state == "ready"]
        return shapes.PreparedBindings(recipe=trial.recipe.key, bindings=ready)

    async def labels(self, body: shapes.BoundUtterance, request: Request) -> shapes.LabelShares:
        """Give each agent's share of routing's points."""

        async def work(trial: Trial) -> shapes.LabelShares:
            binding = _admitted(body.binding, "labels", "text", body.text, trial)
            points, _ = await scores.agent_points(await trial.hear(body.text))
            return shapes.LabelShares(binding=binding, labels=scores.as_shares(points))

        return await self.diagnosing.run(body, request, work)

    async def label_scores(self, body: shapes.BoundUtterance, request: Request) -> shapes.LabelScores:
        """Give each agent's points, and how many it takes to be chosen."""

        async def work(trial: Trial) -> shapes.LabelScores:
            binding = _admitted(body.binding, "label-scores", "text", body.text, trial)
            points, threshold = await scores.agent_points(await trial.hear(body.text))
            return shapes.LabelScores(binding=binding, labels=points, threshold=threshold)

        return await self.diagnosing.run(body, request, work)

    async def tokens(self, body: shapes.BoundUtterance, request: Request) -> shapes.TokenSpans:
        """Give the spans of a sentence's slots, personal data or injected instructions."""

        async def work(trial: Trial) -> shapes.TokenSpans:
            binding = _admitted(body.binding, "tokens", "text", text := body.text, trial)
            if binding.name == "injections":
                return shapes.TokenSpans(binding=binding, spans=signals.security(text).spans)
            hearing = await trial.hear(text)
            spans = (
                signals.slots(text, hearing) if binding.name == "slots" else signals.personal(text, hearing).entities
            )
            return shapes.TokenSpans(binding=binding, spans=spans)

        return await self.diagnosing.run(body, request, work)

    async def bound_embeddings(self, body: shapes.BoundTexts, request: Request) -> shapes.Embeddings:
        """Give the vectors of texts, from one binding."""

        async def work(trial: Trial) -> shapes.Embeddings:
            binding_named(body.binding, "embeddings", trial)
            return await _embedded(body, trial)

        return await self.diagnosing.run(body, request, work)

    async def rerank(self, body: shapes.BoundDocuments, request: Request) -> shapes.Reranked:
        """Give the points that routing gives to each of some entities."""

        async def work(trial: Trial) -> shapes.Reranked:
            binding = _admitted(body.binding, "rerank", "query", body.query, trial)
            trial.check_batch("documents", body.documents)
            trial.check_texts("documents", *body.documents)
            results = await scores.relevances(body.documents, await trial.hear(body.query))
            return shapes.Reranked(binding=binding, results=results)

        return await self.diagnosing.run(body, request, work)


def _admitted(name: str, task: Task, field: str, text: str, trial: Trial) -> Binding:
    binding = binding_named(name, task, trial)
    trial.check_texts(field, text)
    if (limit := binding.limits.input_max_tokens) and len(words(text)) > limit:
        raise past_the_limit(field, limit, "words")
    return binding


async def _embedded(body: shapes.TextsToEmbed, trial: Trial) -> shapes.Embeddings:
    trial.check_batch("texts", texts := body.texts or [str(body.text)])
    vectors = await vectors_of("texts" if body.texts else "text", texts, trial)
    rows = [shapes.Embedding(index=at, embedding=row) for at, row in enumerate(vectors.tolist())]
    return shapes.Embeddings(binding=embedding_binding(trial), dimension=vectors.shape[1], embeddings=rows)
