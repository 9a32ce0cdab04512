"""Who may come in, and how often."""

import hmac
import time
from collections import OrderedDict
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from starlette.requests import HTTPConnection, Request

from agenthub.access.sessions import Sessions
from agenthub.access.throttle import MOST_ADDRESSES
from agenthub.api.browser import is_signed_in, refuse_forgery
from agenthub.core.errors import RateLimitedError, UnauthenticatedError, WrongKeyError
from agenthub.core.principal import Credential, Permission

CONVERSATION_KEY = Credential(
    name="key",
    permissions=frozenset({Permission.CONVERSE, Permission.INTEGRATION, Permission.APPROVE}),
    role="integration",
    label="Conversation key",
)
ADMIN_TOKEN = Credential(name="admin", permissions=frozenset(Permission), role="admin", label="Admin token")
SESSION = Credential(name="admin", permissions=frozenset(Permission), role="admin", label="Dashboard")


class Keyring:
    def __init__(self) -> None:
        self._credentials: dict[bytes, Credential] = {}

    def hold(self, credentials: Mapping[str, Credential]) -> None:
        """Take these keys in place of the earlier ones."""
        self._credentials = {secret.encode(): credential for secret, credential in credentials.items()}

    def admit(self, connection: HTTPConnection, permission: Permission) -> Credential:
        credential = self.identify(connection)
        if credential is None:
            raise UnauthenticatedError("Send the API key in the header `Authorization: Bearer <key>`.")
        credential.require(permission)
        return credential

    def identify(self, connection: HTTPConnection) -> Credential | None:
        """Return None if no key was sent, and raise WrongKeyError if a wrong one was."""
        scheme, _, bearer = _header(connection, "authorization").partition(b" ")
        given = (bearer.strip() if scheme.lower() == b"bearer" else b"") or _header(connection, "x-container-api-key")
        if not given and connection.scope["type"] == "websocket":
            given = connection.query_params.get("token", "").encode().strip()
        if not given:
            return None
        for secret, credential in self._credentials.items():
            if hmac.compare_digest(secret, given):
                return credential
        raise WrongKeyError("The API key is wrong." if self._credentials else "The hub has no API key yet.")


@dataclass(frozen=True)
class Gate:
    """Admits a request by its key, or else by its session. A turn never waits for the database here."""

    keyring: Keyring
    sessions: Sessions

    async def admit(self, request: Request, permission: Permission) -> Credential:
        if credential := self.keyring.identify(request):
            credential.require(permission)
            return credential
        if not await is_signed_in(request, self.sessions):
            raise UnauthenticatedError(
                "Send a key or token in the header `Authorization: Bearer <key>`, or sign in at /dashboard/login."
            )
        refuse_forgery(request)
        return SESSION


def _header(connection: HTTPConnection, name: str) -> bytes:
    """Give the bytes that were sent: clients write UTF-8, and the server reads it as Latin-1."""
    return connection.headers.get(name, "").encode("latin-1").strip()


class RateLimit:
    """A bucket for each address, which holds one minute's allowance and refills evenly."""

    def __init__(self, per_minute: Callable[[], int]) -> None:
        self._per_minute = per_minute
        self._buckets: OrderedDict[str, tuple[float, float]] = OrderedDict()

    def spend(self, connection: HTTPConnection) -> None:
        address, now, per_minute = address_of(connection), time.monotonic(), self._per_minute()
        left, then = self._buckets.get(address, (per_minute, now))
        left = min(per_minute, left + (now - then) * per_minute / 60)
        if left < 1:
            raise RateLimitedError(
                f"More than {per_minute} turns a minute from one address.", (1 - left) * 60 / per_minute
            )
        self._buckets[address] = left - 1, now
        self._buckets.move_to_end(address)
        if len(self._buckets) > MOST_ADDRESSES:
            self._buckets.popitem(last=False)


def address_of(connection: HTTPConnection) -> str:
    return connection.client.host if connection.client else ""
