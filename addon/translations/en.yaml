configuration:
  log_level:
    name: Log level
    description: How much the hub writes to its log.
  llm_model:
    name: Language model
    description: Optional, such as ollama/qwen3:8b. It outranks the model chosen on the hub's pages.
  llm_api_base:
    name: The model's address
    description: Only for a server of your own, such as Ollama.
  llm_api_key:
    name: The model's API key
    description: Only if its provider needs one.
  admin_token:
    name: Admin token
    description: Optional. A long secret of your choice, which opens all of the hub's APIs to your own programs.
network:
  8080/tcp: The hub's APIs, over plain HTTP. Home Assistant does not need this port.
