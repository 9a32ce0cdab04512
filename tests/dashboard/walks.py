"""Walks that use only the screen, so that they hold under any prefix."""

import asyncio

from playwright.async_api import expect

HTML = "<img src=x onerror=alert(1)> & <b>Co</b>"


async def say(screen, text, reply):
    await screen.fill({"Message": text})
    await screen.page.keyboard.press("Enter")
    await expect(screen.page.locator(".thread > li").last).to_contain_text(reply)


async def open_chat(screen, title):
    await screen.page.locator(".chats .plain", has_text=title).click()


async def choose(screen, item):
    await screen.press("Options for this chat")
    await screen.page.locator(".chat-menu").get_by_role("button", name=item, exact=True).click()


async def ask_about_a_file(screen, reply):
    """On Talk, attach a file, fetch it back, export the chat, and delete the file."""
    file = {"name": "Kessel & Söhne.txt", "mimeType": "text/plain", "buffer": b"E4 means low pressure."}
    await screen.page.locator("input[type=file]").set_input_files(file)
    await say(screen, "what does E4 mean", reply)
    async with screen.page.expect_download() as download:
        await screen.press(file["name"])
    assert await asyncio.to_thread((await (await download.value).path()).read_bytes) == file["buffer"]
    await choose(screen, "Export")
    async with screen.page.expect_download() as download:
        await screen.press("Download")
    assert "what does E4 mean" in await asyncio.to_thread((await (await download.value).path()).read_text)
    await choose(screen, "Files")
    await screen.press(f"Delete {file['name']}")
    await screen.press("Delete")
    await screen.shows("No files")
    await screen.press("Close")


async def run_a_task(screen):
    """On Tasks, cancel one, and approve and comment on another. It ends in that one's chat, with the door unlocked."""
    for text in ("set a timer", "unlock the front door"):
        await screen.press("New task")
        await screen.fill({"What should be done": text})
        await screen.press("Start")
        await expect(screen.page.locator(".item", has_text=text)).to_contain_text("Waits for you")
    await screen.press("Cancel the task: set a timer")
    await screen.press("Cancel the task")
    await expect(screen.page.locator(".item", has_text="set a timer")).to_contain_text("Cancelled")
    await screen.check("talk-tasks")
    await screen.press("unlock the front door")
    await screen.shows("Yes, unlock Front Door")
    await screen.press("Yes, unlock Front Door")
    await screen.shows("Completed")
    await say(screen, "is the front door locked", "is unlocked")


async def give_a_first_command(screen):
    """From a new install's Home to Talk, leaving `light.bedside_left` on."""
    await screen.press("Turn on Left Bedside Lamp")
    await expect(screen.page.get_by_label("Message")).to_have_value("Turn on Left Bedside Lamp")
    await screen.press("Send")
    await screen.shows("Turned on Left Bedside Lamp")


async def teach_the_gooseneck_lamp(screen):
    """On Teach, after "turn on the gooseneck lamp" was missed in the study."""
    await screen.press("Retry “turn on the gooseneck lamp”")
    await screen.shows("It still does not work")
    await screen.press("Desk Lamp (Study)")
    await screen.shows("It works now. It would turn on Desk Lamp.")


async def add_an_alarm_and_move_it(screen, *, place="Bedroom Satellite"):
    """On Schedule, leave the alarm "gym" at 06:15 on weekdays, on the home's clock."""
    await screen.press("Add an alarm")
    await screen.fill({"Time": "07:00", "Name (optional)": "gym", "Rings at": place})
    await screen.press("Save")
    await screen.press("Edit the 07:00 alarm")
    await screen.fill({"Time": "06:15", "Date": "", "Repeat": "On chosen days"})
    await screen.press("Save")
    await screen.shows("06:15")
    await screen.shows("Weekdays")
    await screen.lacks("07:00")


async def create_a_gardener(screen):
    """Leave the agent `custom-gardener`, which knows plants, takes sentences about roses, and can move valves."""
    await screen.open("/agents")
    await screen.press("New agent")
    await screen.fill(
        {
            "Name": "Gardener",
            "What it looks after": "the <b>garden</b>",
            "Instructions": "You know plants.",
            "Trigger words": "roses\n\n tomatoes ",
        }
    )
    await screen.page.get_by_text("Choose actions").click()
    await screen.fill({"Move blinds, doors and valves": True})
    await screen.press("Create")
    await screen.shows("The <b>garden</b>")
