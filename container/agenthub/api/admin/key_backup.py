"""The key that the secrets are encrypted with, for keeping elsewhere."""

from collections.abc import Awaitable, Callable

from fastapi import Response
from pydantic import ConfigDict, Field

from agenthub.api.admin.wire import Body, Done, admin
from agenthub.api.catalogue import Route


class PlainKey(Done):
    key: str
    warning: str = "With a copy of the database, this key opens every stored secret. Keep the two apart."


class WrappedKey(Done):
    encrypted_key: str
    warning: str = "Without the passphrase this key is lost. `agenthub restore-key` puts it back."


class Wrapping(Body):
    model_config = ConfigDict(str_strip_whitespace=False)

    passphrase: str = Field(pattern=r"\S", max_length=1024)


def key_backup_routes(export_key: Callable[[str | None], Awaitable[str]]) -> list[Route]:
    async def plain(response: Response) -> PlainKey:
        """Give the key as it is."""
        response.headers["Cache-Control"] = "no-store"
        return PlainKey(key=await export_key(None))

    async def wrapped(body: Wrapping) -> WrappedKey:
        """Give the key, encrypted with a passphrase."""
        return WrappedKey(encrypted_key=await export_key(body.passphrase))

    return [admin("GET", "/fernet-key-backup", plain), admin("POST", "/fernet-key-backup", wrapped)]
