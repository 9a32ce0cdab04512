now: "2027-06-12 10:15"
home:
  language: fr
  areas: [{id: "cuisine", name: "Cuisine"}, {id: "chambre", name: "Chambre"}, {id: "salon", name: "Salon"}, {id: "bureau", name: "Bureau"}]
  entities:
    - {id: "light.lampadaire", name: "Lampadaire", area: "salon", values: {state: "on"}}
    - {id: "light.bureau", name: "Lampe du bureau", area: "bureau", values: {state: "off"}}
    - {id: "fan.ventilateur", name: "Ventilateur", area: "chambre", values: {state: "off"}}
    - {id: "switch.cafetiere", name: "Cafetière", area: "cuisine", values: {state: "on"}}
    - {id: "media_player.tele", name: "Télé", area: "salon", values: {state: "playing"}}
    - {id: "cover.salon", name: "Volet du salon", area: "salon", values: {state: "open", device_class: "shutter"}}
    - {id: "binary_sensor.lave_linge", name: "Lave-linge", area: "cuisine", values: {state: "on", device_class: "running"}}
events:
  - {summary: "Dentiste", start: "2027-06-14 14:00", end: "2027-06-14 15:00"}
  - {summary: "Cours de piano", start: "2027-06-15 18:00", end: "2027-06-15 19:00"}
  - {summary: "Brocante", start: "2027-06-13", end: "2027-06-14"}
cases:
  - say: "mets un minuteur de onze minutes pour les pâtes"
    area: "cuisine"
    pending: [{kind: "timer", at: "2027-06-12 10:26", name: "pâtes"}]
  - say: "Tu peux lancer un minuteur d'une heure et quart, s'il te plaît ?"
    area: "cuisine"
    pending: [{kind: "timer", at: "2027-06-12 11:30"}]
  - given: ["mets un minuteur de 20 minutes"]
    say: "rajoute cinq minutes au minuteur"
    area: "cuisine"
    pending: [{kind: "timer", at: "2027-06-12 10:40"}]
  - given: ["mets un minuteur de 30 minutes"]
    say: "Mets le minuteur en pause."
    area: "bureau"
    pending: [{kind: "timer"}]
  - given: ["mets un minuteur de 5 minutes", "mets un minuteur de 15 minutes"]
    say: "annule tous les minuteurs"
    area: "cuisine"
  - given: ["mets un minuteur de 25 minutes"]
    say: "Il reste combien de temps sur le minuteur ?"
    area: "cuisine"
    pending: [{kind: "timer", at: "2027-06-12 10:40"}]
    answer: ["25", "vingt-cinq"]
  - say: "réveille-moi demain matin à huit heures moins le quart"
    area: "chambre"
    pending: [{kind: "alarm", at: "2027-06-13 07:45"}]
  - say: "Mets un réveil à 6 h 40 du lundi au vendredi."
    area: "chambre"
    pending: [{kind: "alarm", at: "2027-06-14 06:40", then: ["2027-06-15 06:40", "2027-06-16 06:40"]}]
  - given: ["mets un réveil tous les jours à 7 heures du matin"]
    say: "saute le prochain réveil"
    area: "chambre"
    pending: [{kind: "alarm", at: "2027-06-14 07:00", then: ["2027-06-15 07:00", "2027-06-16 07:00"]}]
  - given: ["mets une alarme demain à 8 heures du matin"]
    say: "Supprime l'alarme de demain matin."
    area: "chambre"
  - given: ["mets un réveil demain à 7h20"]
    say: "mon réveil sonne à quelle heure"
    area: "chambre"
    pending: [{kind: "alarm", at: "2027-06-13 07:20"}]
    answer: ["7:20", "7h20", "7 h 20", "7 heures 20"]
  - say: "rappelle-moi d'appeler mamie à 18h30"
    area: "salon"
    pending: [{kind: "reminder", at: "2027-06-12 18:30", name: "mamie"}]
  - say: "Dans trois quarts d'heure, fais-moi penser à sortir le gâteau."
    area: "cuisine"
    pending: [{kind: "reminder", at: "2027-06-12 11:00", name: "gâteau"}]
  - say: "Rappelle-moi tous les mardis à 20 h de sortir les poubelles."
    area: "cuisine"
    pending: [{kind: "reminder", at: "2027-06-15 20:00", name: "poubelles", then: ["2027-06-22 20:00", "2027-06-29 20:00"]}]
  - say: "éteins la cafetière dans dix minutes"
    area: "cuisine"
    pending: [{kind: "command", at: "2027-06-12 10:25", entities: ["switch.cafetiere"], state: "off"}]
  - say: "Allume le ventilateur pendant une demi-heure."
    area: "chambre"
    pending: [{kind: "revert", at: "2027-06-12 10:45", entities: ["fan.ventilateur"], state: "off"}]
    changes: {fan.ventilateur: "on"}
  - say: "à midi et demi ferme le volet du salon"
    area: "salon"
    pending: [{kind: "command", at: "2027-06-12 12:30", entities: ["cover.salon"], state: "closed"}]
  - say: "Coupe la télé dans un quart d'heure."
    area: "salon"
    pending: [{kind: "command", at: "2027-06-12 10:30", entities: ["media_player.tele"], state: ["off", "paused", "idle"]}]
  - say: "préviens-moi quand le lave-linge a fini"
    area: "bureau"
    pending: [{kind: "watch", entities: ["binary_sensor.lave_linge"]}]
  - say: "Qu'est-ce que j'ai de prévu lundi ?"
    area: "cuisine"
    answer: ["Dentiste"]
  - say: "ajoute coiffeur jeudi à 17 heures dans mon agenda"
    area: "bureau"
    added: [{summary: "coiffeur", start: "2027-06-17 17:00"}]
  - say: "Décale le dentiste à mercredi 11 h."
    area: "bureau"
    added: [{summary: "Dentiste", start: "2027-06-16 11:00"}]
    removed: ["Dentiste"]
  - say: "dis dans le bureau que le café est prêt"
    area: "cuisine"
    told: {rooms: ["bureau"], text: "café"}
  - say: "Annonce dans toute la maison que les invités sont arrivés."
    area: "salon"
    told: {rooms: "everywhere", text: "invités"}
  - say: "Rappelle-moi le 31 juin à 10 h de payer le loyer."
    area: "bureau"
  - say: "n'éteins pas la télé dans dix minutes"
    area: "salon"
