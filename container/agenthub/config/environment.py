"""The AGENTHUB_ variables. They outrank the config document, and are never stored."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, SecretStr, ValidationError

from agenthub.config.document import HomeAddress, explain
from agenthub.core.errors import SetupError
from agenthub.core.plan import Model


class Environment(Model):
    model_config = ConfigDict(
        alias_generator=lambda field: f"AGENTHUB_{field.upper()}", populate_by_name=True, extra="ignore"
    )

    host: str = "127.0.0.1"
    port: int = Field(default=8080, ge=0, le=65535)
    data_dir: Annotated[Path, AfterValidator(Path.expanduser)] = Field(
        default=Path("~/.local/share/agenthub"), validate_default=True
    )
    ha_url: HomeAddress | None = None
    ha_token: SecretStr | None = None
    api_key: SecretStr | None = None
    admin_token: SecretStr | None = None
    log_level: Annotated[Literal["DEBUG", "INFO", "WARNING", "ERROR"], BeforeValidator(str.upper)] = "INFO"


def read_environment(variables: Mapping[str, str]) -> Environment:
    """Read the variables. Space around a value is ignored, and an empty one counts as not set."""
    given = {name: value.strip() for name, value in variables.items() if name.startswith("AGENTHUB_")}
    try:
        return Environment.model_validate({name: value for name, value in given.items() if value})
    except ValidationError as error:
        raise SetupError(explain(error)) from error
