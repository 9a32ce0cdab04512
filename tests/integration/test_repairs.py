"""Repair notices and diagnostics, through Home Assistant's own views."""

from datetime import timedelta

import aiohttp
import pytest
from homeassistant.components import assist_pipeline
from homeassistant.config_entries import ConfigEntryDisabler
from homeassistant.helpers import issue_registry as ir
from homeassistant.util.dt import utcnow
from pytest_homeassistant_custom_component.common import async_fire_time_changed

from agenthub import __version__
from agenthub.api import probes
from tests.support.automations import CONNECTION, DOMAIN
from tests.support.hub import API_KEY, eventually
from tests.support.messages import translations


@pytest.fixture
def components():
    return ("assist_pipeline", "repairs", "diagnostics")


def notices(hass):
    """Give each notice's text, as Home Assistant would fill it in."""
    issues = [one for one in ir.async_get(hass).issues.values() if one.domain == DOMAIN]
    texts = translations("en")["issues"]
    return {
        one.translation_key: " ".join(_leaves(texts[one.translation_key])).format(**one.translation_placeholders)
        for one in issues
    }


def _leaves(tree):
    return [tree] if isinstance(tree, str) else [leaf for branch in tree.values() for leaf in _leaves(branch)]


async def view(world, method, path, body=None):
    headers = {"Authorization": f"Bearer {world.home.token}"}
    async with aiohttp.request(method, f"{world.home.url}/api/{path}", json=body, headers=headers) as response:
        assert response.status == 200, await response.text()
        return await response.json()


async def fix(world, notice, **answers):
    issue = {"handler": DOMAIN, "issue_id": f"{notice}_{world.entry.entry_id}"}
    form = await view(world, "POST", "repairs/issues/fix", issue)
    assert form["step_id"] in translations("en")["issues"][notice]["fix_flow"]["step"]
    assert form["description_placeholders"]["name"] == "HA-AgentHub"
    assert (await view(world, "POST", f"repairs/issues/fix/{form['flow_id']}", answers))["type"] == "create_entry"


async def pass_time(hass, **length):
    async_fire_time_changed(hass, utcnow() + timedelta(**length))
    await hass.async_block_till_done()


async def test_each_notice_comes_with_its_cause_and_goes_with_it(hass, world, monkeypatch):
    pipeline = assist_pipeline.async_get_pipeline(hass)
    assert notices(hass).keys() == {"no_pipeline"}
    await fix(world, "no_pipeline", pipeline=pipeline.id)
    pipeline = assist_pipeline.async_get_pipeline(hass)
    assert pipeline.conversation_engine == world.agent_id

    await world.hub.stop()
    await eventually(lambda: hass.states.is_state(CONNECTION, "off"))
    await assist_pipeline.async_update_pipeline(hass, pipeline, prefer_local_intents=True)
    await pass_time(hass, minutes=9)
    assert notices(hass).keys() == {"prefers_local"}
    assert f"is on in: {pipeline.name}." in notices(hass)["prefers_local"]
    await fix(world, "prefers_local")
    await pass_time(hass, minutes=11)
    assert notices(hass).keys() == {"unreachable"}
    assert not assist_pipeline.async_get_pipeline(hass).prefer_local_intents

    class Newer(probes.Health):
        version: str = "99.0.0"

    with monkeypatch.context() as patch:
        patch.setattr(probes, "Health", Newer)
        await world.hub.start()
        await eventually(lambda: notices(hass).keys() == {"versions_differ"})
    assert f"version 99.0.0, and the integration has {__version__}." in notices(hass)["versions_differ"]
    await hass.config_entries.async_reload(world.entry.entry_id)
    await eventually(lambda: not notices(hass))


async def test_diagnostics_hold_no_secret_and_an_ignored_notice_stays_so(hass, world):
    entry, issue_id = world.entry, f"no_pipeline_{world.entry.entry_id}"
    ir.async_ignore_issue(hass, DOMAIN, issue_id, True)
    form = await hass.config_entries.options.async_init(entry.entry_id)
    await hass.config_entries.options.async_configure(form["flow_id"], {"webhook": True})
    await hass.async_block_till_done()
    assert ir.async_get(hass).async_get_issue(DOMAIN, issue_id).dismissed_version

    for service, when in (("set_timer", {"duration": 600}), ("set_alarm", {"time": "07:00"})):
        await hass.services.async_call(DOMAIN, service, {"name": "Pregnancy test", **when}, blocking=True)
    await eventually(lambda: entry.runtime_data.data and entry.runtime_data.data.next_alarm)
    whole = await view(world, "GET", f"diagnostics/config_entry/{entry.entry_id}")
    hub = whole["data"]["hub"]
    assert (hub["connected"], hub["version"], hub["running_timers"], hub["has_alarm"]) == (True, __version__, 1, True)
    for secret in (API_KEY, entry.options["webhook_id"], "127.0.0.1", "Pregnancy"):
        assert secret not in str(whole)

    await hass.config_entries.async_set_disabled_by(entry.entry_id, ConfigEntryDisabler.USER)
    assert (await view(world, "GET", f"diagnostics/config_entry/{entry.entry_id}"))["data"]["hub"] is None
    assert not notices(hass)
