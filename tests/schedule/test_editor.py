"""The schedule editor on behalf of somebody who is not the administrator."""

import datetime as dt
import time
from contextlib import aclosing

import pytest

from agenthub.app.parts import Parts
from agenthub.config.environment import Environment
from agenthub.core.errors import ForbiddenError, NotFoundError
from agenthub.core.principal import Origin
from agenthub.insights.logs import open_log
from agenthub.runs.direct.schedule import RingsAt
from agenthub.schedule.items import Kind
from agenthub.skills.schedule.revising import Values
from agenthub.store.folder import open_store
from tests.support.hub import eventually


@pytest.fixture
async def parts(home, tmp_path):
    environment = Environment(data_dir=tmp_path, ha_url=home.url, ha_token=home.token)
    with open_log(environment.log_level, lambda _: None) as log:
        async with (
            open_store(tmp_path) as store,
            aclosing(Parts(environment, store, time.time, time.monotonic, log)) as parts,
        ):
            await parts.start()
            await eventually(lambda: parts.link.index)
            yield parts


async def test_an_asker_has_the_rights_of_their_voice(parts):
    await parts.live.set({"grants.users.kid": {"actions": ["timer.start", "schedule.*"]}})
    ann, kid = (parts.schedule_editor.asked_by(Origin(user_id=name)) for name in ("ann", "kid"))

    pills = await ann.create(Kind.REMINDER, Values(name="Pills", at=dt.time(7, 30)))
    assert (pills.wall.time(), pills.origin.user_id) == (dt.time(7, 30), "ann")
    shared = await ann.create(Kind.TIMER, Values(seconds=600), RingsAt(area="Kitchen"))
    assert await kid.items() == [shared]
    assert {item.id for item in await parts.schedule_editor.items()} == {pills.id, shared.id}

    with pytest.raises(NotFoundError):
        await kid.cancel(pills.id)
    with pytest.raises(ForbiddenError, match=r"timer\.change"):
        await kid.change(shared.id, Values(seconds=5))
    with pytest.raises(ForbiddenError, match="another room"):
        await kid.create(Kind.TIMER, Values(seconds=600), RingsAt(area="bedroom"))
    await kid.cancel(shared.id)
    assert await ann.items() == [pills]
