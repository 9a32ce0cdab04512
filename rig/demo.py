"""Starts Home Assistant with a sample home, and the hub as its Assist agent. Everything stays on loopback."""

import argparse
import shlex
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from rig import changes, prompt
from rig.case_files import Home, load
from rig.client import connect
from rig.errors import CallError, RigError
from rig.hub import PROGRAM, Hub, finish_wizard, run_hub
from rig.instance import Instance, home_assistant
from rig.process import free_port, run_main

SAMPLE_HOME = Path(__file__).with_name("sample_home.yaml")
HOME_ASSISTANT_PORT = 8123
HUB_PORT = 8080
SUGGESTIONS = (
    "turn on the kitchen lights",
    "set the floor lamp to 30 percent",
    "turn on the bedside lamp",
    "close the living room blinds",
    "is the front door locked",
    "set the thermostat to 21 degrees",
    "add oat milk to the shopping list",
    "activate movie night",
)


@dataclass
class Conversation:
    instance: Instance
    device_id: str | None
    id: str | None = None

    async def say(self, text: str) -> None:
        """Print the reply to a sentence, and what changed."""
        # A connection for each sentence, because one would not outlive a long wait at the prompt.
        async with connect(self.instance) as client:
            before = await client.states()
            reply = await client.assist(text, self.id, self.device_id)
            after = await client.states()
        self.id = reply.conversation_id
        print(reply.speech)
        for line in list(changes.describe(before, after)) or ["(nothing changed)"]:
            print(f"  {line}", flush=True)


def _arguments(home: Home) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/demo", description=__doc__)
    parser.add_argument(
        "--say",
        action="append",
        type=_sentence,
        metavar="SENTENCE",
        help="print the reply and the state changes, then exit; repeat it to hold a conversation",
    )
    parser.add_argument("--room", choices=[one.id for one in home.devices], help="speak at this room's satellite")
    parser.add_argument(
        "--port",
        type=int,
        help=f"Home Assistant's port; the hub then takes any (default: {HOME_ASSISTANT_PORT} and {HUB_PORT}, if free)",
    )
    return parser.parse_args()


def _sentence(text: str) -> str:
    if not text.strip():
        raise argparse.ArgumentTypeError("the sentence is empty")
    return text


async def _demo(home: Home, said: list[str] | None, room: str | None, port: int | None) -> None:
    hub_port = 0
    if port is None:
        port, hub_port = (0, 0) if said else (_if_free(HOME_ASSISTANT_PORT), _if_free(HUB_PORT))
    print("Starting Home Assistant and the hub...", file=sys.stderr)
    with tempfile.TemporaryDirectory(prefix="agenthub-demo-") as work:
        async with (
            home_assistant(home, Path(work), port=port, frontend=True) as instance,
            run_hub(instance, Path(work), port=hub_port) as hub,
        ):
            await _prefer(instance, hub)
            await _set_icons(instance, home)
            conversation = Conversation(instance, room and instance.devices[room])
            for text in said or ():
                print(f"{prompt.PROMPT}{text}")
                await conversation.say(text)
            if not said:
                assert instance.login
                await finish_wizard(hub, instance.login)
                _welcome(instance, hub)
                await _chat(conversation)


def _if_free(port: int) -> int:
    try:
        return free_port(port)
    except RigError:
        print(f"Port {port} is busy, so another is used.", file=sys.stderr)
        return 0


async def _prefer(instance: Instance, hub: Hub) -> None:
    """Add a pipeline for the hub. The stock one stays, so that the Assist dialog can compare the two."""
    async with connect(instance) as client:
        (stock,) = (await client.call("assist_pipeline/pipeline/list"))["pipelines"]
        del stock["id"]
        settings = stock | {"name": "HA-AgentHub", "conversation_engine": hub.agent_id}
        created = await client.call("assist_pipeline/pipeline/create", **settings)
        await client.call("assist_pipeline/pipeline/set_preferred", pipeline_id=created["id"])


async def _set_icons(instance: Instance, home: Home) -> None:
    icons = {area.name: area.icon for area in home.areas}
    async with connect(instance) as client:
        for area in await client.call("config/area_registry/list"):
            await client.call("config/area_registry/update", area_id=area["area_id"], icon=icons[area["name"]])


def _welcome(instance: Instance, hub: Hub) -> None:
    assert instance.login
    print(
        f"\nHome Assistant: {instance.url}",
        f"     Dashboard: {hub.url}/dashboard",
        f"      Username: {instance.login.username}",
        f"      Password: {instance.login.password}",
        f"           Hub: {hub.url}",
        f"          Logs: {hub.log.parent}",
        "\nFor the manual's examples, paste this into another terminal:",
        f"  export AGENTHUB_API_KEY={hub.api_key} AGENTHUB_ADMIN_TOKEN={hub.admin_token}",
        f"  export AGENTHUB_DATA_DIR={shlex.quote(str(hub.data_dir))}",
        f'  export PATH="$PATH":{shlex.quote(str(PROGRAM.parent))}',
        "\nThe login opens both sites. Press A in Home Assistant to open Assist, or type here. Try:",
        *(f"  {sentence}" for sentence in SUGGESTIONS),
        "\nCtrl-C or Ctrl-D stops everything. Nothing is kept.\n",
        sep="\n",
    )


async def _chat(conversation: Conversation) -> None:
    async for text in prompt.sentences():
        try:
            await conversation.say(text)
        except CallError as error:
            print(error)


if __name__ == "__main__":
    sample = load(SAMPLE_HOME).home
    arguments = _arguments(sample)
    sys.exit(run_main("demo", _demo(sample, arguments.say, arguments.room, arguments.port)))
