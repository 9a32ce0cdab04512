"""Has a model write a text, or data of a given shape. It gets no tools, so nothing that it reads can make it act."""

import asyncio
import json
from collections.abc import Callable, Mapping
from contextlib import suppress

from pydantic import JsonValue

from agenthub.config.models import ModelsConfig
from agenthub.core.errors import BudgetError, InvalidInputError, LocalOnlyError, NoModelError
from agenthub.core.plan import Model
from agenthub.llm.messages import Failure, Message, ModelError, Prompt
from agenthub.llm.models import Models
from agenthub.mcp_client.schemas import checker
from agenthub.wording.markup import without_thoughts

MOST_TOKENS = 4000
_TEXT = "You have no tools, and cannot see or change anything in the home. Write only what is asked for."
_DATA = "Answer with one JSON object and nothing else. It must fit this JSON schema: {schema}"
_AGAIN = "That does not fit the schema: {fault}. Answer again, with only the JSON object."


class Correction(Model):
    """An earlier answer, and what was wrong with it."""

    answer: str
    fault: str


class Generated(Model):
    text: str
    data: dict[str, JsonValue] | None = None
    """The object in the text, if a structure was asked for and there is one."""
    fits: bool = True


async def generate(
    instructions: str,
    *,
    background: str,
    structure: dict[str, JsonValue] | None,
    correction: Correction | None,
    models: Models,
    config: ModelsConfig,
) -> Generated:
    if config.local_only:
        raise LocalOnlyError("Local-only mode is on, so no model is asked.")
    if not models.has(None):
        raise NoModelError("The hub has no default model.")
    fits = None if structure is None else _checker(structure)
    shape = _DATA.format(schema=json.dumps(structure, ensure_ascii=False)) if fits else ""
    messages = [Message("system", "\n".join(filter(None, (background, _TEXT, shape)))), Message("user", instructions)]
    if correction:
        messages += [Message("assistant", correction.answer), Message("user", _AGAIN.format(fault=correction.fault))]
    deadline = asyncio.get_running_loop().time() + config.deadline_s
    prompt = Prompt(messages=tuple(messages), max_tokens=MOST_TOKENS, timeout_s=config.deadline_s, deadline=deadline)
    try:
        completion = await models.complete(prompt, [])
    except ModelError as error:
        if error.failure is Failure.BUDGET:
            raise BudgetError(str(error)) from error
        raise
    if completion.truncated or not (text := without_thoughts(completion.text).strip()):
        raise ModelError(Failure.CUT, f"The answer was empty, or longer than {MOST_TOKENS} tokens.")
    if fits is None:
        return Generated(text=text)
    data = _object_in(text)
    return Generated(text=text, data=data, fits=data is not None and fits(data))


def _checker(structure: dict[str, JsonValue]) -> Callable[[Mapping[str, JsonValue]], bool]:
    try:
        return checker(structure)
    except ValueError as error:
        raise InvalidInputError(f"structure: {error}") from error


def _object_in(text: str) -> dict[str, JsonValue] | None:
    """Models put a fence or a sentence around it, and write null for a field that they mean to leave out."""
    with suppress(ValueError, RecursionError):
        found = json.loads(text[text.index("{") : text.rindex("}") + 1], parse_constant=lambda _: None)
        return {key: value for key, value in found.items() if value is not None}
    return None
