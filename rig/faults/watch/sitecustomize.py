"""Python runs this in the hub before any of its code. It notes each address that is tried, and lets none leave."""

import os
import sys
from pathlib import Path
from typing import Any

_seen: set[str] = set()


def _note(event: str, arguments: tuple[Any, ...]) -> None:
    if event in ("socket.connect", "socket.sendto", "socket.sendmsg") and isinstance(arguments[1], tuple):
        host, port = arguments[1][:2]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"):
        host, port = (*arguments, None)[:2]
    else:
        return
    if (address := f"{host}:{port}") not in _seen:
        _seen.add(address)
        with Path(os.environ["RIG_ADDRESSES"]).open("a") as file:
            file.write(f"{address}\n")
    if host != "127.0.0.1":
        raise OSError(f"the rig keeps the hub on loopback, so it may not reach {address}")


sys.addaudithook(_note)
