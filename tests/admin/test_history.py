"""Conversations and traces: finding, reading, labelling and exporting them."""

import csv
import io
import sqlite3
from contextlib import closing

import pytest

from agenthub.store.database import migration_scripts
from tests.support.admin import Admin
from tests.support.hub import Hub, eventually
from tests.support.schedule import ZONE, at
from tests.support.voice import break_database, mend_database, sql, voice_of

ON = "turn on the desk lamp"


@pytest.fixture
async def voice(hub):
    async with voice_of(hub) as voice:
        yield voice


async def texts(admin, **query):
    page = await admin.get("traces", params=query)
    assert page["total"] == len(page["traces"])
    return [one["text"] for one in page["traces"]]


async def talks(admin, **query):
    return [one["conversation_id"] for one in (await admin.get("conversations", params=query))["conversations"]]


async def test_a_search_ignores_case_in_any_script_and_takes_signs_as_text(voice, admin):
    said = [ON, "ΟΔΌΣ Straße", "ПРИВЕТ İzmir", "a 5% snake_case", 'it’s "quoted" \\', "50 snakeycase"]
    for number, text in enumerate(said):
        await voice.say(text, conversation_id=str(number))
    searches = {
        "οδός STRASSE": 1,
        " привет  izmir": 2,
        "5%": 3,
        "E_C": 3,
        '"Q': 4,
        "IT'S": 4,
        "\\": 4,
        "TURNED ON": 0,
    }
    for search, number in searches.items():
        assert await texts(admin, search=search) == [said[number]]
        assert await talks(admin, search=search) == [str(number)]
    assert await texts(admin, search="' OR 1=1 --") == []
    assert await texts(admin, search="", path="", outcome="", label=" ", end_date="") == said[::-1]


async def test_filters_read_dates_in_the_homes_zone(hass, hub, voice, admin):
    await hass.config.async_update(time_zone=ZONE.key)
    said = {"2027-03-09 23:30": ON, "2027-03-10 00:30": "gibberish", "2027-03-10 23:30": "open the kitchen blind"}
    for moment, text in said.items():
        hub.move_to(at(moment))
        await voice.say(text, conversation_id=text)
    lamp, gibberish, blind = said.values()
    for query, found in (
        ({"start_date": "2027-03-10"}, [blind, gibberish]),
        ({"start_date": "2027-03-10", "end_date": "2027-03-10"}, [blind, gibberish]),
        ({"end_date": "2027-03-09"}, [lamp]),
        ({"end_date": "2027-03-10 01:00"}, [gibberish, lamp]),
        ({"start_date": "2027-03-10T00:00:00Z"}, [blind]),
        ({"start_date": "2027-03-10T00:00:00 01:00"}, [blind, gibberish]),
        ({"start_date": "0001-01-01", "end_date": "9999-12-31"}, [blind, gibberish, lamp]),
        ({"agent_id": "Light-Agent"}, [lamp]),
        ({"agent_id": "light"}, []),
        ({"outcome": "NOT_UNDERSTOOD", "path": "local"}, [gibberish]),
        ({"path": "model"}, []),
    ):
        assert await texts(admin, **query) == await talks(admin, **query) == found
    shown = (await admin.get("traces/2"))["created_at"]
    assert await texts(admin, start_date=shown, end_date=shown) == [gibberish]
    for query in ("start_date=yesterday", "end_date=2027-02-30", "end_date=2027-03-01&start_date=2027-03-02", "path=x"):
        for route in ("traces", "traces/export", "conversations"):
            assert query.partition("=")[0] in str(await admin.get(f"{route}?{query}", status=422))


async def test_a_thread_is_one_owners_and_shows_even_an_interrupted_turn(hub, voice, admin):
    await voice.say(ON, conversation_id="a/b")
    await voice.say("is the desk lamp on", conversation_id="other")
    assert (await admin.get("conversations/a/b"))["turn_count"] == 1
    await voice.say("gibberish", conversation_id="a/b", user_id="ann")
    await voice.say("open the kitchen blind", conversation_id="a/b")
    page = await admin.get("conversations")
    latest = page["conversations"][0]
    assert [(one["conversation_id"], one["owner"]) for one in page["conversations"]] == [
        ("a/b", "household"),
        ("a/b", "user:ann"),
        ("other", "household"),
    ]
    assert (page["total"], latest["turn_count"], latest["first_text"]) == (3, 2, ON)
    assert (latest["agents"], latest["last_text"]) == (["light-agent", "cover-agent"], "open the kitchen blind")
    assert await talks(admin, per_page=2, page=2) == ["other"]
    assert "user:ann" in (await admin.get("conversations/a/b", status=409))["detail"]
    await admin.get("conversations/other?owner=user:ann", status=404)

    break_database(hub.data_dir, "INSERT ON traces")
    await voice.post({"text": "turn off the desk lamp", "conversation_id": "a/b"})
    assert (await admin.get("health/extended"))["database"]["status"] == "error"
    mend_database(hub.data_dir)
    assert (await admin.get("conversations/a/b?owner=household"))["turns"][-1]["error"] == "interrupted"
    assert (await admin.get("health/extended"))["database"]["status"] == "healthy"
    await hub.restart()
    first, _, cut = (await admin.get("conversations/a/b?owner=household"))["turns"]
    assert (first["speech"], first["calls"][0]["targets"][0]["service"]) == ("Turned on Desk Lamp.", "light.turn_on")
    assert (await admin.get(f"traces/{first['trace_id']}"))["calls"] == first["calls"]
    assert (cut["error"], cut["trace_id"], cut["calls"][0]["status"]) == ("interrupted", None, "unknown")
    assert (await admin.get("conversations/a/b?owner=household&per_page=1&page=3"))["turns"] == [cut]


async def test_labels_choose_what_is_exported_and_no_cell_is_a_formula(hub, voice, admin):
    formulas = ["=1+1", "+1", "-1", "@SUM(A1)"]
    for text in (*formulas, 'Grüße, "you"\nthere'):
        await voice.say(text, device_name="\t=cmd", conversation_id="\r=cmd")
    assert (await admin.put("traces/1/label", {"label": " =Übel "}))["label"] == "=Übel"
    assert (await admin.put("traces/5/label", {"label": "=ÜBEL"}))["label"] == "=Übel"
    await admin.put("traces/2/label", {"label": "fine"})
    await admin.put("traces/2/label", {"label": None})
    for body in ({"label": "x" * 101}, {}, {"label": 5}):
        await admin.put("traces/1/label", body, status=422)
    await admin.put("traces/nothing/label", {"label": "x"}, status=404)
    await hub.restart()
    assert await admin.get("traces/labels") == {"labels": ["=Übel"], "counts": {"=Übel": 2}}

    async def exported(query=""):
        text = await admin.get(f"traces/export{query}")
        assert text.startswith("\ufeffcreated_at,")
        return list(csv.DictReader(io.StringIO(text[1:], newline="")))

    rows = await exported()
    assert [row["text"] for row in rows] == ['Grüße, "you"\nthere', *(f"'{text}" for text in formulas[::-1])]
    assert [rows[0][key] for key in ("device_name", "conversation_id", "label")] == ["'\t=cmd", "'\r=cmd", "'=Übel"]
    assert [row["trace_id"] for row in await exported("?label==übel")] == ["5", "1"]
    assert await exported("?search=zebra") == []


async def test_an_earlier_database_gets_its_history_and_retention_takes_all_of_it(tmp_path, socket_enabled):
    hub, turns = Hub(tmp_path), 450
    with closing(sqlite3.connect(tmp_path / "hub.db")) as db:
        for number in range(1, 6):
            db.executescript(migration_scripts()[number].read_text())
        now, usage = (
            hub.now(),
            '[{"model": "m", "duration_ms": 5, "prompt_tokens": 7, "completion_tokens": 1, "cost_usd": 0.5}]',
        )
        db.executescript(f"""
            PRAGMA user_version = 5;
            INSERT INTO conversations VALUES (1, 'household', 'old', NULL, '{{}}', {now});
            INSERT INTO runs VALUES (1, 1, 'person', '[]', 'finished', {now});
            WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < {turns})
            INSERT INTO turns SELECT n, 1, 'key/household', n, '', 'ÄLTER ' || n, 0, 'de', NULL, NULL, NULL, {now},
                '{{"speech": "Ja.", "conversation_id": "old", "outcome": "answered"}}' FROM numbers;
            INSERT INTO traces SELECT id, 'model', '["general-agent"]', id, '[]', '{usage}' FROM turns;
            INSERT INTO cache_entries VALUES ('action', 'id', '*', 'text', 'de', '[]', '[]', '', 0, {now}, {now}, NULL)
        """)
    await hub.start(wait_until_ready=False)
    try:
        admin = Admin(hub)
        assert await texts(admin, search="älter 450") == ["ÄLTER 450"]
        assert (await admin.get("traces/export")).count("ÄLTER") == turns
        figures = await admin.get("analytics/overview")
        assert [figures[key] for key in ("total_requests", "cost_usd", "p50_latency_ms", "p95_latency_ms")] == [
            *(turns, 225, 225, 428)
        ]
        assert (await admin.get("analytics/tokens"))["avg_ttft_ms"] is None
        await admin.put("traces/1/label", {"label": "old"})
        sql(tmp_path, "DELETE FROM cache_entries")
        assert (await admin.get("analytics/cache"))["invalidations"] == 1
        hub.clock_offset_s = 31 * 86_400
        await hub.restart(wait_until_ready=False)
        tables = ("digests", "trace_labels", "model_calls", "incidents")
        await eventually(lambda: not any(sql(tmp_path, f"SELECT 1 FROM {table}") for table in tables))
        assert await talks(admin) == []
    finally:
        await hub.stop()
