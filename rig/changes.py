"""Says what changed in a home, for a person to read."""

import re
from collections.abc import Iterator

from rig.case_files import States
from rig.judge import DERIVED

# Agents' states and the hub's own figures change with every sentence.
BOOKKEEPING = re.compile(r"conversation\.|\w+\.ha_agenthub_")
# Each restates another attribute.
REDUNDANT = {"color_mode", "hs_color", "xy_color", *DERIVED}


def describe(before: States, after: States) -> Iterator[str]:
    """Yield a line for each entity that changed: its state first, then the attributes that got a new value."""
    for entity_id, new in sorted(after.items()):
        old = before.get(entity_id, {})
        if BOOKKEEPING.match(entity_id):
            continue
        parts = [f"{old.get('state')} -> {new['state']}"] if old.get("state") != new["state"] else []
        for key in sorted(new.keys() - REDUNDANT - {"state"}):
            if new[key] is not None and new[key] != old.get(key):
                parts.append(f"{key} {new[key]}" if old.get(key) is None else f"{key} {old[key]} -> {new[key]}")
        if parts:
            yield f"{entity_id}: {', '.join(parts)}"
