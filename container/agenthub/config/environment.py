"""The AGENTHUB_ variables. They outrank the config document, and are never stored."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, SecretStr, ValidationError, model_validator

from agenthub.config.document import HomeAddress, explain
from agenthub.config.models import BaseAddress
from agenthub.core.errors import SetupError
from agenthub.core.plan import Model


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

    @model_validator(mode="after")
    def _keys_differ(self) -> Self:
        if self.api_key and self.api_key == self.admin_token:
            raise ValueError("AGENTHUB_ADMIN_TOKEN must differ from AGENTHUB_API_KEY, which is never an admin's key")
        return self


def read_environment(variables: Mapping[str, str]) -> Environment:
    """Read the variables. Space around a value is ignored, and an empty one counts as not set."""
    given = {name: value.strip() for name, value in variables.items() if name.startswith("AGENTHUB_")}
    try:
        return Environment.model_validate({name: value for name, value in given.items() if value})
    except ValidationError as error:
        raise SetupError(explain(error)) from error
