from tests.support.files import manual

HTML = "<img src=x onerror=alert(1)>"


async def test_a_manual_is_added_tried_and_deleted(screen, world):
    await screen.open("/teach/documents")
    await screen.check("teach-documents-empty")
    async with screen.page.expect_file_chooser() as choosing:
        await screen.press("Add documents")
    files = {"Boiler manual.pdf": manual(), f"{HTML}.txt": HTML.encode(), "Scan.pdf": b"%PDF"}
    await (await choosing.value).set_files(
        [{"name": name, "mimeType": "", "buffer": one} for name, one in files.items()]
    )
    await screen.shows("Scan.pdf is damaged")
    await screen.shows(f"{HTML}.txt")
    await screen.fill({"Try a question in Household": "what does E4 mean"})
    await screen.shows("Boiler manual.pdf, page 23")
    await screen.check("teach-documents")
    assert "water pressure" in (await world.say("what does E4 mean")).speech

    await screen.press("Change Household")
    await screen.fill({"Answer questions from it": False})
    await screen.press("Save")
    await screen.shows("No question is answered from these.")
    assert "water pressure" not in (await world.say("what does E4 mean")).speech
    for name in ("Delete the collection Household", "Delete Scan.pdf"):
        await screen.press(name)
        await screen.press("Delete")
        await screen.shows("In no collection")
    await screen.lacks("Scan.pdf")
