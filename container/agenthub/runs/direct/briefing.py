"""Tries out settings for the briefing."""

from dataclasses import replace

from agenthub.actions.definition import Ready
from agenthub.config.briefing import BriefingConfig
from agenthub.core.principal import Origin
from agenthub.home.link import Speaker
from agenthub.runs.turns import Turns
from agenthub.skills.briefing.giving import BriefingAction, GiveBriefing


async def preview_briefing(settings: BriefingConfig, turns: Turns) -> str:
    """Give what the household would hear with the briefing on. It only reads, and leaves nothing in the journal."""
    home = await turns.link.enter(Speaker(None, "briefing-preview"))
    situation = await turns.situation_of(Origin(), home.index)
    situation = replace(situation, config=situation.config.model_copy(update={"briefing": settings}))
    action = turns.registry.get(BriefingAction.name)
    assert action
    return (await action.perform(GiveBriefing(), Ready(), situation, home, None)).speech
