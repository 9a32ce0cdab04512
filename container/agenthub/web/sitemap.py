"""The dashboard's pages and their sections. Each section is drawn by `static/pages/<page>/<section>.js`."""

from collections.abc import Mapping
from dataclasses import dataclass

from agenthub.web.pages import HOME


@dataclass(frozen=True)
class Page:
    name: str
    sections: Mapping[str, str]
    """Their titles by their names. The first is at the page's own address."""
    sheets: tuple[str, ...] = ()
    """Stylesheets that it shares with some other pages."""

    @property
    def title(self) -> str:
        return self.name.capitalize()

    @property
    def first(self) -> str:
        return next(iter(self.sections))

    def path(self, section: str) -> str:
        if section != self.first:
            return f"{HOME}/{self.name}/{section}"
        return HOME if self.name == "home" else f"{HOME}/{self.name}"


_HOME = Page("home", {"overview": "Overview", "statistics": "Statistics"})

_TALK = Page("talk", {"chat": "Chat", "tasks": "Tasks", "questions": "Open questions"}, ("turns.css",))

_HISTORY = Page(
    "history",
    {
        "turns": "Turns",
        "conversations": "Conversations",
        "changes": "Changes",
        "trials": "Try a change",
        "audit": "Audit log",
    },
    ("turns.css",),
)

_TEACH = Page(
    "teach",
    {"missed": "Missed", "checkup": "Check-up", "names": "Names", "memories": "Memories", "documents": "Documents"},
)

_DEVICES = Page(
    "devices", {"rooms": "Rooms", "satellites": "Satellites", "visibility": "Visibility", "matching": "Matching"}
)

_SCHEDULE = Page("schedule", {"timers": "Timers", "events": "Events", "calendars": "Calendars", "briefing": "Briefing"})

_ROUTINES = Page("routines", {"list": "Routines"}, ("turns.css",))

_AGENTS = Page(
    "agents",
    {"list": "Agents", "profiles": "Profiles", "providers": "Models", "tools": "Tools", "personality": "Personality"},
)

_SETTINGS = Page(
    "settings",
    {
        "general": "General",
        "connection": "Connection",
        "keys": "Keys",
        "notifications": "Notifications",
        "budget": "Budget",
        "tasks": "Tasks",
        "caches": "Caches",
        "plugins": "Plugins",
        "backup": "Backup",
        "log": "Log",
        "all": "All settings",
    },
)

PAGES = {
    page.name: page for page in (_HOME, _TALK, _HISTORY, _TEACH, _DEVICES, _SCHEDULE, _ROUTINES, _AGENTS, _SETTINGS)
}
