"""How this hub was installed, what to say to it first, and its backup."""

import asyncio
from collections.abc import Callable, Iterator
from pathlib import Path

from fastapi import Request
from fastapi.responses import StreamingResponse
from pydantic import ConfigDict, Field

from agenthub.access.account import Account
from agenthub.api.access import SESSION, address_of
from agenthub.api.admin.wire import Body, View, admin, home_of
from agenthub.api.catalogue import Route, credential_of
from agenthub.config.environment import Environment
from agenthub.core.errors import ConflictError
from agenthub.insights.examples import Examples, examples
from agenthub.runs.turns import Turns

_SETTLING = ("ha_url", "ha_token", "api_key", "admin_token", "llm_model")


class Installation(View):
    is_addon: bool
    data_dir: Path
    settled: list[str]
    """What a variable or the add-on has set, and so cannot be changed here."""


class BackupRequest(Body):
    model_config = ConfigDict(str_strip_whitespace=False)

    passphrase: str = Field(pattern=r"\S", min_length=12, max_length=1024)
    current_password: str = Field(default="", description="The administrator's. The admin token needs none")


def installation_routes(environment: Environment, turns: Turns) -> list[Route]:
    async def installation() -> Installation:
        """Whether this is the add-on, and what cannot be changed here."""
        return Installation(
            is_addon=bool(environment.supervisor_url),
            data_dir=environment.data_dir,
            settled=[name for name in _SETTLING if getattr(environment, name)],
        )

    async def list_examples() -> Examples:
        """Harmless sentences about this home's devices, each of which works with no model."""
        return await examples(turns, await home_of(turns.link))

    return [admin("GET", "/installation", installation), admin("GET", "/examples", list_examples)]


def backup_routes(
    environment: Environment, account: Account, pack: Callable[[Path, str], Iterator[bytes]]
) -> list[Route]:
    packing = asyncio.Lock()

    async def backup(body: BackupRequest, request: Request) -> StreamingResponse:
        """Give the whole backup, encrypted with a passphrase."""
        if environment.supervisor_url:
            raise ConflictError("The add-on is part of Home Assistant's own backups. Make one there.")
        # It holds every secret, which a browser that was left signed in must not give away.
        if credential_of(request) is SESSION:
            await account.confirm(body.current_password, address_of(request))
        async with packing:
            pieces = await asyncio.to_thread(pack, environment.data_dir, body.passphrase)
        headers = {"Cache-Control": "no-store", "Content-Disposition": 'attachment; filename="agenthub.backup"'}
        return StreamingResponse(pieces, media_type="application/octet-stream", headers=headers)

    return [admin("POST", "/backup", backup)]
