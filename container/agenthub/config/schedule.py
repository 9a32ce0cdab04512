"""Settings for what happens later."""

from pydantic import Field

from agenthub.config.models import LARGEST
from agenthub.core.plan import Model


class ScheduleConfig(Model):
    stale_after_s: float = Field(
        default=300, ge=10, le=LARGEST, description="A device command that is later than this is not run"
    )
    snooze_s: int = Field(default=540, ge=60, le=3600, description="For a snooze that names no length")
    alarm_rings: int = Field(default=5, ge=1, le=30, description="How often an alarm speaks unless it is stopped")
