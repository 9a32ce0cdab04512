configuration:
  log_level:
    name: Logniveau
    description: Hoeveel de hub in zijn logboek schrijft.
  llm_model:
    name: Taalmodel
    description: Optioneel, bijvoorbeeld ollama/qwen3:8b. Gaat voor op het model dat op de pagina's van de hub is gekozen.
  llm_api_base:
    name: Adres van het model
    description: Alleen voor een eigen server, bijvoorbeeld Ollama.
  llm_api_key:
    name: API-sleutel van het model
    description: Alleen als de aanbieder er een vraagt.
  admin_token:
    name: Beheertoken
    description: Optioneel. Een lang, zelfgekozen geheim dat alle API's van de hub opent voor je eigen programma's.
network:
  8080/tcp: De API's van de hub, via onversleuteld HTTP. Home Assistant heeft deze poort niet nodig.
