"""What bounds the database, besides age."""

from tests.support.chat import ChatClient
from tests.support.hub import ADMIN_TOKEN, eventually
from tests.support.voice import sql

TURNS = 4000
LIMIT_MB = 10


def fill(hub, first):
    """Store turns of 4 kB each, a millisecond apart, each in a conversation of its own."""
    numbers = f"WITH RECURSIVE n (n) AS (SELECT {first} UNION ALL SELECT n + 1 FROM n WHERE n < {first + TURNS - 1})"
    at = f"{hub.now()} + (n - {first}) / 1000.0"
    for insert in (
        f"conversations (id, owner, public_id, recent, updated_at) SELECT n, 'household', n, '{{}}', {at}",
        f"runs SELECT n, n, 'person', '[]', 'finished', {at}",
        "turns (id, run, principal, turn_id, envelope, text, masked, language, heard_at)"
        f" SELECT n, n, 'key', n, hex(zeroblob(1500)), 'hello', 0, 'en', {at}",
    ):
        sql(hub.data_dir, f"{numbers} INSERT INTO {insert} FROM n")
    hub.clock_offset_s += 10


def pages(hub):
    """Give how many the file has, and how many of those are in use."""
    (all_of_them,), (free,) = (sql(hub.data_dir, f"PRAGMA {name}_count")[0] for name in ("page", "freelist"))
    return all_of_them, all_of_them - free


async def test_the_oldest_turns_make_room_and_what_was_promised_stays(hub, voice):
    chat = ChatClient(hub)
    pinned, idle, open_task, untold = [await chat.create(pinned=at == 0) for at in range(4)]
    for path in (pinned, idle):
        await chat.say(path, "what time is it")
    await voice.say("turn on the ceiling light", conversation_id="asked")
    await hub.stop()
    for name, path, completed_at in (("open", open_task, "NULL"), ("untold", untold, 0)):
        sql(
            hub.data_dir,
            "INSERT INTO tasks (id, conversation, input, metadata, job, status, created_at, updated_at, completed_at)"
            f" SELECT '{name}', id, '', '{{}}', json_object('text', '', 'queued_at', 0), 'failed', 0, 0, {completed_at}"
            f" FROM conversations WHERE public_id = '{path.partition('/')[2]}'",
        )
    sql(hub.data_dir, "INSERT INTO task_notices (task, kind, body, due) VALUES ('untold', 'callback', '{}', 1e10)")
    for cost in (0.5, "NULL"):
        sql(hub.data_dir, f"INSERT INTO model_calls VALUES (NULL, {hub.now()}, 'm', 1, 1, 1, 1, {cost}, NULL)")
    sizes = []
    for first in (100, 100 + TURNS):
        await hub.stop()
        fill(hub, first)
        sizes.append(pages(hub))
        await hub.restart({"retention_mb": LIMIT_MB})
        await eventually(lambda: pages(hub)[1] * 4096 <= LIMIT_MB * 1e6)
    assert sizes[1][0] == sizes[1][1] < 1.7 * sizes[0][0], "the second lot filled the freed pages first"
    ((oldest, newest, count),) = sql(hub.data_dir, "SELECT min(id), max(id), count(*) FROM turns WHERE id >= 100")
    assert (newest, count) == (99 + 2 * TURNS, newest - oldest + 1)
    assert 1000 <= count < TURNS
    assert len(await chat.contents(pinned)) == 2
    await chat.get(idle, status=404)
    assert sql(hub.data_dir, "SELECT id FROM tasks ORDER BY id") == [("open",), ("untold",)]
    assert sql(hub.data_dir, "SELECT cost_usd FROM model_calls") == [(0.5,)]
    assert (await voice.say("the bedroom", conversation_id="asked"))["outcome"] == "done"


async def test_only_the_latest_versions_of_the_config_are_kept(hub, voice):
    await hub.stop()
    sql(
        hub.data_dir,
        "WITH RECURSIVE n (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM n WHERE n < 1200)"
        " INSERT INTO config_versions SELECT n, 0, json_object('pause_timeout_s', n) FROM n",
    )
    await hub.start()
    await eventually(lambda: sql(hub.data_dir, "SELECT min(version), count(*) FROM config_versions") == [(201, 1000)])
    key = {"Authorization": f"Bearer {ADMIN_TOKEN}"}
    _, page = await voice.get("/api/v1/config/versions?before=203", key)
    assert ([one["version"] for one in page["versions"]], page["has_more"]) == ([202, 201], False)
    assert [(await voice.get(f"/api/v1/config/versions/{number}", key))[0] for number in (200, 201)] == [404, 200]


async def test_runs_from_a_clock_that_was_ahead_do_not_stop_the_pruning_and_the_log_tells_of_it(hub, caplog):
    await hub.stop()
    fill(hub, 100)
    sql(hub.data_dir, "UPDATE runs SET started_at = started_at + 1e8 WHERE id < 700")
    await hub.restart({"retention_mb": LIMIT_MB})
    await eventually(lambda: pages(hub)[1] * 4096 <= LIMIT_MB * 1e6)
    assert caplog.text.count("Raise retention_mb") == 1
