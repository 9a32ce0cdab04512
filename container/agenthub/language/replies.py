"""A language's replies.toml: templates by dotted key."""

from collections.abc import Iterator, Mapping, Sequence


class Replies:
    """A template is a string, or a pair of them for one and for many."""

    def __init__(self, tree: Mapping[str, object]) -> None:
        self._templates = dict(_flatten(tree, ""))

    def __contains__(self, key: str) -> bool:
        return key in self._templates

    def say(self, key: str, /, *, many: bool = False, **values: object) -> str:
        return self._templates[key][-1 if many else 0].format(**values)

    def word(self, table: str, key: str) -> str:
        """Put one of Home Assistant's identifiers, such as a state or a mode, into words."""
        return self.say(f"{table}.{key}") if f"{table}.{key}" in self else key.replace("_", " ")

    def join(self, items: Sequence[str], joiner: str = "and") -> str:
        *head, last = items
        return self.say(f"join.{joiner}", head=", ".join(head), last=last) if head else last


def _flatten(tree: Mapping[str, object], prefix: str) -> Iterator[tuple[str, tuple[str, ...]]]:
    for key, value in tree.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            yield prefix + key, tuple(map(str, value)) if isinstance(value, list) else (str(value),)
