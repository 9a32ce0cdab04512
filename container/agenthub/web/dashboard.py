"""The dashboard: the hub's state, and the password."""

from contextlib import suppress
from dataclasses import dataclass

from fastapi import Request, Response

from agenthub.access.account import Account
from agenthub.access.setup import Setup
from agenthub.api.access import address_of
from agenthub.api.browser import is_signed_in, session_of, visitor_of
from agenthub.api.catalogue import Route
from agenthub.config.pairing import Pairing
from agenthub.core.errors import ForbiddenError, HomeUnreachableError, HubError
from agenthub.home.link import HomeLink, Speaker
from agenthub.web.pages import HOME, LOGIN, SETUP, USE_THE_PANEL, check_form, confirmed, read_form, redirect, render


@dataclass(frozen=True)
class Dashboard:
    account: Account
    setup: Setup
    pairing: Pairing
    link: HomeLink

    def routes(self) -> list[Route]:
        return [
            *(Route("GET", path, None, self.page) for path in ("/", HOME, f"{HOME}/")),
            Route("POST", "/dashboard/password", None, self.change_password),
        ]

    async def page(self, request: Request) -> Response:
        """Show the hub's state, or lead to the wizard or to signing in."""
        if detour := await self._detour(request):
            return detour
        return await self._render(request) if await self.setup.is_finished() else redirect(request, SETUP)

    async def change_password(self, request: Request) -> Response:
        """Change the password, and end every other session."""
        if detour := await self._detour(request):
            return detour
        form = await read_form(request)
        try:
            check_form(request, form)
            current, new = form.get("current_password", ""), confirmed(form, "new_password")
            await self.account.change_password(current, new, address_of(request), keep=session_of(request))
        except HubError as error:
            return await self._render(request, error)
        return redirect(request, HOME, changed="password")

    async def _detour(self, request: Request) -> Response | None:
        if await is_signed_in(request, self.account.sessions):
            return None
        if await self.account.username():
            return redirect(request, LOGIN)
        if self.setup.is_addon:
            return await render(request, "closed.html", ForbiddenError(USE_THE_PANEL))
        return redirect(request, SETUP)

    async def _render(self, request: Request, error: HubError | None = None) -> Response:
        home, paired = None, await self.pairing.read()
        if not self.link.problem:
            with suppress(HomeUnreachableError):
                home = await self.link.enter(Speaker(None, "dashboard"))
        return await render(
            request,
            "dashboard.html",
            error,
            username=await self.account.username(),
            visitor=visitor_of(request),
            ha_url=paired.url,
            problem=None if home else self.link.problem or "Home Assistant is not answering.",
            has_integration=home and home.is_bridged,
            model=self.setup.model,
            password_changed=request.query_params.get("changed") == "password",
            **pairing_advice(request, self.pairing),
        )


def pairing_advice(request: Request, pairing: Pairing) -> dict[str, object]:
    """Give what the list of things to do in Home Assistant needs."""
    return {
        "hub_url": f"{request.url.scheme}://{request.url.netloc}",
        "is_loopback": request.url.hostname in ("localhost", "127.0.0.1", "::1"),
        "is_addon": bool(pairing.environment.supervisor_url),
        "key_is_variable": bool(pairing.environment.api_key),
    }
