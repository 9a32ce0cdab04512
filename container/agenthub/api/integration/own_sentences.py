"""Whether Home Assistant may run the household's own sentences for a speaker. No profile can limit what they do."""

from fastapi import Request
from pydantic import Field

from agenthub.actions.profiles import select
from agenthub.api.admin.wire import Body, View, home_of
from agenthub.api.catalogue import Route, credential_of
from agenthub.api.integration.wire import Id, integration
from agenthub.core.principal import Principal
from agenthub.runs.hearing import Turn, origin_of
from agenthub.runs.turns import Turns


class WhoSpeaks(Body):
    user_id: Id | None = None
    device_id: Id | None = None
    satellite_id: Id | None = None


class Leave(View):
    allowed: bool
    for_everyone: bool = Field(description="No profile keeps anybody from them")


def own_sentence_routes(turns: Turns) -> list[Route]:
    async def may_use_own_sentences(body: WhoSpeaks, request: Request) -> Leave:
        """Tell whether a speaker's profiles let Home Assistant run custom sentences."""
        config = turns.lineup.config
        if not any(one.bars_custom_sentences for one in config.profiles.values()):
            return Leave(allowed=True, for_everyone=True)
        index, who = await home_of(turns.link), Principal(credential=credential_of(request), **body.model_dump())
        origin = origin_of(await turns.attributed(Turn(text="", principal=who, turn_id="")), index)
        is_barred = any(one.profile.bars_custom_sentences for one in select(origin, config, index).chosen)
        return Leave(allowed=not is_barred, for_everyone=False)

    return [integration("POST", "/own-sentences", may_use_own_sentences)]
