"""Log formatting that keeps secrets out, whichever library wrote the line."""

import logging
import re
from collections.abc import Callable, Iterable
from typing import TypeAlias
from urllib.parse import quote

REDACTED = "[redacted]"
SILENCED = ("LiteLLM", "LiteLLM Router", "LiteLLM Proxy", "openai", "httpx", "httpcore")
"""These loggers write whole requests, and litellm's write them to stdout."""
_CREDENTIAL = re.compile(r"(?i)([?&]token=|\bbearer\s+|x-container-api-key:\s*)[^\s&\"'<]+")

Hide: TypeAlias = Callable[[Iterable[str]], None]
"""Is told secrets, to keep them out of the log."""


class RedactingFormatter(logging.Formatter):
    def __init__(self, layout: str = "%(asctime)s %(levelname)s %(name)s: %(message)s") -> None:
        super().__init__(layout)
        self._secrets: list[str] = []

    def hide(self, secrets: Iterable[str]) -> None:
        forms = {form for secret in secrets for form in (secret, quote(secret, safe=""))}
        self._secrets = sorted({*self._secrets, *forms}, key=len, reverse=True)

    def format(self, record: logging.LogRecord) -> str:
        line = _CREDENTIAL.sub(rf"\1{REDACTED}", super().format(record))
        for secret in self._secrets:
            line = line.replace(secret, REDACTED)
        return line
