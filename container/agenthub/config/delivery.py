"""Settings for reaching people: the notification profile, and the names that messages can be sent to."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, StringConstraints, model_validator

from agenthub.core.plan import Model
from agenthub.core.text import words

NotifyTarget = Annotated[str, StringConstraints(pattern=r"^(notify\.)?[a-z0-9_]+$")]
"""The name of a notify service, or a notify entity's id."""
_SPEAKERS = ("media_player.", "assist_satellite.")


def _sayable(name: str) -> str:
    if not words(name):
        raise ValueError("must hold a word")
    return name.strip()


class NotificationProfile(Model):
    tts_enabled: bool = Field(default=True, description="Off, the hub announces nothing")
    tts_engine: Annotated[str, StringConstraints(pattern=r"^tts\.[a-z0-9_]+$")] | None = Field(
        default=None, description="For media players; null takes the voice assistant's own"
    )
    chime_enabled: bool = Field(default=True, description="Play a sound before an announcement")
    chime_url: str | None = Field(default=None, min_length=1, description="Null plays a satellite's own sound")
    persistent_enabled: bool = Field(default=True, description="Leave a copy among Home Assistant's notifications")
    push_enabled: bool = Field(default=False, description="Also push what is for the household to `push_targets`")
    push_targets: tuple[NotifyTarget, ...] = Field(default=(), description="Notify services or entities")


class SendDevice(Model):
    display_name: Annotated[str, StringConstraints(max_length=100), AfterValidator(_sayable)]
    device_type: Literal["notify", "tts"]
    ha_service_target: str = Field(pattern=r"^([a-z_]+\.)?[a-z0-9_]+$")
    person_entity_id: str | None = Field(default=None, pattern=r"^person\.[a-z0-9_]+$", description="Whose it is")

    @model_validator(mode="after")
    def _fits_its_type(self) -> Self:
        target = self.ha_service_target
        if self.device_type == "tts" and not target.startswith(_SPEAKERS):
            raise ValueError("ha_service_target: a tts target must be a media player or a satellite")
        if self.device_type == "notify" and "." in target.removeprefix("notify."):
            raise ValueError("ha_service_target: a notify target must be a notify service or a notify entity")
        return self


class DeliveryConfig(Model):
    profile: NotificationProfile = NotificationProfile()
    send_devices: dict[str, SendDevice] = Field(default_factory=dict, description="By an id of your choice")
    busy_wait_s: float = Field(default=45, ge=0, le=600, description="How long a busy satellite is waited for")
