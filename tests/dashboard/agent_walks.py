"""Walks through the Schedule and Agents pages. They use only the screen, so they hold under any prefix."""


async def add_an_alarm_and_move_it(screen, *, place="Bedroom Satellite"):
    """Leave the alarm "gym" at 06:15 on weekdays, on the home's clock."""
    await screen.open("/schedule")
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
