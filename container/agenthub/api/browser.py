"""What concerns browsers alone: links, cookies, and requests forged by other sites."""

import hmac
import re
from urllib.parse import urlencode

from fastapi import Request, Response

from agenthub.access.home_users import HomeUser
from agenthub.access.sessions import LIFETIME_S, Sessions
from agenthub.core.errors import ForbiddenError

SESSION_COOKIE = "agent_assist_session"
SETUP_COOKIE = "agent_assist_setup"
CSRF_COOKIE = "agent_assist_csrf"
VISITOR = "agenthub.visitor"

_FORM_TYPES = ("application/x-www-form-urlencoded", "multipart/form-data", "text/plain")


def href(request: Request, path: str, **query: str) -> str:
    """Give one of the hub's paths as the browser must ask for it. Every link, redirect and cookie goes through here."""
    prefix: str = request.scope.get("root_path", "")
    return prefix + path + (f"?{urlencode(query)}" if query else "")


def own_path(request: Request) -> str:
    """Give the path that was asked for, without the prefix of ingress."""
    path: str = request.scope["path"]
    return path.removeprefix(request.scope.get("root_path", ""))


def local_path(given: str, otherwise: str) -> str:
    """Let only a path on this hub through. Browsers read a backslash as a slash, and drop tabs and line breaks."""
    return given if re.fullmatch(r"/(?!/)[!-\[\]-~]*", given) else otherwise


def set_cookie(request: Request, response: Response, name: str, value: str) -> None:
    """An empty value removes it."""
    # A client that lies about the scheme only loses its own cookie, so a proxy's word needs no proof.
    scheme = request.headers.get("x-forwarded-proto", request.scope["scheme"]).partition(",")[0].strip().lower()
    response.set_cookie(
        name,
        value,
        max_age=int(LIFETIME_S) if value else 0,
        path=href(request, "/"),
        secure=scheme == "https" or request.headers.get("origin", "").startswith("https://"),
        httponly=name != CSRF_COOKIE,
        samesite="lax",
    )


def session_of(request: Request) -> str:
    return request.cookies.get(SESSION_COOKIE, "")


def visitor_of(request: Request) -> HomeUser | None:
    """Give the administrator of Home Assistant who has come through ingress, and so needs no session."""
    return request.scope.get(VISITOR)


async def is_signed_in(request: Request, sessions: Sessions) -> bool:
    return bool(visitor_of(request) or await sessions.expiry(session_of(request)))


def media_type(request: Request) -> str:
    return request.headers.get("content-type", "").partition(";")[0].strip().lower()


def is_csrf_token(request: Request, given: str) -> bool:
    return bool(given) and hmac.compare_digest(
        given.encode(errors="replace"), request.cookies.get(CSRF_COOKIE, "").encode()
    )


def refuse_forgery(request: Request) -> None:
    """For a request to the API that only a cookie vouches for: a browser adds that whichever page is asking."""
    if request.method in ("GET", "HEAD") or is_csrf_token(request, request.headers.get("x-csrf-token", "")):
        return
    if (origin := request.headers.get("origin")) is not None:
        if _is_this_hub(origin.lower(), request.headers.get("host", "").lower()):
            return
    elif "sec-fetch-site" not in request.headers and media_type(request) not in _FORM_TYPES:
        # This is a program: a browser would have named the origin, unless it is an old one that sends a form.
        return
    raise ForbiddenError(f"Send the value of the cookie {CSRF_COOKIE} in the header `X-CSRF-Token`.")


def _is_this_hub(origin: str, host: str) -> bool:
    return origin in (f"http://{host.removesuffix(':80')}", f"https://{host.removesuffix(':443')}")
