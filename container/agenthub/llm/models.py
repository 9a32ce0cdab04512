"""Asks models: in order, within a deadline, and not while they are down."""

import asyncio
import logging
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable, Iterator, Mapping, Sequence
from contextlib import aclosing, contextmanager, suppress
from copy import copy
from dataclasses import dataclass
from typing import TYPE_CHECKING

from agenthub.config.models import ModelsConfig
from agenthub.config.profiles import ModelUse
from agenthub.core.traces import Usage
from agenthub.llm.endpoints import Endpoint, is_in_the_house, prefix_of
from agenthub.llm.messages import Completion, Failure, ModelError, Prompt
from agenthub.llm.meter import Meter
from agenthub.llm.purse import Purse

if TYPE_CHECKING:
    from agenthub.llm.gateway import Gateway, Pool

_LOGGER = logging.getLogger(__name__)

_DOWN = (Failure.UNREACHABLE, Failure.BUSY, Failure.DENIED)


@dataclass(frozen=True, slots=True)
class _Outage:
    failure: Failure
    until: float
    timeout_s: float
    """What the failed request allowed. A model too slow for it may be fast enough for one that allows more."""


class Models:
    def __init__(
        self,
        config: ModelsConfig,
        default: str | None,
        endpoints: Mapping[str, Endpoint],
        pool: Callable[[], Awaitable["Pool"]],
        purse: Purse,
    ) -> None:
        self.default = default
        self._config = config
        self._endpoints = endpoints
        self._outages: dict[str, _Outage] = {}
        self._pool, self.purse = pool, purse
        self._opened: Gateway | None = None
        self.use: ModelUse = "any"
        self._views: dict[tuple[ModelUse, str | None], Models] = {("any", None): self}

    def within(self, use: ModelUse, default: str | None) -> "Models":
        """Give those that a profile allows. They share the outages and the purse."""
        if (view := self._views.get((use, default))) is None:
            view = self._views[use, default] = copy(self._views["any", None])
            view.use, view.default = use, default or view.default
        return view

    def is_local(self, model: str) -> bool:
        return model not in self._config.in_the_cloud and is_in_the_house(model, self._endpoints)

    def allows(self, model: str) -> bool:
        return not self._config.local_only and (self.use == "any" or (self.use == "local" and self.is_local(model)))

    def in_turn(self, model: str | None) -> list[str]:
        """Give all that a prompt which names this model, or none, may go to, in order."""
        first = model or self.default
        return list(filter(self.allows, dict.fromkeys((first, *self._config.fallbacks)))) if first else []

    def headers_of(self, model: str | None) -> Mapping[str, str]:
        """Give the extra headers of the first provider that such a prompt goes to."""
        return self._endpoints.get(prefix_of(next(iter(self.in_turn(model)), "")), Endpoint()).headers

    @property
    def down(self) -> dict[str, Failure]:
        """Those that are being left alone."""
        now = asyncio.get_running_loop().time()
        return {model: outage.failure for model, outage in self._outages.items() if now < outage.until}

    def has(self, model: str | None) -> bool:
        """Whether a prompt that names this model, or none, has a model to go to."""
        return bool(self.in_turn(model))

    async def can_price(self, model: str | None) -> bool:
        """Whether the cost is known of all that a prompt which names this model, or none, may go to."""
        unknown = [one for one in self.in_turn(model) if one not in self.purse.config.prices]
        return not unknown or all(map((await self._gateway(deadline=None)).has_list_price, unknown))

    async def takes_images(self, model: str | None) -> bool:
        """Whether the model of a prompt that names this one, or none, is known to take pictures."""
        if not (first := next(iter(self.in_turn(model)), None)):
            return False
        with suppress(ModelError):
            return first in self._config.with_images or (await self._gateway(deadline=None)).takes_images(first)
        return False

    async def warm_up(self) -> None:
        """Load litellm now, so that the first turn need not wait for it."""
        if not self._config.local_only:
            await self._gateway(deadline=None)

    async def stream(self, prompt: Prompt, usage: list[Usage]) -> AsyncGenerator[str | Completion, None]:
        """Yield text as it arrives, then the whole answer. If all models fail, raise the first one's ModelError."""
        if not (in_turn := self.in_turn(prompt.model)):
            raise ModelError(Failure.REJECTED, "No model is configured, or models.local_only is set.")
        gateway = await self._gateway(prompt.deadline)
        errors: list[ModelError] = []
        for model in in_turn:
            spoken, meter = False, None
            # A fallback that cannot see the pictures would make up an answer.
            if errors and any(one.images for one in prompt.messages) and not await self.takes_images(model):
                continue
            try:
                with self._request(model, usage, prompt.timeout_s, prompt.deadline) as (meter, limit):
                    async with aclosing(gateway.stream(model, prompt, meter)) as pieces:
                        while isinstance(piece := await _next(pieces, limit), str):
                            spoken = True
                            yield piece
            except ModelError as error:
                if meter:
                    _LOGGER.warning("A model failed (%s): %s", error.failure, error)
                if spoken:
                    raise
                errors.append(error)
            else:
                yield piece
                return
        raise errors[0]

    async def complete(self, prompt: Prompt, usage: list[Usage]) -> Completion:
        """Return the whole answer, or raise ModelError."""
        (completion,) = [piece async for piece in self.stream(prompt, usage) if isinstance(piece, Completion)]
        return completion

    async def embed(self, model: str, texts: Sequence[str], usage: list[Usage], timeout_s: float) -> list[list[float]]:
        """Return a vector for each text, or raise ModelError. No fallback helps: its vectors would not compare."""
        if not self.allows(model):
            raise ModelError(Failure.REJECTED, "models.local_only is set.")
        if not texts:
            return []
        gateway = await self._gateway(asyncio.get_running_loop().time() + self._config.deadline_s)
        with self._request(model, usage, timeout_s, deadline=float("inf")) as (meter, limit):
            async with asyncio.timeout_at(limit):
                return await gateway.embed(model, texts, meter)

    async def _gateway(self, deadline: float | None) -> "Gateway":
        try:
            async with asyncio.timeout_at(deadline):
                pool = await self._pool()
        except TimeoutError:
            raise ModelError(Failure.SLOW, "litellm was still loading at the deadline.") from None
        self._opened = self._opened or pool.gateway(self._endpoints)
        return self._opened

    @contextmanager
    def _request(
        self, model: str, usage: list[Usage], timeout_s: float, deadline: float
    ) -> Iterator[tuple[Meter, float]]:
        """Admit one request, give its meter and the time by which it must end, and record how it went."""
        self.purse.admit(model)
        clock = asyncio.get_running_loop().time
        outage, now = self._outages.get(model), clock()
        if outage and now < outage.until and (outage.failure in _DOWN or timeout_s <= outage.timeout_s):
            raise ModelError(outage.failure, f"{model} failed a moment ago, and is left alone.")
        if now >= deadline:
            raise ModelError(Failure.SLOW, f"No time was left for {model}.")
        meter = Meter()
        failure: str | None = "cancelled"
        try:
            try:
                yield meter, min(now + timeout_s, deadline)
            except TimeoutError:
                raise ModelError(Failure.SLOW, f"{model} gave no whole answer in {clock() - now:.1f} s.") from None
            failure = None
        except ModelError as error:
            failure = error.failure.value
            if error.failure in _DOWN or (error.failure is Failure.SLOW and now + timeout_s <= deadline):
                self._outages[model] = _Outage(error.failure, clock() + self._config.cooldown_s, timeout_s)
            raise
        finally:
            usage.append(self.purse.charge(meter.usage(model, failure)))


async def _next(pieces: AsyncIterator[str | Completion], limit: float) -> str | Completion:
    # A timeout that spanned a `yield` would cancel whatever the reader was doing.
    async with asyncio.timeout_at(limit):
        return await anext(pieces)
