"""Starts a real Home Assistant that holds one home and has the integration installed."""

import asyncio
import json
import shutil
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from rig.case_files import Home
from rig.errors import RigError
from rig.process import HOST, child, free_port, tail

ROOT = Path(__file__).resolve().parent.parent
INTEGRATIONS = (ROOT / "rig/simulated_home", ROOT / "custom_components/ha_agenthub")
COMPONENTS = (
    "api", "assist_pipeline", "assist_satellite", "auth", "config", "conversation", "intent", "network", "system_log",
    "websocket_api",
)  # fmt: skip
FRONTEND = ("frontend", "labs")
START_TIMEOUT_S = 600
CALLS_FILE = "calls.jsonl"
"""If the work folder has this file, Home Assistant adds each service call to it before the service runs."""


@dataclass(frozen=True)
class Login:
    username: str
    password: str


@dataclass(frozen=True)
class Instance:
    url: str
    token: str
    login: Login | None  # only with the frontend
    devices: dict[str, str]  # id in the home file -> id in the device registry
    log: Path
    pid: int


@asynccontextmanager
async def home_assistant(home: Home, work: Path, *, port: int = 0, frontend: bool = False) -> AsyncIterator[Instance]:
    """A folder that has been used before is started again, if its home has no floors or areas."""
    port = free_port(port)
    config, log = work / "config", work / "home-assistant.log"
    if not config.exists():
        _install_integrations(config)
        _write_storage(config, port)
    _write_settings(config, _settings(home, port, frontend=frontend), editor=frontend)
    (config / "home.json").write_text(json.dumps(asdict(home), default=str))

    # The module is found through the variable, so that this also works in an environment that scripts/ did not build.
    command = (sys.executable, "-P", "-m", "rig.boot", config)
    async with child(command, log, {"PYTHONPATH": str(ROOT)}, reports=True) as process:
        assert process.stdout
        line = b""
        with suppress(TimeoutError):
            line = await asyncio.wait_for(process.stdout.readline(), START_TIMEOUT_S)
        if not line:
            raise RigError(f"Home Assistant did not start:\n{tail(log)}")
        report = json.loads(line)
        login = Login(**report["login"]) if frontend else None
        yield Instance(f"http://{HOST}:{port}", report["token"], login, report["devices"], log, process.pid)


def _install_integrations(config: Path) -> None:
    for source in INTEGRATIONS:
        shutil.copytree(source, config / "custom_components" / source.name)
    # As a regular package, this folder wins over the checkout's folder of the same name.
    (config / "custom_components/__init__.py").touch()


def _settings(home: Home, port: int, *, frontend: bool) -> dict[str, Any]:
    settings: dict[str, Any] = {domain: {} for domain in COMPONENTS + (FRONTEND if frontend else ())}
    settings["homeassistant"] = {"name": "Home", "language": home.language, "time_zone": "UTC", "unit_system": "metric"}
    # Or it would give out, as for the webhook, an address of the machine's on which it does not listen.
    settings["homeassistant"]["internal_url"] = f"http://{HOST}:{port}"
    settings["script"] = {
        entity.id.removeprefix("script."): {"alias": entity.name, "sequence": []}
        for entity in home.entities
        if entity.id.startswith("script.")
    }
    for domain, given in home.config.items():
        settings[domain] = settings.get(domain, {}) | given if isinstance(given, dict) else given
    return settings


def _write_settings(config: Path, settings: dict[str, Any], *, editor: bool) -> None:
    lines = [f"{domain}: {json.dumps(values, ensure_ascii=False)}" for domain, values in settings.items()]
    if editor:
        # Where Home Assistant's own editor saves automations.
        (config / "automations.yaml").write_text("[]")
        lines.append("automation: !include automations.yaml")
    (config / "configuration.yaml").write_text("\n".join(lines))


def _write_storage(config: Path, port: int) -> None:
    # Stored, not in YAML: an `http:` block is a trial, which is reverted after five minutes.
    server = {
        "server_host": [HOST],
        "server_port": port,
        "cors_allowed_origins": [],
        "login_attempts_threshold": -1,
        "ip_ban_enabled": False,
        "ssl_profile": "modern",
        "use_x_frame_options": True,
        "created_at": datetime.now(UTC).isoformat(),
        "error": None,
        "error_message": None,
    }
    stores = {
        "http": (2, 2, {"stable": server, "pending": None, "yaml_migration_done": True}),
        "onboarding": (4, 1, {"done": ["user", "core_config", "analytics", "integration"]}),
    }
    (config / ".storage").mkdir()
    for key, (version, minor_version, data) in stores.items():
        stored = {"version": version, "minor_version": minor_version, "key": key, "data": data}
        (config / ".storage" / key).write_text(json.dumps(stored))
