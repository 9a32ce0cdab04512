# The Supervisor builds the copy of this folder that scripts/package writes, which also holds the hub.
name: HA-AgentHub
version: "0.1.0"
slug: ha_agenthub
description: A voice assistant that understands everyday speech locally, and hands the rest to a language model
url: https://example.invalid/ha-agenthub
arch:
  - aarch64
  - amd64
homeassistant: "2026.10.4"
# Turns in flight get to finish.
timeout: 30

homeassistant_api: true
discovery:
  - ha_agenthub

ingress: true
ingress_port: 8080
panel_icon: mdi:message-processing
panel_title: AgentHub
ports:
  8080/tcp: null
# Not /ready, which fails while Home Assistant is down.
watchdog: http://[HOST]:[PORT:8080]/api/health

# The hub keeps answering during a backup. Its live files stay in the backup, because a stopped add-on takes no snapshot.
backup: hot
backup_pre: /run.sh snapshot take
backup_post: /run.sh snapshot discard
backup_exclude:
  - snapshot/original
  - hub/models
  - hub/index
  - hub/uploads

options:
  log_level: info
schema:
  log_level: list(debug|info|warning|error)
  llm_model: str?
  llm_api_base: str?
  llm_api_key: password?
  admin_token: password?
