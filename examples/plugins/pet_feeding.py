"""Keeps track of when the cat was fed, so that it is not fed twice. Change the constants to suit your home."""

import asyncio
import time
from pathlib import Path

from pydantic import BaseModel, Field

from agenthub.plugin import Caller, CallFinished, Plugin

PET = "cat"
FEEDER = "button.feeder"
"""Pressing this through the hub counts as a meal."""
LAST_MEAL = Path("last_meal.txt")
"""The working directory is the plugin's own, and outlasts restarts."""

plugin = Plugin(f"Remembers when the {PET} was fed", version="1.0")
plugin.agent(
    "keeper",
    description=f"notes and tells when the {PET} was fed",
    keywords=[f"{PET} fed", f"fed the {PET}", f"{PET} food", f"{PET} eaten"],
    examples=[f"the {PET} had its dinner an hour ago", f"is the {PET} lying about being hungry"],
)


class Meal(BaseModel):
    minutes_ago: int = Field(default=0, ge=0, le=24 * 60)


class Nothing(BaseModel):
    pass


@plugin.action(Meal, risky=False, sentences=[f"I fed the {PET}", f"I have fed the {PET}", f"I've fed the {PET}"])
async def note_meal(meal: Meal, caller: Caller) -> str:
    """Note that the pet was fed."""
    await _note(time.time() - meal.minutes_ago * 60)
    return f"Noted, the {PET} has been fed."


@plugin.action(Nothing, effects=False, sentences=[f"has the {PET} been fed", f"when was the {PET} fed"])
async def last_meal(request: Nothing, caller: Caller) -> str:
    """Tell when the pet was last fed."""
    try:
        fed_at = float(await asyncio.to_thread(LAST_MEAL.read_text))
    except FileNotFoundError:
        return f"Nobody has told me of feeding the {PET}."
    minutes = round((time.time() - fed_at) / 60)
    if minutes < 2:
        return f"The {PET} was fed just now."
    span = f"{minutes} minutes" if minutes < 120 else f"{round(minutes / 60)} hours"
    return f"The {PET} was fed {span} ago."


@plugin.on(CallFinished)
async def feeder_pressed(event: CallFinished) -> None:
    if event.action == "device.activate" and FEEDER in event.entity_ids:
        await _note(time.time())


async def _note(fed_at: float) -> None:
    draft = LAST_MEAL.with_suffix(".new")
    await asyncio.to_thread(draft.write_text, str(fed_at))
    await asyncio.to_thread(draft.replace, LAST_MEAL)
