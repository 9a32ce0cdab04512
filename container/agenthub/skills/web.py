"""Looks things up outside the house. Off until the config enables it."""

import logging
from abc import abstractmethod
from collections.abc import Mapping
from http import HTTPStatus
from typing import Annotated, TypeVar

import aiohttp
from pydantic import BaseModel, Field, JsonValue, StringConstraints

from agenthub import __version__
from agenthub.actions.definition import Action, Prepared, Ready, Refused
from agenthub.actions.situation import Situation
from agenthub.core.plan import Model
from agenthub.core.results import Outcome, Result
from agenthub.home.link import Home
from agenthub.language.codes import subtags

_LOGGER = logging.getLogger(__name__)

M = TypeVar("M", bound=BaseModel)
Query = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=300)]

DUCKDUCKGO_URL = "https://api.duckduckgo.com"
WIKIPEDIA_URL = "https://{edition}.wikipedia.org"
TIMEOUT_S = 6
LARGEST_RESPONSE_BYTES = 1024 * 1024
LONGEST_DATA_CHARS = 3000
MOST_RESULTS = 5
MOST_ARTICLES = 3
NOTHING_FOUND = "Nothing was found."
_EDITIONS = {"nb": "no"}
"""Languages whose Wikipedia goes by another code."""


class SearchWeb(Model):
    """Search the web, for news and facts that you do not know."""

    query: Query


class SearchWikipedia(Model):
    """Read the start of the Wikipedia articles on a subject."""

    query: Query


class _Hit(BaseModel):
    title: str | None = None
    content: str | None = None


class _Searxng(BaseModel):
    results: list[_Hit]
    answers: list[JsonValue] = []
    infoboxes: list[_Hit] = []


class _Topic(BaseModel):
    text: str = Field(default="", alias="Text")
    topics: list["_Topic"] = Field(default=[], alias="Topics")


class _InstantAnswer(BaseModel):
    answer: JsonValue = Field(default="", alias="Answer")
    """An object, when the answer is an interactive widget."""
    abstract: str = Field(alias="AbstractText")
    definition: str = Field(default="", alias="Definition")
    related: list[_Topic] = Field(default=[], alias="RelatedTopics")


class _Article(BaseModel):
    title: str
    index: int = 0
    extract: str = ""


class _Articles(BaseModel):
    pages: list[_Article] = []


class _Wikipedia(BaseModel):
    query: _Articles = _Articles()
    error: JsonValue = None


R = TypeVar("R", SearchWeb, SearchWikipedia)


class _Lookup(Action[R]):
    has_effects = False

    @abstractmethod
    def source(self, situation: Situation) -> str:
        """Give the service's name, for speech."""

    @abstractmethod
    async def find(self, query: str, language: str, situation: Situation) -> list[str]:
        """Give passages, the best first."""

    def prepare(self, request: R, situation: Situation) -> Prepared:
        if self.is_offered(situation):
            return Ready()
        return Refused(situation.language.replies.say("refusals.not_allowed"), outcome=Outcome.FAILED)

    async def perform(self, request: R, ready: Ready, situation: Situation, home: Home, code: str | None) -> Result:
        say, source = situation.language.replies.say, self.source(situation)
        try:
            found = await self.find(request.query, subtags(situation.language.code)[0], situation)
        except (aiohttp.ClientError, TimeoutError, ValueError) as error:
            # The error's own message could quote the query.
            status = f"status {error.status}" if isinstance(error, aiohttp.ClientResponseError) else None
            _LOGGER.warning("%s gave no usable answer: %s", source, status or type(error).__name__)
            lost = isinstance(error, aiohttp.ClientConnectionError | TimeoutError)
            return Result(speech=say("tools.unreachable" if lost else "tools.failed", name=source), failed=True)
        passages = [passage for one in found if (passage := " ".join(one.split()))][:MOST_RESULTS]
        data = "\n".join(passage[: LONGEST_DATA_CHARS // len(passages) - 1] for passage in passages)
        return Result(speech=say("tools.done", name=source), data=data or NOTHING_FOUND)


class SearchWebAction(_Lookup[SearchWeb]):
    name, request_type = "web.search", SearchWeb

    def __init__(self, instant_answers_url: str) -> None:
        self._instant_answers_url = instant_answers_url

    def is_offered(self, situation: Situation) -> bool:
        return situation.config.web.search

    def source(self, situation: Situation) -> str:
        return "SearXNG" if situation.config.web.search_url else "DuckDuckGo"

    async def find(self, query: str, language: str, situation: Situation) -> list[str]:
        asked = {"q": query, "format": "json"}
        if url := situation.config.web.search_url:
            page = await _get(f"{url.removesuffix('/search')}/search", asked | {"language": language}, _Searxng)
            answers = [one.get("answer") if isinstance(one, dict) else one for one in page.answers]
            hits = [": ".join(filter(None, (hit.title, hit.content))) for hit in (*page.infoboxes, *page.results)]
            return [one for one in (*answers, *hits) if isinstance(one, str)]
        plain = {"no_html": "1", "no_redirect": "1"}
        instant = await _get(f"{self._instant_answers_url}/", asked | plain, _InstantAnswer)
        topics = [one.text for topic in instant.related for one in (topic, *topic.topics)]
        return [one for one in (instant.answer, instant.abstract, instant.definition, *topics) if isinstance(one, str)]


class SearchWikipediaAction(_Lookup[SearchWikipedia]):
    name, request_type = "web.wikipedia", SearchWikipedia

    def __init__(self, editions_url: str) -> None:
        self._editions_url = editions_url

    def is_offered(self, situation: Situation) -> bool:
        return situation.config.web.wikipedia

    def source(self, situation: Situation) -> str:
        return "Wikipedia"

    async def find(self, query: str, language: str, situation: Situation) -> list[str]:
        url = situation.config.web.wikipedia_url or self._editions_url.format(edition=_EDITIONS.get(language, language))
        search = {"action": "query", "generator": "search", "gsrsearch": query, "gsrlimit": str(MOST_ARTICLES)}
        form = {"prop": "extracts", "exintro": "1", "explaintext": "1", "format": "json", "formatversion": "2"}
        answer = await _get(url if url.endswith("/api.php") else f"{url}/w/api.php", search | form, _Wikipedia)
        if answer.error:
            raise ValueError("the API reported an error")
        return [f"{page.title}: {page.extract}" for page in sorted(answer.query.pages, key=lambda page: page.index)]


async def _get(url: str, parameters: Mapping[str, str], shape: type[M]) -> M:
    """Redirects are not followed: the words go only to the service that was configured."""
    headers, timeout = {"User-Agent": f"HA-AgentHub/{__version__}"}, aiohttp.ClientTimeout(total=TIMEOUT_S)
    async with (
        aiohttp.ClientSession(headers=headers, timeout=timeout) as session,
        session.get(url, params=parameters, allow_redirects=False) as response,
    ):
        if response.status >= HTTPStatus.MULTIPLE_CHOICES:
            raise aiohttp.ClientResponseError(response.request_info, (), status=response.status)
        body = bytearray()
        async for chunk in response.content.iter_any():
            body += chunk
            if len(body) > LARGEST_RESPONSE_BYTES:
                raise ValueError("the response is too large")
    return shape.model_validate_json(body)


ACTIONS = (SearchWebAction(DUCKDUCKGO_URL), SearchWikipediaAction(WIKIPEDIA_URL))
