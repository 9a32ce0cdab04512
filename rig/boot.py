"""The Home Assistant process. Prints one line of JSON when it is up, and ends when its input closes."""

import asyncio
import json
import logging
import secrets
import socket
import sys
from datetime import timedelta
from pathlib import Path
from typing import Any, NoReturn
from unittest.mock import patch

from aiohttp.abc import AbstractResolver
from homeassistant import block_async_io, bootstrap, config, core, loader, runner
from homeassistant.auth.const import GROUP_ID_ADMIN
from homeassistant.auth.models import TOKEN_TYPE_LONG_LIVED_ACCESS_TOKEN
from homeassistant.auth.providers.homeassistant import async_get_provider
from homeassistant.config_entries import ConfigEntryState
from homeassistant.const import EVENT_CALL_SERVICE
from homeassistant.helpers import entity_platform

from rig.instance import CALLS_FILE
from rig.process import HOST
from rig.simulated_home.entities import CLASSES

HOME_DOMAIN = "simulated_home"
USERNAME = "demo"


class NoNames(AbstractResolver):
    """Keeps Home Assistant's HTTP client at home: the frontend has it fetch map tiles, for one."""

    async def resolve(self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET) -> NoReturn:
        raise OSError(f"this Home Assistant stays on loopback, so it does not look up {host}")

    async def close(self) -> None:
        """Nothing is held."""

    async def real_close(self) -> None:
        """Home Assistant calls this on its resolver at shutdown."""


def stay_on_loopback() -> None:
    """Switch off what reaches outwards even with an empty configuration."""
    # Analytics, backup, brand images and more are otherwise always set up.
    bootstrap.DEFAULT_INTEGRATIONS.clear()
    # Otherwise finds the local address by connecting a UDP socket to a public one.
    patch("homeassistant.components.network.util.async_get_source_ip", lambda target_ip: HOST).start()
    # The stock resolver joins the mDNS multicast group.
    patch("homeassistant.helpers.aiohttp_client._async_make_resolver", lambda hass: NoNames()).start()


def add_platforms(config_dir: Path) -> None:
    """Give the simulated home the module that Home Assistant looks for, for each of its domains."""
    for domain in CLASSES:
        module = config_dir / "custom_components" / HOME_DOMAIN / f"{domain}.py"
        module.write_text("from .entities import async_setup_entry\n")


def note_calls(hass: core.HomeAssistant, path: Path) -> None:
    if path.exists():
        file = path.open("ab", buffering=0)

        @core.callback
        def note(event: core.Event) -> None:
            file.write(f"{json.dumps(dict(event.data), default=str)}\n".encode())

        hass.bus.async_listen(EVENT_CALL_SERVICE, note)


async def create_owner(hass: core.HomeAssistant, *, with_login: bool) -> dict[str, Any]:
    owner = await hass.auth.async_create_user("Demo", group_ids=[GROUP_ID_ADMIN])
    refresh_token = await hass.auth.async_create_refresh_token(
        owner,
        client_name="Rig",
        token_type=TOKEN_TYPE_LONG_LIVED_ACCESS_TOKEN,
        access_token_expiration=timedelta(days=365),
    )
    login = None
    if with_login:
        login = {"username": USERNAME, "password": secrets.token_hex(5)}
        provider = async_get_provider(hass)
        await provider.async_add_auth(login["username"], login["password"])
        await hass.auth.async_link_user(owner, await provider.async_get_or_create_credentials(login))
    return {"token": hass.auth.async_create_access_token(refresh_token), "login": login}


async def serve(config_dir: Path) -> None:
    hass = core.HomeAssistant(str(config_dir))
    loader.async_setup(hass)
    hass.config.skip_pip = True
    note_calls(hass, config_dir.with_name(CALLS_FILE))
    block_async_io.enable()
    # A stock installation has these domains, and so their intents, whether or not it has such devices.
    settings: dict[str, Any] = {domain: {} for domain in CLASSES} | await config.async_hass_config_yaml(hass)
    try:
        await bootstrap.async_from_config_dict(settings, hass)
        if missing := set(settings) - hass.config.components:
            raise RuntimeError(f"not set up: {sorted(missing)}")
        if not hass.config_entries.async_entries(HOME_DOMAIN):
            await hass.config_entries.flow.async_init(HOME_DOMAIN, context={"source": "user"})
        if (entry := hass.config_entries.async_entries(HOME_DOMAIN)[0]).state is not ConfigEntryState.LOADED:
            raise RuntimeError(f"the home did not load: {entry.reason}")
        await hass.async_start()
        owner = await create_owner(hass, with_login="frontend" in settings)
        print(json.dumps(owner | {"devices": entry.runtime_data.devices}), flush=True)
        abandoned = asyncio.Event()
        hass.loop.add_reader(sys.stdin, abandoned.set)
        await abandoned.wait()
        hass.loop.remove_reader(sys.stdin)
    finally:
        await hass.async_stop(force=True)


def main(config_dir: Path) -> None:
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    # These only report that ffmpeg and libturbojpeg are missing, and nothing here uses either.
    for name in ("haffmpeg", "homeassistant.components.camera.img_util"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    stay_on_loopback()
    add_platforms(config_dir)
    # One entry stands in for a whole home, which can exceed the 10,000 entities that an entry may have.
    entity_platform.ENTITY_LIMIT_EXEMPT_DOMAINS.add(HOME_DOMAIN)
    asyncio.run(serve(config_dir), loop_factory=runner.create_event_loop)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
