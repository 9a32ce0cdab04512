"""The wizard's form for model providers, read as accounts."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

from agenthub.core.errors import InvalidInputError
from agenthub.llm.accounts import HOSTED, PROVIDERS, Account
from agenthub.web.pages import Fault

_FIELDS: Mapping[str, Mapping[str, str]] = {
    **{provider: {"api_key": f"{provider}_key", "model": f"{provider}_model"} for provider in HOSTED},
    "ollama": {"url": "ollama_url", "model": "ollama_model"},
    "custom_openai": {
        **{part: f"custom_provider_{part}" for part in ("name", "url", "model")},
        "api_key": "custom_provider_key",
        "extra_headers": "custom_provider_headers",
    },
}
"""For each provider, the form's names for the parts of an account."""


def filled_in(form: Mapping[str, str]) -> list[str]:
    """Name the providers for which something was typed. An empty object of headers is nothing."""
    return [
        one for one in PROVIDERS if any(form.get(name, "").strip() not in ("", "{}") for name in _FIELDS[one].values())
    ]


def account_in(form: Mapping[str, str], provider: str) -> Account:
    typed = {part: form.get(name, "").strip() for part, name in _FIELDS.get(provider, {}).items()}
    return Account(
        provider=provider,
        api_key=typed.get("api_key"),
        url=typed.get("url"),
        headers=_headers(typed.get("extra_headers", "")),
        name=typed.get("name"),
        model=typed.get("model"),
    )


def candidate_in(form: Mapping[str, str]) -> Account:
    """Read the provider to test: from the form's own fields, or from `api_key`, `url` and `model`."""
    account = account_in(form, form.get("provider", ""))
    return replace(
        account,
        api_key=form.get("api_key") or account.api_key,
        url=form.get("url") or account.url,
        model=form.get("model") or account.model,
    )


@contextmanager
def naming_fields(provider: str) -> Iterator[None]:
    """Let a refusal name the field as the form does."""
    try:
        yield
    except InvalidInputError as error:
        fault = Fault.of(error)
        if name := _FIELDS[provider].get(fault.field or ""):
            raise InvalidInputError(f"{name}: {fault.text}") from error
        raise


def _headers(text: str) -> dict[str, str] | None:
    """People type one header as it is sent, and programs give any number as JSON."""
    if one := re.fullmatch(r"([\w-]+) *: *(.+)", text, re.ASCII):
        return {one[1]: one[2]}
    try:
        headers = json.loads(text or "null")
    except (ValueError, RecursionError):
        headers = text
    if headers is None or (isinstance(headers, dict) and all(isinstance(one, str) for one in headers.values())):
        return headers
    raise InvalidInputError("extra_headers: write a name, a colon and a value, such as X-Team: home")
