"""What can go wrong in the rig."""


class RigError(Exception):
    """The rig cannot go on; the message says why."""


class CallError(RigError):
    """Home Assistant answered a command with an error, or not in time."""
