import io
import json
from html.parser import HTMLParser

import pypdf

from tests.files.test_uploads import inline

TITLE = 'Işık "planı" <b>/你好'
MARKUP = "<script>alert()</script> ![x](x.png) **loud** {nb}\n# heading\n---"
SCRIPTS = (
    "Çalışma odası ığüşöç İ",
    "你好世界 こんにちは 안녕 and Latin",
    "Привет Γειά Tiếng Việt",
    "שלום עולם",
    "مرحبا",
)
UNDRAWN = "\U0010fff0"


class Page(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(markup)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)

    def handle_data(self, data):
        self.texts.append(data)


async def test_every_format_keeps_the_letters_and_shows_markup_as_text(hub, chat, admin):
    path = await chat.create(title=TITLE)
    await chat.say(path, "turn on the desk lamp", files=[inline("<i>.txt")])
    for text in (MARKUP, *SCRIPTS, f"rare {UNDRAWN} sign"):
        await chat.say(path, text)

    async def export(query):
        async with chat.open("GET", f"{path}/export?{query}") as response:
            assert response.status == 200, await response.text()
            assert response.headers["Cache-Control"] == "private, no-store"
            assert response.headers["X-Content-Type-Options"] == "nosniff"
            return await response.read(), response

    content, response = await export("")
    assert (response.content_type, response.content_disposition.filename) == ("text/markdown", "Işık-planı-b-你好.md")
    markdown = content.decode()
    assert "&lt;script>alert()&lt;/script> !\\[x\\](x.png) \\*\\*loud\\*\\* {nb}  \n\\# heading  \n\\---" in markdown
    assert all(one in markdown for one in (*SCRIPTS, "## You", "> Files: &lt;i>.txt"))
    assert "light.desk" not in markdown
    turkish = (await export("locale=tr-TR&tools=1"))[0].decode()
    assert all(one in turkish for one in ("## Siz", "## Asistan", "> Araç: ", "light.desk"))

    document = json.loads((await export("format=json&tools=1"))[0])
    assert [one["content"] for one in document["messages"]] == await chat.contents(path)
    assert document["conversation"]["title"] == TITLE
    assert document["messages"][1]["toolCalls"][0]["args"]["devices"] == ["light.desk"]

    for query, scripts, disposition in (("format=html", 0, "attachment"), ("format=html&print=1", 1, "inline")):
        content, response = await export(query)
        page, policy = Page(content.decode()), response.headers["Content-Security-Policy"]
        assert {TITLE, MARKUP, *SCRIPTS} <= set(page.texts)
        assert (page.tags.count("script"), policy.count("script-src")) == (scripts, scripts)
        assert (policy.partition(";")[0], response.content_disposition.type) == ("default-src 'none'", disposition)

    pdf = pypdf.PdfReader(io.BytesIO((await export("format=pdf"))[0]))
    drawn = "\n".join(page.extract_text() for page in pdf.pages)
    for text in (TITLE, *MARKUP.split("\n"), *SCRIPTS, "rare [U+10FFF0] sign", "No font on this hub can draw"):
        assert text in drawn
    assert UNDRAWN in pdf.attachments["conversation.md"][0].decode()

    assert await chat.refusal("GET", f"{path}/export?format=docx") == (400, "VALIDATION_ERROR")
    assert await chat.acting_as("bob").refusal("GET", f"{path}/export") == (403, "FORBIDDEN")
    assert await chat.refusal("GET", "conversations/none/export") == (404, "NOT_FOUND")
    for setting, query in (("files.export_tools", "tools=1"), ("files.export", "")):
        await admin.put("settings", {setting: "false"})
        assert await chat.refusal("GET", f"{path}/export?{query}") == (403, "export_disabled")
    await admin.put("settings", {"api.turns_per_minute": "1"})
    assert [await chat.refusal("GET", f"{path}/export") for _ in range(2)][1] == (429, "rate_limited")
