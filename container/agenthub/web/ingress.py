"""Requests that Home Assistant's panel relays through the Supervisor. Only its administrators get past."""

import re
from dataclasses import dataclass

from fastapi import Request, WebSocket
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Receive, Scope, Send

from agenthub.access.home_users import administrator
from agenthub.api.browser import VISITOR
from agenthub.api.errors import hub_error_reply
from agenthub.core.errors import HubError
from agenthub.home.link import HomeLink
from agenthub.web.pages import render

_PREFIX = re.compile(r"/api/hassio_ingress/[\w-]+", re.ASCII)


@dataclass(frozen=True)
class Ingress:
    app: ASGIApp
    link: HomeLink
    peer: str
    """The Supervisor's address. Anyone else could have made the headers up."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers, (address, _) = Headers(scope=scope), scope["client"] or ("", 0)
        # The watchdog has the same address, and sends no prefix.
        if address != self.peer or not _PREFIX.fullmatch(prefix := headers.get("x-ingress-path", "")):
            await self.app(scope, receive, send)
            return
        relayed = _as_the_browser_sent_it(scope, prefix)
        # The page that tells of a refusal needs its stylesheet.
        if not scope["path"].startswith("/static/"):
            # The Supervisor adds its own to any that the client has spelt in other case.
            user_ids = headers.getlist("x-remote-user-id")
            try:
                relayed[VISITOR] = await administrator(self.link, user_ids[0] if len(user_ids) == 1 else None)
            except HubError as error:
                await _refuse(error, relayed, receive, send)
                return
        await self.app(relayed, receive, send)


def _as_the_browser_sent_it(scope: Scope, prefix: str) -> Scope:
    """Links, cookies and the check of a write's origin then need to know of no proxy."""
    relayed = {**scope, "root_path": prefix, "path": prefix + scope["path"]}
    headers = MutableHeaders(scope=relayed)
    host, scheme = (headers.get(f"x-forwarded-{name}", "").partition(",")[0].strip() for name in ("host", "proto"))
    if host:
        headers["host"] = host
    if scheme.lower() == "https":
        relayed["scheme"] = "https" if scope["type"] == "http" else "wss"
    return relayed


async def _refuse(error: HubError, scope: Scope, receive: Receive, send: Send) -> None:
    if scope["type"] == "websocket":
        await WebSocket(scope, receive, send).close()
        return
    request = Request(scope)
    wants_page = "text/html" in request.headers.get("accept", "")
    response = await (render(request, "closed.html", error) if wants_page else hub_error_reply(request, error))
    await response(scope, receive, send)
