HTML = "<img src=x onerror=alert(1)>"
POLICIES = {
    "Instructions": {"Instructions": HTML},
    "Allowed actions": {"For": "Light", "Never these": ["Undo"]},
    "Model settings": {"Longest answer (tokens)": 200},
    "No memories": {},
}


async def add_policy(screen, title, values):
    await screen.press("Add a policy")
    await screen.press(title)
    await screen.fill(values)
    await screen.press("Done")


async def test_a_parent_makes_the_kids_profile_sets_policies_and_deletes_it(screen, world):
    await screen.open("/agents/profiles")
    await screen.shows("No profiles yet")
    await screen.press("New kids’ profile")
    await screen.press("Create")
    await screen.shows("Choose a room")
    await screen.fill({"Rooms": ["Bedroom"]})
    await add_policy(screen, "Fixed reply", {"Reply": "Ask a grown-up."})
    await screen.check("profiles-editor")
    await screen.press("Create")
    await screen.shows("For Bedroom")
    await screen.check("profiles")
    assert (await world.say("turn on the ceiling light", room="bedroom")).commanded == {"light.bedroom_ceiling": 1}
    refused = await world.say("turn on the desk lamp", room="bedroom")
    assert (refused.speech, refused.commanded) == ("Ask a grown-up.", {})

    await screen.press("New kids’ profile")
    await screen.fill({"Rooms": ["Bedroom"]})
    with screen.refused(400):
        await screen.press("Create")
        await screen.shows("Bedroom already has the profile Kids’ room.")
    await screen.open("/agents/profiles?profile=kids-room")
    for title, values in POLICIES.items():
        await add_policy(screen, title, values)
    with screen.refused(400):
        await add_policy(screen, "Request headers", {"Set": "Authorization: x"})
        await screen.shows("holds the provider's key.")
    await screen.check("profiles-policy")
    await screen.fill({"Set": "X-Room: kids"})
    await screen.press("Done")
    await screen.shows(HTML)
    await screen.press("Remove Fixed reply for All agents")
    await screen.fill({"Also these devices": ["Desk Lamp"]})
    await screen.press("Save")
    await screen.shows("5 policies")
    assert (await world.say("turn on the desk lamp", room="bedroom")).commanded == {"light.desk": 1}

    await screen.open("/agents/profiles?profile=kids-room")
    await screen.press("Delete")
    await screen.press("Delete")
    await screen.shows("No profiles yet")
    assert (await world.say("turn on the spots", room="bedroom")).commanded == {"light.spots": 1}
