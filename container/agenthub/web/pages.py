"""What every page shares: rendering, forms, and the static files."""

import asyncio
import hashlib
import re
import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from fastapi import Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from agenthub import __version__
from agenthub.api.browser import CSRF_COOKIE, href, is_csrf_token, set_cookie
from agenthub.api.catalogue import Route
from agenthub.api.errors import headers_of, status_of
from agenthub.core.errors import ForbiddenError, HubError, InvalidInputError, NotFoundError

HOME = "/dashboard"
LOGIN = "/dashboard/login"
SETUP = "/setup/"
USE_THE_PANEL = "Open the hub from its app's page in Home Assistant."

_HEADERS = {
    # Home Assistant shows an add-on's pages in a frame of the same origin.
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'self'"
    ),
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


@dataclass(frozen=True)
class Fault:
    """A refusal as a form shows it. Most messages start with the name of the field that they concern."""

    field: str | None = None
    text: str = ""

    @classmethod
    def of(cls, error: HubError) -> "Fault":
        if named := re.fullmatch(r"([a-z_]+): (.+?)\.?", str(error), re.DOTALL):
            return cls(named[1], f"{named[2][0].upper()}{named[2][1:]}.")
        return cls(None, str(error))


async def render(request: Request, template: str, error: HubError | None = None, /, **values: object) -> Response:
    """With an error, the page shows it and has its status."""
    token = request.cookies.get(CSRF_COOKIE, "")
    if not re.fullmatch(r"[\w-]{43}", token, re.ASCII):
        token = secrets.token_urlsafe(32)
    shared = {
        "href": partial(href, request),
        "asset": lambda name: href(request, f"/static/{_digest()}/{name}"),
        "has_asset": lambda name: name in _assets(),
        "csrf_token": token,
        "fault": Fault.of(error) if error else Fault(),
        "typed": {},
        "version": __version__,
    }
    # A template is read and compiled when it is first used.
    html = await asyncio.to_thread(lambda: _templates().get_template(template).render(shared | values))
    response = HTMLResponse(html, status_of(error) if error else 200, _HEADERS | (headers_of(error) if error else {}))
    set_cookie(request, response, CSRF_COOKIE, token)
    return response


def redirect(request: Request, path: str, **query: str) -> Response:
    return RedirectResponse(href(request, path, **query), 303, _HEADERS)


async def read_form(request: Request) -> dict[str, str]:
    async with request.form(max_files=0) as form:
        return {name: value for name, value in form.items() if isinstance(value, str)}


def check_form(request: Request, form: Mapping[str, str]) -> None:
    if not is_csrf_token(request, form.get("csrf_token", "")):
        raise ForbiddenError("This form has expired, or your browser blocks cookies. Please send it again.")


def confirmed(form: Mapping[str, str], name: str) -> str:
    """Give a new password. People type it twice, and programs need not."""
    password = form.get(name, "")
    if form.get(f"{name}_again", password) != password:
        raise InvalidInputError(f"{name}_again: the two passwords differ")
    return password


def static_routes() -> list[Route]:
    async def static(digest: str, name: str) -> Response:
        """A stylesheet, script or picture. The digest is of them all, so a browser may keep what modules import."""
        if (content := (await asyncio.to_thread(_assets)).get(name)) is None:
            raise NotFoundError("There is no such file.")
        kept = {"Cache-Control": "max-age=31536000"} if digest == _digest() else {}
        return Response(content, 200, _HEADERS | kept, _MEDIA_TYPES[Path(name).suffix])

    return [Route("GET", "/static/{digest}/{name:path}", None, static)]


@cache
def _templates() -> Environment:
    return Environment(
        loader=PackageLoader("agenthub.web"),
        autoescape=True,
        undefined=StrictUndefined,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
    )


@cache
def _assets() -> Mapping[str, bytes]:
    folder = Path(__file__).with_name("static")
    found = sorted(file for file in folder.rglob("*") if file.suffix in _MEDIA_TYPES)
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in found}


@cache
def _digest() -> str:
    return hashlib.sha256(b"".join(_assets().values())).hexdigest()[:12]
