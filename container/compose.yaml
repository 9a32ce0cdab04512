# From the root of the checkout: docker compose -f container/compose.yaml up -d --build
name: ha-agenthub

services:
  hub:
    build:
      context: ..
      dockerfile: container/Dockerfile
    restart: unless-stopped
    init: true
    stop_grace_period: 30s
    ports:
      - "8080:8080"
    # A Home Assistant on this machine is then at http://host.docker.internal:8123.
    extra_hosts:
      - host.docker.internal:host-gateway
    # All optional: the wizard asks for what is missing. Set them in the shell, or in container/.env.
    environment:
      - AGENTHUB_HA_URL
      - AGENTHUB_HA_TOKEN
      - AGENTHUB_API_KEY
      - AGENTHUB_ADMIN_TOKEN
      - AGENTHUB_LLM_MODEL
      - AGENTHUB_LLM_API_BASE
      - AGENTHUB_LLM_API_KEY
      - AGENTHUB_LOG_LEVEL
    volumes:
      - data:/data
    read_only: true
    tmpfs:
      - /tmp
    cap_drop:
      - ALL
    security_opt:
      - no-new-privileges:true

volumes:
  data:
