"""Who is signed in, signing out, and changing the password."""

from datetime import UTC, datetime
from typing import Literal

from fastapi import Request, Response
from pydantic import ConfigDict

from agenthub.access.account import Account
from agenthub.api.access import SESSION, address_of
from agenthub.api.admin.wire import Body, Done, View, admin
from agenthub.api.browser import SESSION_COOKIE, session_of, set_cookie, visitor_of
from agenthub.api.catalogue import Route, credential_of


class SignedIn(View):
    method: Literal["session", "token", "ingress"]
    username: str | None = None
    expires_at: datetime | None = None


class PasswordChange(Body):
    model_config = ConfigDict(str_strip_whitespace=False)

    current_password: str
    new_password: str


def session_routes(account: Account) -> list[Route]:
    async def signed_in(request: Request) -> SignedIn:
        """Tell who is signed in, and until when."""
        if credential_of(request) is not SESSION:
            return SignedIn(method="token")
        if visitor := visitor_of(request):
            return SignedIn(method="ingress", username=visitor.name)
        expiry = await account.sessions.expiry(session_of(request))
        expires_at = datetime.fromtimestamp(expiry, UTC) if expiry else None
        return SignedIn(method="session", username=await account.username(), expires_at=expires_at)

    async def sign_out(request: Request, response: Response) -> Done:
        """End this session."""
        await account.sessions.end(session_of(request))
        set_cookie(request, response, SESSION_COOKIE, "")
        return Done()

    async def change_password(body: PasswordChange, request: Request) -> Done:
        """Change the password, and end every other session."""
        await account.change_password(
            body.current_password, body.new_password, address_of(request), keep=session_of(request)
        )
        return Done()

    return [
        admin("GET", "/session", signed_in),
        admin("DELETE", "/session", sign_out),
        admin("POST", "/password", change_password),
    ]
