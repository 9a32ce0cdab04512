"""Making and revoking named tokens."""

from datetime import UTC, datetime

from fastapi import Response
from pydantic import Field

from agenthub.access.home_users import user_names
from agenthub.access.roles import ROLES, Role
from agenthub.access.tokens import Token, Tokens
from agenthub.api.admin.wire import Body, Done, View, admin
from agenthub.api.catalogue import Route
from agenthub.core.errors import InvalidInputError
from agenthub.core.principal import Permission
from agenthub.home.link import HomeLink


class NewToken(Body):
    name: str = Field(min_length=1, max_length=64, pattern=r"^[^\x00-\x1f]*$")
    role: Role
    user_id: str | None = Field(default=None, max_length=255, description="It then always speaks as this user")


class TokenView(View):
    id: str
    name: str
    role: Role
    user_id: str | None
    user_name: str | None
    created_at: datetime
    last_used_at: datetime | None

    @classmethod
    def of(cls, token: Token) -> "TokenView":
        return TokenView(
            id=token.id,
            name=token.name,
            role=token.role,
            user_id=token.user_id,
            user_name=token.user_name,
            created_at=datetime.fromtimestamp(token.created_at, UTC),
            last_used_at=datetime.fromtimestamp(token.last_used_at, UTC) if token.last_used_at else None,
        )


class MadeToken(TokenView):
    token: str = Field(description="It is shown this once")


class RoleView(View):
    id: Role
    title: str
    description: str
    permissions: list[Permission]


class TokenList(View):
    tokens: list[TokenView]
    roles: list[RoleView]


class HomeUser(View):
    id: str
    name: str


def token_routes(tokens: Tokens, link: HomeLink) -> list[Route]:
    async def list_tokens() -> TokenList:
        """List the tokens, and the roles that one can have."""
        roles = [
            RoleView(id=role, title=one.title, description=one.description, permissions=sorted(one.permissions))
            for role, one in ROLES.items()
        ]
        return TokenList(tokens=[TokenView.of(one) for one in tokens.all()], roles=roles)

    async def list_users() -> list[HomeUser]:
        """List the users of Home Assistant to whom a token can be bound."""
        return [HomeUser(id=key, name=name) for key, name in (await user_names(link)).items()]

    async def create(body: NewToken, response: Response) -> MadeToken:
        """Make a token."""
        user_name = (await user_names(link)).get(body.user_id) if body.user_id else None
        if body.user_id and not user_name:
            raise InvalidInputError("user_id: Home Assistant has no such user")
        token, secret = await tokens.create(body.name, body.role, body.user_id or None, user_name)
        response.headers["Cache-Control"] = "no-store"
        return MadeToken(**dict(TokenView.of(token)), token=secret)

    async def revoke(token_id: str) -> Done:
        """Revoke a token.

        Its open sockets and streams are closed.
        """
        await tokens.revoke(token_id)
        return Done()

    return [
        admin("GET", "/tokens", list_tokens),
        admin("GET", "/tokens/users", list_users),
        admin("POST", "/tokens", create, status=201),
        admin("DELETE", "/tokens/{token_id}", revoke),
    ]
