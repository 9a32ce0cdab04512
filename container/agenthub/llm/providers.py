"""Makes the models for a config. litellm is not imported until one of them is needed, and then only once."""

import asyncio
import gc
import importlib
import logging
import os
from collections.abc import Mapping
from typing import TYPE_CHECKING

from agenthub.config.environment import Environment
from agenthub.config.models import ModelsConfig
from agenthub.core.logs import Hide
from agenthub.llm.endpoints import Endpoint, read_endpoints
from agenthub.llm.messages import Failure, ModelError
from agenthub.llm.models import Models
from agenthub.llm.purse import Purse
from agenthub.store.secrets import Secrets

if TYPE_CHECKING:
    from agenthub.llm.gateway import Pool

_LOGGER = logging.getLogger(__name__)

_LITELLM_VARIABLES = {
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS": "True",
    # In any other mode it reads `.env` files.
    "LITELLM_MODE": "PRODUCTION",
    # OpenAI-compatible servers are reached through the hub's own client, and not through OpenAI's slower SDK.
    "EXPERIMENTAL_OPENAI_BASE_LLM_HTTP_HANDLER": "True",
}


class Providers:
    def __init__(self, environment: Environment, secrets: Secrets, hide: Hide, purse: Purse | None = None) -> None:
        self._environment = environment
        self._secrets = secrets
        self._hide, self._purse = hide, purse or Purse()
        self._loading: asyncio.Task[Pool] | None = None
        self._latest: tuple[object, Models] | None = None

    async def endpoints(self, config: ModelsConfig) -> dict[str, Endpoint]:
        return await read_endpoints(config, self._environment, self._secrets)

    async def models(self, config: ModelsConfig) -> Models:
        """Give the same ones as before if nothing has changed for them, so that they still know which are down."""
        endpoints = await self.endpoints(config)
        if self._latest is None or self._latest[0] != (config, endpoints):
            default = self._environment.llm_model or config.default
            self._latest = (config, endpoints), self.at(endpoints, config, default)
        return self._latest[1]

    def at(self, endpoints: Mapping[str, Endpoint], config: ModelsConfig, default: str | None) -> Models:
        self._hide([secret for endpoint in endpoints.values() for secret in endpoint.secrets])
        return Models(config, default, endpoints, self._pool, self._purse)

    async def aclose(self) -> None:
        if self._loading:
            await asyncio.wait([self._loading])
            if not self._loading.cancelled() and not self._loading.exception():
                await self._loading.result().close()

    async def _pool(self) -> "Pool":
        self._loading = self._loading or asyncio.create_task(_load())
        return await asyncio.shield(self._loading)


async def _load() -> "Pool":
    os.environ.update(_LITELLM_VARIABLES)
    # Collections would stop every turn to walk through the growing heap of modules, and find nothing.
    gc.disable()
    try:
        module = await asyncio.to_thread(importlib.import_module, "agenthub.llm.gateway")
        pool: Pool = await module.open_pool()
    except Exception as error:
        _LOGGER.exception("litellm could not be loaded")
        raise ModelError(Failure.UNREACHABLE, f"litellm could not be loaded: {error}") from error
    finally:
        gc.enable()
    return pool
