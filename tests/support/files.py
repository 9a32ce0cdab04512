"""Files as people have them, and a client of the management API's storage."""

import io
from functools import partialmethod

import aiohttp
import pypdf
from fpdf import FPDF
from PIL import Image

from tests.support.hub import ADMIN_TOKEN, eventually

FAULTS = (
    "Fault codes\n"
    "E3 The flue is blocked. Call an engineer.\n"
    "E4 The water pressure is too low. Open the filling loop until the gauge shows 1.5 bar.\n"
    "E5 The fan has stopped. Switch the boiler off."
)
FILLER = "Section {n}. This appliance must be installed by a competent person in line with local rules. " * 6


def pdf_of(*pages):
    """A page is a text or a picture."""
    document = FPDF()
    document.set_font("helvetica", size=10)
    for page in pages:
        document.add_page()
        document.multi_cell(0, 5, page) if isinstance(page, str) else document.image(page)
    return bytes(document.output())


def manual(faults_page=23):
    return pdf_of(*(FAULTS if n == faults_page else FILLER.format(n=n) for n in range(1, 31)))


def locked(content, password):
    writer = pypdf.PdfWriter(clone_from=io.BytesIO(content))
    writer.encrypt(password, "the owner's", algorithm="AES-128")
    writer.write(buffer := io.BytesIO())
    return buffer.getvalue()


def picture(size=(40, 30), form="PNG", **options):
    Image.new("RGB", size, "red").save(buffer := io.BytesIO(), form, **options)
    return buffer.getvalue()


class Storage:
    def __init__(self, hub):
        self._hub = hub

    async def request(self, method, path, body=None, *, status=200, key=ADMIN_TOKEN, **options):
        """Check the status, and give the JSON or else the bytes. `path` is below /api/v1/storage."""
        url, headers = f"{self._hub.url}/api/v1/storage/{path}", {"Authorization": f"Bearer {key}"}
        async with aiohttp.request(method, url, json=body, headers=headers, **options) as response:
            assert response.status == status, await response.text()
            return await (response.json() if response.content_type == "application/json" else response.read())

    get = partialmethod(request, "GET")
    post = partialmethod(request, "POST")
    delete = partialmethod(request, "DELETE")

    async def upload(self, name, content, *, status=200, **fields):
        form = aiohttp.FormData(fields, quote_fields=False)
        form.add_field("file", io.BytesIO(content), filename=name)
        return await self.post("files", data=form, status=status)

    async def shelve(self, files, **fields):
        """Upload files, by their names, into a new vector store. Give its path once all have been read."""
        file_ids = [(await self.upload(name, content))["id"] for name, content in files.items()]
        path = f"vector-stores/{(await self.post('vector-stores', {'file_ids': file_ids, **fields}))['id']}"
        await self.settled(path)
        return path

    async def settled(self, path):
        async def members():
            found = (await self.get(f"{path}/files"))["data"]
            busy = (one["status"] == "in_progress" or one["embedded"] not in (None, one["passages"]) for one in found)
            return not any(busy) and found

        return await eventually(members, timeout_s=100)

    async def search(self, path, query, **fields):
        """Give the passages' texts."""
        return [
            one["content"][0]["text"] for one in (await self.post(f"{path}/search", {"query": query, **fields}))["data"]
        ]
