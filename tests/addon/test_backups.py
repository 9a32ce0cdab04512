"""The Supervisor's backups, of a running add-on and of a stopped one."""

from agenthub.access.snapshots import Snapshots
from agenthub.config.environment import read_environment
from tests.addon.conftest import click, flows
from tests.support.admin import Admin
from tests.support.hub import eventually
from tests.support.voice import sql


def scheduled(addon):
    return sql(addon.data_dir, "SELECT count(*) FROM scheduled")[0][0]


async def test_a_restore_brings_back_one_moment_and_repeats_no_command(hass, addon, supervisor, home, tmp_path):
    await addon.start()
    world = await click(home, addon)
    key = world.entry.data["api_key"]
    await world.say("set a pizza timer for 3 hours")
    await world.say("turn on the desk lamp in 10 minutes")
    (addon.data_dir / "models").mkdir()

    await supervisor.back_up(hot := tmp_path / "hot", addon.inside)
    assert not (hot / "hub/models").exists()
    assert not list(supervisor.volume.glob("snapshot/*.gz"))
    # As if the hub had written in the middle of the copy.
    (hot / "hub/hub.db").write_bytes(b"torn")

    # A power cut during a backup leaves a snapshot, which must not turn the clock back.
    Snapshots.of(read_environment(addon.variables)).take()
    await world.say("set a tea timer for 4 hours")
    await addon.restart()
    assert scheduled(addon) == 3
    await addon.stop()
    await supervisor.back_up(cold := tmp_path / "cold", None)
    await addon.start()
    await Admin(addon).post("container-api-key/rotate")
    await eventually(lambda: world.entry.data["api_key"] != key)

    for backup, timers in ((hot, {"pizza"}), (cold, {"pizza", "tea"})):
        await addon.stop()
        addon.clock_offset_s = 601
        supervisor.restore(backup)
        await addon.start()
        await eventually(lambda: world.entry.data["api_key"] == key)
        await hass.async_block_till_done()
        speech = (await world.say("which timers are running")).speech
        assert {name for name in ("pizza", "tea") if name in speech} == timers
        assert (scheduled(addon), home.simulated.entities["light.desk"].commands) == (len(timers), 0)
        assert not flows(hass)
        assert not list(addon.data_dir.glob("replaced-*"))
