"""Why a file cannot be read."""

from enum import StrEnum


class Problem(StrEnum):
    """Each has a message under `[files]` in the replies."""

    BROKEN = "broken"
    ENCRYPTED = "encrypted"
    IMAGE_ONLY = "image_only"
    NO_ROOM = "no_room"
    NOT_TEXT = "not_text"
    NO_TEXT = "no_text"
    TOO_COMPLEX = "too_complex"
    UNSUPPORTED = "unsupported"


class UnreadableError(Exception):
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.problem = problem
