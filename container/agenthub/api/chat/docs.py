"""The chat API's part of the OpenAPI document, and Swagger UI for it."""

from fastapi import Request, Response

from agenthub.api.catalogue import Route
from agenthub.api.manage.docs import document_reply, swagger_page
from agenthub.api.manage.openapi import OpenApi, group_of
from agenthub.core.principal import Permission

PAGE = "/api/agents/docs"
DOCUMENT = f"{PAGE}/openapi.json"


def chat_docs_routes(openapi: OpenApi) -> list[Route]:
    async def page(request: Request) -> Response:
        """Swagger UI, for the chat API."""
        return swagger_page(request, DOCUMENT, expansion="list")

    async def document(request: Request) -> Response:
        """Give the OpenAPI document of the chat API."""
        return await document_reply(openapi, [one for one in openapi.routes if group_of(one) == "chat"], request)

    return [
        Route("GET", PAGE, Permission.CONVERSE, page, gives=("text/html",)),
        Route("GET", DOCUMENT, Permission.CONVERSE, document, gives=("application/json",)),
    ]
