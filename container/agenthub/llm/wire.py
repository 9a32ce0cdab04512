"""Prompts and answers in the chat format that litellm takes and gives."""

import json
import secrets
from dataclasses import dataclass, field, replace
from typing import Any

from agenthub.llm.messages import Completion, Message, Prompt, ToolCall


def parameters_of(prompt: Prompt) -> dict[str, Any]:
    tools = [
        {
            "type": "function",
            # A copy, because litellm edits schemas in place.
            "function": {"name": tool.name, "description": tool.description, "parameters": _copy(tool.parameters)},
        }
        for tool in prompt.tools
    ]
    parameters = {
        "messages": [_message(message) for message in prompt.messages],
        "tools": tools or None,
        "temperature": prompt.temperature,
        "max_tokens": prompt.max_tokens,
        "reasoning_effort": prompt.reasoning_effort,
    }
    return {name: value for name, value in parameters.items() if value is not None}


def _copy(schema: object) -> object:
    return json.loads(json.dumps(schema, default=dict))


def _message(message: Message) -> dict[str, Any]:
    fields: dict[str, Any] = {"role": message.role, "content": message.content}
    if message.images:
        images = ({"type": "image_url", "image_url": {"url": url}} for url in message.images)
        fields["content"] = [{"type": "text", "text": message.content}, *images]
    if message.tool_call_id:
        fields["tool_call_id"] = message.tool_call_id
    if message.tool_calls:
        fields["tool_calls"] = [
            {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": _object(call.arguments)}}
            for call in message.tool_calls
        ]
    return fields


def _object(arguments: str) -> str:
    """Providers refuse a whole conversation in which a model once wrote broken arguments."""
    try:
        return arguments if isinstance(json.loads(arguments), dict) else "{}"
    except (ValueError, RecursionError):
        return "{}"


@dataclass
class PartialAnswer:
    """An answer, put together from a stream's chunks."""

    finish_reason: str | None = None
    _text: list[str] = field(default_factory=list)
    _calls: list[ToolCall] = field(default_factory=list)
    _places: dict[int, int] = field(default_factory=dict)
    """From a call's index in the stream to its place in `_calls`."""

    @property
    def has_calls(self) -> bool:
        return bool(self._calls)

    def add(self, choice: Any) -> str:
        """Take in one chunk's choice, and return its text."""
        self.finish_reason = choice.finish_reason or self.finish_reason
        for fragment in choice.delta.tool_calls or ():
            self._add_call(fragment.index, fragment.id, fragment.function.name, fragment.function.arguments)
        self._text.append(text := choice.delta.content or "")
        return text

    def _add_call(self, index: int, call_id: str | None, name: str | None, arguments: str | None) -> None:
        place = self._places.get(index)
        # Some servers give every call the same index.
        if place is None or (name and call_id and call_id != self._calls[place].id):
            place = self._places[index] = len(self._calls)
            self._calls.append(ToolCall(call_id or f"call_{secrets.token_hex(6)}", "", ""))
        call = self._calls[place]
        self._calls[place] = replace(call, name=call.name or name or "", arguments=call.arguments + (arguments or ""))

    def completion(self) -> Completion:
        truncated = self.finish_reason == "length"
        # No arguments mean an empty object, unless the answer was cut off before them.
        calls = (call if call.arguments or truncated else replace(call, arguments="{}") for call in self._calls)
        return Completion(text="".join(self._text), tool_calls=tuple(calls), truncated=truncated)
