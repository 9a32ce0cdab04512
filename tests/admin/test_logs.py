"""The log, as the admin API shows it."""

import logging

import pytest

from agenthub.insights.logs import LONGEST_MESSAGE_CHARS, MOST_ENTRIES
from tests.support.hub import ADMIN_TOKEN, API_KEY, Hub

OURS = logging.getLogger("agenthub.api.probe")


@pytest.fixture
async def hub(tmp_path, socket_enabled):
    hub = Hub(tmp_path)
    await hub.start(wait_until_ready=False)
    yield hub
    await hub.stop()


async def messages(admin, **query):
    page = await admin.get("logs", params={"logger": "API.probe", **query})
    return [one["message"] for one in page["entries"]]


async def test_the_log_is_redacted_bounded_and_filtered(admin):
    assert "[redacted]" not in (await admin.get("logs?search=set-up code"))["entries"][0]["message"]
    OURS.info("100%% ÜBEL with %s at /ws?token=abc \udc80", API_KEY)
    (entry,) = (await admin.get("logs?search=0%25 übel"))["entries"]
    assert entry["message"] == "100% ÜBEL with [redacted] at /ws?token=[redacted] \\udc80"
    assert (entry["level"], entry["name"], entry["module"]) == ("INFO", OURS.name, "test_logs")
    assert entry["funcName"] == "test_the_log_is_redacted_bounded_and_filtered"
    try:
        raise ValueError("long " * 5000 + ADMIN_TOKEN)
    except ValueError:
        OURS.exception("It failed")
    (failure,) = await messages(admin, level="warning")
    assert failure.startswith("It failed\nTraceback")
    assert failure.endswith("long [redacted]")
    assert len(failure) < LONGEST_MESSAGE_CHARS + 10
    assert await messages(admin, since=entry["timestamp"]) == await messages(admin, limit=1) == [failure]
    assert await messages(admin, search=API_KEY) == []
    for query in ("level=loud", "since=soon", "limit=1001", "offset=-1"):
        assert query.partition("=")[0] in str(await admin.get(f"logs?{query}", status=422))
    for number in range(MOST_ENTRIES + 1):
        OURS.info("%d", number)
    assert (await admin.get("logs"))["total"] == MOST_ENTRIES
    # A library's line, such as asyncio's about a slow callback, can push out one more.
    oldest = [int(one) for one in await messages(admin, offset=MOST_ENTRIES - 20)]
    assert oldest[:10] == list(range(20, 10, -1))
    assert 0 not in oldest


async def test_levels_reach_the_hubs_loggers_and_never_open_a_librarys(hub, admin):
    async def change(name, level, status=200):
        await admin.post("logs/levels", {"logger_name": name, "level": level}, status=status)
        OURS.debug("after %s", name)

    OURS.debug("at first")
    await change("root", "debug")
    assert (await admin.get("logs/levels"))["root_level"] == "DEBUG"
    await change("agenthub.api", "ERROR")
    await change("app.api", "DEBUG")
    assert await messages(admin) == ["after app.api", "after root"]
    for name, level in (("uvicorn.error", "DEBUG"), ("websockets", "INFO"), ("httpx._client", "ERROR"), ("root", "x")):
        await change(name, level, status=422)
    await change("uvicorn", "ERROR")
    assert not any(
        logging.getLogger(name).isEnabledFor(logging.INFO) for name in ("websockets.client", "uvicorn.error")
    )
    loggers = (await admin.get("logs/levels"))["loggers"]
    assert [loggers[name] for name in ("root", "app.api", "agenthub.api", "uvicorn")] == [*["DEBUG"] * 3, "ERROR"]
    await hub.restart(wait_until_ready=False)
    assert (await admin.get("logs/levels"))["root_level"] == "INFO"
    assert not OURS.isEnabledFor(logging.DEBUG)
