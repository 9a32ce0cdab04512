// What the settings are called. `about` replaces the hub's own words, and `page` is where one is edited.

import { areaField, entityField } from "../../kit.js";

const said = (label, about) => ({ label, about });
const general = (label, about) => ({ label, about, page: "settings" });
const notifications = (label, about) => ({ label, about, page: "settings/notifications" });

export const GROUPS = {
  Conversation: {
    language: {
      ...general("Language", "For sentences that come without one."),
      options: { auto: "As Home Assistant" },
    },
    local_parser: said("Understand locally first", "When off, every sentence goes to a model, if there is one."),
    pause_timeout_s: "Wait for an answer (seconds)",
    "home.confirm_timeout_s": "Wait for a device (seconds)",
    retention_days: said("Keep the history for (days)", "What was said and done is deleted after this."),
    "memory.enabled": "Memories",
    "memory.max_matches": "Memories for each request",
  },
  Chat: {
    "chat.pause_timeout_s": said("Wait for an approval (seconds)", "How long a written question stays open."),
    "chat.max_tokens": said("Longest answer (tokens)", "An agent that allows more keeps its own limit."),
    "chat.deadline_s": said("Time limit (seconds)", "For all that models do for one message."),
    "chat.history_turns": said("Earlier messages", "How many of yours a model sees, each with its answer."),
    "chat.allow_regenerate": "Regenerating",
    "chat.allow_edit": "Editing messages",
    "chat.allow_feedback": "Rating answers",
    "chat.allow_rename": "Renaming",
    "chat.allow_pin": "Pinning",
    "chat.allow_bulk_delete": "Deleting several at once",
  },
  Safety: {
    "risk.confirm": {
      ...said("Ask before something risky", "Such as unlocking, disarming, or opening a garage."),
      options: { inferred: "When it had to guess", always: "Always", never: "Never" },
    },
    "risk.risky_entities": general("Also risky", "Every change to these devices counts as risky."),
    "risk.safe_entities": general("Safe for a model to run", "Scripts, automations and buttons that need no asking."),
    "models.trust_other_languages": "Trust models in other languages",
  },
  Models: {
    "models.local_only": said("Local only", "Nothing is sent to a model. Everyday commands keep working."),
    "budget.daily_usd": { ...said("Daily budget (US dollars)", "The most that models may cost in a day."), page: "settings/budget" },
    "models.default": said("Default model", "For agents that have none of their own, as provider/model."),
    "models.fallbacks": said("Fallback models", "Tried in order when a model fails. One on each line."),
    "models.deadline_s": said("Time limit (seconds)", "For all that models do for one request."),
    "a2a.default_timeout": said("Time for one answer (seconds)", "For agents that have no limit of their own."),
    "a2a.max_iterations": said("Answers for each request", "For agents that have no limit of their own."),
    "models.cooldown_s": "Rest after a failure (seconds)",
    "general.conversation_context_turns": said("Earlier requests", "How much of the conversation a model sees."),
  },
  Caches: {
    "cache.enabled": said("Use the caches", "When off, nothing is cached and no cached entry is used."),
    "cache.action.enabled": said("Cache commands", "Repeat what a model did for a sentence, without asking it again."),
    "cache.action.max_entries": said("Most cached commands", "Beyond this, the one that was used longest ago goes."),
    "cache.routing.enabled": said("Cache the choice of agent", "Remember which agent took a sentence."),
    "cache.routing.max_entries": said("Most cached choices", "Beyond this, the one that was used longest ago goes."),
    "cache.validator.enabled": said("Check cached commands", "A model removes those that do not fit their sentence."),
    "cache.validator.interval_minutes": said("Check every (minutes)", "How often new cached commands are checked."),
    "cache.validator.model": said("Model for checks", "With none, the default model checks."),
    "cache.validator.batch_size": said("Commands in each check", "How many are checked at a time."),
    "cache.validator.temperature": said("Freedom in checks", "At 0 the verdicts vary least."),
    "cache.validator.max_tokens": said("Tokens for each check", "A model that reasons first may need more."),
    "cache.validator.reasoning_effort": said("Reasoning in checks", "With Auto, the model decides how long it thinks."),
  },
  Personality: {
    "personality.preset": "Manner",
    "personality.prompt": { label: "Your own personality", about: "In place of the manner above.", as: areaField },
    "rewrite.enabled": said("Reword fixed replies", "A model says the hub's own replies in the personality's words."),
    "rewrite.model": said("Model for rewording", "With none, the default model does it."),
    "rewrite.temperature": said("Freedom in rewording", "Higher is more playful."),
    "rewrite.timeout_s": "Time limit for rewording (seconds)",
    "filler.enabled": "Fill a long silence",
    "filler.threshold_ms": said(
      "Silence to fill (milliseconds)",
      "How long a model may take before the hub speaks up.",
    ),
  },
  "Timers and alarms": {
    "schedule.snooze_s": "Snooze (seconds)",
    "schedule.alarm_rings": "Times that an alarm speaks",
    "schedule.stale_after_s": "Too late for a command (seconds)",
  },
  Notifications: {
    "delivery.profile.tts_enabled": said("Announce aloud", "When off, the hub leaves a notification instead."),
    "delivery.profile.tts_engine": notifications("Voice for media players", "With none, that of your voice assistant."),
    "delivery.profile.chime_enabled": "Play a sound first",
    "delivery.profile.chime_url": notifications("Address of the sound", "With none, a satellite plays its own."),
    "delivery.profile.persistent_enabled": "Leave a copy in Home Assistant",
    "delivery.profile.push_enabled": said("Also send to phones", "Only what is for the whole household."),
    "delivery.profile.push_targets": notifications("Phones", "Those that get what is for the whole household."),
    "delivery.busy_wait_s": "Wait for a busy satellite (seconds)",
  },
  Calendars: {
    "calendar.reminder_injection.enabled": "Mention coming events",
    "calendar.reminder_injection.offsets": said("When to mention them", "Minutes before an event. One on each line."),
    "calendar.reminder_injection.lookahead_hours": "Look ahead (hours)",
  },
  Briefing: {
    "wake_briefing.enabled": "Briefing",
    "wake_briefing.sources.date": "Date",
    "wake_briefing.sources.weather": "Weather",
    "wake_briefing.sources.calendar": "Events",
    "wake_briefing.sources.sensors": "Sensors",
    "wake_briefing.sensor_entities": { label: "Which sensors", as: entityField, many: true },
    "wake_briefing.sources.news": "News",
    "wake_briefing.news_tool": said("Tool for the news", "web.search, or a tool server's as mcp.server.tool."),
    "wake_briefing.news_query": said("News about", "With nothing here, it is the day's news."),
    "wake_briefing.news_count": "Headlines",
    "wake_briefing.timeout_seconds": said("Time to prepare it (seconds)", "The sources get half of this."),
    "wake_briefing.composer_prompt": { label: "Instructions", as: areaField },
  },
  "Searching the web": {
    "web.search": "Web search",
    "web.search_url": "Search server",
    "web.wikipedia": "Wikipedia",
    "web.wikipedia_url": said("Wikipedia's address", "With none, that of the language spoken."),
  },
  "Matching names": {
    "entity_matching.weight.alias": said("Other names", "How far aliases and learned names are trusted."),
    "entity_matching.weight.levenshtein": said("Near spellings", "How far a name that is one letter off is trusted."),
    "entity_matching.weight.jaro_winkler": said("Loose spellings", "How far a loosely similar name is trusted."),
    "entity_matching.weight.phonetic": said("Similar sounds", "How far a name that sounds alike is trusted."),
    "entity_matching.weight.embedding": said("Similar meanings", "How high these rank as suggestions to a model."),
    "embedding.provider": {
      ...said("Matching by meaning", "Where the model that compares meanings runs."),
      options: { off: "Off", local: "On this machine", provider: "At a provider" },
    },
    "embedding.local_model": "Model on this machine",
    "embedding.external_model": said("Model at a provider", "An embedding model, as provider/model."),
  },
  "Background tasks": {
    "tasks.at_once": said("Tasks at a time", "The others wait in line."),
    "tasks.callback_hosts": said("Hosts that may be called back", "One on each line. A task's result is sent to no other."),
  },
  "Limits for programs": {
    "api.turns_per_minute": said("Requests a minute", "The most that one address may send."),
    "api.sockets_per_address": said("Open connections", "The most that one address may keep."),
    "api.idle_timeout_s": said("Idle connections (seconds)", "One that is unused for this long is closed."),
    "api.allowed_origins": said(
      "Allowed web pages",
      "Those that may connect, besides Home Assistant. One on each line.",
    ),
  },
};
