"""One request to one model, through litellm. Importing this takes seconds, so `Models` does it late and in a thread."""

import asyncio
import logging
import ssl
from collections.abc import AsyncGenerator, Mapping, Sequence
from typing import Any

import aiohttp
import httpx
import litellm
from litellm.litellm_core_utils.logging_worker import GLOBAL_LOGGING_WORKER
from litellm.llms.custom_httpx.aiohttp_transport import LiteLLMAiohttpTransport
from litellm.llms.custom_httpx.async_client_cleanup import close_litellm_async_clients
from litellm.llms.custom_httpx.http_handler import AsyncHTTPHandler
from litellm.types.utils import ModelResponseStream

from agenthub.llm.endpoints import Endpoint, prefix_of
from agenthub.llm.failures import explain
from agenthub.llm.messages import Completion, Failure, ModelError, Prompt
from agenthub.llm.meter import Meter
from agenthub.llm.wire import Draft, parameters_of

KEEP_CONNECTION_S = 60
LITELLM_TIMEOUT_S = 3600
"""Out of the way: the caller keeps the time."""

_NO_KEY = "none"
_DIRECT = {"anthropic", "cerebras", "custom_openai", "groq", "hosted_vllm", "ollama_chat", "openai", "openrouter"}
"""These take the hub's HTTP client, and their chunks need nothing from litellm's stream wrapper, which copies each
one, counts tokens and starts logging tasks."""


async def open_gateway(endpoints: Mapping[str, Endpoint]) -> "Gateway":
    litellm.disable_hf_tokenizer_download = True
    litellm.disable_token_counter = True
    litellm.suppress_debug_info = True
    litellm.drop_params = True
    # These write whole requests, and litellm's write them to stdout.
    for name in ("LiteLLM", "LiteLLM Router", "LiteLLM Proxy", "openai", "httpx", "httpcore"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    return Gateway(endpoints, await asyncio.to_thread(httpx.create_ssl_context))


class Gateway:
    def __init__(self, endpoints: Mapping[str, Endpoint], tls: ssl.SSLContext) -> None:
        self._endpoints = endpoints
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(ssl=tls, keepalive_timeout=KEEP_CONNECTION_S),
            cookie_jar=aiohttp.DummyCookieJar(),
        )
        client = httpx.AsyncClient(transport=LiteLLMAiohttpTransport(client=self._session), trust_env=False)
        # A redirect would carry the key to an address that nobody configured.
        self._client = AsyncHTTPHandler(client=client, follow_redirects=False)
        self._used_litellm_clients = False

    async def stream(self, model: str, prompt: Prompt, meter: Meter) -> AsyncGenerator[str | Completion, None]:
        """Yield text as it arrives, then the whole answer. Raise only ModelError."""
        draft, begun = Draft(), False
        try:
            route = self._route(model)
            response = await litellm.acompletion(
                **route, **parameters_of(prompt), stream=True, stream_options={"include_usage": True}
            )
            try:
                direct = "client" in route and response.completion_stream is not None
                async for chunk in response.completion_stream if direct else response:
                    if not isinstance(chunk, ModelResponseStream):
                        continue
                    begun = True
                    _measure(route["model"], getattr(chunk, "usage", None), meter)
                    if chunk.choices and (text := draft.add(chunk.choices[0])):
                        yield text
            finally:
                await response.aclose()
        except Exception as error:  # noqa: BLE001 - What litellm raises has no common root.
            if not draft.finish_reason:
                raise self._failed(model, error, [each.content for each in prompt.messages], begun=begun) from None
        else:
            # The wrapper makes up a reason where the provider gave none.
            if not (direct or response.received_finish_reason or response.intermittent_finish_reason):
                draft.finish_reason = None
        if not draft.finish_reason:
            raise ModelError(Failure.CUT, f"{model} ended its stream without a finish reason.")
        yield draft.completion()

    async def embed(self, model: str, texts: Sequence[str], meter: Meter) -> list[list[float]]:
        """Return a vector for each text. Raise only ModelError."""
        try:
            route = self._route(model)
            prefix, _, name = route["model"].partition("/")
            if prefix == "ollama_chat":
                route["api_base"] = f"{route['api_base'] or 'http://localhost:11434'}/v1"
            if prefix in ("custom_openai", "ollama_chat") or (prefix == "openai" and route["api_base"]):
                # litellm's plain route to `/embeddings`, which takes the hub's client.
                route["model"] = f"hosted_vllm/{name}"
            elif prefix not in ("hosted_vllm", "openrouter"):
                route.pop("client", None)
                self._used_litellm_clients = True
            response = await litellm.aembedding(**route, input=list(texts))
            _measure(model, response.usage, meter)
            rows = sorted(response.data, key=lambda row: row["index"])
            vectors = [[float(number) for number in row["embedding"]] for row in rows]
        except Exception as error:  # noqa: BLE001 - What litellm raises has no common root.
            raise self._failed(model, error, texts, begun=False) from None
        if len(vectors) != len(texts) or len({len(vector) for vector in vectors}) != 1 or not vectors[0]:
            raise ModelError(Failure.REJECTED, f"{model} did not give one vector of one size for each text.")
        return vectors

    async def close(self) -> None:
        await self._session.close()
        if self._used_litellm_clients:
            await close_litellm_async_clients()
        await GLOBAL_LOGGING_WORKER.stop(discard_pending=True)

    def _route(self, model: str) -> dict[str, Any]:
        """Return the arguments that take a request to this model's provider, once."""
        prefix, name = prefix_of(model), model.partition("/")[2]
        endpoint = self._endpoints.get(prefix)
        if not name:
            name, prefix, _, _ = litellm.get_llm_provider(model)
        endpoint = endpoint or self._endpoints.get(prefix, Endpoint())
        model = f"{prefix}/{name}"
        if prefix == "custom_openai" and not endpoint.api_base:
            raise ModelError(Failure.REJECTED, f"{model} needs models.providers.custom_openai.api_base.")
        if prefix == "ollama_chat":
            # litellm asks a server about a model that it does not know, blocking, and not always the configured one.
            litellm.model_cost.setdefault(model, {"litellm_provider": prefix, "mode": "chat"})
        key = endpoint.key
        # Given no key, litellm would send OPENAI_API_KEY to any server that speaks OpenAI's format.
        if not key and endpoint.api_base:
            key = _NO_KEY
        elif not key and prefix in litellm.openai_compatible_providers:
            key = litellm.get_llm_provider(model)[2] or _NO_KEY
        self._used_litellm_clients |= prefix not in _DIRECT
        return {
            "model": model,
            "api_base": endpoint.api_base,
            "api_key": key,
            "timeout": LITELLM_TIMEOUT_S,
            "max_retries": 0,
            **({"extra_headers": dict(endpoint.headers)} if endpoint.headers else {}),
            **({"client": self._client} if prefix in _DIRECT else {}),
        }

    def _failed(self, model: str, error: Exception, texts: Sequence[str], *, begun: bool) -> ModelError:
        secrets = [secret for endpoint in self._endpoints.values() for secret in endpoint.secrets]
        return error if isinstance(error, ModelError) else explain(model, error, secrets, texts, begun=begun)


def _measure(model: str, usage: Any, meter: Meter) -> None:
    if not usage:
        return
    meter.prompt_tokens = usage.prompt_tokens or meter.prompt_tokens
    meter.completion_tokens = usage.completion_tokens or meter.completion_tokens
    prefix, _, name = model.partition("/")
    bare = litellm.model_cost.get(name, {})
    prices = litellm.model_cost.get(model) or (bare if bare.get("litellm_provider") == prefix else {})
    if (asked := prices.get("input_cost_per_token")) is not None:
        answered = prices.get("output_cost_per_token") or 0
        meter.cost_usd = meter.prompt_tokens * asked + meter.completion_tokens * answered
