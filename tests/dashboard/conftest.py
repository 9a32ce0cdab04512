import time

import pytest

from agenthub.access.account import Account
from agenthub.access.throttle import Throttle
from agenthub.store.folder import open_store
from tests.support.browser import SESSION
from tests.support.screen import PASSWORD, screen_at


@pytest.fixture
async def screen(world, hub):
    """A browser that is signed in to the world's hub."""
    async with open_store(hub.data_dir) as store:
        account = Account(store.database, hub.now, Throttle(time.monotonic))
        await account.reset("admin", PASSWORD)
        await store.database.write(lambda db: db.execute("INSERT INTO setup_steps VALUES (5, 0)"))
        token = await account.sign_in("admin", PASSWORD, "")
    async with screen_at(hub.url) as screen:
        await screen.page.context.add_cookies([{"name": SESSION, "value": token, "url": hub.url}])
        yield screen
