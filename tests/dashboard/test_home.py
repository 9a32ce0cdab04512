from playwright.async_api import expect

from rig.scripted_model import call, calls

HTML = "<img src=x onerror=alert(1)>"


async def test_home_leads_from_a_new_install_to_figures_timers_and_fixes(screen, world, hub, admin, model):
    await screen.open()
    await screen.shows("Everything is working")
    await screen.shows("Next, say something")
    await screen.check("home-new")
    await screen.open("/home/statistics")
    await screen.shows("Nothing was said in this time")

    await admin.put("llm-providers/custom-openai", {"base_url": model.url, "model": "scripted"})
    await admin.put("settings", {"risk.confirm": "always", "models.deadline_s": 90, "filler.enabled": False})
    hub.clock_offset_s = -3 * 86_400
    await world.say("turn on the hall light")
    hub.clock_offset_s = 0
    model.script(calls(call("device_turn", devices=["light.desk"], state="on")))
    await world.say("turn the desk lamp all glowy")
    await admin.put("settings", {"models.local_only": True})
    for text in ("set a pasta timer for 10 minutes", HTML, "open the garage door"):
        await world.say(text, room="kitchen")
    (hub.data_dir / "plugins").mkdir(exist_ok=True)
    (hub.data_dir / "plugins/broken.py").write_text("raise ValueError('no cat')")
    await admin.post("plugins/broken/enable")

    await screen.open()
    for text in ("Something needs attention", "The plugin Broken has failed", "waiting for an answer", HTML):
        await screen.shows(text)
    for text in ("2 of 4 requests", "1 sentence went wrong", f"Such as “{HTML}”", "The check-up found"):
        await screen.shows(text)
    timer = screen.page.get_by_role("timer")
    await expect(timer).not_to_have_text(await timer.inner_text())
    await expect(timer).to_contain_text("9:")
    await screen.page.get_by_text("7 days").click()
    await screen.shows("3 of 5 requests")
    chart = screen.page.get_by_role("slider", name="Requests over time")
    assert (await chart.get_attribute("aria-valuetext")).endswith("Local 2, Other 2")
    for _ in range(3):
        await chart.press("ArrowLeft")
    assert (await chart.get_attribute("aria-valuetext")).endswith("Local 1, Other 0")
    await screen.check("home-full")

    await screen.press("More statistics")
    await screen.shows("scripted")
    await expect(screen.page.get_by_role("radio", name="7 days")).to_be_checked()
    await screen.check("home-statistics")
    await screen.open()
    await screen.press("See the plugin")
    await screen.shows("no cat")
