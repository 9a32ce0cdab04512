"""Raises the notices under Settings → Repairs, and takes each away when its cause is gone."""

from datetime import datetime, timedelta
from enum import StrEnum, auto

from homeassistant.config_entries import SOURCE_REAUTH
from homeassistant.core import CALLBACK_TYPE, HassJob, HomeAssistant, callback
from homeassistant.helpers import issue_registry as ir
from homeassistant.helpers.event import async_call_later, async_track_time_interval
from homeassistant.loader import async_get_loaded_integration

from . import pipelines
from .const import DOMAIN
from .coordinator import AgentHubConfigEntry

CHECK_EVERY_S = 15
"""Home Assistant has no public signal for a change to a pipeline. A check reads only what is in memory."""
UNREACHABLE_AFTER_S = 600
"""Longer than a restart or an update of the hub takes."""


class Notice(StrEnum):
    UNREACHABLE = auto()
    VERSIONS_DIFFER = auto()
    NO_PIPELINE = auto()
    PREFERS_LOCAL = auto()

    def id_for(self, entry: AgentHubConfigEntry) -> str:
        return f"{self}_{entry.entry_id}"


@callback
def async_clear(hass: HomeAssistant, entry: AgentHubConfigEntry) -> None:
    """Take away all of one hub's notices."""
    for notice in Notice:
        ir.async_delete_issue(hass, DOMAIN, notice.id_for(entry))


class Notices:
    """While it cannot be told whether a cause is gone, its notice stays as it is."""

    def __init__(self, hass: HomeAssistant, entry: AgentHubConfigEntry) -> None:
        self._hass = hass
        self._entry = entry
        self._stop_waiting: CALLBACK_TYPE | None = None

    @callback
    def async_start(self, hass: HomeAssistant) -> None:
        """Call this once Home Assistant has started. Before that, the hub and the pipelines may still be loading."""
        every = timedelta(seconds=CHECK_EVERY_S)
        self._entry.async_on_unload(async_track_time_interval(hass, self._check, every, cancel_on_shutdown=True))
        self._entry.async_on_unload(self._entry.runtime_data.async_add_listener(self._check))
        self._entry.async_on_unload(self._end_wait)
        self._check()

    @callback
    def _check(self, now: datetime | None = None) -> None:
        self._check_connection()
        self._check_versions()
        self._check_pipelines()

    def _check_connection(self) -> None:
        # A hub that refuses the key is there, and Home Assistant is asking for the new one.
        wants_key = any(self._entry.async_get_active_flows(self._hass, {SOURCE_REAUTH}))
        if self._entry.runtime_data.is_connected or wants_key:
            self._end_wait()
            self._show(Notice.UNREACHABLE, shown=False)
        elif self._stop_waiting is None:
            job = HassJob(self._waited, cancel_on_shutdown=True)
            self._stop_waiting = async_call_later(self._hass, UNREACHABLE_AFTER_S, job)

    @callback
    def _waited(self, now: datetime) -> None:
        self._show(Notice.UNREACHABLE, shown=True)

    @callback
    def _end_wait(self) -> None:
        if self._stop_waiting:
            self._stop_waiting()
            self._stop_waiting = None

    def _check_versions(self) -> None:
        """Versions that differ only in their third number work together."""
        if theirs := self._entry.runtime_data.hub_version:
            ours = str(async_get_loaded_integration(self._hass, DOMAIN).version)
            differ = theirs.split(".")[:2] != ours.split(".")[:2]
            self._show(Notice.VERSIONS_DIFFER, shown=differ, hub=theirs, integration=ours)

    def _check_pipelines(self) -> None:
        agent_id = pipelines.agent_of(self._hass, self._entry.entry_id)
        using = pipelines.using(self._hass, agent_id)
        self._show(Notice.NO_PIPELINE, shown=bool(agent_id) and not using)
        names = [one.name for one in using if one.prefer_local_intents]
        self._show(Notice.PREFERS_LOCAL, shown=bool(names), pipelines=", ".join(names))

    def _show(self, notice: Notice, *, shown: bool, **placeholders: str) -> None:
        if not shown:
            ir.async_delete_issue(self._hass, DOMAIN, notice.id_for(self._entry))
            return
        ir.async_create_issue(
            self._hass,
            DOMAIN,
            notice.id_for(self._entry),
            data={"notice": notice.value, "entry_id": self._entry.entry_id},
            is_fixable=notice in (Notice.NO_PIPELINE, Notice.PREFERS_LOCAL),
            severity=ir.IssueSeverity.ERROR if notice is Notice.UNREACHABLE else ir.IssueSeverity.WARNING,
            translation_key=notice.value,
            translation_placeholders={"name": self._entry.title, **placeholders},
        )
