"""Uses a hub through its public entrances until every table and store holds something."""

import asyncio
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

import aiohttp

from rig.client import Client
from rig.compatibility.breaks import Json
from rig.errors import RigError
from rig.instant_model import InstantModel
from rig.needs import Call, Need

USERNAME, PASSWORD = "admin", "a fake password"
PROVIDER_KEY = "a-fake-provider-key"
PATIENCE_S = 60
_CHATS = "/api/agents/conversations"
_STORAGE = "/api/v1/storage"
_LAMP_ON = Need([Call("device_turn", "light.desk", {"state": "on"})])


@dataclass
class Household:
    http: aiohttp.ClientSession
    """It has the admin token."""
    home: Client
    model: InstantModel

    async def ask(self, method: str, path: str, body: object = None, **options: Any) -> Any:
        async with self.http.request(method, path, json=body, allow_redirects=False, **options) as reply:
            if not reply.ok:
                raise RigError(f"{method} {path}: {reply.status} {await reply.text()}")
            return await (reply.json() if reply.content_type == "application/json" else reply.text())

    async def live(self) -> Json:
        """Give what a test needs to go on from here: ids, and the credentials of this hub, which exists nowhere."""
        known = await self._sign_in() | await self._configure()
        await self._speak()
        await self._teach()
        known |= await self._write() | await self._shelve() | await self._leave_waiting()
        await self._hear_of_an_event()
        # The latest config names no address, so a hub that starts on it calls nobody.
        await self.patch({"models": {"default": None, "providers": {"openai": {"api_base": None}}}})
        return known

    async def patch(self, changes: Json) -> None:
        etag = (await self.ask("GET", "/api/v1/config/hash"))["source_config_hash"]
        await self.ask("PATCH", "/api/v1/config", changes, headers={"If-Match": etag})

    async def _say(self, text: str, outcome: str | None = "done", **fields: object) -> Any:
        reply = await self.ask("POST", "/api/conversation", {"text": text, "area_id": "study", **fields})
        if outcome not in (None, reply["outcome"]):
            raise RigError(f"{text!r} was to be {outcome}, and got {reply['outcome']}: {reply['speech']}")
        return reply

    async def _until(self, path: str, word: str) -> None:
        for _ in range(PATIENCE_S * 5):
            if word in str(reply := await self.ask("GET", path)):
                return
            await asyncio.sleep(0.2)
        raise RigError(f"{path} did not come to hold {word!r}: {reply}")

    async def _sign_in(self) -> Json:
        account = {"username": USERNAME, "password": PASSWORD}
        for step, form in (1, account), (5, {}):
            await self.ask("POST", f"/setup/step/{step}", form)
        token = await self.ask("POST", "/api/admin/tokens", {"name": "Fake phone", "role": "viewer"})
        async with self.http.get("/dashboard/login") as page:
            csrf = page.cookies["agent_assist_csrf"].value
        form, cookies = account | {"csrf_token": csrf}, {"agent_assist_csrf": csrf}
        async with self.http.post("/dashboard/login", data=form, cookies=cookies, allow_redirects=False) as page:
            session = page.cookies["agent_assist_session"].value
        return {"fake_token": token["token"], "fake_session": session, "fake_password": PASSWORD}

    async def _configure(self) -> Json:
        await self.patch({"risk": {"confirm": "always"}, "personality": {"prompt": "Be brief."}})
        await self.patch(
            {
                "agents": {"custom-gardener": {"prompt": "You know plants."}},
                "knowledge_bases": {"garden": {"labels": {"custom-gardener": ["the tomatoes look thirsty"]}}},
                "profiles": {"guests": {"entrypoints": {"names": ["guests"]}, "agents": ["light-agent"]}},
                "budget": {"prices": {"openai/instant": {"input": 1, "output": 2}}},
            }
        )
        script = 'await deviceTurn({ target: "light.hall", state: "on" }); data.speech = "Welcome home.";'
        await self.ask("POST", "/api/admin/routines", {"name": "Home", "sentences": ["I am home"], "script": script})
        await self.ask("POST", "/api/admin/plugins/pet_feeding/enable")
        return {"fake_provider_key": PROVIDER_KEY}

    async def _speak(self) -> None:
        for text in (
            "set an egg timer for 1 second",
            "set a pasta timer for 3 hours",
            "wake me up at 7 am every weekday",
            "remind me in 2 days to water the ferns",
            "turn on the fairy lights in 2 hours",
            "tell me when the study window opens",
            "remember that the bins go out on Tuesday",
            "I fed the cat",
        ):
            await self._say(text)
        await self._say("remember that my bike is green", user_id="ada")
        await self._until("/api/admin/timers/recently-expired", "egg")
        for text in "turn the desk lamp all shiny", "turn the desk lamp all glowy":
            self.model.expect(_LAMP_ON)
            await self._say(text)
        await self.ask(
            "POST", f"{_STORAGE}/response-cache/flush", {"selector": {"text": "turn the desk lamp all shiny"}}
        )
        self.model.expect(Need([], "1. right"))
        await self.ask("POST", "/api/admin/cache/validate")
        await self._say("turn off the desk lamp")

    async def _teach(self) -> None:
        await self._say("call the desk lamp the anglepoise")
        conversation = {"conversation_id": "misheard", "local_only": True}
        for text, outcome in ("turn on the sports", "asked"), ("yes", None), ("no", None):
            await self._say(text, outcome, **conversation)
        for text in "flumph the wug", "grok the blorp":
            await self._say(text, "not_understood", local_only=True)
        missed = (await self.ask("GET", "/api/admin/misses?search=blorp"))["items"][0]
        await self.ask("DELETE", f"/api/admin/misses/{missed['id']}")
        finding = (await self.ask("GET", "/api/admin/checkup"))["findings"][0]
        await self.ask("POST", "/api/admin/checkup/ignored", {"id": finding["id"]})
        trace = (await self.ask("GET", "/api/admin/traces?search=glowy"))["traces"][0]["trace_id"]
        await self.ask("PUT", f"/api/admin/traces/{trace}/label", {"label": "Worth a look"})
        replay = (await self.ask("GET", "/api/v1/observability/replays?search=shiny"))["data"][0]["id"]
        verdict = {"replay_id": replay, "target": "model", "verdict": "failed", "reason": "too bright"}
        await self.ask("POST", "/api/v1/observability/outcomes", verdict, headers={"Idempotency-Key": "first"})

    async def _chat(self, **fields: object) -> str:
        made = await self.ask("POST", _CHATS, {"agentId": "orchestrator", **fields})
        return f"{_CHATS}/{made['conversation']['id']}"

    async def _write(self) -> Json:
        chat = await self._chat(title="Soup", pinned=True, budget={"maxCostUsd": 2, "onReach": "pause"})
        place = {"name": "recipe.txt", "conversationId": chat.rpartition("/")[2]}
        file = (await self.ask("POST", "/api/agents/files", params=place, data="Simmer the leeks."))["file"]["id"]
        self.model.expect(Need([], "It is a leek soup."))
        said = await self.ask("POST", f"{chat}/messages", {"message": "what is this recipe for?", "fileIds": [file]})
        await self.ask("POST", f"{chat}/messages/{said['response']['id']}/feedback", {"rating": "up"})

        garage = await self._chat(title="Garage")
        (action,) = (await self.ask("POST", f"{garage}/messages", {"message": "open the garage door"}))[
            "pendingActions"
        ]
        resolution = {"type": "tool_approval", "decision": "allow", "rememberForSession": True}
        await self.ask("POST", f"{garage}/actions/{action['id']}", {"resolution": resolution})

        await self.ask("POST", f"{(gone := await self._chat())}/messages", {"message": "is the desk lamp on?"})
        await self.ask("DELETE", gone)
        return {"chat": chat, "attachment": file, "garage_chat": garage}

    async def _shelve(self) -> Json:
        form = aiohttp.FormData(quote_fields=False)
        form.add_field("file", b"Fault codes\n\nE4 The water pressure is too low.", filename="boiler manual.txt")
        file = (await self.ask("POST", f"{_STORAGE}/files", data=form))["id"]
        store = (await self.ask("POST", f"{_STORAGE}/vector-stores", {"name": "Manuals", "file_ids": [file]}))["id"]
        await self._until(f"{_STORAGE}/vector-stores/{store}/files", "completed")
        return {"document": file, "vector_store": store}

    async def _leave_waiting(self) -> Json:
        body = {"agentId": "orchestrator", "userId": "household", "input": "is the study window open?"}
        task = f"/api/agents/tasks/{(await self.ask('POST', '/api/agents/tasks', body))['task']['id']}"
        await self._until(f"{task}/status", "'completed'")
        await self.ask("POST", f"{task}/comments", {"content": "unlock the front door"})
        await self._until(f"{task}/status", "waiting_for_input")

        chat = await self._chat(title="Door")
        await self.ask("POST", f"{chat}/messages", {"message": "unlock the front door"})
        script = 'data.ok = (await lockSet({ target: "lock.front", command: "unlock" })).ok'
        run = await self.ask("POST", "/api/eval", {"script": script, "data": {}})
        resumption = {"position": run["interrupt"]["position"], "fake_state": run["interrupt"]["state"]}
        return {"task": task, "waiting_chat": chat, "script_run": run["runId"], "resumption": resumption}

    async def _hear_of_an_event(self) -> None:
        flows, calendar = "/api/config/config_entries/flow", "calendar.family"
        form = await self.home.post(flows, {"handler": "local_calendar"})
        await self.home.post(f"{flows}/{form['flow_id']}", {"calendar_name": "Family"})
        start = datetime.now(UTC).replace(microsecond=0) + timedelta(minutes=55)
        times = {"start_date_time": start.isoformat(), "end_date_time": (start + timedelta(hours=1)).isoformat()}
        await self.home.post(
            "/api/services/calendar/create_event", {"entity_id": calendar, "summary": "Dentist", **times}
        )
        await self.ask("PATCH", f"/api/admin/devices/{calendar}", {"exposed": True})
        await self.patch({"calendars": {"entities": {calendar: {"is_universal": True}}}})
        for _ in range(PATIENCE_S):
            if "Dentist" in (await self._say("is the desk lamp on?", "answered"))["speech"]:
                return
            await asyncio.sleep(1)
        raise RigError("the hub did not mention the calendar's event")
