"""Tells Home Assistant, by way of the Supervisor, where the add-on is and which key opens it."""

import asyncio
import logging

import aiohttp

from agenthub.home.link import FIRST_RETRY_S, LONGEST_RETRY_S, Login

_LOGGER = logging.getLogger(__name__)

SERVICE = "ha_agenthub"
TIMEOUT_S = 30


async def announce(supervisor: Login, port: int, api_key: str) -> None:
    """Try until the Supervisor has it. That keeps it, and repeats it at each start of Home Assistant."""
    delay_s, told = FIRST_RETRY_S, ""
    while True:
        try:
            await _announce(supervisor, port, api_key)
        except (aiohttp.ClientError, TimeoutError, ValueError, KeyError) as error:
            if (problem := str(error) or "no answer") != told:
                _LOGGER.warning("The Supervisor did not take the hub's address: %s. The hub keeps trying.", problem)
            delay_s, told = min(delay_s * 2, LONGEST_RETRY_S), problem
            await asyncio.sleep(delay_s)
        else:
            _LOGGER.info("Announced the hub. Once the integration is installed, Home Assistant lists it as discovered.")
            return


async def _announce(supervisor: Login, port: int, api_key: str) -> None:
    headers, timeout = {"Authorization": f"Bearer {supervisor.token}"}, aiohttp.ClientTimeout(TIMEOUT_S)
    async with aiohttp.ClientSession(headers=headers, timeout=timeout, raise_for_status=True) as session:
        async with session.get(f"{supervisor.url}/addons/self/info") as response:
            host = (await response.json())["data"]["hostname"]
        message = {"service": SERVICE, "config": {"host": host, "port": port, "api_key": api_key}}
        async with session.post(f"{supervisor.url}/discovery", json=message):
            pass
