"""The chat API's files: every way in, every refusal, and how long they stay."""

import asyncio
import base64
import io
import tarfile

from agenthub.store.backup import write_backup
from tests.support.files import picture
from tests.support.hub import ADMIN_TOKEN, eventually

INVALID, MISSING = (400, "VALIDATION_ERROR"), (404, "NOT_FOUND")


def raw(path, name, content=b"hello", kind="text/plain"):
    params = ({"name": name} if name else {}) | ({"conversationId": path.split("/")[1]} if path else {})
    return {"params": params, "data": content, "headers": {"Content-Type": kind}}


def inline(name="a.txt", content=b"hello", kind="text/plain"):
    return {"name": name, "content": base64.b64encode(content).decode(), "mimeType": kind}


async def upload(chat, *given, **named):
    return (await chat.post("files", status=201, **raw(*given, **named)))["file"]


def kept(hub):
    return {one.name for folder in ("files", "uploads") for one in (hub.data_dir / folder).glob("*")}


async def test_a_file_comes_back_as_it_was_sent_and_only_to_its_owner(hub, chat, storage, subtests):
    path = await chat.create()
    first = await upload(chat, path, '../../Isı "plan"\r\nX-Evil: 1.json', b'{"file": 1}', "application/json")
    assert (first["name"], first["size"], first["userId"]) == ('Isı "plan"X-Evil: 1.json', 11, "ada")
    assert (first["agentId"], first["reading"]) == ("orchestrator", {"status": "ready"})
    body = {
        "file": inline("b.bin", bytes(range(256)), None),
        "conversationId": first["conversationId"],
        "metadata": {"a": 1},
    }
    second = (await chat.post("files", body, status=201))["file"]
    assert (second["metadata"], second["reading"]["reason"]) == ({"a": 1}, "unsupported")
    assert kept(hub) == {first["id"], second["id"]}
    assert await chat.get(f"files/{first['id']}") == first
    page = await chat.get(f"{path}/files?limit=1&offset=1")
    assert page == {"files": [second], "total": 2, "limit": 1, "offset": 1, "hasMore": False, "maxFiles": 10}
    assert await storage.get(f"files/{second['id']}/content") == bytes(range(256))

    async with chat.open("GET", f"files/{first['id']}/content") as response:
        assert await response.read() == b'{"file": 1}'
        assert response.headers["Content-Disposition"] == (
            'attachment; filename="Isi _plan_X-Evil_ 1.json"; '
            "filename*=UTF-8''Is%C4%B1%20%22plan%22X-Evil%3A%201.json"
        )
        assert response.headers["Cache-Control"] == "private, no-store"
        assert response.headers["X-Content-Type-Options"] == "nosniff"
    for kind, shown in (("image/png", "inline"), ("text/html", "attachment"), ("image/svg+xml", "attachment")):
        file = await upload(chat, None, "x", picture(), kind)
        async with chat.open("GET", f"files/{file['id']}/content?disposition=inline") as response:
            assert (response.content_type, response.content_disposition.type) == (kind, shown)

    bob, document = chat.acting_as("bob"), await storage.upload("rules.txt", b"No shoes indoors")
    for method, tail in (("GET", ""), ("GET", "/content"), ("DELETE", "")):
        for who, key in ((bob, first["id"]), (chat, "file_none"), (chat.acting_as(None), document["id"])):
            with subtests.test(method=method, tail=tail, key=key):
                assert await who.refusal(method, f"files/{key}{tail}") == MISSING
    assert (await chat.acting_as(None, ADMIN_TOKEN).get(f"files/{document['id']}"))["name"] == "rules.txt"
    assert await bob.refusal("GET", f"{path}/files") == (403, "FORBIDDEN")
    assert await bob.refusal("POST", "files", **raw(path, "a.txt")) == (403, "FORBIDDEN")

    await chat.delete(f"files/{first['id']}", status=204)
    assert first["id"] not in kept(hub)
    await chat.delete(path, status=204)
    assert second["id"] not in kept(hub)

    await asyncio.to_thread(write_backup, hub.data_dir, backup := hub.data_dir.parent / "backup.tar.gz")
    with tarfile.open(backup) as archive:
        assert archive.extractfile(f"files/{document['id']}").read() == b"No shoes indoors"
        assert not [name for name in archive.getnames() if name.startswith("index")]
    hub.clock_offset_s = 31 * 86_400
    assert await chat.refusal("GET", f"files/{file['id']}") == MISSING
    await hub.restart()
    await eventually(lambda: kept(hub) == {document["id"]})


async def test_what_is_refused_leaves_nothing_behind(hub, chat, admin, storage, subtests):
    limits = {"files.max_file_bytes": 1000, "files.max_files": 2, "files.allowed_types": ["text/*"]}
    await hub.restart(limits)
    path, other = await chat.create(), await chat.create()
    loose, elsewhere = await upload(chat, None, "loose.txt"), await upload(chat, other, "other.txt")
    sent = await chat.say(path, "what time is it", files=[inline()])
    [carried], edit = sent["message"]["files"], f"{path}/messages/{sent['message']['id']}/edit"

    async def endless():
        for _ in range(20):
            yield b"x" * 100

    for options, expected in (
        (raw(path, None), INVALID),
        (raw(path, ".."), INVALID),
        (raw(path, "a.txt", b""), INVALID),
        (raw(path, "a.txt", endless()), INVALID),
        ({"body": {}}, INVALID),
        ({"body": {"file": inline() | {"content": "not base64!"}}}, INVALID),
        ({"body": {"file": inline(content=b"x" * 1001)}}, INVALID),
        (raw("conversations/none", "a.txt"), MISSING),
        (raw(path, "a.png", picture(), "image/png"), (415, "unsupported_file_type")),
        (raw(path, "a.txt", io.BytesIO(bytes(33 << 20))), (413, "PAYLOAD_TOO_LARGE")),
    ):
        with subtests.test(options=str(options)[:200]):
            assert await chat.refusal("POST", "files", **options) == expected
    large = await chat.post("files", status=400, **raw(path, "a.txt", b"x" * 1001))
    assert large["error"]["details"]["reason"] == "file_too_large"

    for route in (f"{path}/messages", edit):
        for fields, expected in (
            ({"fileIds": "file_1"}, INVALID),
            ({"files": [{"name": "a.txt"}]}, INVALID),
            ({"files": [inline()] * 3}, INVALID),
            ({"files": [inline(), inline(content=b"")]}, INVALID),
            ({"files": [inline(content=b"x" * 1001)]}, INVALID),
            ({"fileIds": [loose["id"]]}, MISSING),
            ({"fileIds": [elsewhere["id"]]}, MISSING),
            (
                {"files": [inline("a.pdf", kind="application/pdf")]},
                INVALID if route == edit else (415, "unsupported_file_type"),
            ),
        ):
            with subtests.test(route=route, fields=str(fields)[:200]):
                assert await chat.refusal("POST", route, {"message": "hello", **fields}) == expected
    full = (409, "too_many_files")
    assert await chat.refusal("POST", f"{path}/messages", {"message": "hello", "files": [inline()] * 2}) == full
    spare = await upload(chat, path, "spare.txt")
    assert await chat.refusal("POST", "files", **raw(path, "third.txt")) == full
    assert await chat.refusal("POST", edit, {"content": "hi", "fileIds": [carried["id"]], "files": [inline()]}) == full
    assert kept(hub) == {one["id"] for one in (loose, elsewhere, carried, spare)}
    assert len(await chat.contents(path)) == 2

    async def edited(message, **fields):
        return (await chat.post(f"{path}/messages/{message['id']}/edit", {"content": "what day is it", **fields}))[
            "message"
        ]

    message = await edited(sent["message"])
    assert message["files"] == [carried]
    message = await edited(message, files=[inline("new.txt")])
    assert [one["name"] for one in (await chat.get(f"{path}/files"))["files"]] == ["spare.txt", "new.txt"]
    assert "files" not in await edited(message, fileIds=[])
    assert kept(hub) == {one["id"] for one in (loose, elsewhere, spare)}

    await admin.put("settings", {"files.max_total_mb": 1})
    assert (await storage.upload("big.txt", b"x" * 2**20, status=409))["error"]["code"] == "storage_full"
    assert len(kept(hub)) == 3

    await admin.put("settings", {"files.attachments": "false"})
    assert not (await chat.get("agents/orchestrator"))["capabilities"]["attachments"]["enabled"]
    off, newest = (403, "attachments_disabled"), (await chat.get(f"{path}/messages"))["messages"][0]["id"]
    assert await chat.refusal("POST", "files", **raw(path, "a.txt")) == off
    for route in (f"{path}/messages", f"{path}/messages/{newest}/edit"):
        assert await chat.refusal("POST", route, {"message": "hello", "fileIds": [spare["id"]]}) == off
