"""Downloading a conversation."""

import asyncio
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Literal

from fastapi import Query, Request, Response
from pydantic import BeforeValidator
from pydantic_core import to_json

from agenthub.api.access import RateLimit
from agenthub.api.catalogue import Route
from agenthub.api.chat.views import ConversationView, MessageView
from agenthub.api.chat.wire import Who, moment, route
from agenthub.api.downloads import Disposition, download_headers
from agenthub.chat.conversations import Conversations
from agenthub.chat.exporting import Calls, everything
from agenthub.chat.records import Chat, Data, Message
from agenthub.core.errors import NotAllowedError
from agenthub.core.pacing import paced
from agenthub.files.export.pdf import Printer
from agenthub.files.export.sheet import Line, Sheet
from agenthub.files.export.text import as_html, as_markdown, html_policy

LONGEST_NAME_CHARS = 80
_TYPES = {"md": "text/markdown", "json": "application/json", "html": "text/html", "pdf": "application/pdf"}
Format = Annotated[Literal["md", "json", "html", "pdf"], BeforeValidator(str.lower), Query(alias="format")]


@dataclass(frozen=True)
class ExportRoutes:
    conversations: Conversations
    printer: Printer
    rate: RateLimit

    def routes(self) -> list[Route]:
        return [route("GET", "/conversations/{conversation_id}/export", self.export, gives=tuple(_TYPES.values()))]

    async def export(
        self,
        conversation_id: str,
        who: Who,
        request: Request,
        form: Format = "md",
        tools: Annotated[bool, Query(description="Include the calls behind each answer")] = False,
        locale: Annotated[str, Query(max_length=35, description="Of the labels: en or tr")] = "en",
        prints: Annotated[bool, Query(alias="print", description="Have the HTML page open the print dialog")] = False,
        disposition: Disposition = "attachment",
    ) -> Response:
        """The whole conversation as a file."""
        self.rate.spend(request)
        chat, config = await self.conversations.open(who, conversation_id), self.conversations.turns.lineup.config.files
        if not config.export or (tools and not config.export_tools):
            setting = "files.export_tools" if config.export else "files.export"
            raise NotAllowedError(f"This is switched off, by {setting}.", case="export_disabled")
        messages, calls = await everything(self.conversations, chat, with_calls=tools)
        sheet, prints = await self._sheet(chat, messages, calls, locale), prints and form == "html"
        name = "-".join(re.findall(r"[^\0-/:-@\[-`{-\xbf\u2000-\u206f]+", sheet.heading))[:LONGEST_NAME_CHARS]
        headers = download_headers(f"{name or 'conversation'}.{form}", "inline" if prints else disposition)
        if form == "json":
            content = await self._as_json(chat, messages, calls)
        elif form == "pdf":
            content = await self.printer.as_pdf(sheet)
        elif form == "html":
            headers["Content-Security-Policy"] = html_policy(prints=prints)
            content = (await asyncio.to_thread(as_html, sheet, prints=prints)).encode()
        else:
            content = (await asyncio.to_thread(as_markdown, sheet)).encode()
        return Response(content, headers=headers, media_type=_TYPES[form])

    async def _sheet(self, chat: Chat, messages: Sequence[Message], calls: Calls, locale: str) -> Sheet:
        turns = self.conversations.turns

        def time(at: float) -> str:
            return f"{datetime.fromtimestamp(at, turns.link.zone()):%Y-%m-%d %H:%M}"

        lines = [
            Line(
                role=one.role,
                time=time(one.at),
                text=one.content,
                files=[file.name for file in one.files],
                tools=[*map(_told, calls.get(one.row, ()))],
            )
            async for one in paced(messages)
        ]
        agent = ConversationView.of(chat, self.conversations).agent_name
        started, exported = time(chat.created_at), time(turns.clock())
        return Sheet(locale=locale, title=chat.title, agent=agent, started=started, exported=exported, lines=lines)

    async def _as_json(self, chat: Chat, messages: Sequence[Message], calls: Calls) -> bytes:
        listed = [
            MessageView.of(one, chat).model_dump(mode="json", by_alias=True)
            | ({"toolCalls": calls[one.row]} if one.row in calls else {})
            async for one in paced(messages)
        ]
        conversation = ConversationView.of(chat, self.conversations).model_dump(mode="json", by_alias=True)
        exported_at = moment(self.conversations.turns.clock())
        return to_json({"exportedAt": exported_at, "conversation": conversation, "messages": listed}, indent=2)


def _told(call: Data) -> str:
    return f"{call['name']} {to_json(call.get('args', {})).decode()} → {call.get('result', '?')}"
