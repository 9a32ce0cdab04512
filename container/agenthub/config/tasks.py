"""Settings for background tasks, and where their callbacks may go."""

import re
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field

from agenthub.core.plan import Model

_HOST = re.compile(r"(\w[\w.-]*|\[[0-9a-f:.]+\])(:\d+)?")


def _host(typed: str) -> str:
    """Reduce a host, or an address as people paste it, to `host` or `host:port`."""
    typed = typed.strip()
    parts = urlsplit(typed if "://" in typed else f"//{typed}")
    if not _HOST.fullmatch(host := parts.netloc.lower()) or parts.port == 0:
        raise ValueError("must be a host such as example.com or 192.168.1.5:8123, with no wildcard or password")
    return host


class TasksConfig(Model):
    at_once: int = Field(default=2, ge=1, le=16, description="How many tasks run at a time; the others wait in line")
    pause_timeout_s: float = Field(
        default=86_400, gt=0, le=30 * 86_400, description="How long a task's question waits for its answer"
    )
    callback_hosts: tuple[Annotated[str, AfterValidator(_host)], ...] = Field(
        default=(), description="The only hosts that a task may call back; one with a port allows only that port"
    )
