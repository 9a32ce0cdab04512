"""Model providers."""

from dataclasses import asdict

from pydantic import AliasChoices, Field

from agenthub.api.admin.pairing import Failed
from agenthub.api.admin.wire import Body, Done, View, admin
from agenthub.api.catalogue import Route
from agenthub.core.errors import InvalidInputError, NotFoundError, RejectedError
from agenthub.llm.accounts import Account, Accounts, Standing


class Providers(View):
    providers: dict[str, Standing]


class Provider(View):
    provider: str
    configured: bool
    url: str | None
    name: str | None
    has_key: bool
    header_names: tuple[str, ...]


class Configured(View):
    providers: list[str]
    configured: list[str]


class AccountFields(Body):
    echoed = ("configured", "has_key", "header_names")
    provider: str = ""
    api_key: str | None = None
    url: str | None = Field(default=None, validation_alias=AliasChoices("url", "base_url"))
    extra_headers: dict[str, str] | None = None
    name: str | None = Field(default=None, max_length=64)
    model: str | None = Field(default=None, description="Saving makes it the default model")

    def account(self, provider: str) -> Account:
        return Account(
            provider=provider,
            api_key=self.api_key,
            url=self.url,
            headers=self.extra_headers,
            name=self.name,
            model=self.model,
        )


class Saved(Done):
    provider: str


class Answered(Saved):
    model: str


def provider_routes(accounts: Accounts) -> list[Route]:
    async def list_providers() -> Providers:
        """Every provider that can be set up. Keys are never given."""
        return Providers(providers=await accounts.standings())

    async def list_configured() -> Configured:
        """The ids of all providers, and of those that are set up."""
        standings = await accounts.standings()
        return Configured(providers=[*standings], configured=[key for key, one in standings.items() if one.configured])

    async def get_provider(provider: str) -> Provider:
        """One provider."""
        try:
            provider = accounts.provider(provider)
        except RejectedError as error:
            raise NotFoundError(str(error)) from error
        standing = (await accounts.standings())[provider]
        return Provider.model_validate({"provider": provider, **asdict(standing)})

    async def put_provider(provider: str, body: AccountFields) -> Saved:
        """Store a provider's key, address or headers. What is left out stays as it is."""
        await accounts.save(body.account(provider))
        return Saved(provider=accounts.provider(provider))

    async def put_named(body: AccountFields) -> Saved:
        """As for one provider, which the body names."""
        return await put_provider(body.provider, body)

    async def delete_provider(provider: str) -> Done:
        """Forget a provider and its key, and stop using its models."""
        await accounts.remove(provider)
        return Done()

    async def test_provider(body: AccountFields) -> Answered | Failed:
        """Ask a model for one word with these values, and store nothing."""
        try:
            model = await accounts.try_out(body.account(body.provider))
        except (RejectedError, InvalidInputError) as error:
            return Failed(detail=str(error))
        return Answered(provider=accounts.provider(body.provider), model=model)

    return [
        admin("GET", "/llm-providers", list_providers),
        admin("PUT", "/llm-providers", put_named),
        admin("GET", "/llm-providers/configured", list_configured),
        admin("POST", "/llm-providers/test", test_provider),
        admin("GET", "/llm-providers/{provider}", get_provider),
        admin("PUT", "/llm-providers/{provider}", put_provider),
        admin("DELETE", "/llm-providers/{provider}", delete_provider),
    ]
