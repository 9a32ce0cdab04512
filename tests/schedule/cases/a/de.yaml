now: "2027-05-13 19:10"
home:
  language: de
  areas: [{id: "kueche", name: "Küche"}, {id: "schlafzimmer", name: "Schlafzimmer"}, {id: "wohnzimmer", name: "Wohnzimmer"}, {id: "bad", name: "Bad"}]
  entities:
    - {id: "light.stehlampe", name: "Stehlampe", area: "wohnzimmer", values: {state: "on"}}
    - {id: "light.kueche", name: "Küchenlicht", area: "kueche", values: {state: "on"}}
    - {id: "fan.ventilator", name: "Ventilator", area: "schlafzimmer", values: {state: "off"}}
    - {id: "switch.kaffeemaschine", name: "Kaffeemaschine", area: "kueche", values: {state: "off"}}
    - {id: "media_player.fernseher", name: "Fernseher", area: "wohnzimmer", values: {state: "playing"}}
    - {id: "cover.rollladen", name: "Rollladen", area: "schlafzimmer", values: {state: "open", device_class: "shutter"}}
    - {id: "binary_sensor.waschmaschine", name: "Waschmaschine", area: "bad", values: {state: "on", device_class: "running"}}
events:
  - {summary: "Zahnarzt", start: "2027-05-14 10:00", end: "2027-05-14 11:00"}
  - {summary: "Elternabend", start: "2027-05-19 19:30", end: "2027-05-19 21:00"}
  - {summary: "Flohmarkt", start: "2027-05-15", end: "2027-05-16"}
cases:
  - say: "stell einen timer für die nudeln auf neun minuten"
    area: "kueche"
    pending: [{kind: "timer", at: "2027-05-13 19:19", name: "nudel"}]
  - say: "Timer anderthalb Stunden."
    area: "kueche"
    pending: [{kind: "timer", at: "2027-05-13 20:40"}]
  - given: ["Stelle einen Timer auf 20 Minuten"]
    say: "verlänger den timer um fünf minuten"
    area: "kueche"
    pending: [{kind: "timer", at: "2027-05-13 19:35"}]
  - given: ["Stelle einen Timer auf 15 Minuten"]
    say: "Halt den Timer mal kurz an."
    area: "wohnzimmer"
    pending: [{kind: "timer"}]
  - given: ["Stelle einen Timer auf 10 Minuten"]
    say: "Den Timer kannst du löschen."
    area: "kueche"
  - given: ["Stelle einen Timer auf 35 Minuten"]
    say: "wie lange läuft der timer noch"
    area: "kueche"
    pending: [{kind: "timer", at: "2027-05-13 19:45"}]
    answer: ["35", "fünfunddreißig"]
  - say: "weck mich morgen früh um halb sieben"
    area: "schlafzimmer"
    pending: [{kind: "alarm", at: "2027-05-14 06:30"}]
  - say: "Stell mir bitte einen Wecker für Montag bis Freitag um 6:15 Uhr."
    area: "schlafzimmer"
    pending: [{kind: "alarm", at: "2027-05-14 06:15", then: ["2027-05-17 06:15", "2027-05-18 06:15"]}]
  - given: ["Stelle einen Wecker jeden Tag um 7 Uhr"]
    say: "lass den nächsten wecker ausfallen"
    area: "schlafzimmer"
    pending: [{kind: "alarm", at: "2027-05-15 07:00", then: ["2027-05-16 07:00", "2027-05-17 07:00"]}]
  - given: ["Stelle einen Wecker für morgen um 6 Uhr"]
    say: "Lösch den Wecker für morgen früh."
    area: "schlafzimmer"
  - given: ["Stelle einen Wecker für morgen um 6:50 Uhr"]
    say: "auf wann ist mein wecker gestellt"
    area: "schlafzimmer"
    pending: [{kind: "alarm", at: "2027-05-14 06:50"}]
    answer: ["6:50", "6.50", "6 Uhr 50"]
  - say: "erinner mich in einer dreiviertelstunde an die wäsche"
    area: "wohnzimmer"
    pending: [{kind: "reminder", at: "2027-05-13 19:55", name: "wäsche"}]
  - say: "Kannst du mich morgen Nachmittag um Viertel nach drei daran erinnern, Oma anzurufen?"
    area: "kueche"
    pending: [{kind: "reminder", at: "2027-05-14 15:15", name: "Oma"}]
  - say: "Erinnere mich jeden Dienstag um 20 Uhr an die Mülltonne."
    area: "kueche"
    pending: [{kind: "reminder", at: "2027-05-18 20:00", name: "Mülltonne", then: ["2027-05-25 20:00", "2027-06-01 20:00"]}]
  - say: "mach in zwanzig minuten die stehlampe aus"
    area: "wohnzimmer"
    pending: [{kind: "command", at: "2027-05-13 19:30", entities: ["light.stehlampe"], state: "off"}]
  - say: "Schalte den Ventilator für eine halbe Stunde ein."
    area: "schlafzimmer"
    pending: [{kind: "revert", at: "2027-05-13 19:40", entities: ["fan.ventilator"], state: "off"}]
    changes: {fan.ventilator: "on"}
  - say: "fahr um 22 uhr den rollladen runter"
    area: "schlafzimmer"
    pending: [{kind: "command", at: "2027-05-13 22:00", entities: ["cover.rollladen"], state: "closed"}]
  - say: "Der Fernseher soll in einer Stunde ausgehen."
    area: "wohnzimmer"
    pending: [{kind: "command", at: "2027-05-13 20:10", entities: ["media_player.fernseher"], state: ["off", "paused", "idle"]}]
  - say: "sag mir bescheid wenn die waschmaschine fertig ist"
    area: "wohnzimmer"
    pending: [{kind: "watch", entities: ["binary_sensor.waschmaschine"]}]
  - say: "Was steht morgen an?"
    area: "kueche"
    answer: ["Zahnarzt"]
  - say: "trag für dienstag um 16 uhr friseur in den kalender ein"
    area: "wohnzimmer"
    added: [{summary: "Friseur", start: "2027-05-18 16:00"}]
  - say: "Lösch bitte den Termin Elternabend aus dem Kalender."
    area: "wohnzimmer"
    removed: ["Elternabend"]
  - say: "sag im wohnzimmer bescheid dass das essen fertig ist"
    area: "kueche"
    told: {rooms: ["wohnzimmer"], text: "essen"}
  - say: "Durchsage an alle: Wir fahren in zehn Minuten los."
    area: "kueche"
    told: {rooms: "everywhere", text: "fahren"}
  - say: "stell den wecker auf 25 uhr"
    area: "schlafzimmer"
  - say: "Mein Wecker hat heute schon um halb sechs geklingelt."
    area: "schlafzimmer"
