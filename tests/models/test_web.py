"""Web and Wikipedia search, against stand-ins on loopback."""

import json
import socket
import time
from types import SimpleNamespace

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer

from agenthub.actions.definition import Refused, Registry
from agenthub.actions.situation import Situation
from agenthub.config.document import Config
from agenthub.core.plan import Step
from agenthub.core.results import Outcome
from agenthub.home.index import HomeIndex
from agenthub.language.catalogue import Languages
from agenthub.skills.web import ACTIONS, SearchWebAction, SearchWikipediaAction


@pytest.fixture
async def service(socket_enabled):
    """Stands in for every service. It answers with `body` and `status`, and keeps the addresses `asked`."""
    service = SimpleNamespace(body={}, status=200, asked=[])

    async def answer(request):
        service.asked.append(request.rel_url)
        text = service.body if isinstance(service.body, str) else json.dumps(service.body)
        headers = {"Location": "/elsewhere", "Content-Type": "application/x-javascript"}
        return web.Response(body=text.encode(), status=service.status, headers=headers)

    async with RawTestServer(answer, host="127.0.0.1") as server:
        service.url = f"http://127.0.0.1:{server.port}"
        yield service


async def situation_with(language="en", **settings):
    language = await Languages().first_of(language)
    return Situation(index=HomeIndex(), language=language, config=Config(web=settings), clock=time.time)


async def look_up(service, action, query="red kite", **settings):
    registry = Registry([SearchWebAction(f"{service.url}/duck"), SearchWikipediaAction(service.url + "/{edition}")])
    situation = await situation_with(**settings)
    proposal = registry.propose(Step(action=action, args={"query": query}), situation)
    if isinstance(proposal.prepared, Refused):
        return proposal.prepared
    return await proposal.action.perform(proposal.request, proposal.prepared, situation, None, None)


@pytest.mark.parametrize(
    ("settings", "offered"), [({}, []), ({"search": True}, ["web.search"]), ({"wikipedia": True}, ["web.wikipedia"])]
)
async def test_each_is_off_until_enabled(service, settings, offered):
    situation = await situation_with(**settings)
    assert [action.name for action in ACTIONS if action.is_offered(situation)] == offered
    for action in ACTIONS:
        assert not action.has_effects
        if action.name not in offered:
            assert (await look_up(service, action.name, **settings)).outcome is Outcome.FAILED
    assert not service.asked


@pytest.mark.parametrize("query", [" ", "kite " * 100])
async def test_an_empty_or_endless_query_is_not_sent(service, query):
    assert isinstance(await look_up(service, "web.search", query, search=True), Refused)
    assert not service.asked


async def test_searxng(service):
    service.body = {
        "answers": ["175 cm", {"answer": "A raptor"}],
        "results": [{"title": "Red kite", "content": "A bird\n of prey.", "url": "/1"}, {"title": "Kites"}],
    }
    result = await look_up(service, "web.search", "kite & span?", language="de", search=True, search_url=service.url)
    assert result.data.splitlines() == ["175 cm", "A raptor", "Red kite: A bird of prey.", "Kites"]
    assert not result.failed
    (asked,) = service.asked
    assert (asked.path, dict(asked.query)) == ("/search", {"q": "kite & span?", "format": "json", "language": "de"})


async def test_instant_answers_serve_without_a_searxng_server(service):
    service.body = {
        "Answer": {"from": "calculator"},
        "AbstractText": "A bird of prey.",
        "RelatedTopics": [{"Text": "Black kite"}, {"Name": "Toys", "Topics": [{"Text": "Box kite"}]}],
    }
    result = await look_up(service, "web.search", search=True)
    assert result.data.splitlines() == ["A bird of prey.", "Black kite", "Box kite"]
    assert (service.asked[0].path, service.asked[0].query["q"]) == ("/duck/", "red kite")


@pytest.mark.parametrize(("language", "edition"), [("en-GB", "en"), ("de", "de"), ("pt-BR", "pt"), ("nb", "no")])
async def test_wikipedia_is_read_in_the_language_of_the_turn(service, language, edition):
    pages = [{"title": "Kite", "index": 2, "extract": "A toy."}, {"title": "Milan", "index": 1, "extract": "A bird."}]
    service.body = {"query": {"pages": pages}}
    result = await look_up(service, "web.wikipedia", language=language, wikipedia=True)
    assert result.data.splitlines() == ["Milan: A bird.", "Kite: A toy."]
    assert (service.asked[0].path, service.asked[0].query["gsrsearch"]) == (f"/{edition}/w/api.php", "red kite")


@pytest.mark.parametrize(("given", "path"), [("", "/w/api.php"), ("/wiki/api.php", "/wiki/api.php")])
async def test_another_wiki_that_finds_nothing(service, given, path):
    service.body = {"batchcomplete": True}
    result = await look_up(service, "web.wikipedia", wikipedia=True, wikipedia_url=service.url + given)
    assert (result.data, result.failed, service.asked[0].path) == ("Nothing was found.", False, path)


async def test_long_results_share_a_bounded_space(service):
    service.body = {"results": [{"title": f"Hit {n}", "content": "word " * 2000} for n in range(30)]}
    result = await look_up(service, "web.search", search=True, search_url=service.url)
    assert len(result.data) <= 3000
    assert [line[:5] for line in result.data.splitlines()] == [f"Hit {n}" for n in range(5)]


@pytest.mark.parametrize(
    ("status", "body"),
    [(429, {}), (302, {}), (200, "<html>"), (200, []), (200, {"error": {"code": "x"}}), (200, {"a": "a" * 2**21})],
)
async def test_a_bad_answer_is_a_plain_failure(service, status, body):
    service.status, service.body = status, body
    result = await look_up(service, "web.wikipedia", wikipedia=True)
    assert (result.speech, result.failed, result.data) == ("Wikipedia reported an error.", True, "")
    assert len(service.asked) == 1


@pytest.mark.parametrize("listens", [False, True])
async def test_a_service_that_is_down_or_silent(service, listens):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        if listens:
            silent.listen()
        result = await look_up(service, "web.search", search=True, search_url=f"127.0.0.1:{silent.getsockname()[1]}")
    assert (result.speech, result.failed) == ("I can't reach SearXNG right now.", True)
