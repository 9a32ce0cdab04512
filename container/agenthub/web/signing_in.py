"""Signing in and out."""

from dataclasses import dataclass

from fastapi import Request, Response

from agenthub.access.account import Account
from agenthub.api.access import address_of
from agenthub.api.browser import SESSION_COOKIE, local_path, session_of, set_cookie
from agenthub.api.catalogue import Route
from agenthub.core.errors import HubError
from agenthub.web.pages import HOME, LOGIN, SETUP, check_form, read_form, redirect, render


@dataclass(frozen=True)
class SigningIn:
    account: Account

    def routes(self) -> list[Route]:
        return [
            Route("GET", LOGIN, None, self.page),
            Route("POST", LOGIN, None, self.sign_in),
            Route("POST", "/dashboard/logout", None, self.sign_out),
        ]

    async def page(self, request: Request) -> Response:
        """The form to sign in with."""
        if await self.account.username() is None:
            return redirect(request, SETUP)
        return await render(request, "login.html", next=local_path(request.query_params.get("next", ""), HOME))

    async def sign_in(self, request: Request) -> Response:
        """Start a session, given `username`, `password` and `csrf_token`."""
        form = await read_form(request)
        onward = local_path(form.get("next") or request.query_params.get("next", ""), HOME)
        try:
            check_form(request, form)
            token = await self.account.sign_in(form.get("username", ""), form.get("password", ""), address_of(request))
        except HubError as error:
            return await render(request, "login.html", error, next=onward, typed=form)
        await self.account.sessions.end(session_of(request))
        response = redirect(request, onward)
        set_cookie(request, response, SESSION_COOKIE, token)
        return response

    async def sign_out(self, request: Request) -> Response:
        """End this session."""
        try:
            check_form(request, await read_form(request))
        except HubError as error:
            return await render(request, "refused.html", error)
        await self.account.sessions.end(session_of(request))
        response = redirect(request, LOGIN)
        set_cookie(request, response, SESSION_COOKIE, "")
        return response
