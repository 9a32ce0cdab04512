import json
import logging
import shutil
import time

import pytest
from playwright.async_api import expect

from agenthub.access.restoring import restore
from agenthub.core.errors import HubError
from rig.scripted_model import call, calls, says
from tests.support.browser import browser_of
from tests.support.channels import WITH_PHONES
from tests.support.command import agenthub
from tests.support.hub import eventually
from tests.support.screen import PASSWORD, ROOT
from tests.support.voice import sql

GLOWY = "turn the desk lamp all glowy"
PHRASE = " a long passphrase, süß "


async def test_everyday_settings_count_at_once_and_an_expired_session_leads_back(screen, world, hub):
    await screen.open("/settings")
    # With the keyboard alone: past the pages and the first form, then through a menu and a picker.
    keyboard, first_form = screen.page.keyboard, screen.page.locator("main form").first
    for key in ("Tab", "Enter", *["Tab"] * (1 + await first_form.locator("input, select, button").count())):
        await keyboard.press(key)
    await keyboard.type("Always")
    await keyboard.press("Tab")
    await keyboard.type("Coffee Machine")
    await screen.shows("Kitchen · Switch")
    await keyboard.press("Enter")
    await keyboard.press("Enter")
    await screen.shows("Saved")
    assert (await world.say("turn on the coffee machine")).listens

    await screen.page.context.clear_cookies()
    with screen.refused(401):
        await screen.press("Save")
        await screen.shows("Password")
    await screen.sign_in()
    await screen.shows("Coffee Machine")
    assert screen.page.url.endswith("/dashboard/settings")
    await screen.check("settings-general")


async def downloaded(screen, button, file):
    async with screen.page.expect_download() as download:
        await screen.press(button)
    await (await download.value).save_as(file)
    return file


async def test_a_stored_connection_and_key_are_changed_and_a_variables_are_explained(screen, home, hub, admin):
    await screen.open("/settings/connection")
    await screen.shows("AGENTHUB_HA_TOKEN")
    await screen.press("Keys")
    await screen.shows("AGENTHUB_API_KEY")
    await screen.lacks("Make a new key")

    hub.ha_url = hub.ha_token = hub.api_key = None
    await hub.restart(wait_until_ready=False)
    await screen.open()
    await screen.shows("There is no API key")
    await screen.check("home-disconnected")
    await screen.press("Check the connection")
    await screen.fill({"Address": f" {home.url}/ ", "Access token": "wrong"})
    await screen.press("Save")
    await screen.shows("refused the access token")
    await screen.press("Cancel")
    assert not (await admin.get("ha-connection"))["token_configured"]
    await screen.check("settings-connection-new")
    await screen.fill({"Access token": home.token})
    await screen.press("Save")
    await screen.shows("are exposed to Assist")
    assert await hub.is_ready()

    await screen.press("Keys")
    await screen.press("Make a new key")
    key = await screen.page.get_by_label("API key", exact=True).input_value()
    assert await opens(hub, key)
    await screen.press("Done")
    await screen.press("Use your own")
    await screen.fill({"API key": "a key of my very own"})
    await screen.press("Use this key")
    await screen.shows("Saved")
    assert [await opens(hub, one) for one in (key, "a key of my very own")] == [False, True]

    await screen.fill({"Present password": "a guess", "New password": "battery staple"})
    await screen.fill({"New password again": "battery staple"})
    with screen.refused(403):
        await screen.press("Change the password")
        await screen.shows("This is not the present password.")
    await screen.check("settings-keys")
    await screen.fill({"Present password": PASSWORD})
    await screen.press("Change the password")
    await screen.shows("Every other browser is signed out")
    async with browser_of(hub) as other:
        await other.sign_in("battery staple")
        assert await other.is_signed_in()


async def opens(hub, key):
    async with browser_of(hub) as program:
        return (await program.get("/api/health", headers={"Authorization": f"Bearer {key}"})).status == 200


@pytest.mark.parametrize("components", [WITH_PHONES])
async def test_names_to_send_to_and_any_setting_take_effect(screen, world, channels, admin):
    phone = await channels.add_phone("Sam")
    await screen.open("/settings/notifications")
    await screen.fill({"Also send it to phones": True, "Phones": ["Sam pixel"], "Play a sound first": False})
    await screen.press("Save")
    await screen.shows("Saved")
    profile = (await admin.get("notification-profile"))["profile"]
    assert (profile["push_enabled"], len(profile["push_targets"]), profile["chime_enabled"]) == (True, 1, False)
    await screen.press("Add a name")
    await screen.fill({"Name": "Mum"})
    await screen.press("Save")
    await screen.shows("Choose a phone or a speaker.")
    await screen.fill({"Phone or speaker": ["Sam pixel"], "Whose it is": "Sam"})
    await screen.press("Save")
    await screen.shows("Sam pixel · Sam")
    await world.say("tell Mum that dinner is ready")
    assert "dinner is ready" in phone.messages[0].lower()
    await screen.check("settings-notifications")
    await screen.press("Remove Mum")
    await screen.press("Remove")
    await screen.shows("No names yet")

    await screen.press("All settings")
    await screen.fill({"Search the settings": "MINUTES event"})
    await screen.lacks("Snooze")
    await screen.press("When to mention them")
    await screen.fill({"When to mention them": "soon"})
    with screen.refused(400):
        await screen.press("Save")
        await expect(screen.page.locator("textarea[aria-invalid]")).to_have_value("soon")
    await screen.fill({"When to mention them": "30\n5"})
    await screen.press("Save")
    await screen.shows("30, 5")
    await screen.press("When to mention them")
    await screen.press("Use the default")
    await screen.shows("1440, 60, 15")
    await screen.fill({"Search the settings": ""})
    await screen.fill({"Memories": False})
    await eventually(lambda: admin_value(admin, "memory", "memory.enabled", "false"))
    await screen.check("settings-all")


async def admin_value(admin, category, key, value):
    return any(
        (one["key"], one["value"]) == (key, value) for one in (await admin.get("settings"))["settings"][category]
    )


async def test_a_plugin_is_turned_on_the_log_is_read_and_a_backup_restores(screen, world, hub, tmp_path):
    await screen.open("/settings/plugins")
    await screen.shows("No plugins")
    shutil.copytree(ROOT / "examples/plugins", hub.data_dir / "plugins", dirs_exist_ok=True)
    await screen.press("Look again")
    await screen.press("Turn on Pet feeding")
    await screen.press("Turn on")
    await screen.shows("Running")
    assert "cat" in (await world.say("I fed the cat")).speech
    await screen.check("settings-plugins")

    await screen.press("Log")
    await screen.fill({"The whole hub": "Every detail"})
    await screen.shows("Saved")
    logging.getLogger("agenthub.home").debug("a <b>detail</b>\nand its second line")
    await screen.press("Show new entries")
    await screen.shows("a <b>detail</b>")
    await screen.check("settings-log")
    assert "and its second line" in (await downloaded(screen, "Download", tmp_path / "log")).read_text()
    await screen.fill({"Show": "Errors"})
    await screen.lacks("a <b>detail</b>")

    await screen.press("Backup")
    await screen.check("settings-backup")
    await screen.press("Download a backup")
    await screen.fill({"Passphrase": PHRASE, "Passphrase again": PHRASE, "Your dashboard password": "a guess"})
    with screen.refused(403):
        await screen.press("Download")
        await screen.shows("This is not the present password.")
    await screen.fill({"Your dashboard password": PASSWORD})
    file, folder = await downloaded(screen, "Download", tmp_path / "backup"), tmp_path / "elsewhere"
    assert not list(hub.data_dir.glob(".unfinished-*"))
    with pytest.raises(HubError, match="passphrase is wrong"):
        await restore(file, folder, time.time, PHRASE.strip)
    assert (await agenthub(tmp_path, "restore", file, typed=f"{PHRASE}\n", data_dir=folder))[0] == 0
    assert (folder / "plugins/pet_feeding.py").exists()
    assert sql(folder, "SELECT username FROM admin_account") == [("admin",)]


async def test_cached_sentences_are_checked_exported_forgotten_and_imported(screen, world, admin, model, tmp_path):
    await screen.open("/settings/caches")
    await screen.shows("Checks need a model")
    await admin.put("llm-providers/custom-openai", {"base_url": model.url, "model": "scripted"})
    await admin.put("settings", {"models.deadline_s": 90, "filler.enabled": False})
    model.default = calls(call("device_turn", devices=["light.desk"], state="on"))
    for text in (GLOWY, "make the desk lamp vanish"):
        await world.say(text)
    model.script(says("1. right\n2. wrong"))
    await screen.open("/settings/caches")
    await screen.press("Check now")
    await screen.shows("Checked 2: kept 1, removed 1")
    await screen.check("settings-caches")
    await screen.press("Export")
    file = await downloaded(screen, "Download", tmp_path / "cache.json")
    await screen.press(f"Forget {GLOWY}")
    await screen.press("Forget")
    await screen.shows("Nothing here yet")
    await screen.press("Empty Choice of agent")
    await screen.press("Empty")
    await screen.shows("Emptied")
    assert [one["count"] for one in (await admin.get("cache/stats")).values()] == [0, 0]

    envelope = json.loads(file.read_text())
    envelope["tiers"]["action"].append("junk")
    file.write_text(json.dumps(envelope))
    await screen.press("Import")
    await screen.page.get_by_label("File", exact=True).set_input_files(file)
    await screen.press("Import")
    await screen.shows("1 imported, 1 skipped")
    await screen.page.get_by_text("Why they were skipped").first.click()
    await screen.shows("it is not an object")
    await screen.check("settings-caches-imported")
    world.reset()
    model.requests.clear()
    assert (set((await world.say(GLOWY)).commanded), model.requests) == ({"light.desk"}, [])
