configuration:
  log_level:
    name: Nivel de registro
    description: Cuánto escribe el hub en su registro.
  llm_model:
    name: Modelo de lenguaje
    description: Opcional, por ejemplo ollama/qwen3:8b. Prevalece sobre el modelo elegido en las páginas del hub.
  llm_api_base:
    name: Dirección del modelo
    description: Solo para un servidor propio, por ejemplo Ollama.
  llm_api_key:
    name: Clave de API del modelo
    description: Solo si su proveedor la pide.
  admin_token:
    name: Token de administración
    description: Opcional. Un secreto largo a tu elección, que abre todas las API del hub a tus propios programas.
network:
  8080/tcp: Las API del hub, por HTTP sin cifrar. Home Assistant no necesita este puerto.
