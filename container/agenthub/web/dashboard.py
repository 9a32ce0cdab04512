"""The dashboard: its frame, and who may see it."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from fastapi import Request, Response

from agenthub.access.account import Account
from agenthub.access.setup import Setup
from agenthub.api.browser import is_signed_in, visitor_of
from agenthub.api.catalogue import Route
from agenthub.config.pairing import Pairing
from agenthub.core.errors import ForbiddenError, HomeUnreachableError, NotFoundError
from agenthub.home.link import HomeLink, Speaker
from agenthub.web.pages import HOME, LOGIN, SETUP, USE_THE_PANEL, redirect, render
from agenthub.web.sitemap import PAGES, Page


@dataclass(frozen=True)
class Dashboard:
    account: Account
    setup: Setup
    pairing: Pairing
    link: HomeLink

    def routes(self) -> list[Route]:
        return [
            *(Route("GET", path, None, self.home) for path in ("/", HOME)),
            Route("GET", f"{HOME}/{{where:path}}", None, self.page),
        ]

    async def home(self, request: Request) -> Response:
        """The first page, with what is still to do in Home Assistant; or the way to the wizard or to signing in."""
        if detour := await self._detour(request):
            return detour
        if not await self.setup.is_finished():
            return redirect(request, SETUP)
        home = None
        if not self.link.problem:
            with suppress(HomeUnreachableError):
                home = await self.link.enter(Speaker(None, "dashboard"))
        return await render(
            request,
            "home.html",
            problem=None if home else self.link.problem or "Home Assistant is not answering.",
            has_integration=home and home.is_bridged,
            **pairing_advice(request, self.pairing),
            **await self._frame(request, PAGES["home"], PAGES["home"].first),
        )

    async def page(self, request: Request, where: str) -> Response:
        """One section of the dashboard. Its scripts fill it from the admin API."""
        name, _, section = where.strip("/").partition("/")
        if name in ("", "home") and section in ("", PAGES["home"].first):
            return await self.home(request)
        if detour := await self._detour(request, next=f"{HOME}/{where}?{request.url.query}".removesuffix("?")):
            return detour
        if (page := PAGES.get(name)) is None or (section := section or page.first) not in page.sections:
            return await render(request, "closed.html", NotFoundError("There is no such page."))
        return await render(request, "frame.html", **await self._frame(request, page, section))

    async def _detour(self, request: Request, **query: str) -> Response | None:
        if await is_signed_in(request, self.account.sessions):
            return None
        if await self.account.username():
            return redirect(request, LOGIN, **query)
        if self.setup.is_addon:
            return await render(request, "closed.html", ForbiddenError(USE_THE_PANEL))
        return redirect(request, SETUP)

    async def _frame(self, request: Request, page: Page, section: str) -> dict[str, Any]:
        return {
            "pages": PAGES.values(),
            "page": page,
            "section": section,
            "zone": self.link.index.locale.time_zone if self.link.index else "UTC",
            "username": await self.account.username(),
            "visitor": visitor_of(request),
        }


def pairing_advice(request: Request, pairing: Pairing) -> dict[str, object]:
    """Give what the list of things to do in Home Assistant needs."""
    return {
        "hub_url": f"{request.url.scheme}://{request.url.netloc}",
        "is_loopback": request.url.hostname in ("localhost", "127.0.0.1", "::1"),
        "is_addon": bool(pairing.environment.supervisor_url),
        "key_is_variable": bool(pairing.environment.api_key),
    }
