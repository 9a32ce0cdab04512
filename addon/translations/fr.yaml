configuration:
  log_level:
    name: Niveau de journal
    description: La quantité de détails que le hub écrit dans son journal.
  llm_model:
    name: Modèle de langage
    description: Facultatif, par exemple ollama/qwen3:8b. Il prime sur le modèle choisi dans les pages du hub.
  llm_api_base:
    name: Adresse du modèle
    description: Seulement pour votre propre serveur, par exemple Ollama.
  llm_api_key:
    name: Clé API du modèle
    description: Seulement si son fournisseur en demande une.
  admin_token:
    name: Jeton d'administration
    description: Facultatif. Un long secret de votre choix, qui ouvre toutes les API du hub à vos propres programmes.
network:
  8080/tcp: Les API du hub, en HTTP non chiffré. Home Assistant n'a pas besoin de ce port.
