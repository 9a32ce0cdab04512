"""The AGENTHUB_ variables. They outrank the config document, and are never stored."""

from collections.abc import Mapping
from ipaddress import IPv4Address
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    ConfigDict,
    Field,
    SecretStr,
    TypeAdapter,
    ValidationError,
    model_validator,
)

from agenthub.config.document import HomeAddress, explain, origin_of
from agenthub.config.models import BaseAddress
from agenthub.core.errors import SetupError
from agenthub.core.plan import Model

ADDON_OPTIONS = ("log_level", "llm_model", "llm_api_base", "llm_api_key", "admin_token")
"""Each stands for the variable of its name."""


def _expanded(folder: Path) -> Path:
    try:
        return folder.expanduser()
    except RuntimeError as error:
        raise ValueError(f"the home folder in {folder} is not known; give a full path") from error


class Environment(Model):
    model_config = ConfigDict(
        alias_generator=lambda field: f"AGENTHUB_{field.upper()}", populate_by_name=True, extra="ignore"
    )

    host: Annotated[str, AfterValidator(lambda host: host.strip("[]"))] = "127.0.0.1"
    port: int = Field(default=8080, ge=0, le=65535)
    data_dir: Annotated[Path, AfterValidator(_expanded)] = Field(
        default=Path("~/.local/share/agenthub"), validate_default=True
    )
    ha_url: HomeAddress | None = None
    ha_token: SecretStr | None = None
    api_key: SecretStr | None = None
    admin_token: SecretStr | None = None
    llm_model: str | None = None
    llm_api_base: BaseAddress | None = None
    llm_api_key: SecretStr | None = None
    log_level: Annotated[Literal["DEBUG", "INFO", "WARNING", "ERROR"], BeforeValidator(str.upper)] = "INFO"
    supervisor_url: Annotated[str, AfterValidator(origin_of)] | None = None
    """Set only in the add-on. Without it, the next two count for nothing."""
    addon_dir: Path = Path("/data")
    ingress_peer: IPv4Address = IPv4Address("172.30.32.2")

    @model_validator(mode="after")
    def _keys_differ(self) -> Self:
        if self.api_key and self.api_key == self.admin_token:
            raise ValueError("AGENTHUB_ADMIN_TOKEN must differ from AGENTHUB_API_KEY, which is never an admin's key")
        return self


def read_environment(variables: Mapping[str, str]) -> Environment:
    """Read the variables. Space around a value is ignored, and an empty one counts as not set."""
    given = {name: value.strip() for name, value in variables.items() if name.startswith("AGENTHUB_")}
    given = {name: value for name, value in given.items() if value}
    environment = _validated(given)
    if environment.supervisor_url:
        return _validated(_of_addon(environment, variables.get("SUPERVISOR_TOKEN", "")) | given)
    return environment


def _validated(variables: Mapping[str, str]) -> Environment:
    try:
        return Environment.model_validate(variables)
    except ValidationError as error:
        raise SetupError(explain(error)) from error


def _of_addon(environment: Environment, token: str) -> dict[str, str]:
    """Give what the Supervisor provides as variables. So its token, which is new at each start, is never stored."""
    if not token:
        raise SetupError("AGENTHUB_SUPERVISOR_URL is set, but SUPERVISOR_TOKEN is not. Only the add-on has both.")
    file = environment.addon_dir / "options.json"
    try:
        options = TypeAdapter(dict[str, str | None]).validate_json(file.read_bytes())
    except OSError as error:
        raise SetupError(f"Cannot read the add-on's options in {file}: {error.strerror}.") from error
    except ValidationError as error:
        raise SetupError(f"Cannot read the add-on's options in {file}: {explain(error)}.") from error
    values = {name: (options.get(name) or "").strip() for name in ADDON_OPTIONS}
    values |= {
        "data_dir": str(environment.addon_dir / "hub"),
        "ha_url": f"{environment.supervisor_url}/core",
        "ha_token": token,
    }
    return {f"AGENTHUB_{name.upper()}": value for name, value in values.items() if value}
