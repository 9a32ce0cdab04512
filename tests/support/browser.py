"""A browser without JavaScript: it keeps cookies, and sends forms."""

import html
from contextlib import asynccontextmanager
from dataclasses import dataclass

import aiohttp

CSRF, SESSION = "agent_assist_csrf", "agent_assist_session"


@dataclass
class Page:
    response: aiohttp.ClientResponse
    source: str

    @property
    def status(self):
        return self.response.status

    @property
    def text(self):
        return html.unescape(self.source)

    @property
    def leads_to(self):
        assert self.status == 303, self.source
        return self.response.headers["Location"]


class Browser:
    def __init__(self, session, hub):
        self._session, self._hub = session, hub

    def cookie(self, name):
        return next((one.value for one in self._session.cookie_jar if one.key == name), None)

    async def request(self, method, path, **options):
        async with self._session.request(method, self._hub.url + path, allow_redirects=False, **options) as response:
            return Page(response, await response.text())

    async def get(self, path, **options):
        return await self.request("GET", path, **options)

    async def send(self, path, headers=None, **fields):
        data = {"csrf_token": self.cookie(CSRF) or "", **fields}
        return await self.request("POST", path, data=data, headers=headers)

    async def sign_in(self, password, username="admin", **fields):
        await self.get("/dashboard/login")
        return await self.send("/dashboard/login", username=username, password=password, **fields)

    async def is_signed_in(self):
        return {200: True, 401: False}[(await self.get("/api/admin/session")).status]


@asynccontextmanager
async def browser_of(hub, **options):
    connector, jar = aiohttp.TCPConnector(force_close=True), aiohttp.CookieJar(unsafe=True)
    async with aiohttp.ClientSession(connector=connector, cookie_jar=jar, **options) as session:
        yield Browser(session, hub)
