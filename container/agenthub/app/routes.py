"""Every route that the hub serves. The first that fits a request takes it."""

from collections.abc import Iterator
from functools import partial

from agenthub.api.admin.agents import agent_routes
from agenthub.api.admin.analytics import analytics_routes
from agenthub.api.admin.briefing import briefing_routes
from agenthub.api.admin.budget import budget_routes
from agenthub.api.admin.caches import cache_routes, import_routes, validation_routes
from agenthub.api.admin.calendar_events import event_routes
from agenthub.api.admin.calendars import calendar_routes
from agenthub.api.admin.custom_agents import custom_agent_routes
from agenthub.api.admin.delivery import delivery_routes
from agenthub.api.admin.devices import device_routes
from agenthub.api.admin.entities import entity_routes
from agenthub.api.admin.history import history_routes
from agenthub.api.admin.installation import backup_routes, installation_routes
from agenthub.api.admin.key_backup import key_backup_routes
from agenthub.api.admin.logs import log_routes
from agenthub.api.admin.matching import matching_routes
from agenthub.api.admin.mcp import assignment_routes, server_routes
from agenthub.api.admin.overview import overview_routes
from agenthub.api.admin.pairing import pairing_routes
from agenthub.api.admin.personality import personality_routes
from agenthub.api.admin.plugins import plugin_routes
from agenthub.api.admin.providers import provider_routes
from agenthub.api.admin.session import session_routes
from agenthub.api.admin.settings import setting_routes
from agenthub.api.admin.streams import stream_routes
from agenthub.api.admin.talk import talk_routes
from agenthub.api.admin.teaching import Teaching
from agenthub.api.admin.timers import timer_routes
from agenthub.api.admin.traces import trace_routes
from agenthub.api.admin.visibility import visibility_routes
from agenthub.api.catalogue import Route
from agenthub.api.integration.models import model_routes
from agenthub.api.integration.own_sentences import own_sentence_routes
from agenthub.api.integration.schedule import schedule_routes
from agenthub.api.integration.speaking import speaking_routes
from agenthub.api.integration.updates import Updates
from agenthub.api.probes import probe_routes
from agenthub.api.voice.rest import conversation_routes
from agenthub.app.chat import chat_routes
from agenthub.app.diagnostics import diagnostics_routes
from agenthub.app.files import file_routes
from agenthub.app.management import documented, management_routes
from agenthub.app.parts import Parts
from agenthub.app.profiles import profile_routes
from agenthub.app.replays import replay_routes
from agenthub.app.storage import storage_routes
from agenthub.caches.entries import CacheEntries
from agenthub.caches.importing import Importer
from agenthub.core.principal import Permission
from agenthub.insights.admin_view import AdminView
from agenthub.insights.checkup import Checkup
from agenthub.insights.conversations import Conversations
from agenthub.insights.devices import Devices
from agenthub.insights.glance import HOURS, glance
from agenthub.insights.lessons import KeptMemories, LearnedNames
from agenthub.insights.misses import Misses
from agenthub.insights.satellites import Satellites
from agenthub.insights.status import Status
from agenthub.insights.traces import Traces
from agenthub.runs.direct.agents import AgentEditor
from agenthub.runs.direct.announcing import Announcements
from agenthub.runs.direct.calendars import CalendarEditor
from agenthub.runs.direct.on_behalf import OnBehalf
from agenthub.store.backup import locked_backup
from agenthub.web.dashboard import Dashboard
from agenthub.web.pages import static_routes
from agenthub.web.signing_in import SigningIn
from agenthub.web.wizard import Wizard
from agenthub.web.wizard_gate import WizardGate


def all_routes(parts: Parts) -> list[Route]:
    routes = [
        *conversation_routes(parts.turns, parts.rate),
        *probe_routes(parts.link, parts.keyring, parts.pairing),
        *_integration(parts),
        *chat_routes(parts),
        *file_routes(parts),
        *_access(parts),
        *_household(parts),
        *_configuration(parts),
        *_insights(parts),
        *_caches(parts),
        *_teaching(parts),
        *parts.scripting.routes(),
        *management_routes(parts),
        *(storage := [*storage_routes(parts), *replay_routes(parts)]),
        *profile_routes(parts, storage),
        *diagnostics_routes(parts),
    ]
    return documented([*stream_routes(routes, parts.gate, parts.feed), *routes])


def _integration(parts: Parts) -> Iterator[Route]:
    yield from speaking_routes(parts.turns, Announcements(parts.turns, parts.sender), parts.rate)
    yield from own_sentence_routes(parts.turns)
    yield from schedule_routes(parts.schedule_editor)
    yield from model_routes(parts.turns, parts.live, parts.rate, parts.feed.note_activity)
    figures = partial(parts.analytics.report, glance, HOURS)
    updates = Updates(
        feed=parts.feed, schedule=parts.schedule, turns=parts.turns, keyring=parts.keyring, glance=figures
    )
    yield from updates.routes()


def _access(parts: Parts) -> Iterator[Route]:
    yield from session_routes(parts.account)
    yield from key_backup_routes(parts.store.secrets.export_key)
    yield from backup_routes(parts.environment, parts.account, locked_backup)
    yield from installation_routes(parts.environment, parts.turns)
    yield from static_routes()
    yield from SigningIn(parts.account).routes()
    yield from Dashboard(parts.account, parts.setup, parts.pairing, parts.link).routes()
    wizard_gate = WizardGate(parts.setup, parts.gate)
    yield from Wizard(wizard_gate, parts.setup, parts.account, parts.pairing, parts.accounts).routes()


def _configuration(parts: Parts) -> Iterator[Route]:
    live, agents = parts.live, AgentEditor(parts.live, lambda: parts.turns.lineup, parts.registry, parts.link)
    yield from conversation_routes(parts.turns, parts.rate, "/api/admin/chat", Permission.ADMIN)
    yield from setting_routes(live, parts.environment)
    yield from personality_routes(live, parts.turns)
    yield from pairing_routes(parts.pairing)
    yield from provider_routes(parts.accounts)
    yield from budget_routes(parts.purse, live, parts.records.unpriced_since)
    yield from visibility_routes(agents, parts.link)
    yield from agent_routes(agents, live)
    yield from custom_agent_routes(agents, live)
    yield from assignment_routes(agents, parts.mcp_servers)
    yield from server_routes(live, parts.mcp_servers)
    yield from plugin_routes(parts.plugins)
    yield from entity_routes(parts.link)
    yield from matching_routes(live, agents, parts.turns)


def _household(parts: Parts) -> Iterator[Route]:
    yield from timer_routes(parts.schedule_editor, parts.rings, parts.courier)
    forget_mentions = partial(parts.turns.reminders.forget, parts.store.database)
    yield from calendar_routes(parts.live, parts.courier, forget_mentions)
    yield from event_routes(CalendarEditor(parts.turns))
    yield from delivery_routes(parts.live, parts.courier)
    yield from briefing_routes(parts.live, parts.turns)


def _caches(parts: Parts) -> Iterator[Route]:
    caches = CacheEntries(parts.store.database, parts.turns)
    yield from cache_routes(caches)
    yield from import_routes(Importer(caches, parts.turns))
    yield from validation_routes(lambda: parts.validator)


def _teaching(parts: Parts) -> Iterator[Route]:
    admin_view = AdminView(parts.turns, parts.store.database)
    misses, satellites = Misses(parts.records, admin_view), Satellites(admin_view, parts.live)
    names, memories = LearnedNames(admin_view), KeptMemories(admin_view, parts.memories)
    yield from Teaching(misses, names, memories, Checkup(admin_view, misses, satellites)).routes()
    yield from device_routes(Devices(admin_view, parts.live), satellites)


def _insights(parts: Parts) -> Iterator[Route]:
    records, zone, analytics = parts.records, parts.link.zone, parts.analytics
    status = Status(
        link=parts.link,
        turns=parts.turns,
        schedule=parts.schedule,
        mcp_servers=parts.mcp_servers,
        database=parts.store.database,
    )
    yield from trace_routes(Traces(records, zone, lambda: parts.live.config.diagnostics.redact_traces), parts.link)
    yield from talk_routes(OnBehalf(parts.turns, parts.store.database))
    yield from history_routes(Conversations(records, zone))
    yield from analytics_routes(analytics)
    yield from overview_routes(analytics, status, parts.plugins)
    yield from log_routes(parts.log, zone)
