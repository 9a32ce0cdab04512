"""The household's daily budget binds every use of a model, and nothing else."""

from datetime import datetime
from zoneinfo import ZoneInfo

import aiohttp
import pytest

from rig.scripted_model import call, calls, says
from tests.support.hub import API_KEY

SPENT = "Today's budget for the language model is used up. Everyday commands still work."
PRICE = {"input": 1000, "output": 2000}


async def test_a_spent_budget_stops_every_model_until_the_homes_midnight(thinking, hub, model, admin, subtests):
    zone = ZoneInfo(thinking.hass.config.time_zone)
    hub.move_to(datetime(2031, 3, 4, 10, tzinfo=zone))
    model.default = says("They float.")
    await thinking.say("tell me about otters")
    assert (await admin.get("budget"))["unpriced"] == ["openai/scripted"]
    for wrong in (-1, "much", True):
        assert "daily_usd" in str(await admin.put("budget", {"daily_usd": wrong}, status=422))
    await admin.put("budget", {"daily_usd": 0.01, "prices": {"openai/scripted": PRICE}})
    model.script(calls(call("device_turn", devices=["light.desk"], state="on")))
    assert (await thinking.say("turn the desk lamp all glowy")).commanded == {"light.desk": 1}
    (usage,) = (await admin.get(f"traces/{(await admin.get('traces'))['traces'][0]['trace_id']}"))["usage"]
    cost = (usage["prompt_tokens"] + 2 * usage["completion_tokens"]) / 1000

    # In UTC it is the next day by now.
    hub.move_to(datetime(2031, 3, 4, 23, 50, tzinfo=zone))
    await hub.restart({"personality.rewrite.enabled": True})
    today = await admin.get("budget")
    assert (today["spent_usd"], today["is_spent"], today["unpriced"]) == (pytest.approx(cost), True, [])
    assert datetime.fromisoformat(today["renews_at"]) == datetime(2031, 3, 5, tzinfo=zone)
    for language, text, speech in (
        ("en", "tell me about otters", SPENT),
        ("de", "erzähl mir etwas über Otter", "Das heutige Budget"),
        ("fr", "parle-moi des loutres", "Le budget du jour"),
        ("es", "háblame de las nutrias", "El presupuesto de hoy"),
        ("nl", "vertel iets over otters", "Het budget van vandaag"),
    ):
        with subtests.test(language):
            assert speech in (await thinking.say(text, language=language)).speech
    assert (await thinking.say("turn off the desk lamp")).commanded == {"light.desk": 1}
    assert (await thinking.say("turn the desk lamp all glowy")).commanded == {"light.desk": 1}, "from the cache"
    assert (await admin.post("cache/validate"))["failure"] == "budget"
    url, key = f"{hub.url}/api/integration/generate", {"Authorization": f"Bearer {API_KEY}"}
    async with aiohttp.request("POST", url, json={"instructions": "A poem"}, headers=key) as response:
        assert (response.status, (await response.json())["code"]) == (402, "budget_reached")
    assert len(model.requests) == 2

    await admin.put("settings", {"models.fallbacks": ["openai/own"], "rewrite.enabled": False})
    await admin.put("budget", {"prices": {"openai/scripted": PRICE, "openai/own": {"input": 0, "output": 0}}})
    assert (await thinking.say("tell me about otters")).speech == "They float."
    assert model.requests[-1]["model"] == "own"
    hub.move_to(datetime(2031, 3, 5, 0, 1, tzinfo=zone))
    assert (await admin.get("budget"))["spent_usd"] == 0
    await thinking.say("tell me about otters")
    assert model.requests[-1]["model"] == "scripted"
