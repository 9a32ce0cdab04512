"""A stand-in for the Supervisor, on loopback: its proxy, discovery, ingress and backups, for the one add-on."""

import asyncio
import json
import secrets
import shutil
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from uuid import uuid4

import aiohttp
import yaml
from aiohttp import web
from multidict import CIMultiDict

from rig.instance import ROOT
from rig.process import HOST

MANIFEST: dict[str, Any] = yaml.safe_load((ROOT / "addon/config.yaml").read_text(encoding="utf-8"))
PEER = "127.0.0.2"
"""Where its requests to the add-on come from, so that they can be told from everyone else's."""
USER_ID = "X-Remote-User-Id"
_HOP_HEADERS = ("Content-Length", "Content-Encoding", "Transfer-Encoding")


@dataclass
class Supervisor:
    volume: Path
    """The add-on's /data."""
    client: aiohttp.ClientSession
    url: str = ""
    core_url: str = ""
    core_token: str = ""
    addon_url: str = ""
    token: str = ""
    discovery: dict[str, Any] | None = None
    refusals: int = 0
    """How many announcements are still to fail."""
    sessions: dict[str, str] = field(default_factory=dict)
    """The user of each ingress session."""

    def prepare_start(self, **options: str) -> dict[str, str]:
        """Write the options and replace the token. Give the variables that point the add-on here."""
        self.volume.mkdir(exist_ok=True)
        (file := self.volume / "options.json").unlink(missing_ok=True)
        file.touch(0o600)
        file.write_text(json.dumps(MANIFEST["options"] | options))
        self.token = secrets.token_hex(56)
        return {"SUPERVISOR_TOKEN": self.token, "AGENTHUB_SUPERVISOR_URL": self.url, "AGENTHUB_INGRESS_PEER": PEER}

    async def back_up(self, target: Path, inside: Callable[[str], Awaitable[None]] | None) -> None:
        """`inside` runs a command in the add-on. With none, the add-on is stopped."""

        def excluded(folder: str, names: list[str]) -> list[str]:
            return [name for name in names if any(map(Path(folder, name).match, MANIFEST["backup_exclude"]))]

        if inside:
            await inside(MANIFEST["backup_pre"])
        await asyncio.to_thread(shutil.copytree, self.volume, target, ignore=excluded)
        if inside:
            await inside(MANIFEST["backup_post"])

    def restore(self, backup: Path) -> None:
        shutil.rmtree(self.volume)
        shutil.copytree(backup, self.volume)

    async def is_alive(self) -> bool:
        """Ask as the watchdog does."""
        async with self.client.get(self.addon_url + MANIFEST["watchdog"].rpartition("]")[2]) as response:
            return response.status < 300

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/core/websocket", self._proxy),
            web.get("/addons/{slug}/info", self._info),
            web.post("/discovery", self._announce),
            web.get("/discovery/{uuid}", self._announced),
            web.route("*", "/ingress/{token}/{path:.*}", self._ingress),
        ]

    def _check_token(self, request: web.Request) -> None:
        if request.headers.get("Authorization") != f"Bearer {self.token}":
            raise web.HTTPUnauthorized

    async def _info(self, request: web.Request) -> web.Response:
        if request.match_info["slug"] == "self":
            self._check_token(request)
        return _ok(_addon_info())

    async def _announce(self, request: web.Request) -> web.Response:
        self._check_token(request)
        message = await request.json()
        if message["service"] not in MANIFEST["discovery"]:
            raise web.HTTPForbidden
        if self.refusals:
            self.refusals -= 1
            raise web.HTTPServiceUnavailable
        earlier = self.discovery or {"uuid": uuid4().hex, "addon": MANIFEST["slug"]}
        if (merged := earlier | message) != earlier:
            self.discovery = merged
            url = f"{self.core_url}/api/hassio_push/discovery/{merged['uuid']}"
            with suppress(aiohttp.ClientError):
                async with self.client.post(url, headers={"Authorization": f"Bearer {self.core_token}"}):
                    pass
        return _ok({"uuid": merged["uuid"]})

    async def _announced(self, request: web.Request) -> web.Response:
        if not self.discovery or self.discovery["uuid"] != request.match_info["uuid"]:
            return web.json_response({"result": "error", "message": "There is no such message"}, status=404)
        return _ok(self.discovery)

    async def _proxy(self, request: web.Request) -> web.WebSocketResponse:
        addon = web.WebSocketResponse()
        await addon.prepare(request)
        await addon.send_json({"type": "auth_required"})
        is_known = (await addon.receive_json()).get("access_token") == self.token and MANIFEST["homeassistant_api"]
        # As the real one does, it says yes before it knows whether Home Assistant is there.
        await addon.send_json({"type": "auth_ok" if is_known else "auth_invalid"})
        if is_known:
            with suppress(aiohttp.ClientError):
                async with self.client.ws_connect(f"{self.core_url}/api/websocket", max_msg_size=0) as core:
                    await core.receive_json()
                    await core.send_json({"type": "auth", "access_token": self.core_token})
                    await core.receive_json()
                    await asyncio.gather(_relay(addon, core), _relay(core, addon))
        await addon.close()
        return addon

    async def _ingress(self, request: web.Request) -> web.Response:
        if not (user_id := self.sessions.get(request.cookies.get("ingress_session", ""))):
            raise web.HTTPUnauthorized
        # The real one, too, drops a client's own identity header only if its case is the same.
        headers = CIMultiDict(item for item in request.headers.items() if item[0] not in (*_HOP_HEADERS, USER_ID))
        headers.add(USER_ID, user_id)
        async with self.client.request(
            request.method,
            f"{self.addon_url}/{request.match_info['path']}",
            params=request.query,
            headers=headers,
            data=await request.read() or None,
            allow_redirects=False,
            skip_auto_headers=["Content-Type"],
        ) as reply:
            kept = CIMultiDict(item for item in reply.headers.items() if item[0].title() not in _HOP_HEADERS)
            return web.Response(status=reply.status, headers=kept, body=await reply.read())


@asynccontextmanager
async def supervising(volume: Path) -> AsyncIterator[Supervisor]:
    connector = aiohttp.TCPConnector(local_addr=(PEER, 0), force_close=True)
    async with aiohttp.ClientSession(connector=connector, cookie_jar=aiohttp.DummyCookieJar()) as client:
        supervisor, app = Supervisor(volume, client), web.Application()
        app.add_routes(supervisor.routes())
        await (runner := web.AppRunner(app, access_log=None)).setup()
        try:
            await web.TCPSite(runner, HOST, 0).start()
            supervisor.url = f"http://{HOST}:{runner.addresses[0][1]}"
            yield supervisor
        finally:
            await runner.cleanup()


async def _relay(source: Any, target: Any) -> None:
    with suppress(ConnectionError):
        async for frame in source:
            await target.send_str(frame.data)
    await target.close()


def _ok(data: dict[str, Any]) -> web.Response:
    return web.json_response({"result": "ok", "data": data})


def _addon_info() -> dict[str, Any]:
    """Home Assistant reads only the name, and the hub the host name, but the client library wants every field."""
    off = (
        "advanced audio auth_api auto_update detached devicetree docker_api full_access gpio hassio_api host_dbus "
        "host_ipc host_network host_pid host_uts kernel_modules signed stdin system_managed uart udev "
        "update_available usb video watchdog"
    )
    on = "available build changelog documentation icon logo protected"
    unset = (
        "audio_input audio_output ingress_entry ingress_panel ingress_url long_description network "
        "network_description schema system_managed_config_entry webui"
    )
    return {
        **MANIFEST,
        **dict.fromkeys(off.split(), False),
        **dict.fromkeys(on.split(), True),
        **dict.fromkeys(unset.split()),
        **dict.fromkeys(("devices", "dns", "machine", "privileged", "services"), ()),
        **dict.fromkeys(("hostname", "ip_address"), HOST),
        **dict.fromkeys(("apparmor", "hassio_role"), "default"),
        **dict.fromkeys(("boot", "boot_config"), "auto"),
        "rating": 7,
        "repository": "local",
        "stage": "stable",
        "startup": "application",
        "state": "started",
        "translations": {},
        "version_latest": MANIFEST["version"],
    }
