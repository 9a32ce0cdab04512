"""An OpenAI-compatible model on loopback that knows the right answer, and gives it at once."""

import json
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from aiohttp import web
from aiohttp.typedefs import Handler

from rig.case_files import Values
from rig.needs import Need, Prompt
from rig.process import HOST

SENT_BACK = (
    "_step",
    "opposite",
    "exactly the value",
)  # in the hub's advice, when it wants a change said in another way
MOST_APPROVALS = 4  # in one turn
YES = {"de": "ja", "es": "sí", "fr": "oui", "nl": "ja"}


@dataclass
class Consultation:
    """What the model was asked in one turn."""

    need: Need
    prompts: list[Prompt] = field(default_factory=list)
    ms: float = 0  # the model's own time
    _called: bool = False

    @property
    def missing(self) -> list[str]:
        return self.need.missing_from(self.prompts[0]) if self.prompts else ["a prompt"]

    def answer(self, prompt: Prompt) -> str | list[tuple[str, Values]]:
        """Give words, or tools with their arguments. What the first prompt lacks is looked for, as a model would."""
        self.prompts.append(prompt)
        sent_back = self._called and any(word in prompt["messages"][-1]["content"] for word in SENT_BACK)
        if not self.need.calls or (self._called and not sent_back):
            return self.need.words
        if len(self.prompts) == 1 and (lacking := [one for one in self.missing if "." in one]):
            return [("find_devices", {"words": lacking[0].partition(".")[0].replace("_", " ")})]
        self._called = True
        devices: dict[tuple[str, str], list[str]] = {}
        for call in self.need.calls:
            arguments = json.dumps((sent_back and call.otherwise) or call.arguments)
            devices.setdefault((call.tool, arguments), []).extend(filter(None, [call.entity_id]))
        return [(tool, json.loads(text) | ({"devices": ids} if ids else {})) for (tool, text), ids in devices.items()]


@dataclass
class InstantModel:
    url: str = ""
    current: Consultation = field(default_factory=lambda: Consultation(Need([])))

    @property
    def settings(self) -> list[str]:
        """Every turn comes to the model. A cache's validator would ask it between turns."""
        return [
            "models.default=openai/instant",
            f"models.providers.openai.api_base={self.url}",
            "local_parser=false",
            "cache.action.enabled=false",
            "cache.validator.enabled=false",
        ]

    def expect(self, need: Need) -> Consultation:
        self.current = Consultation(need)
        return self.current

    async def complete(self, request: web.Request) -> web.Response:
        started, consultation = time.perf_counter(), self.current
        answer = consultation.answer(await request.json())
        if isinstance(answer, str):
            delta: Values = {"content": answer}
        else:
            functions = ({"name": tool, "arguments": json.dumps(arguments)} for tool, arguments in answer)
            calls = [
                {"index": at, "id": f"call_{len(consultation.prompts)}_{at}", "type": "function", "function": function}
                for at, function in enumerate(functions)
            ]
            delta = {"tool_calls": calls}
        head = {"id": "instant", "object": "chat.completion.chunk", "created": 1, "model": "instant"}
        chunks = (
            {"choices": [{"index": 0, "delta": {"role": "assistant", **delta}, "finish_reason": None}]},
            {"choices": [{"index": 0, "delta": {}, "finish_reason": "stop" if "content" in delta else "tool_calls"}]},
            {"choices": [], "usage": {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}},
        )
        text = "".join(f"data: {json.dumps(head | chunk)}\n\n" for chunk in chunks) + "data: [DONE]\n\n"
        consultation.ms += (time.perf_counter() - started) * 1000
        return web.Response(text=text, content_type="text/event-stream")


@asynccontextmanager
async def instant_model() -> AsyncIterator[InstantModel]:
    model = InstantModel()
    async with serving(model.complete) as model.url:
        yield model


@asynccontextmanager
async def serving(complete: Handler) -> AsyncIterator[str]:
    """Give the address of a model that answers in this way."""
    app = web.Application()
    app.router.add_post("/v1/chat/completions", complete)
    runner = web.AppRunner(app, access_log=None)
    await runner.setup()
    try:
        await web.TCPSite(runner, HOST, 0).start()
        yield f"http://{HOST}:{runner.addresses[0][1]}/v1"
    finally:
        await runner.cleanup()
