"""A client of the admin API."""

from functools import partialmethod

import aiohttp

from tests.support.hub import ADMIN_TOKEN

ADMIN = {"Authorization": f"Bearer {ADMIN_TOKEN}"}


class Admin:
    def __init__(self, hub):
        self._hub = hub

    async def request(self, method, path, body=None, *, status=200, **options):
        """Check the status, and give the JSON or else the text. `path` is below /api/admin."""
        url = f"{self._hub.url}/api/admin/{path}"
        async with aiohttp.request(method, url, json=body, headers=ADMIN, **options) as response:
            assert response.status == status, await response.text()
            return await (response.json() if response.content_type == "application/json" else response.text())

    get = partialmethod(request, "GET")
    put = partialmethod(request, "PUT")
    post = partialmethod(request, "POST")
    patch = partialmethod(request, "PATCH")
    delete = partialmethod(request, "DELETE")
