now: "2027-12-06 18:50"
home:
  language: fr
  areas: [{id: "cuisine", name: "Cuisine"}, {id: "sejour", name: "Séjour"}, {id: "chambre", name: "Chambre"}, {id: "salle_de_bain", name: "Salle de bain"}]
  entities:
    - {id: "light.guirlande", name: "Guirlande", area: "sejour", values: {state: "on"}}
    - {id: "light.chevet", name: "Lampe de chevet", area: "chambre", values: {state: "off"}}
    - {id: "switch.seche_serviettes", name: "Sèche-serviettes", area: "salle_de_bain", values: {state: "off"}}
    - {id: "fan.hotte", name: "Hotte", area: "cuisine", values: {state: "on"}}
    - {id: "media_player.radio", name: "Radio", area: "chambre", values: {state: "playing"}}
    - {id: "cover.store", name: "Store de la chambre", area: "chambre", values: {state: "closed", device_class: "blind"}}
    - {id: "binary_sensor.lave_vaisselle", name: "Lave-vaisselle", area: "cuisine", values: {state: "on", device_class: "running"}}
events:
  - {summary: "Kiné", start: "2027-12-07 14:30", end: "2027-12-07 15:30"}
  - {summary: "Réunion de copropriété", start: "2027-12-09 18:30", end: "2027-12-09 20:00"}
  - {summary: "Marché de Noël", start: "2027-12-11", end: "2027-12-12"}
cases:
  - say: "minuteur trois minutes trente"
    area: "cuisine"
    pending: [{kind: "timer", at: "2027-12-06 18:53:30"}]
  - say: "Lance-moi un minuteur gratin de 35 minutes."
    area: "cuisine"
    pending: [{kind: "timer", at: "2027-12-06 19:25", name: "gratin"}]
  - given: ["mets un minuteur de 12 minutes"]
    say: "enlève deux minutes au minuteur"
    area: "cuisine"
    pending: [{kind: "timer", at: "2027-12-06 19:00"}]
  - given: ["mets un minuteur de 20 minutes", "mets le minuteur en pause"]
    say: "C'est bon, tu peux reprendre le minuteur."
    area: "sejour"
    pending: [{kind: "timer", at: "2027-12-06 19:10"}]
  - given: ["mets un minuteur de 10 minutes"]
    say: "Laisse tomber le minuteur."
    area: "cuisine"
  - given: ["mets un minuteur de 14 minutes"]
    say: "le minuteur sonne dans combien de temps"
    area: "cuisine"
    pending: [{kind: "timer", at: "2027-12-06 19:04"}]
    answer: ["14", "quatorze"]
  - say: "Je voudrais un réveil jeudi matin à six heures et demie."
    area: "chambre"
    pending: [{kind: "alarm", at: "2027-12-09 06:30"}]
  - say: "réveille-moi tous les week-ends à neuf heures et quart"
    area: "chambre"
    pending: [{kind: "alarm", at: "2027-12-11 09:15", then: ["2027-12-12 09:15", "2027-12-18 09:15"]}]
  - given: ["mets un réveil du lundi au vendredi à 6h45"]
    say: "Ignore le réveil de demain, juste pour cette fois."
    area: "chambre"
    pending: [{kind: "alarm", at: "2027-12-08 06:45", then: ["2027-12-09 06:45", "2027-12-10 06:45"]}]
  - given: ["mets un réveil demain à 6 heures du matin", "mets un réveil demain à 8 heures du matin"]
    say: "enlève le réveil de six heures"
    area: "chambre"
    pending: [{kind: "alarm", at: "2027-12-07 08:00"}]
  - given: ["mets une alarme demain à 7h10"]
    say: "Quelles sont mes alarmes ?"
    area: "chambre"
    pending: [{kind: "alarm", at: "2027-12-07 07:10"}]
    answer: ["7:10", "7h10", "7 h 10", "7 heures 10"]
  - say: "fais-moi penser au colis demain à midi"
    area: "sejour"
    pending: [{kind: "reminder", at: "2027-12-07 12:00", name: "colis"}]
  - say: "Est-ce que tu peux me rappeler d'étendre le linge dans une heure et demie ?"
    area: "cuisine"
    pending: [{kind: "reminder", at: "2027-12-06 20:20", name: "linge"}]
  - say: "chaque soir à vingt et une heures rappelle-moi de prendre mes médicaments"
    area: "chambre"
    pending: [{kind: "reminder", at: "2027-12-06 21:00", name: "médicaments", then: ["2027-12-07 21:00", "2027-12-08 21:00"]}]
  - say: "Tu éteindras la guirlande à onze heures ce soir."
    area: "sejour"
    pending: [{kind: "command", at: "2027-12-06 23:00", entities: ["light.guirlande"], state: "off"}]
  - say: "mets le sèche-serviettes en marche pour vingt minutes"
    area: "salle_de_bain"
    pending: [{kind: "revert", at: "2027-12-06 19:10", entities: ["switch.seche_serviettes"], state: "off"}]
    changes: {switch.seche_serviettes: "on"}
  - say: "Ouvre le store de la chambre demain matin à 7 h 30."
    area: "chambre"
    pending: [{kind: "command", at: "2027-12-07 07:30", entities: ["cover.store"], state: "open"}]
  - say: "arrête la radio d'ici une demi-heure"
    area: "chambre"
    pending: [{kind: "command", at: "2027-12-06 19:20", entities: ["media_player.radio"], state: ["off", "paused", "idle"]}]
  - say: "Tu me dis quand le lave-vaisselle est terminé ?"
    area: "sejour"
    pending: [{kind: "watch", entities: ["binary_sensor.lave_vaisselle"]}]
  - say: "est-ce que je suis libre demain à quinze heures"
    area: "cuisine"
    answer: ["Kiné"]
  - say: "Note dans le calendrier un déjeuner avec Camille vendredi de midi à 14 h."
    area: "sejour"
    added: [{summary: "Camille", start: "2027-12-10 12:00", end: "2027-12-10 14:00"}]
  - say: "annule la réunion de copropriété de jeudi"
    area: "sejour"
    removed: ["Réunion de copropriété"]
  - say: "Annonce dans le séjour que la soupe est servie."
    area: "cuisine"
    told: {rooms: ["sejour"], text: "soupe"}
  - say: "dis à tout le monde qu'on passe à table"
    area: "cuisine"
    told: {rooms: "everywhere", text: "table"}
  - say: "mets un réveil à vingt-six heures"
    area: "chambre"
  - say: "Ce matin, mon réveil n'a pas sonné à sept heures."
    area: "cuisine"
