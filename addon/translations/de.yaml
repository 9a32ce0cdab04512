configuration:
  log_level:
    name: Protokollstufe
    description: Wie viel der Hub in sein Protokoll schreibt.
  llm_model:
    name: Sprachmodell
    description: Optional, etwa ollama/qwen3:8b. Hat Vorrang vor dem Modell, das auf den Seiten des Hubs gewählt wurde.
  llm_api_base:
    name: Adresse des Modells
    description: Nur für einen eigenen Server, etwa Ollama.
  llm_api_key:
    name: API-Schlüssel des Modells
    description: Nur wenn der Anbieter einen verlangt.
  admin_token:
    name: Admin-Token
    description: Optional. Ein langes, selbst gewähltes Geheimnis, das eigenen Programmen alle APIs des Hubs öffnet.
network:
  8080/tcp: Die APIs des Hubs, über unverschlüsseltes HTTP. Home Assistant braucht diesen Port nicht.
