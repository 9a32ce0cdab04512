now: "2027-02-07 11:25"
home:
  language: de
  areas: [{id: "kueche", name: "Küche"}, {id: "kinderzimmer", name: "Kinderzimmer"}, {id: "arbeitszimmer", name: "Arbeitszimmer"}, {id: "schlafzimmer", name: "Schlafzimmer"}]
  entities:
    - {id: "light.schreibtisch", name: "Schreibtischlampe", area: "arbeitszimmer", values: {state: "on"}}
    - {id: "light.lichterkette", name: "Lichterkette", area: "kinderzimmer", values: {state: "off"}}
    - {id: "switch.heizluefter", name: "Heizlüfter", area: "arbeitszimmer", values: {state: "off"}}
    - {id: "fan.luftreiniger", name: "Luftreiniger", area: "schlafzimmer", values: {state: "on"}}
    - {id: "media_player.radio", name: "Radio", area: "schlafzimmer", values: {state: "playing"}}
    - {id: "cover.jalousie", name: "Jalousie", area: "arbeitszimmer", values: {state: "open", device_class: "blind"}}
    - {id: "binary_sensor.spuelmaschine", name: "Spülmaschine", area: "kueche", values: {state: "on", device_class: "running"}}
events:
  - {summary: "Teambesprechung", start: "2027-02-08 09:00", end: "2027-02-08 10:00"}
  - {summary: "Physiotherapie", start: "2027-02-09 16:30", end: "2027-02-09 17:30"}
  - {summary: "Geburtstag Opa", start: "2027-02-13", end: "2027-02-14"}
cases:
  - say: "pizzatimer zwölf minuten"
    area: "kueche"
    pending: [{kind: "timer", at: "2027-02-07 11:37", name: "pizza"}]
  - say: "Kannst du mir einen Timer auf zweieinhalb Minuten stellen?"
    area: "kueche"
    pending: [{kind: "timer", at: "2027-02-07 11:27:30"}]
  - given: ["Stelle einen Timer auf 30 Minuten"]
    say: "Zieh vom Timer 4 Minuten ab."
    area: "kueche"
    pending: [{kind: "timer", at: "2027-02-07 11:51"}]
  - given: ["Stelle einen Timer auf 25 Minuten", "Pausiere den Timer"]
    say: "lass den timer weiterlaufen"
    area: "arbeitszimmer"
    pending: [{kind: "timer", at: "2027-02-07 11:50"}]
  - given: ["Stelle einen Timer auf 5 Minuten", "Stelle einen Timer auf 40 Minuten"]
    say: "brich alle timer ab"
    area: "kueche"
  - given: ["Stelle einen Timer auf 17 Minuten"]
    say: "Wie viel Zeit ist noch auf dem Timer?"
    area: "kueche"
    pending: [{kind: "timer", at: "2027-02-07 11:42"}]
    answer: ["17", "siebzehn"]
  - say: "Ich möchte morgen früh um zehn vor sechs geweckt werden."
    area: "schlafzimmer"
    pending: [{kind: "alarm", at: "2027-02-08 05:50"}]
  - say: "weck mich montags und donnerstags immer um viertel nach sieben"
    area: "schlafzimmer"
    pending: [{kind: "alarm", at: "2027-02-08 07:15", then: ["2027-02-11 07:15", "2027-02-15 07:15"]}]
  - given: ["Stelle einen Wecker von Montag bis Freitag um 6:30 Uhr"]
    say: "Den Wecker morgen bitte einmal überspringen."
    area: "schlafzimmer"
    pending: [{kind: "alarm", at: "2027-02-09 06:30", then: ["2027-02-10 06:30", "2027-02-11 06:30"]}]
  - given: ["Stelle einen Wecker für morgen um 6 Uhr", "Stelle einen Wecker für morgen um 8 Uhr"]
    say: "lösch den sechs uhr wecker"
    area: "schlafzimmer"
    pending: [{kind: "alarm", at: "2027-02-08 08:00"}]
  - given: ["Stelle einen Wecker für morgen um 7:10 Uhr"]
    say: "Welche Wecker hab ich gestellt?"
    area: "schlafzimmer"
    pending: [{kind: "alarm", at: "2027-02-08 07:10"}]
    answer: ["7:10", "7.10", "7 Uhr 10"]
  - say: "erinnere mich heute abend um acht dass ich die blumen gießen muss"
    area: "kueche"
    pending: [{kind: "reminder", at: "2027-02-07 20:00", name: "blumen"}]
  - say: "Erinnerung für übermorgen, 14 Uhr: Paket abholen."
    area: "arbeitszimmer"
    pending: [{kind: "reminder", at: "2027-02-09 14:00", name: "Paket"}]
  - say: "erinner mich jeden morgen um halb acht an meine tabletten"
    area: "kueche"
    pending: [{kind: "reminder", at: "2027-02-08 07:30", name: "tabletten", then: ["2027-02-09 07:30", "2027-02-10 07:30"]}]
  - say: "In zwei Stunden bitte den Luftreiniger ausschalten."
    area: "schlafzimmer"
    pending: [{kind: "command", at: "2027-02-07 13:25", entities: ["fan.luftreiniger"], state: "off"}]
  - say: "mach den heizlüfter mal für ne viertelstunde an"
    area: "arbeitszimmer"
    pending: [{kind: "revert", at: "2027-02-07 11:40", entities: ["switch.heizluefter"], state: "off"}]
    changes: {switch.heizluefter: "on"}
  - say: "Schalt heute Abend um halb sechs die Lichterkette ein."
    area: "kinderzimmer"
    pending: [{kind: "command", at: "2027-02-07 17:30", entities: ["light.lichterkette"], state: "on"}]
  - say: "radio in 30 minuten aus"
    area: "schlafzimmer"
    pending: [{kind: "command", at: "2027-02-07 11:55", entities: ["media_player.radio"], state: ["off", "paused", "idle"]}]
  - say: "Gib mir Bescheid, sobald die Spülmaschine durch ist."
    area: "arbeitszimmer"
    pending: [{kind: "watch", entities: ["binary_sensor.spuelmaschine"]}]
  - say: "hab ich am dienstag um 17 uhr zeit"
    area: "kueche"
    answer: ["Physiotherapie"]
  - say: "Neuer Termin am Freitag von 19 bis 21 Uhr: Kino mit Jana."
    area: "arbeitszimmer"
    added: [{summary: "Kino", start: "2027-02-12 19:00", end: "2027-02-12 21:00"}]
  - say: "verschieb die physiotherapie auf donnerstag 15 uhr"
    area: "arbeitszimmer"
    added: [{summary: "Physiotherapie", start: "2027-02-11 15:00"}]
    removed: ["Physiotherapie"]
  - say: "Mach eine Durchsage im Kinderzimmer: Bitte Hände waschen!"
    area: "kueche"
    told: {rooms: ["kinderzimmer"], text: "Hände"}
  - say: "sag im ganzen haus durch dass der besuch da ist"
    area: "kueche"
    told: {rooms: "everywhere", text: "besuch"}
  - say: "Erinnere mich am 30. Februar um 9 Uhr an die Steuer."
    area: "arbeitszimmer"
  - say: "weck mich morgen bloß nicht um sechs"
    area: "schlafzimmer"
