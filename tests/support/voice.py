"""A client of the voice API, and the hub's database as an operator would open it."""

import json
import sqlite3
from contextlib import asynccontextmanager, closing

import aiohttp

from tests.support.hub import API_KEY

REST, SSE, SOCKET = "/api/conversation", "/api/conversation/stream", "/ws/conversation"
KEY = {"Authorization": f"Bearer {API_KEY}"}
PATIENT = {"home.confirm_timeout_s": 20}
"""Settings under which a turn on a deaf device lasts until the test changes that device's state."""


class Voice:
    def __init__(self, session, hub):
        self.session = session
        self._hub = hub

    async def get(self, path, headers=None):
        async with self.session.get(self._hub.url + path, headers=headers) as response:
            return response.status, await response.json()

    async def post(self, body, path=REST, headers=KEY):
        """Send a dict as JSON, and anything else as it is. Return the response, and its JSON or its frames."""
        data = json.dumps(body) if isinstance(body, dict) else body
        headers = {"Content-Type": "application/json", **headers}
        async with self.session.post(self._hub.url + path, data=data, headers=headers) as response:
            if response.content_type != "text/event-stream":
                return response, await response.json()
            events = (await response.text()).removesuffix("\n\n").split("\n\n")
            assert all(event.startswith("data: ") for event in events)
            return response, [json.loads(event.removeprefix("data: ")) for event in events]

    async def say(self, text, **fields):
        response, reply = await self.post({"text": text, **fields})
        assert response.status == 200, reply
        return reply

    def socket(self, query="", headers=KEY, **options):
        return self.session.ws_connect(self._hub.url + SOCKET + query, headers=headers, **options)


@asynccontextmanager
async def voice_of(hub):
    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(force_close=True)) as session:
        yield Voice(session, hub)


async def exchange(socket, body):
    """Send one message, and return its frames."""
    send = {dict: socket.send_json, str: socket.send_str, bytes: socket.send_bytes}[type(body)]
    await send(body)
    frames = [await socket.receive_json()]
    while not frames[-1]["done"]:
        frames.append(await socket.receive_json())
    return frames


async def close_code(socket):
    message = await socket.receive()
    assert message.type is aiohttp.WSMsgType.CLOSE, message
    return message.data


def speech_of(frames):
    return "".join(frame["token"] for frame in frames)


def sql(data_dir, statement):
    with closing(sqlite3.connect(data_dir / "hub.db", isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


def break_database(data_dir, when):
    sql(data_dir, f"CREATE TRIGGER fault BEFORE {when} BEGIN SELECT RAISE(ABORT, 'disk trouble'); END")


def mend_database(data_dir):
    sql(data_dir, "DROP TRIGGER fault")
