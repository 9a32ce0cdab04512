# Model-written and model-labelled, without sight of the parser. The home is invented.
# A list is judged by its number of items only. A relative change starts at the end of its range where it can.
home:
  language: de
  floors:
    - {id: haus, name: "Erdgeschoss"}
    - {id: aussen, name: "Außenbereich", aliases: ["draußen"]}
  areas:
    - {id: wohn, name: "Wohnzimmer", floor: haus, aliases: ["Stube"]}
    - {id: kueche, name: "Küche", floor: haus}
    - {id: schlaf, name: "Schlafzimmer", floor: haus}
    - {id: naeh, name: "Nähzimmer", floor: haus}
    - {id: bad, name: "Badezimmer", floor: haus, aliases: ["Bad"]}
    - {id: diele, name: "Diele", floor: haus, aliases: ["Flur"]}
    - {id: winter, name: "Wintergarten", floor: haus}
    - {id: terrasse, name: "Terrasse", floor: aussen}
    - {id: carport, name: "Carport", floor: aussen}
  entities:
    - {id: light.kron, name: "Kronleuchter", area: wohn, values: {state: "on", supported_color_modes: [brightness], brightness: 166}}
    - {id: light.lese, name: "Leselampe Ohrensessel", area: wohn, values: {state: "on", supported_color_modes: [brightness], brightness: 166}}
    - {id: light.paulmann, name: "Paulmann MaxLED 500", area: wohn, values: {state: "off", supported_color_modes: [color_temp, hs], brightness: 166, color_temp_kelvin: 4000}}
    - {id: light.decke_1, name: "Deckenleuchte", area: kueche, values: {state: "on", supported_color_modes: [brightness], brightness: 166}}
    - {id: light.eckbank, name: "Pendel Eckbank", area: kueche, values: {state: "off", supported_color_modes: [brightness], brightness: 166}}
    - {id: light.decke_2, name: "Deckenleuchte", area: schlaf, values: {state: "off", supported_color_modes: [brightness], brightness: 166}}
    - {id: light.decke_3, name: "Deckenleuchte", area: naeh, values: {state: "off", supported_color_modes: [brightness], brightness: 166}}
    - {id: light.helga, name: "Nachttischlampe Helga", area: schlaf, values: {state: "off", supported_color_modes: [brightness], brightness: 166}}
    - {id: light.werner, name: "Nachttischlampe Werner", area: schlaf, values: {state: "off", supported_color_modes: [brightness], brightness: 166}}
    - {id: light.spiegel, name: "Spiegelschrank Licht", area: bad, values: {state: "off", supported_color_modes: [brightness], brightness: 166}}
    - {id: light.diele, name: "HmIP-BDT 0008DA", area: diele, values: {state: "on", supported_color_modes: [brightness], brightness: 166}}
    - {id: light.ledvance, name: "LEDVANCE Smart+ A60", area: winter, values: {state: "off", supported_color_modes: [color_temp, hs], brightness: 166, color_temp_kelvin: 4000}}
    - {id: light.wand, name: "Wandlaterne", area: terrasse, values: {state: "on"}}
    - {id: light.strahler, name: "Strahler Carport neu", area: carport, values: {state: "on"}}
    - {id: switch.salz, name: "Steckdose Salzlampe", area: wohn, values: {state: "off"}}
    - {id: switch.heizdecke, name: "Heizdecke", area: schlaf, values: {state: "off"}}
    - {id: switch.kaffee, name: "FRITZ!DECT 200 Kaffeemaschine", area: kueche, values: {state: "off"}}
    - {id: switch.brunnen, name: "Zimmerbrunnen", area: winter, values: {state: "on"}}
    - {id: switch.notruf, name: "Hausnotruf", area: diele, exposed: false, values: {state: "on"}}
    - {id: switch.truhe, name: "Gefriertruhe", area: carport, exposed: false, values: {state: "on"}}
    - {id: cover.links, name: "Rollladen links", area: wohn, values: {state: open, device_class: shutter, features: [open, close, set_position]}}
    - {id: cover.rechts, name: "Rollladen rechts", area: wohn, values: {state: open, device_class: shutter, features: [open, close, set_position]}}
    - {id: cover.rollotron, name: "RolloTron 1440", area: schlaf, values: {state: open, device_class: shutter, features: [open, close, set_position]}}
    - {id: cover.markise, name: "Markise", area: terrasse, values: {state: closed, device_class: awning, features: [open, close, set_position]}}
    - {id: climate.hk_wohn, name: "Heizung Wohnzimmer", area: wohn, values: {state: heat, hvac_modes: ["off", heat], temperature: 21, current_temperature: 20}}
    - {id: climate.hk_bad, name: "HmIP-eTRV-2 Bad", area: bad, values: {state: heat, hvac_modes: ["off", heat], temperature: 20, current_temperature: 18}}
    - {id: media_player.metz, name: "Metz Fernseher", area: wohn, values: {state: "on", device_class: tv, volume_level: 0.3, features: [turn_on, turn_off, volume_set, volume_step, volume_mute]}}
    - {id: media_player.technisat, name: "TechniSat Radio", area: kueche, values: {state: playing, device_class: speaker, volume_level: 0.4, media_title: "Griechischer Wein", media_artist: "Udo Jürgens", media_track: 3, features: [play, pause, next_track, previous_track, volume_set, volume_step, volume_mute]}}
    - {id: vacuum.kobold, name: "Kobold VR300", area: diele}
    - {id: lock.tuer, name: "Haustür", area: diele, values: {state: unlocked}}
    - {id: sensor.temp, name: "TFA Temperatur", area: winter, values: {state: "14", device_class: temperature, unit_of_measurement: "°C"}}
    - {id: sensor.feuchte, name: "Luftfeuchte Bad", area: bad, values: {state: "68", device_class: humidity, unit_of_measurement: "%"}}
    - {id: sensor.lq, name: "Pendel Eckbank Linkquality", area: kueche, exposed: false, values: {state: "84", device_class: null, unit_of_measurement: lqi}}
    - {id: binary_sensor.f_naeh, name: "Fenster Nähzimmer", area: naeh, values: {state: "on", device_class: window}}
    - {id: binary_sensor.f_kueche, name: "Fenster Küche", area: kueche, values: {state: "off", device_class: window}}
    - {id: weather.dwd, name: "DWD", values: {state: cloudy, temperature: 9}}
    - {id: todo.einkauf, name: "Einkaufsliste", values: {items: [{summary: "Kondensmilch"}, {summary: "Zwieback"}]}}
    - {id: calendar.termine, name: "Termine", values: {events: [{summary: "Kegelabend planen", start: "1d 10:30", end: "1d 11:30"}]}}
cases:
  - id: bungalows-de-place-1
    category: place
    area: naeh
    say: "Mach hier drin doch bitte mal Licht"
    expect: {light.decke_3: {state: "on"}}
    ignore: {light.decke_3: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: bungalows-de-place-2
    category: place
    say: "draußen alle Lichter ausmachen"
    expect: {light.wand: {state: "off"}, light.strahler: {state: "off"}}
    ignore: {light.wand: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color], light.strahler: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: bungalows-de-place-3
    category: place
    say: "In der Stube alle Lampen aus, bis auf die Leselampe"
    expect: {light.kron: {state: "off"}}
    ignore: {light.kron: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: bungalows-de-name-1
    category: name
    say: "knips die Salzlampe an"
    expect: {switch.salz: {state: "on"}}
  - id: bungalows-de-name-2
    category: name
    say: "lass im Schlafzimmer den Rollladen runter"
    expect: {cover.rollotron: {state: closed, current_position: 0}}
  - id: bungalows-de-name-3
    category: name
    say: "fahr die Markise raus"
    expect: {cover.markise: {state: open, current_position: 100}}
  - id: bungalows-de-value-1
    category: value
    say: "stell die Heizung im Bad auf zweiundzwanzig Komma fünf Grad"
    expect: {climate.hk_bad: {temperature: 22.5}}
  - id: bungalows-de-value-2
    category: value
    setup: {media_player.metz: {volume_level: 1.0}}
    say: "der Fernseher ist viel zu laut"
    expect: {media_player.metz: {volume_level: "<changed>"}}
  - id: bungalows-de-value-3
    category: value
    area: wohn
    say: "dreh die Heizung zwei Grad höher"
    expect: {climate.hk_wohn: {temperature: 23}}
  - id: bungalows-de-several-1
    category: several
    say: "schließ die Haustür ab und mach im Flur das Licht aus"
    expect: {lock.tuer: {state: locked}, light.diele: {state: "off"}}
    ignore: {light.diele: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: bungalows-de-several-2
    category: several
    say: "Kronleuchter auf vierzig Prozent und die Leselampe auf hundert"
    expect: {light.kron: {state: "on", brightness: 102}, light.lese: {state: "on", brightness: 255}}
    ignore: {light.kron: [color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color], light.lese: [color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: bungalows-de-conversation-1
    category: conversation
    area: schlaf
    turns:
      - say: "mach die Nachttischlampe an"
      - say: "die von Werner"
        expect: {light.werner: {state: "on"}}
        ignore: {light.werner: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: bungalows-de-conversation-2
    category: conversation
    turns:
      - say: "Licht im Wintergarten an"
        expect: {light.ledvance: {state: "on"}}
        ignore: {light.ledvance: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
      - say: "im Bad auch"
        expect: {light.spiegel: {state: "on"}}
        ignore: {light.spiegel: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: bungalows-de-conversation-3
    category: conversation
    say: "schalt die Heizdecke, äh nein, die Kaffeemaschine ein"
    expect: {switch.kaffee: {state: "on"}}
  - id: bungalows-de-undo-1
    category: undo
    turns:
      - say: "den linken Rollladen zumachen"
        expect: {cover.links: {state: closed, current_position: 0}}
      - say: "ach nee, mach das wieder rückgängig"
        expect: {cover.links: {state: open, current_position: 100}}
  - id: bungalows-de-learn-1
    category: learn
    turns:
      - say: "nenn das Paulmann MaxLED ab jetzt Vitrine"
      - say: "mach die Vitrine an"
        expect: {light.paulmann: {state: "on"}}
        ignore: {light.paulmann: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: bungalows-de-no-action-1
    category: no-action
    say: "den Zimmerbrunnen bitte nicht ausschalten"
  - id: bungalows-de-no-action-2
    category: no-action
    area: wohn
    say: "Der Doktor hat gesagt, mach abends den Fernseher aus, dann schläfst du besser"
  - id: bungalows-de-no-action-3
    category: no-action
    say: "mach nach der Tagesschau die Heizdecke an"
  - id: bungalows-de-no-action-4
    category: no-action
    say: "schalte den Hausnotruf aus"
  - id: bungalows-de-condition-1
    category: condition
    say: "wenn es im Wintergarten unter 16 Grad ist, stell die Heizung im Wohnzimmer auf 24"
    expect: {climate.hk_wohn: {temperature: 24}}
  - id: bungalows-de-recogniser-1
    category: recogniser
    say: "Mach die Wand Laterne, aus."
    expect: {light.wand: {state: "off"}}
    ignore: {light.wand: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: bungalows-de-recogniser-2
    category: recogniser
    say: "Schalte den Kronläuchter aus."
    expect: {light.kron: {state: "off"}}
    ignore: {light.kron: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: bungalows-de-question-1
    category: question
    say: "steht noch irgendwo ein Fenster offen"
    answer: ["Nähzimmer"]
  - id: bungalows-de-question-2
    category: question
    say: "was haben wir morgen für Termine"
    answer: ["Kegelabend"]
  - id: bungalows-de-list-1
    category: list
    say: "schreib Quark Kartoffeln und Leberwurst auf den Einkaufszettel"
    expect: {todo.einkauf: {state: "5"}}
