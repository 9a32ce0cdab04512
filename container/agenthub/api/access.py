"""Who may come in, and how often."""

import hmac
import time
from collections import OrderedDict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

from starlette.requests import HTTPConnection, Request

from agenthub.access.audit import Audit
from agenthub.access.sessions import Sessions
from agenthub.access.throttle import MOST_ADDRESSES
from agenthub.access.tokens import PREFIX, Tokens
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
    def __init__(self, tokens: Tokens) -> None:
        self._tokens = tokens
        self._credentials: dict[bytes, Credential] = {}
        self._watchers: dict[Callable[[], None], HTTPConnection] = {}

    def hold(self, credentials: Mapping[str, Credential]) -> None:
        """Take these keys in place of the earlier ones."""
        self._credentials = {secret.encode(): credential for secret, credential in credentials.items()}
        self.review()

    @contextmanager
    def watching(self, connection: HTTPConnection, withdrawn: Callable[[], None]) -> Iterator[None]:
        """In this block, `withdrawn` is called if the connection's key is replaced or its token revoked."""
        self._watchers[withdrawn] = connection
        try:
            yield
        finally:
            del self._watchers[withdrawn]

    def review(self) -> None:
        for withdrawn, connection in [*self._watchers.items()]:
            try:
                self.identify(connection)
            except WrongKeyError:
                withdrawn()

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
        if named := self._tokens.find(given):
            return named
        if given.startswith(PREFIX.encode()):
            raise WrongKeyError("This token is wrong, or has been revoked.")
        raise WrongKeyError("The API key is wrong." if self._credentials else "The hub has no API key yet.")


@dataclass(frozen=True)
class Gate:
    """Admits a request by its key, or else by its session. A turn never waits for the database here."""

    keyring: Keyring
    sessions: Sessions
    audit: Audit

    async def admit(self, request: Request, permission: Permission) -> Credential:
        (credential := await self.identify(request)).require(permission)
        return credential

    async def identify(self, request: Request) -> Credential:
        if credential := self.keyring.identify(request):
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
