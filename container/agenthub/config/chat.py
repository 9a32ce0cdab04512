"""How written conversations differ from spoken ones."""

from pydantic import Field

from agenthub.core.plan import Model


class ChatConfig(Model):
    pause_timeout_s: float = Field(
        default=3600, gt=0, le=7 * 86_400, description="How long a written question waits for its answer"
    )
    max_tokens: int = Field(
        default=2048, ge=16, le=200_000, description="How long a written answer may be; an agent may allow more"
    )
    deadline_s: float = Field(default=120, gt=0, le=3600, description="For all that models do in one written turn")
    history_turns: int = Field(default=20, ge=0, le=200, description="How many earlier turns a model sees in a chat")
