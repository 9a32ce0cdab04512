now: "2027-09-13 08:40"
home:
  language: nl
  areas: [{id: "keuken", name: "Keuken"}, {id: "slaapkamer", name: "Slaapkamer"}, {id: "woonkamer", name: "Woonkamer"}, {id: "zolder", name: "Zolder"}]
  entities:
    - {id: "light.leeslamp", name: "Leeslamp", area: "woonkamer", values: {state: "off"}}
    - {id: "light.keuken", name: "Keukenlamp", area: "keuken", values: {state: "on"}}
    - {id: "fan.ventilator", name: "Ventilator", area: "slaapkamer", values: {state: "on"}}
    - {id: "switch.kachel", name: "Kachel", area: "zolder", values: {state: "off"}}
    - {id: "media_player.radio", name: "Radio", area: "keuken", values: {state: "playing"}}
    - {id: "cover.rolluik", name: "Rolluik", area: "slaapkamer", values: {state: "open", device_class: "shutter"}}
    - {id: "binary_sensor.wasmachine", name: "Wasmachine", area: "zolder", values: {state: "on", device_class: "running"}}
events:
  - {summary: "Tandarts", start: "2027-09-14 14:30", end: "2027-09-14 15:30"}
  - {summary: "Ouderavond", start: "2027-09-15 19:30", end: "2027-09-15 21:00"}
  - {summary: "Verjaardag Sanne", start: "2027-09-18", end: "2027-09-19"}
cases:
  - say: "zet een timer van zeven minuten voor de eieren"
    area: "keuken"
    pending: [{kind: "timer", at: "2027-09-13 08:47", name: "eieren"}]
  - say: "Zet even een timer op drie kwartier."
    area: "woonkamer"
    pending: [{kind: "timer", at: "2027-09-13 09:25"}]
  - given: ["zet een timer voor 10 minuten"]
    say: "doe er nog vijf minuten bij"
    area: "keuken"
    pending: [{kind: "timer", at: "2027-09-13 08:55"}]
  - given: ["zet een timer voor 25 minuten"]
    say: "Zet de timer op pauze."
    area: "zolder"
    pending: [{kind: "timer"}]
  - given: ["zet een timer voor 8 minuten"]
    say: "annuleer de timer maar"
    area: "keuken"
  - given: ["zet een timer voor 18 minuten"]
    say: "Hoe lang moet de timer nog?"
    area: "keuken"
    pending: [{kind: "timer", at: "2027-09-13 08:58"}]
    answer: ["18", "achttien"]
  - say: "maak me morgenochtend om half zeven wakker"
    area: "slaapkamer"
    pending: [{kind: "alarm", at: "2027-09-14 06:30"}]
  - say: "Wil je de wekker elke werkdag om kwart over zeven 's ochtends zetten?"
    area: "slaapkamer"
    pending: [{kind: "alarm", at: "2027-09-14 07:15", then: ["2027-09-15 07:15", "2027-09-16 07:15"]}]
  - given: ["zet een wekker voor elke dag om 7 uur 's ochtends"]
    say: "sla de wekker van morgen over"
    area: "slaapkamer"
    pending: [{kind: "alarm", at: "2027-09-15 07:00", then: ["2027-09-16 07:00", "2027-09-17 07:00"]}]
  - given: ["zet een wekker voor morgen om 6 uur 's ochtends", "zet een wekker voor morgen om 8 uur 's ochtends"]
    say: "Verwijder al mijn wekkers."
    area: "slaapkamer"
  - given: ["zet een wekker voor morgen om 6:45 's ochtends"]
    say: "hoe laat gaat mijn wekker"
    area: "slaapkamer"
    pending: [{kind: "alarm", at: "2027-09-14 06:45"}]
    answer: ["6:45", "6.45", "6 uur 45", "kwart voor 7", "kwart voor zeven"]
  - say: "herinner me er vanmiddag om vier uur aan dat ik de huisarts moet bellen"
    area: "keuken"
    pending: [{kind: "reminder", at: "2027-09-13 16:00", name: "huisarts"}]
  - say: "Help me over anderhalf uur herinneren aan het pakketje."
    area: "woonkamer"
    pending: [{kind: "reminder", at: "2027-09-13 10:10", name: "pakketje"}]
  - say: "Herinner me elke woensdag om 20.00 uur aan de kliko."
    area: "keuken"
    pending: [{kind: "reminder", at: "2027-09-15 20:00", name: "kliko", then: ["2027-09-22 20:00", "2027-09-29 20:00"]}]
  - say: "zet de ventilator over een kwartier uit"
    area: "slaapkamer"
    pending: [{kind: "command", at: "2027-09-13 08:55", entities: ["fan.ventilator"], state: "off"}]
  - say: "Zet de kachel een half uurtje aan."
    area: "zolder"
    pending: [{kind: "revert", at: "2027-09-13 09:10", entities: ["switch.kachel"], state: "off"}]
    changes: {switch.kachel: "on"}
  - say: "doe vanavond om half negen het rolluik dicht"
    area: "slaapkamer"
    pending: [{kind: "command", at: "2027-09-13 20:30", entities: ["cover.rolluik"], state: "closed"}]
  - say: "Over 40 minuten mag de radio uit."
    area: "keuken"
    pending: [{kind: "command", at: "2027-09-13 09:20", entities: ["media_player.radio"], state: ["off", "paused", "idle"]}]
  - say: "laat het me weten als de wasmachine klaar is"
    area: "woonkamer"
    pending: [{kind: "watch", entities: ["binary_sensor.wasmachine"]}]
  - say: "Ben ik morgenmiddag om drie uur vrij?"
    area: "keuken"
    answer: ["Tandarts"]
  - say: "zet vrijdag om 14 uur kapper in mijn agenda"
    area: "woonkamer"
    added: [{summary: "kapper", start: "2027-09-17 14:00"}]
  - say: "Verzet de tandarts naar donderdagochtend tien uur."
    area: "woonkamer"
    added: [{summary: "Tandarts", start: "2027-09-16 10:00"}]
    removed: ["Tandarts"]
  - say: "zeg in de slaapkamer dat het ontbijt klaarstaat"
    area: "keuken"
    told: {rooms: ["slaapkamer"], text: "ontbijt"}
  - say: "Roep overal om dat de koffie klaar is."
    area: "keuken"
    told: {rooms: "everywhere", text: "koffie"}
  - say: "herinner me gisteren om drie uur aan de boodschappen"
    area: "woonkamer"
  - say: "Je hoeft me morgen niet om zeven uur te wekken."
    area: "slaapkamer"
