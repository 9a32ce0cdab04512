"""A client of any of the hub's APIs, with the admin token or with a named one."""

from dataclasses import dataclass, replace
from functools import partialmethod

import aiohttp

from tests.support.hub import ADMIN_TOKEN


@dataclass
class Client:
    hub: object
    token: str = ADMIN_TOKEN
    reply_headers: object = None
    """Of the latest reply."""

    @property
    def headers(self):
        return {"Authorization": f"Bearer {self.token}"}

    async def request(self, method, path, body=None, *, status=200, headers=None, **options):
        """Check the status, and give the JSON or else the text. A path with no leading slash is below /api/v1."""
        url = self.hub.url + (path if path.startswith("/") else f"/api/v1/{path}")
        async with aiohttp.request(method, url, json=body, headers=self.headers | (headers or {}), **options) as reply:
            assert status in (None, reply.status), (method, path, reply.status, await reply.text())
            self.reply_headers = reply.headers
            return await (reply.json() if reply.content_type == "application/json" else reply.text())

    get = partialmethod(request, "GET")
    put = partialmethod(request, "PUT")
    post = partialmethod(request, "POST")
    patch = partialmethod(request, "PATCH")
    delete = partialmethod(request, "DELETE")

    async def if_match(self):
        await self.get("config/hash")
        return {"If-Match": self.reply_headers["ETag"]}

    async def write(self, method, path, body=None, **options):
        """Send a request with the config's present ETag."""
        return await self.request(method, path, body, headers=await self.if_match(), **options)

    async def with_role(self, role, user_id=None):
        body = {"name": f"{role} {user_id or ''}", "role": role, "user_id": user_id}
        return replace(self, token=(await self.post("/api/admin/tokens", body, status=201))["token"])
