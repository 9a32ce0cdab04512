"""Processes that die, and sockets that are cut."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

import aiohttp

from rig.errors import RigError
from rig.faults.ledger import Promise
from rig.faults.scene import CALL_S, Moment, Scene
from rig.faults.stage import Stage
from rig.proxy import Proxy

LONGEST_REFUSAL_S = 0.6


async def kill(moment: Moment, scene: Scene) -> None:
    await scene.play(moment)
    await scene.stage.stop_hub(kill=True)
    await scene.withdraw()
    await scene.stage.start_hub()


async def kill_while_configuring(scene: Scene) -> None:
    """Each version gives two settings the same number, so that half of one would show."""
    stage, first = scene.stage, 1000 * scene.injection.number
    confirmed: list[int] = []

    async def write() -> None:
        number = first + len(confirmed)
        await stage.change_config({"retention_days": number, "models": {"deadline_s": number}})
        confirmed.append(number)

    async def keep_writing() -> None:
        with suppress(aiohttp.ClientError, RigError):
            while True:
                await write()

    await write()
    writing = asyncio.create_task(keep_writing())
    await scene.play(Moment.ANY)
    await stage.stop_hub(kill=True)
    await writing
    await stage.start_hub()
    config = await stage.ask("GET", "v1/config")
    found = config["retention_days"], config["models"]["deadline_s"]
    is_whole = found[0] == found[1] and found[0] - confirmed[-1] in (0, 1)
    scene.injection.require(is_whole, Promise.NOTHING_LOST, f"{confirmed[-1]} was saved, and the config has {found}")


async def restart_home(scene: Scene) -> None:
    # Until it has once stopped in order, Home Assistant may not have saved its token and its integrations.
    in_order = scene.choose({"in order": True} | ({"crash": False} if scene.stage.home_is_saved else {}))
    scene.states_survive = False
    await scene.play(Moment.ANY)
    await scene.stage.restart_home(in_order=in_order)


async def cut(proxy_of: Callable[[Stage], Proxy], moment: Moment, scene: Scene) -> None:
    """Before the effect, what is sent is lost. After it, the answer is."""
    proxy, passing = proxy_of(scene.stage), proxy_of(scene.stage).edit
    if moment is Moment.BEFORE:
        proxy.edit = lambda _: b""
    await scene.play(moment)
    if moment is not Moment.DURING:
        proxy.mute()
        await asyncio.sleep(CALL_S * (1.5 if moment is Moment.AFTER else 0.5))
    proxy.cut()
    proxy.edit, proxy.refusing = passing, scene.choose({"back at once": False, "refused for a while": True})
    await scene.withdraw()
    await asyncio.sleep(proxy.refusing * scene.chance.uniform(0, LONGEST_REFUSAL_S))
    proxy.refusing = False
