"""One request to one model, through litellm. Importing this takes seconds, so `Models` does it late and in a thread."""

import asyncio
import gc
import logging
from collections.abc import AsyncGenerator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache
from typing import Any

import aiohttp
import httpx
import litellm
from litellm.constants import openai_compatible_providers
from litellm.litellm_core_utils.litellm_logging import Logging
from litellm.litellm_core_utils.logging_worker import GLOBAL_LOGGING_WORKER
from litellm.llms.custom_httpx.aiohttp_transport import LiteLLMAiohttpTransport
from litellm.llms.custom_httpx.async_client_cleanup import close_litellm_async_clients
from litellm.llms.custom_httpx.http_handler import AsyncHTTPHandler
from litellm.types.utils import ModelResponseStream

from agenthub.config.policies import HeaderMutation
from agenthub.core.logs import SILENCED
from agenthub.llm.endpoints import Endpoint, mutated, prefix_of
from agenthub.llm.failures import explain
from agenthub.llm.messages import Completion, Failure, Message, ModelError, Prompt
from agenthub.llm.meter import Meter
from agenthub.llm.wire import PartialAnswer, parameters_of

KEEP_CONNECTION_S = 60
LITELLM_TIMEOUT_S = 3600
"""Out of the way: the caller keeps the time."""

_NO_KEY = "none"
_DIRECT = {"anthropic", "cerebras", "custom_openai", "groq", "hosted_vllm", "ollama_chat", "openai", "openrouter"}
"""These take the hub's HTTP client, and their chunks need nothing from litellm's stream wrapper, which copies each
one, counts tokens and starts logging tasks."""


async def open_pool() -> "Pool":
    litellm.disable_hf_tokenizer_download = True
    litellm.disable_token_counter = True
    litellm.suppress_debug_info = True
    litellm.drop_params = True
    for name in SILENCED:
        logging.getLogger(name).setLevel(logging.CRITICAL)
    await asyncio.to_thread(_rehearse)
    tls = await asyncio.to_thread(httpx.create_ssl_context)
    # A request that queued for a connection would run out of time, and its model would count as down.
    connector = aiohttp.TCPConnector(ssl=tls, limit=0, keepalive_timeout=KEEP_CONNECTION_S)
    session = aiohttp.ClientSession(connector=connector, cookie_jar=aiohttp.DummyCookieJar())
    return Pool(LiteLLMAiohttpTransport(client=session))


@dataclass
class Pool:
    """The connections, which outlast any one config."""

    transport: httpx.AsyncBaseTransport
    used_litellm_clients: bool = False

    def gateway(self, endpoints: Mapping[str, Endpoint]) -> "Gateway":
        return Gateway(endpoints, self)

    async def close(self) -> None:
        await self.transport.aclose()
        if self.used_litellm_clients:
            await close_litellm_async_clients()
        await GLOBAL_LOGGING_WORKER.stop(discard_pending=True)


class Gateway:
    def __init__(self, endpoints: Mapping[str, Endpoint], pool: Pool) -> None:
        self._endpoints = endpoints
        self._pool = pool
        self._clients: dict[object, AsyncHTTPHandler] = {}

    async def stream(self, model: str, prompt: Prompt, meter: Meter) -> AsyncGenerator[str | Completion, None]:
        """Yield text as it arrives, then the whole answer. Raise only ModelError."""
        draft, begun = PartialAnswer(), False
        try:
            route = self._route(model, prompt.headers)
            response = await _open_stream(route, prompt)
            try:
                direct = "client" in route and response.completion_stream is not None
                async for chunk in response.completion_stream if direct else response:
                    if not isinstance(chunk, ModelResponseStream):
                        continue
                    begun = True
                    _measure(route["model"], getattr(chunk, "usage", None), meter)
                    text = draft.add(chunk.choices[0]) if chunk.choices else ""
                    if meter.first_token_ms is None and (text or draft.has_calls):
                        meter.first_token_ms = meter.elapsed_ms
                    if text:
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
                self._pool.used_litellm_clients = True
            response = await litellm.aembedding(**route, input=list(texts))
            _measure(model, response.usage, meter)
            rows = sorted(response.data, key=lambda row: row["index"])
            vectors = [[float(number) for number in row["embedding"]] for row in rows]
        except Exception as error:  # noqa: BLE001 - What litellm raises has no common root.
            raise self._failed(model, error, texts, begun=False) from None
        if len(vectors) != len(texts) or len({len(vector) for vector in vectors}) != 1 or not vectors[0]:
            raise ModelError(Failure.REJECTED, f"{model} did not give one vector of one size for each text.")
        return vectors

    def has_list_price(self, model: str) -> bool:
        return self._listed(model).get("input_cost_per_token") is not None

    def takes_images(self, model: str) -> bool:
        return bool(self._listed(model).get("supports_vision"))

    def _listed(self, model: str) -> Mapping[str, Any]:
        try:
            return _list_prices(self._route(model)["model"])
        except Exception:  # noqa: BLE001 - What litellm raises for a name that it does not know has no common root.
            return {}

    def _route(self, model: str, headers: HeaderMutation | None = None) -> dict[str, Any]:
        """Return the arguments that take a request to this model's provider, once."""
        prefix, name = prefix_of(model), model.partition("/")[2]
        provider = prefix
        if not name:
            name, prefix, _, _ = litellm.get_llm_provider(model)
            # The variables' endpoint for a model with no prefix goes by the model's name.
            provider = model if model in self._endpoints else prefix
        endpoint = self._endpoints.get(provider, Endpoint())
        endpoint = replace(endpoint, headers=mutated(endpoint.headers, headers)) if headers else endpoint
        model, client = f"{prefix}/{name}", (provider, *endpoint.headers.items())
        if prefix == "custom_openai" and not endpoint.api_base:
            raise ModelError(Failure.REJECTED, f"{model} needs models.providers.custom_openai.api_base.")
        if prefix in ("custom_openai", "ollama_chat"):
            # litellm searches for an unknown model on each request. For Ollama's it blocks to ask a server, and not
            # always the configured one.
            litellm.model_cost.setdefault(model, {"litellm_provider": prefix, "mode": "chat"})
        key = endpoint.key
        # Given no key, litellm would send OPENAI_API_KEY to any server that speaks OpenAI's format.
        if not key and endpoint.api_base:
            key = _NO_KEY
        elif not key and prefix in openai_compatible_providers:
            key = litellm.get_llm_provider(model)[2] or _NO_KEY
        if prefix not in _DIRECT:
            self._pool.used_litellm_clients = True
        elif client not in self._clients:
            self._clients[client] = _client(self._pool.transport, endpoint)
        return {
            "model": model,
            "api_base": endpoint.api_base,
            "api_key": key,
            "timeout": LITELLM_TIMEOUT_S,
            "max_retries": 0,
            **({"extra_headers": dict(endpoint.headers)} if endpoint.headers else {}),
            **({"client": self._clients[client]} if prefix in _DIRECT else {}),
        }

    def _failed(self, model: str, error: Exception, texts: Sequence[str], *, begun: bool) -> ModelError:
        secrets = [secret for endpoint in self._endpoints.values() for secret in endpoint.secrets]
        return error if isinstance(error, ModelError) else explain(model, error, secrets, texts, begun=begun)


class _Unlogged(Logging):  # type: ignore[misc]
    """litellm's record of one request, without the pricing and logging that the hub has no use for."""

    def pre_call(self, *_: object, **__: object) -> None:
        pass

    def post_call(self, *_: object, **__: object) -> None:
        pass

    def response_cost_calculator(self, *_: object, **__: object) -> None:
        pass


async def _open_stream(route: Mapping[str, Any], prompt: Prompt) -> Any:
    arguments = {**route, **parameters_of(prompt), "stream": True, "stream_options": {"include_usage": True}}
    if route["model"].startswith("anthropic/") and any(message.tool_calls for message in prompt.messages):
        # To think, Anthropic needs the thinking behind earlier calls, which is not kept.
        arguments.pop("reasoning_effort", None)
    if "client" in route:
        started = datetime.now()  # noqa: DTZ005 - litellm's times have no zone.
        arguments["litellm_logging_obj"] = _Unlogged(route["model"], None, True, "acompletion", started, "", "")
    return await litellm.acompletion(**arguments)


def _client(transport: httpx.AsyncBaseTransport, endpoint: Endpoint) -> AsyncHTTPHandler:
    async def sign(request: httpx.Request) -> None:
        if request.headers.get("Authorization") == f"Bearer {_NO_KEY}":
            del request.headers["Authorization"]
        request.headers.update(endpoint.headers)

    client = httpx.AsyncClient(transport=transport, trust_env=False, event_hooks={"request": [sign]})
    # A redirect would carry the key to an address that nobody configured.
    return AsyncHTTPHandler(client=client, follow_redirects=False)


@cache
def _rehearse() -> None:
    """Make a request that is answered in memory. The first one imports modules for half a second."""
    chunk = b'data: {"choices": [{"index": 0, "delta": {"content": "."}, "finish_reason": "stop"}]}\n\n'
    transport = httpx.MockTransport(lambda _: httpx.Response(200, content=chunk))
    gateway = Gateway({"custom_openai": Endpoint("http://rehearsal.invalid")}, Pool(transport))
    prompt = Prompt(messages=(Message("user", "."),), timeout_s=0, deadline=0)

    async def request() -> None:
        async for _ in gateway.stream("custom_openai/rehearsal", prompt, Meter()):
            pass

    asyncio.run(request())
    # Each full collection would otherwise stop a turn for 100 ms to walk through litellm's modules.
    gc.freeze()


def _measure(model: str, usage: Any, meter: Meter) -> None:
    if not usage:
        return
    meter.prompt_tokens = usage.prompt_tokens or meter.prompt_tokens
    meter.completion_tokens = usage.completion_tokens or meter.completion_tokens
    cached = getattr(getattr(usage, "prompt_tokens_details", None), "cached_tokens", None)
    meter.cached_tokens = min(cached or meter.cached_tokens, meter.prompt_tokens)
    prices = _list_prices(model)
    if (asked := prices.get("input_cost_per_token")) is not None:
        recalled = prices.get("cache_read_input_token_cost") or asked
        meter.cost_usd = (
            (meter.prompt_tokens - meter.cached_tokens) * asked
            + meter.cached_tokens * recalled
            + meter.completion_tokens * (prices.get("output_cost_per_token") or 0)
        )


def _list_prices(model: str) -> Mapping[str, Any]:
    prefix, _, name = model.partition("/")
    bare = litellm.model_cost.get(name, {})
    return litellm.model_cost.get(model) or (bare if bare.get("litellm_provider") == prefix else {})
