// What the settings are called, on every page. `about` replaces the hub's own words, and `page` is where one is edited.

import { areaField } from "../../kit/fields.js";
import { LANGUAGES } from "../../kit/format.js";
import { entityField } from "../../kit/pickers.js";

const said = (label, about, more) => ({ label, about, ...more });
const general = (label, about, more) => ({ label, about, page: "settings", ...more });
const weight = (label, about) => ({ label, about, min: 0, max: 1 });
const notifications = (label, about) => ({ label, about, page: "settings/notifications" });

export const GROUPS = {
  Conversation: {
    language: general("Language", "For sentences that come without one. Voice assistants send their own.", {
      options: { auto: "As Home Assistant", ...LANGUAGES },
    }),
    local_parser: said("Understand locally first", "When off, every sentence goes to a model, if there is one."),
    pause_timeout_s: "Wait for an answer (seconds)",
    "home.confirm_timeout_s": "Wait for a device (seconds)",
    retention_days: said("Keep the history for (days)", "What was said and done is deleted after this.", { min: 1 }),
    retention_mb: said("Keep the database below (MB)", "Beyond this, the oldest history is deleted sooner.", { min: 10 }),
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
  Files: {
    "files.attachments": said("Attachments", "Let messages in the chat carry files."),
    "files.max_file_bytes": "Largest attachment (bytes)",
    "files.max_files": "Most files in a conversation",
    "files.allowed_types": said("Allowed types", "Such as application/pdf or image/*. One on each line; with none, all are allowed."),
    "files.retention_days": said("Keep attachments for (days)", "Documents stay until you delete them."),
    "files.max_total_mb": "Room for all files (MB)",
    "files.prompt_chars": said("Text shown to a model (characters)", "Of longer attachments, it gets the passages that fit the question."),
    "files.code_page": {
      ...said("Old text files are in", "For files that are not Unicode, such as Excel's CSV."),
      options: {
        cp1252: "Western European", cp1250: "Central European", cp1251: "Cyrillic", cp1253: "Greek", cp1254: "Turkish",
        cp1255: "Hebrew", cp1256: "Arabic", cp1257: "Baltic", cp874: "Thai", cp932: "Japanese", gbk: "Simplified Chinese",
        cp949: "Korean", cp950: "Traditional Chinese",
      },
    },
    "files.export": "Exporting conversations",
    "files.export_tools": "Calls in exports",
    "models.with_images": said("Models that take pictures", "Only your own need naming, as provider/model. One on each line."),
  },
  Safety: {
    "risk.confirm": said("Ask before something risky", "The hub asks “Are you sure?” and waits for a yes.", {
      options: { inferred: "When it had to guess, or a model chose", always: "Always", never: "Never" },
    }),
    "risk.risky_entities": general("Also risky", "Every change to these devices counts as risky.", { as: entityField, many: true }),
    "risk.safe_entities": general(
      "Safe for a model to run",
      "Nobody can see what a script, automation or button does, so a model must ask before it runs any other.",
      { as: entityField, many: true, domains: ["script", "automation", "button", "input_button"] },
    ),
    "models.trust_other_languages": said("Trust models in other languages", "They act without asking, even where the hub cannot check the sentence."),
  },
  Models: {
    "models.local_only": said("Local only", "Nothing is sent to a model. Everyday commands keep working."),
    "budget.daily_usd": { ...said("Daily budget (US dollars)", "The most that models may cost in a day."), page: "settings/budget" },
    "budget.conversation_usd": { ...said("Budget for a chat (US dollars)", "What each new chat or task starts with."), page: "settings/budget" },
    "models.default": said("Default model", "For agents that name none, such as ollama/qwen3:8b."),
    "models.in_the_cloud": said("Cloud models behind your own server", "Name those that a proxy in the house passes on, so that a profile with no cloud model avoids them. One on each line."),
    "models.fallbacks": said("Fallback models", "Tried in order when a model fails. One on each line."),
    "models.deadline_s": said("Time limit (seconds)", "For all that models do for one request."),
    "a2a.default_timeout": said("Time for one answer (seconds)", "For agents that have no limit of their own."),
    "a2a.max_iterations": said("Answers for each request", "For agents that have no limit of their own."),
    "models.cooldown_s": "Rest after a failure (seconds)",
    "general.conversation_context_turns": said("Earlier requests", "How much of the conversation a model sees.", { step: 1 }),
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
    "personality.preset": said("Manner", "How a model speaks when it answers.", {
      options: {
        plain: "Plain: just the answer",
        butler: "Butler: courteous and composed",
        friend: "Friend: warm and relaxed",
        dry: "Dry: deadpan understatement",
        captain: "Captain: brisk, with sea talk",
      },
    }),
    "personality.prompt": said("In your own words (optional)", "This takes the place of the manner above.", { as: areaField }),
    "rewrite.enabled": said(
      "Reword replies to commands too",
      "A model says “Turned on Desk Lamp” in this manner. The device acts at once; only the speech waits.",
    ),
    "rewrite.model": said("Model for rewording", "A small, fast one suits it.", { placeholder: "The default model" }),
    "rewrite.temperature": said("Variety of the rewording", "From 0, the same each time, to 2.", { min: 0, max: 2 }),
    "rewrite.timeout_s": "Wait for the rewording (seconds)",
    "filler.enabled": said("Say “One moment”", "So that nobody wonders whether they were heard."),
    "filler.threshold_ms": said("After a silence of (milliseconds)", "How long a model may take before the hub speaks up.", { min: 0 }),
  },
  "Timers and alarms": {
    "schedule.snooze_s": { label: "Snooze for (seconds)", min: 60, max: 3600 },
    "schedule.alarm_rings": said("Times that an alarm speaks", "Once a minute, until it is stopped.", { min: 1 }),
    "schedule.stale_after_s": said(
      "Run a late command for up to (seconds)",
      "After a power cut, say, a command that is later than this is dropped, and you are told.",
    ),
  },
  Notifications: {
    "delivery.profile.tts_enabled": said("Announce aloud", "When off, the hub leaves a notification instead."),
    "delivery.profile.tts_engine": notifications("Voice for media players", "With none, that of your voice assistant."),
    "delivery.profile.chime_enabled": "Play a sound first",
    "delivery.profile.chime_url": notifications("Address of the sound", "With none, a satellite plays its own."),
    "delivery.profile.persistent_enabled": "Leave a copy in Home Assistant",
    "delivery.profile.push_enabled": said("Also send it to phones", "Only what is for the whole household."),
    "delivery.profile.push_targets": notifications("Phones", "Those that get what is for the whole household."),
    "delivery.busy_wait_s": "Wait for a busy satellite (seconds)",
  },
  Calendars: {
    "calendar.reminder_injection.enabled": "Mention coming events",
    "calendar.reminder_injection.offsets": said("When to mention them", "Minutes before an event. One on each line."),
    "calendar.reminder_injection.lookahead_hours": "Look ahead (hours)",
  },
  Briefing: {
    "wake_briefing.enabled": "Give briefings",
    "wake_briefing.sources.date": "The date",
    "wake_briefing.sources.weather": "The weather",
    "wake_briefing.sources.calendar": "The day’s events",
    "wake_briefing.sources.sensors": "Sensors",
    "wake_briefing.sensor_entities": { label: "Sensors to read out", as: entityField, many: true },
    "wake_briefing.sources.news": "The news",
    "wake_briefing.news_tool": said("News from", "Web search, or one of a tool server's tools.", { page: "schedule/briefing" }),
    "wake_briefing.news_query": said("News about", "With nothing here, it is the day's news."),
    "wake_briefing.news_count": "Headlines",
    "wake_briefing.timeout_seconds": said("Time to prepare it (seconds)", "The sources get half of this."),
    "wake_briefing.composer_prompt": { label: "Instructions for the model", as: areaField },
  },
  "Searching the web": {
    "web.search": "Search the web",
    "web.search_url": said("SearXNG server (optional)", "Without one, DuckDuckGo gives summaries of known topics only."),
    "web.wikipedia": "Search Wikipedia",
    "web.wikipedia_url": said("Another wiki (optional)", "Without one, it is Wikipedia in the speaker’s language."),
  },
  "Matching names": {
    "entity_matching.weight.levenshtein": weight("One letter off", "How far such a name is trusted. Usually 0.2."),
    "entity_matching.weight.jaro_winkler": weight("Loosely similar spelling", "Where little else fits. Usually 0.2."),
    "entity_matching.weight.phonetic": weight("Sounds alike", "How far such a name is trusted. Usually 0.15."),
    "entity_matching.weight.alias": weight("Aliases and learned names", "How far these are trusted. Usually 0.15."),
    "entity_matching.weight.embedding": weight("Close in meaning", "Only as suggestions to a model. Usually 0.3."),
    "embedding.provider": said("Where meanings are compared", "On this machine, a small model is downloaded once.", {
      options: { off: "Off", local: "On this machine", provider: "With a provider" },
    }),
    "embedding.local_model": "Model on this machine",
    "embedding.external_model": said("The provider’s model", "Such as ollama/nomic-embed-text."),
  },
  "Background tasks": {
    "tasks.at_once": said("Tasks at a time", "The others wait in line."),
    "tasks.pause_timeout_s": "Wait for a task's answer (seconds)",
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
