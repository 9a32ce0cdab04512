"""Who may use the wizard: whoever has its code, the admin token or a session, and nobody once it is finished."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import TypeAlias

from fastapi import Request, Response
from pydantic import TypeAdapter, ValidationError

from agenthub.access.setup import Setup
from agenthub.api.access import Gate, address_of
from agenthub.api.browser import SETUP_COOKIE, is_signed_in, media_type, refuse_forgery, set_cookie
from agenthub.api.catalogue import Route
from agenthub.core.errors import ForbiddenError, HubError, InvalidInputError, UnauthenticatedError
from agenthub.core.principal import Permission
from agenthub.web.pages import HOME, SETUP, USE_THE_PANEL, check_form, read_form, redirect, render

Form: TypeAlias = Mapping[str, str]


@dataclass(frozen=True)
class WizardGate:
    setup: Setup
    gate: Gate

    def route(self, method: str, path: str, handler: Callable[[Request, Form], Awaitable[Response]]) -> Route:
        async def guarded(request: Request) -> Response:
            if await self.setup.is_finished():
                if method == "GET":
                    return redirect(request, HOME)
                return await _refusal(request, ForbiddenError("The set-up is finished, so the wizard is closed."))
            form = await _fields(request)
            try:
                by_code = await self._admit(request, form)
            except HubError as error:
                return await _refusal(request, error, asks_for_code=not self.setup.is_addon)
            try:
                self._check_origin(request, form)
            except HubError as error:
                return await _refusal(request, error)
            response = await handler(request, form)
            if by_code and not await self.setup.is_finished():
                set_cookie(request, response, SETUP_COOKIE, await self.setup.sessions.start())
            return response

        guarded.__doc__ = handler.__doc__
        return Route(method, path, None, guarded)

    async def _admit(self, request: Request, form: Form) -> bool:
        """Tell whether it was the code that let the request in."""
        if self.gate.keyring.identify(request):
            self.gate.keyring.admit(request, Permission.ADMIN)
            return False
        cookie = request.cookies.get(SETUP_COOKIE, "")
        if await self.setup.sessions.expiry(cookie) or await is_signed_in(request, self.gate.sessions):
            return False
        if self.setup.is_addon:
            raise ForbiddenError(USE_THE_PANEL)
        if not (code := form.get("code") or request.query_params.get("code")):
            raise UnauthenticatedError("Enter the code from the hub's log first.")
        self.setup.check_code(code, address_of(request))
        return True

    def _check_origin(self, request: Request, form: Form) -> None:
        if request.method != "POST" or self.gate.keyring.identify(request):
            return
        if _is_json(request):
            refuse_forgery(request)
        else:
            check_form(request, form)


def wants_page(request: Request) -> bool:
    """The tests answer a script in JSON, and a browser without scripts with a page."""
    return "/setup/test/" not in request.scope["path"] or "text/html" in request.headers.get("accept", "")


async def _refusal(request: Request, error: HubError, *, asks_for_code: bool = False) -> Response:
    if not wants_page(request):
        raise error
    if not asks_for_code:
        return await render(request, "refused.html", error)
    # The first visit is no fault.
    is_welcome = isinstance(error, UnauthenticatedError) and request.scope["path"].endswith(("/setup", SETUP))
    return await render(request, "setup/code.html", None if is_welcome and request.method == "GET" else error)


def _is_json(request: Request) -> bool:
    return media_type(request) == "application/json"


async def _fields(request: Request) -> Form:
    if not _is_json(request):
        return await read_form(request)
    try:
        body = TypeAdapter(dict[str, str | None]).validate_json(await request.body())
    except ValidationError as error:
        raise InvalidInputError("Send a form, or a JSON object of strings.") from error
    return {name: value for name, value in body.items() if value}
