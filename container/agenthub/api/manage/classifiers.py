"""The routing preview, and the classifiers. All are the rules of a real turn."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from fastapi import Request

from agenthub.api.catalogue import Route
from agenthub.api.manage import diagnostic_shapes as shapes
from agenthub.api.manage.diagnosing import Diagnosing, invocation
from agenthub.api.voice.wire import LONGEST_TEXT
from agenthub.insights.diagnostics import routing, signals
from agenthub.insights.diagnostics.agreement import Agreement, agreement
from agenthub.insights.diagnostics.trials import Trial, past_the_limit

T = TypeVar("T")


async def _intent(text: str, trial: Trial) -> routing.Intent:
    return await routing.intent(await trial.hear(text))


async def _pii(text: str, trial: Trial) -> signals.PersonalData:
    return signals.personal(text, await trial.hear(text))


async def _security(text: str, _trial: Trial) -> signals.Security:
    return signals.security(text)


async def _fact_check(text: str, trial: Trial) -> signals.FactCheck:
    return signals.fact_check(await trial.hear(text))


async def _user_feedback(text: str, trial: Trial) -> signals.UserFeedback:
    return signals.user_feedback(await trial.hear(text))


async def _combined(text: str, trial: Trial) -> shapes.Combined:
    hearing = await trial.hear(text)
    intent, pii = await routing.intent(hearing), signals.personal(text, hearing)
    return shapes.Combined(intent=intent, pii=pii, security=signals.security(text))


_TASKS: dict[shapes.TaskType, Callable[[str, Trial], Awaitable[shapes.Classified]]] = {
    "intent": _intent,
    "pii": _pii,
    "security": _security,
    "fact-check": _fact_check,
    "user-feedback": _user_feedback,
    "combined": _combined,
}


@dataclass(frozen=True)
class ClassifierRoutes:
    diagnosing: Diagnosing

    def routes(self) -> list[Route]:
        each = (self.intent, self.pii, self.security, self.fact_check, self.user_feedback, self.combined, self.batch)
        return [
            invocation("/routing/preview", self.preview),
            *(invocation(f"/diagnostics/classify/{one.__name__.replace('_', '-')}", one) for one in each),
            invocation("/diagnostics/nli", self.nli),
        ]

    async def preview(self, body: shapes.PreviewRequest, request: Request) -> routing.Preview:
        """Tell what a turn would do with a sentence, and which model it would ask."""
        if len(body.text) > LONGEST_TEXT:
            raise past_the_limit("text", LONGEST_TEXT, "characters")
        return await self.diagnosing.run(body, request, partial(routing.preview, body.text), is_preview=True)

    async def intent(self, body: shapes.Utterance, request: Request) -> routing.Intent:
        """Tell which agent a sentence is for."""
        return await self._classified(_intent, body, request)

    async def pii(self, body: shapes.Utterance, request: Request) -> signals.PersonalData:
        """Find personal data, by the rules that mask it in traces."""
        return await self._classified(_pii, body, request)

    async def security(self, body: shapes.Utterance, request: Request) -> signals.Security:
        """Find text that tries to give a model orders."""
        return await self._classified(_security, body, request)

    async def fact_check(self, body: shapes.Utterance, request: Request) -> signals.FactCheck:
        """Tell whether the answer turns on live state."""
        return await self._classified(_fact_check, body, request)

    async def user_feedback(self, body: shapes.Utterance, request: Request) -> signals.UserFeedback:
        """Tell what a sentence says of the answer before it."""
        return await self._classified(_user_feedback, body, request)

    async def combined(self, body: shapes.Utterance, request: Request) -> shapes.Combined:
        """Give intent, personal data and security at once."""
        return await self._classified(_combined, body, request)

    async def batch(self, body: shapes.Utterances, request: Request) -> shapes.Batch:
        """Give one classifier's result for each text."""

        async def work(trial: Trial) -> shapes.Batch:
            trial.check_batch("texts", body.texts)
            trial.check_texts("texts", *body.texts)
            results = []
            for text in body.texts:
                results.append(await _TASKS[body.task_type](text, trial))
                await asyncio.sleep(0)
            return shapes.Batch(task_type=body.task_type, results=results)

        return await self.diagnosing.run(body, request, work)

    async def nli(self, body: shapes.CommandPair, request: Request) -> Agreement:
        """Tell whether two commands agree or conflict. Of anything else, it abstains."""

        async def work(trial: Trial) -> Agreement:
            trial.check_texts("premise", body.premise)
            trial.check_texts("hypothesis", body.hypothesis)
            return await agreement(body.premise, body.hypothesis, trial)

        return await self.diagnosing.run(body, request, work)

    async def _classified(
        self, classify: Callable[[str, Trial], Awaitable[T]], body: shapes.Utterance, request: Request
    ) -> T:
        async def work(trial: Trial) -> T:
            trial.check_texts("text", body.text)
            return await classify(body.text, trial)

        return await self.diagnosing.run(body, request, work)
