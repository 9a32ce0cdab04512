"""What scripts, models, documents and tool servers give the hub to read."""

import re

from agenthub.files.extraction import parts_of
from agenthub.files.kinds import Kind
from agenthub.files.passages import passages
from agenthub.files.problems import UnreadableError
from agenthub.files.terms import terms
from agenthub.mcp_client.schemas import checker, shortened
from agenthub.sandbox.stripping import BadSyntaxError, javascript
from agenthub.scripting.typings import Typings
from agenthub.store.damage import find_damage, log_of
from agenthub.store.folder import open_store
from agenthub.wording.cleaning import Sentences
from agenthub.wording.flags import injections, personal_data
from agenthub.wording.passages import Passages
from tests.fuzz.mutations import NUMBERS, ODDITIES, VALUES
from tests.scripting.test_sandbox import TYPESCRIPT

ANSWERS = (
    "<think>Hm.</think>Sure! The **hall** is at 21.5 °C, e.g. as on 3. März.\n\n1. One\n2. [Two](http://a.b/c)",
    '```json\n{"name": "light_set", "arguments": {"devices": ["light.desk"]}}\n```\nDone &amp; dusted&#33; 你好。',
    '<tool_call>{"name": "a", "arguments": {}}</tool_call> | a | b |\n|---|---|\n- `x` _y_ a@b.de +44 20 7946 0000',
)
DOCUMENTS = {
    Kind.TABLE: 'sep=;\nname;"a ""b""";c\r\n1;"2\n3";4\n',
    Kind.JSON: '{"a": [1, 2.5, {"b": null, "c": "\\u00e9\\ud83d\\ude42"}], "d": {"e": []}}',
    Kind.HTML: "<!DOCTYPE html><h1>A &amp; B&#233;</h1><script>x</script><![CDATA[y]]><!-- z --><td a='b'>E4</td>",
}
SCHEMA = {
    "type": "object",
    "properties": {
        "bed": {"type": "string", "pattern": "^a{1,2}$", "enum": ["a", "b"], "description": "A bed"},
        "days": {"type": ["array", "null"], "items": {"$ref": "#/$defs/day"}, "minItems": 1},
    },
    "required": ["bed"],
    "$defs": {"day": {"anyOf": [{"type": "integer", "multipleOf": 0.5}, {"const": "today"}]}},
}


def tokens(text):
    return re.findall(r"\w+|\s+|.", text)


def test_typescript_is_stripped_line_for_line_or_refused(fuzzer):
    sources = [*TYPESCRIPT]
    sources += ["enum E { 'a // b\n' = 1 }"]
    others = [*(one for source in sources for one in tokens(source)), *ODDITIES, *["/* é */", "// é\n"] * 50]
    for _ in fuzzer.times(1000):
        with fuzzer.trying(
            source := "".join(fuzzer.pieces(tokens(fuzzer.chance.choice(sources)), others)), BadSyntaxError
        ):
            assert javascript(source).count("\n") == source.count("\n"), "its lines have moved"
    fuzzer.report()


def test_a_models_answer_is_the_same_however_it_is_cut(fuzzer):
    others = [*(one for answer in ANSWERS for one in tokens(answer)), *ODDITIES, *NUMBERS]
    for _ in fuzzer.times(150):
        text = "".join(fuzzer.pieces(tokens(fuzzer.chance.choice(ANSWERS)), others))[:20_000]
        size, spoken, written = fuzzer.chance.randint(1, 9), Sentences(), Passages()
        chunks = [text[at : at + size] for at in range(0, len(text), size)]
        with fuzzer.trying((size, text)):
            streamed = [one for chunk in chunks for one in spoken.feed(chunk)] + spoken.end()
            assert streamed == Sentences().whole(text), "the cuts show"
            "".join([*(one for chunk in chunks for one in written.feed(chunk)), *written.end(), *streamed]).encode()
            injections(text), personal_data(text)
    fuzzer.report()


def test_a_document_is_read_or_refused(tmp_path, fuzzer):
    file = tmp_path / "document"
    for _ in fuzzer.times(100):
        kind, text = fuzzer.chance.choice([*DOCUMENTS.items()])
        data = fuzzer.text(text, ODDITIES + NUMBERS).encode(fuzzer.chance.choice(["utf-8", "utf-8-sig", "utf-16"]))
        file.write_bytes(data := fuzzer.chance.choice([data, data, fuzzer.data(data)]))
        with fuzzer.trying((kind, data), UnreadableError):
            for part in parts_of(file, kind, "cp1252"):
                assert all("\0" not in "".join(terms(one)) for one, _ in passages(part.text))
    fuzzer.report()


def test_a_tools_schema_is_used_or_refused(fuzzer):
    for _ in fuzzer.times(100):
        schema = fuzzer.document(SCHEMA, (*VALUES, "#", "#/properties", "(", "a{99999999999}"))
        with fuzzer.trying(schema):
            try:
                accepts = checker(schema if isinstance(schema, dict) else SCHEMA)
                short = shortened(schema if isinstance(schema, dict) else SCHEMA)
            except ValueError:
                continue
            Typings().type_of(short, shared=False)
            assert accepts(fuzzer.chance.choice([{"bed": "a", "days": [2]}, {"bed": "a", "days": [10**400]}])) in (
                True,
                False,
            )
    fuzzer.report()


async def test_a_log_that_was_cut_off_is_no_damage_and_a_changed_one_is(tmp_path, fuzzer):
    async with open_store(tmp_path / "hub") as store:
        await store.database.write(lambda db: db.execute("INSERT INTO ignored_findings VALUES ('first')"))
        settled = log_of(tmp_path / "hub/hub.db").stat().st_size
        await store.database.write(lambda db: db.execute("INSERT INTO ignored_findings VALUES ('last')"))
        database, log = ((tmp_path / "hub" / name).read_bytes() for name in ("hub.db", "hub.db-wal"))
    copy = tmp_path / "copy.db"
    copy.write_bytes(database)
    for _ in fuzzer.times(3):
        at = fuzzer.chance.randrange(settled)
        log_of(copy).write_bytes(log[:at])
        assert find_damage(copy) is None, at
        log_of(copy).write_bytes(log[:at] + bytes([log[at] ^ 1]) + log[at + 1 :])
        assert "its log" in find_damage(copy), at
    fuzzer.report()
