"""The `agenthub` command."""

import argparse
import asyncio
import getpass
import json
import logging
import os
import signal
import sys
import time
from pathlib import Path

from pydantic import JsonValue

from agenthub import __version__
from agenthub.access.account import DEFAULT_USERNAME, Account
from agenthub.access.newer import refuse_newer
from agenthub.access.restoring import restore
from agenthub.access.snapshots import Snapshots
from agenthub.access.throttle import Throttle
from agenthub.config import pairing
from agenthub.config.environment import Environment, read_environment
from agenthub.config.versions import edited, load_config, save_config
from agenthub.core.errors import HubError, InvalidInputError
from agenthub.core.logs import RedactingFormatter
from agenthub.home.connection import connect
from agenthub.scripting.fetching import fetch_client
from agenthub.store.backup import forget_secrets, restore_key, write_backup
from agenthub.store.folder import open_store
from agenthub.store.keys import parse_key

_LOGGER = logging.getLogger(__name__)

_FOR_ANY_FOLDER = ("serve", "client", "backup", "restore", "snapshot")
"""Serving looks at the folder itself, and a backup or a restore is how one gets back from a newer hub."""


def main() -> int:
    arguments = command_line().parse_args()
    try:
        environment = read_environment(os.environ)
        if arguments.command not in _FOR_ANY_FOLDER:
            refuse_newer(environment.data_dir)
        match arguments.command:
            case "serve":
                asyncio.run(_serve(environment))
            case "connect":
                url = arguments.url or _ask("Home Assistant's address: ")
                token = _ask("An administrator's long-lived access token: ", secret=True)
                asyncio.run(_connect(environment, url, token, new_key=arguments.new_key))
            case "secret":
                asyncio.run(_store_secret(environment, arguments.name, _ask("Its value: ", secret=True)))
            case "client":
                _write_client(environment, arguments.url, arguments.output)
            case "reset-password":
                asyncio.run(_reset_password(environment, arguments.username, _ask_new_password()))
            case "backup":
                write_backup(environment.data_dir, arguments.file)
                print(f"Wrote {arguments.file}. It holds every secret and their key, so keep it safe.")
            case "restore":
                _restore(environment.data_dir, arguments.file)
            case "snapshot":
                (Snapshots.take if arguments.step == "take" else Snapshots.discard)(Snapshots.of(environment))
            case "restore-key":
                _restore_key(environment.data_dir, arguments.file)
            case "forget-secrets":
                names, aside = forget_secrets(environment.data_dir)
                print(f"Enter these secrets again: {', '.join(names) or 'none'}. The unreadable ones are in {aside}.")
            case _:
                asyncio.run(_configure(environment, arguments.changes))
    except HubError as error:
        print(f"agenthub: {error}", file=sys.stderr)
        return 1
    except (KeyboardInterrupt, EOFError):
        return 130
    return 0


def command_line() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="agenthub", description="The HA-AgentHub hub.")
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("serve", help="run the hub in the foreground")
    connecting = commands.add_parser("connect", help="store Home Assistant's address and token, and make an API key")
    connecting.add_argument("url", nargs="?", help="asked for if left out; the token is always read from the input")
    connecting.add_argument("--new-key", action="store_true", help="replace the API key that is stored")
    configuring = commands.add_parser("config", help="print the config document, or change it")
    configuring.add_argument("changes", nargs="*", metavar="PATH=VALUE", help="such as risk.confirm=always")
    storing = commands.add_parser("secret", help="store a secret, such as a provider's key, for the config to name")
    storing.add_argument("name", help="the value is always read from the input")
    writing = commands.add_parser("client", help="write a TypeScript module for a running hub's actions")
    writing.add_argument("url", nargs="?", help="by default this machine's hub; the token is AGENTHUB_TOKEN, or input")
    writing.add_argument("-o", "--output", type=Path, metavar="FILE", help="printed if this is left out")
    resetting = commands.add_parser("reset-password", help="set the administrator's password, and end every session")
    resetting.add_argument("--username", help="change the name too; the password is always read from the input")
    saving = commands.add_parser("backup", help="write the data folder to a new file, also while the hub runs")
    saving.add_argument("file", type=Path)
    restoring = commands.add_parser("restore", help="put a backup in the data folder, whose contents are set aside")
    restoring.add_argument("file", type=Path)
    snapshot = commands.add_parser("snapshot", help="what the Supervisor runs before and after it backs the add-on up")
    snapshot.add_argument("step", choices=("take", "discard"))
    keying = commands.add_parser("restore-key", help="put back the key that the secrets are encrypted with")
    keying.add_argument("file", type=Path, nargs="?", help="the key is read from the input if this is left out")
    commands.add_parser("forget-secrets", help="set aside the secrets whose key is lost, to enter them again")
    return parser


async def _serve(environment: Environment) -> None:
    # The other commands start in half the time without it.
    from agenthub.app import running  # noqa: PLC0415
    from agenthub.app.interpreter import Interpreter  # noqa: PLC0415

    formatter, handler = RedactingFormatter(), logging.StreamHandler()
    handler.setFormatter(formatter)
    # Only our own loggers follow the variable: at DEBUG, libraries print whole frames, and those can hold a code.
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    logging.getLogger("agenthub").setLevel(environment.log_level)
    stop, interpreter = asyncio.Event(), Interpreter()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    async with running(environment, hide=formatter.hide, mirrored=interpreter.settle_home) as hub:
        _LOGGER.info(
            "HA-AgentHub %s listens on %s, and keeps its data in %s", __version__, hub.url, environment.data_dir
        )
        interpreter.tune()
        await stop.wait()
    _LOGGER.info("Stopped")


async def _connect(environment: Environment, url: str, token: str, *, new_key: bool) -> None:
    async with open_store(environment.data_dir) as store:
        version = await load_config(store.database)
        kept = None if new_key else await store.secrets.get(version.config.api.key_secret)
        api_key = kept or pairing.new_key()
        home, key = pairing.home_update(url, token), pairing.key_update(api_key)
        config = edited(version.config, {**home.changes, **key.changes})
        async with connect(config.home.url or url, token):
            print(f"Connected to Home Assistant at {config.home.url}.")
        secrets = await store.secrets.storing({**home.secrets, **key.secrets})
        await save_config(store.database, version, config, time.time, secrets)
    print("The API key stays the same." if kept else f"The integration's API key, shown only now: {api_key}")
    for name in ("ha_url", "ha_token", "api_key"):
        if getattr(environment, name):
            print(f"AGENTHUB_{name.upper()} is set. While it is, the hub uses it instead of what is stored.")


async def _store_secret(environment: Environment, name: str, value: str) -> None:
    async with open_store(environment.data_dir) as store:
        await store.secrets.put(name.strip(), value)
    print(f"Stored the secret {name.strip()}.")


def _write_client(environment: Environment, url: str | None, file: Path | None) -> None:
    """The admin token stands in only for this machine's hub, whose token it is."""
    own = environment.admin_token.get_secret_value() if environment.admin_token and not url else ""
    token = os.environ.get("AGENTHUB_TOKEN", "").strip() or own or _ask("A token that may run scripts: ", secret=True)
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(environment.host, environment.host)
    module = asyncio.run(fetch_client(url or f"{f'[{host}]' if ':' in host else host}:{environment.port}", token))
    if file is None:
        sys.stdout.buffer.write(module)
        return
    try:
        file.write_bytes(module)
    except OSError as error:
        raise InvalidInputError(f"Cannot write {file}: {error.strerror}.") from error
    print(f"Wrote {file}.")


async def _reset_password(environment: Environment, username: str | None, password: str) -> None:
    async with open_store(environment.data_dir) as store:
        account = Account(store.database, time.time, Throttle(time.monotonic))
        await account.reset(username or await account.username() or DEFAULT_USERNAME, password)
        print(f"Set the password of {await account.username()} in {environment.data_dir}. Everyone is signed out.")


def _restore(folder: Path, file: Path) -> None:
    restored = asyncio.run(restore(file, folder, time.time, lambda: _ask_exactly("Its passphrase: ")))
    print(f"Restored {file} into {folder}.")
    if restored.aside:
        print(f"What was there is now in {restored.aside}.")
    if restored.dropped:
        print(f"Scheduled commands that were left out, because their time has passed: {restored.dropped}.")


def _restore_key(folder: Path, file: Path | None) -> None:
    try:
        text = file.read_text(encoding="utf-8-sig") if file else _ask("The key: ", secret=True)
    except (OSError, ValueError) as error:
        raise InvalidInputError(f"Cannot read {file} as text in UTF-8: {error}") from error
    restore_key(folder, parse_key(text, lambda: _ask_exactly("Its passphrase: ")))
    print(f"The key is back in {folder}.")


async def _configure(environment: Environment, changes: list[str]) -> None:
    async with open_store(environment.data_dir) as store:
        version = await load_config(store.database)
        if not changes:
            print(version.config.model_dump_json(indent=2))
            return
        saved = await save_config(
            store.database, version, edited(version.config, dict(map(_change, changes))), time.time
        )
    print(f"Saved as version {saved.number}.")


def _change(argument: str) -> tuple[str, JsonValue]:
    path, equals, value = (part.strip() for part in argument.partition("="))
    if not equals:
        raise InvalidInputError(f"{argument}: write PATH=VALUE, such as risk.confirm=always")
    try:
        return path, json.loads(value)
    except ValueError:
        return path, value


def _ask_new_password() -> str:
    password = _ask_exactly("The new password: ")
    if sys.stdin.isatty() and _ask_exactly("Once more: ") != password:
        raise InvalidInputError("The two passwords differ. Nothing was changed.")
    return password


def _ask(prompt: str, *, secret: bool = False) -> str:
    return _ask_exactly(prompt, secret=secret).strip()


def _ask_exactly(prompt: str, *, secret: bool = True) -> str:
    """Keep the spaces around the answer, which count in a password."""
    answer = (getpass.getpass if secret else input)(prompt) if sys.stdin.isatty() else sys.stdin.readline()
    if not (answer := answer.removeprefix("\ufeff").rstrip("\r\n")).strip():
        raise InvalidInputError(f"{prompt}nothing was entered")
    return answer
