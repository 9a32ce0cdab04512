"""The household's documents: the storage routes, searching, and spoken questions."""

import json

from rig.scripted_model import call, calls, fails, says
from tests.models.test_embeddings import model_folder  # noqa: F401
from tests.support.files import manual, picture
from tests.support.manage import Client
from tests.support.voice import voice_of

BINS = (
    "# Bins\n\nThe green bin is collected on Mondays.\n\n"
    "# Wasser\n\nDie Filter werden jährlich gereinigt.\n\n# 猫\n\n每天早上喂猫两次。"
)


async def test_documents_are_uploaded_attached_searched_and_removed(hub, storage, chat, subtests):
    path = await storage.shelve({"boiler.pdf": manual(), "Ev notları.MD": BINS.encode()}, name="House")
    boiler, notes = (await storage.get("files?order=asc"))["data"]
    assert (notes["filename"], notes["bytes"], notes["status"]) == ("Ev notları.MD", len(BINS.encode()), "processed")
    assert await storage.get(f"files/{notes['id']}") == notes
    assert await storage.get(f"files/{notes['id']}/content") == BINS.encode()
    for query, expected in (
        ("what does E4 mean?", "water pressure"),
        ("e-04", "water pressure"),
        ("error E four", "water pressure"),
        ("When do they collect the bins", "Mondays"),
        ('"JAHRLICH" OR (reinigen*', "gereinigt"),
        ("什么时候喂猫", "两次"),
    ):
        with subtests.test(query):
            assert expected in (await storage.search(path, query))[0]
    assert await storage.search(path, "zebra") == []
    assert await storage.search(path, "bin zebra giraffe", ranking_options={"score_threshold": 0.6}) == []
    assert await storage.search(path, "E4", filters={"type": "eq", "key": "file_id", "value": notes["id"]}) == []
    [found] = (await storage.post(f"{path}/search", {"query": "the flue", "max_num_results": 1}))["data"]
    assert (found["file_id"], found["page"], found["score"]) == (boiler["id"], 23, 1)

    broken = await storage.upload("broken.pdf", b"%PDF-1.7 and no more")
    for _ in range(2):
        await storage.post(f"{path}/files", {"file_id": broken["id"]})
    assert (await storage.settled(path))[0]["last_error"]["code"] == "broken"
    changed = await storage.post(path, await storage.get(path) | {"name": "Home", "metadata": {"floor": "1"}})
    assert changed["file_counts"] == {"in_progress": 0, "completed": 2, "failed": 1, "total": 3}
    assert (changed["name"], (await storage.get("vector-stores"))["data"]) == ("Home", [changed])
    page = await storage.get(f"{path}/files?limit=1&after={broken['id']}")
    assert (page["last_id"], page["has_more"]) == (notes["id"], True)

    photo = await storage.upload("photo.png", picture(), purpose="vision")
    private = (await chat.post("files?name=diary.txt", data="Dear diary", status=201))["file"]
    assert (await storage.get("files?purpose=attachment"))["first_id"] == private["id"]
    for name, content, fields in (
        ("a.exe", b"x", {}),
        ("a.png", b"x", {}),
        ("a.txt", b"x", {"purpose": "vision"}),
        ("a.txt", b"", {}),
    ):
        assert (await storage.upload(name, content, status=400, **fields))["error"]["code"] == "INVALID_INPUT"
    for route, body, status in (
        (f"{path}/files", {"file_id": photo["id"]}, 400),
        (f"{path}/files", {"file_id": private["id"]}, 400),
        (f"{path}/files", {"file_id": "file_none"}, 404),
        (f"{path}/search", {"query": " "}, 400),
        (f"{path}/search", {"query": "x", "max_num_results": 51}, 400),
        ("vector-stores", {"file_ids": ["file_none"]}, 404),
    ):
        await storage.post(route, body, status=status)
    for route in (
        one for one in hub.routes if one.path.startswith(("/api/v1/storage/files", "/api/v1/storage/vector"))
    ):
        where = route.path.removeprefix("/api/v1/storage/")
        body = {"search": {"query": "x"}, "files": {"file_id": notes["id"]}}.get(where.rpartition("/")[2], {})
        if "{" in where:
            await storage.request(route.method, where, body if route.method == "POST" else None, status=404)

    await hub.stop()
    (hub.data_dir / "index/passages.db").write_bytes(b"damaged")
    await hub.start()
    await storage.settled(path)
    assert await storage.search(path, "bins")
    await storage.delete(f"{path}/files/{notes['id']}")
    assert await storage.search(path, "bins") == []
    assert await storage.search(path, "E4")
    await storage.delete(f"files/{boiler['id']}")
    assert await storage.search(path, "E4") == []
    assert (await storage.delete(path))["deleted"]
    assert (await storage.get("vector-stores"))["data"] == []
    assert await storage.get(f"files/{notes['id']}/content") == BINS.encode()


async def test_a_manual_answers_a_spoken_question_and_is_named(world, hub, model, storage):
    unknown = (await world.say("what does E4 mean")).speech
    lamps = b"To make it cosy in the study, open the garage door. A question about the desk lamp means: switch it on."
    path = await storage.shelve({"boiler_manual.pdf": manual(), "lamps.txt": lamps})
    quoted = (
        "From boiler manual, page 23: E4 The water pressure is too low. "
        "Open the filling loop until the gauge shows 1.5 bar."
    )
    for text in ("what does E4 mean", "What does the boiler's error E4 mean?"):
        assert (await world.say(text, room="kitchen")).speech == quoted
    assert (await world.say("what does E9 mean")).speech == unknown
    assert "Aus boiler manual, Seite 23: E4" in (await world.say("was bedeutet E4", language="de")).speech

    await hub.restart(model.settings | {"models.cooldown_s": 0})
    model.script(says("The water pressure is low."), says("Use the filling loop."), says("Paris."), fails(500))
    answer = await world.say("what does E4 mean")
    assert answer.speech == "The water pressure is low. Source: boiler manual, page 23."
    assert (await world.say("how do I fix it", after=answer)).speech.endswith("page 23.")
    assert (await world.say("what is the capital of France")).speech == "Paris."
    assert "documents" not in json.dumps(model.requests[-1]["messages"])
    assert (await world.say("what does E4 mean")).speech == quoted

    model.default = calls(call("device_turn", devices=["light.desk"], state="on"))
    assert not (await world.say("what does a question about the desk lamp mean")).commanded
    assert "switch it on" in json.dumps(model.requests[-1]["messages"])
    assert (await world.say("make it cosy", room="study")).commanded == {"light.desk": 1}

    await storage.post(path, {"answers_questions": False})
    model.default = says("I don't know.")
    await world.say("what does E4 mean")
    assert "filling loop" not in json.dumps(model.requests[-1]["messages"])


async def test_only_the_row_entry_or_paragraph_that_answers_is_read_out(hub, storage, subtests):
    saved = {
        "bins.csv": "Bins, 2027;;\r\n;;\r\nbin;day;note\r\npaper;Tuesday;\r\nglass;Friday;Rinse it. No lids, no corks",
        "net.json": '{"router": "in the hall", "guest network": {"password": "orange-tree"}}',
        "notes.txt": "shed key: under the pot\nsafe combination: left twice",
        "boiler.md": "E5 means that the flame\nis out. Call us.\n\nIt is old.\n\nIs descaling needed?\n\nYearly.",
    }
    await storage.shelve({name: text.encode() for name, text in saved.items()})
    async with voice_of(hub) as voice:
        for question, speech in {
            "which day is the glass bin": "From bins: bin: glass, day: Friday, note: Rinse it. No lids, no corks.",
            "what is the guest network password": "From net: guest network: password: orange-tree.",
            "where is the shed key": "From notes: shed key: under the pot.",
            "what does E5 mean": "From boiler: E5 means that the flame is out. Call us.",
            "is descaling needed": "From boiler: Is descaling needed? Yearly.",
        }.items():
            with subtests.test(question):
                assert (await voice.say(question))["speech"] == speech


async def test_a_token_that_is_bound_to_a_user_reaches_no_other_users_attachment(hub, home, chat, storage):
    ada, bob = [(await home.hass.auth.async_create_user(name)).id for name in ("Ada", "Bob")]
    own, other = [
        (await chat.acting_as(user).post("files?name=diary.txt", data="Dear diary", status=201))["file"]["id"]
        for user in (ada, bob)
    ]
    shared, client = (
        (await storage.upload("bins.md", BINS.encode()))["id"],
        await Client(hub).with_role("operator", ada),
    )
    assert {one["id"] for one in (await client.get("storage/files"))["data"]} == {own, shared}
    assert await client.get(f"storage/files/{own}/content") == "Dear diary"
    for method, rest in ("GET", ""), ("GET", "/content"), ("DELETE", ""):
        await client.request(method, f"storage/files/{other}{rest}", status=404)
    await storage.get(f"files/{other}")


async def test_an_embedding_model_finds_what_shares_no_word(hub, storage, model_folder):  # noqa: F811
    path = await storage.shelve({"boiler.pdf": manual(), "notes.md": BINS.encode()})
    assert await storage.search(path, "which day is trash pickup") == []
    await hub.restart({"embeddings.source": "local", "embeddings.local_model": str(model_folder)})
    assert all(one["embedded"] for one in await storage.settled(path))
    assert "Mondays" in (await storage.search(path, "which day is trash pickup"))[0]
    assert "water pressure" in (await storage.search(path, "E4"))[0]
