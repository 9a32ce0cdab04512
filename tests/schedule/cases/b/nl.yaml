now: "2027-04-21 20:45"
home:
  language: nl
  areas: [{id: "keuken", name: "Keuken"}, {id: "huiskamer", name: "Huiskamer"}, {id: "werkkamer", name: "Werkkamer"}, {id: "slaapkamer", name: "Slaapkamer"}]
  entities:
    - {id: "light.schemerlamp", name: "Schemerlamp", area: "huiskamer", values: {state: "on"}}
    - {id: "light.bureaulamp", name: "Bureaulamp", area: "werkkamer", values: {state: "off"}}
    - {id: "switch.koffie", name: "Koffiezetapparaat", area: "keuken", values: {state: "off"}}
    - {id: "fan.luchtreiniger", name: "Luchtreiniger", area: "slaapkamer", values: {state: "off"}}
    - {id: "media_player.tv", name: "Tv", area: "huiskamer", values: {state: "playing"}}
    - {id: "cover.gordijnen", name: "Gordijnen", area: "slaapkamer", values: {state: "closed", device_class: "curtain"}}
    - {id: "binary_sensor.vaatwasser", name: "Vaatwasser", area: "keuken", values: {state: "on", device_class: "running"}}
events:
  - {summary: "Teamoverleg", start: "2027-04-22 10:00", end: "2027-04-22 11:00"}
  - {summary: "Fysio", start: "2027-04-23 15:00", end: "2027-04-23 15:30"}
  - {summary: "Koningsdag", start: "2027-04-27", end: "2027-04-28"}
cases:
  - say: "timer vijfentwintig minuten"
    area: "keuken"
    pending: [{kind: "timer", at: "2027-04-21 21:10"}]
  - say: "Kun je een pizzatimer van 12 minuten starten?"
    area: "keuken"
    pending: [{kind: "timer", at: "2027-04-21 20:57", name: "pizza"}]
  - given: ["zet een timer voor 15 minuten"]
    say: "haal twee minuten van de timer af"
    area: "keuken"
    pending: [{kind: "timer", at: "2027-04-21 20:58"}]
  - given: ["zet een timer voor 30 minuten", "pauzeer de timer"]
    say: "Laat de timer maar weer verder lopen."
    area: "werkkamer"
    pending: [{kind: "timer", at: "2027-04-21 21:15"}]
  - given: ["zet een timer voor 5 minuten", "zet een timer voor 20 minuten"]
    say: "Zet alle timers uit."
    area: "keuken"
  - given: ["zet een timer voor 35 minuten"]
    say: "hoeveel tijd staat er nog op de timer"
    area: "keuken"
    pending: [{kind: "timer", at: "2027-04-21 21:20"}]
    answer: ["35", "vijfendertig"]
  - say: "wekker morgenvroeg om tien voor half acht"
    area: "slaapkamer"
    pending: [{kind: "alarm", at: "2027-04-22 07:20"}]
  - say: "Wek me in het weekend altijd om negen uur."
    area: "slaapkamer"
    pending: [{kind: "alarm", at: "2027-04-24 09:00", then: ["2027-04-25 09:00", "2027-05-01 09:00"]}]
  - given: ["zet een wekker op werkdagen om 6:30 's ochtends"]
    say: "De volgende wekker mag je een keer overslaan."
    area: "slaapkamer"
    pending: [{kind: "alarm", at: "2027-04-23 06:30", then: ["2027-04-26 06:30", "2027-04-27 06:30"]}]
  - given: ["zet een wekker voor morgen om 6 uur 's ochtends", "zet een wekker voor morgen om 8 uur 's ochtends"]
    say: "haal de wekker van zes uur weg"
    area: "slaapkamer"
    pending: [{kind: "alarm", at: "2027-04-22 08:00"}]
  - given: ["zet een wekker voor morgen om 7:10 's ochtends"]
    say: "Welke wekkers staan er aan?"
    area: "slaapkamer"
    pending: [{kind: "alarm", at: "2027-04-22 07:10"}]
    answer: ["7:10", "7.10", "7 uur 10", "10 over 7", "tien over zeven"]
  - say: "herinner me er over twintig minuten aan om de hond uit te laten"
    area: "huiskamer"
    pending: [{kind: "reminder", at: "2027-04-21 21:05", name: "hond"}]
  - say: "Zet een herinnering voor overmorgen om 13.30 uur: bloemen kopen."
    area: "werkkamer"
    pending: [{kind: "reminder", at: "2027-04-23 13:30", name: "bloemen"}]
  - say: "herinner mij iedere avond om tien uur aan mijn medicijnen"
    area: "slaapkamer"
    pending: [{kind: "reminder", at: "2027-04-21 22:00", name: "medicijnen", then: ["2027-04-22 22:00", "2027-04-23 22:00"]}]
  - say: "Doe de schemerlamp vanavond om kwart voor elf uit."
    area: "huiskamer"
    pending: [{kind: "command", at: "2027-04-21 22:45", entities: ["light.schemerlamp"], state: "off"}]
  - say: "laat de luchtreiniger twee uur lang draaien"
    area: "slaapkamer"
    pending: [{kind: "revert", at: "2027-04-21 22:45", entities: ["fan.luchtreiniger"], state: "off"}]
    changes: {fan.luchtreiniger: "on"}
  - say: "Wil je morgenochtend om 7 uur het koffiezetapparaat aanzetten?"
    area: "keuken"
    pending: [{kind: "command", at: "2027-04-22 07:00", entities: ["switch.koffie"], state: "on"}]
  - say: "zet een slaaptimer van een uur op de tv"
    area: "huiskamer"
    pending: [{kind: "command", at: "2027-04-21 21:45", entities: ["media_player.tv"], state: ["off", "paused", "idle"]}]
  - say: "Geef even een seintje wanneer de vaatwasser klaar is."
    area: "huiskamer"
    pending: [{kind: "watch", entities: ["binary_sensor.vaatwasser"]}]
  - say: "wat heb ik vrijdag op de planning staan"
    area: "keuken"
    answer: ["Fysio"]
  - say: "Plan zaterdagavond om half acht een etentje met Joris in."
    area: "werkkamer"
    added: [{summary: "Joris", start: "2027-04-24 19:30"}]
  - say: "haal het teamoverleg van morgen uit mijn agenda"
    area: "werkkamer"
    removed: ["Teamoverleg"]
  - say: "Geef in de werkkamer door dat de thee klaarstaat."
    area: "keuken"
    told: {rooms: ["werkkamer"], text: "thee"}
  - say: "laat in het hele huis weten dat de film begint"
    area: "huiskamer"
    told: {rooms: "everywhere", text: "film"}
  - say: "Zet op 31 april om 14.00 uur een vergadering in mijn agenda."
    area: "werkkamer"
  - say: "mijn wekker ging vanochtend al om half zes"
    area: "slaapkamer"
