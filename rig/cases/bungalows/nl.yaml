# Model-written and model-labelled, without sight of the parser. The home is invented.
# A list is judged by its number of items only. A relative change starts at the end of its range where it can.
home:
  language: nl
  floors:
    - {id: bg, name: "Begane grond"}
    - {id: buiten, name: "Buiten"}
  areas:
    - {id: woon, name: "Woonkamer", floor: bg, aliases: [huiskamer]}
    - {id: keuken, name: "Keuken", floor: bg}
    - {id: slaap, name: "Slaapkamer", floor: bg}
    - {id: logeer, name: "Logeerkamer", floor: bg}
    - {id: bad, name: "Badkamer", floor: bg}
    - {id: gang, name: "Gang", floor: bg, aliases: [hal]}
    - {id: serre, name: "Serre", floor: bg}
    - {id: bij, name: "Bijkeuken", floor: bg}
    - {id: tuin, name: "Achtertuin", floor: buiten, aliases: [tuin]}
    - {id: oprit, name: "Oprit", floor: buiten}
  entities:
    - {id: light.eettafel, name: "Hanglamp eettafel", area: woon, values: {state: "on", supported_color_modes: [brightness], brightness: 166}}
    - {id: light.lees, name: "Leeslamp", area: woon, values: {state: "on", supported_color_modes: [brightness], brightness: 166}}
    - {id: light.lsc, name: "LSC Smart Connect strip", area: woon, values: {state: "off", supported_color_modes: [color_temp, hs], brightness: 166, color_temp_kelvin: 4000}}
    - {id: light.plaf_1, name: "Plafondlamp", area: keuken, values: {state: "on", supported_color_modes: [brightness], brightness: 166}}
    - {id: light.aanrecht, name: "Spotjes aanrecht", area: keuken, values: {state: "on", supported_color_modes: [brightness], brightness: 166}}
    - {id: light.plaf_2, name: "Plafondlamp", area: slaap, values: {state: "off", supported_color_modes: [brightness], brightness: 166}}
    - {id: light.plaf_3, name: "Plafondlamp", area: logeer, values: {state: "off", supported_color_modes: [brightness], brightness: 166}}
    - {id: light.riet, name: "Bedlampje Riet", area: slaap, values: {state: "off", supported_color_modes: [brightness], brightness: 166}}
    - {id: light.henk, name: "Bedlampje Henk", area: slaap, values: {state: "off", supported_color_modes: [brightness], brightness: 166}}
    - {id: light.spiegel, name: "Spiegellamp", area: bad, values: {state: "off", supported_color_modes: [brightness], brightness: 166}}
    - {id: light.kaku, name: "KaKu ACD-200", area: gang, values: {state: "on", supported_color_modes: [brightness], brightness: 166}}
    - {id: light.calex, name: "Calex Smart E27 (2)", area: serre, values: {state: "off", supported_color_modes: [color_temp, hs], brightness: 166, color_temp_kelvin: 4000}}
    - {id: light.tl, name: "TL-balk", area: bij, values: {state: "off"}}
    - {id: light.prik, name: "Prikkabel", area: tuin, values: {state: "on"}}
    - {id: light.lantaarn, name: "Lantaarn", area: oprit, values: {state: "on"}}
    - {id: switch.schemer, name: "Stekker schemerlamp", area: woon, values: {state: "off"}}
    - {id: switch.deken, name: "Elektrische deken", area: slaap, values: {state: "off"}}
    - {id: switch.koffie, name: "HomeWizard Koffiezetapparaat", area: keuken, values: {state: "off"}}
    - {id: switch.vijver, name: "Vijverpomp", area: tuin, values: {state: "on"}}
    - {id: switch.alarm, name: "Personenalarmering", area: gang, exposed: false, values: {state: "on"}}
    - {id: switch.scoot, name: "Oplader scootmobiel", area: bij, exposed: false, values: {state: "on"}}
    - {id: cover.gordijn, name: "Slide Gordijnen", area: woon, values: {state: open, device_class: curtain, features: [open, close, set_position]}}
    - {id: cover.brel, name: "Brel motor 02", area: slaap, values: {state: open, device_class: shutter, features: [open, close, set_position]}}
    - {id: cover.jaloezie, name: "Jaloezie serre", area: serre, values: {state: closed, device_class: blind, features: [open, close, set_position]}}
    - {id: climate.remeha, name: "Remeha eTwist", area: woon, aliases: [thermostaat, verwarming], values: {state: heat, hvac_modes: ["off", heat], temperature: 20, current_temperature: 18}}
    - {id: fan.duux, name: "Duux Ventilator", area: serre, values: {state: "off", features: [turn_on, turn_off, set_speed]}}
    - {id: media_player.tv, name: "Philips 43PUS TV", area: woon, values: {state: "on", device_class: tv, volume_level: 0.3, features: [turn_on, turn_off, volume_set, volume_step, volume_mute]}}
    - {id: media_player.radio, name: "Keukenradio", area: keuken, values: {state: playing, device_class: speaker, volume_level: 0.4, media_title: "Het Dorp", media_artist: "Wim Sonneveld", media_track: 3, features: [play, pause, next_track, previous_track, volume_set, volume_step, volume_mute]}}
    - {id: lock.deur, name: "Voordeur", area: gang, values: {state: unlocked}}
    - {id: vacuum.dreame, name: "Dreame D9", area: bij}
    - {id: sensor.temp, name: "Aqara T1 Temperatuur", area: serre, values: {state: "16", device_class: temperature, unit_of_measurement: "°C"}}
    - {id: binary_sensor.raam, name: "Raam logeerkamer", area: logeer, values: {state: "on", device_class: window}}
    - {id: binary_sensor.achterdeur, name: "Achterdeur", area: bij, values: {state: "off", device_class: door}}
    - {id: weather.buien, name: "Buienradar", values: {state: rainy, temperature: 8}}
    - {id: todo.bood, name: "Boodschappenlijst", values: {items: [{summary: beschuit}, {summary: karnemelk}]}}
    - {id: calendar.agenda, name: "Agenda", values: {events: [{summary: "Bridgeclub", start: "1d 10:30", end: "1d 11:30"}]}}
cases:
  - id: bungalows-nl-place-1
    category: place
    area: keuken
    say: "doe hier het licht maar uit"
    expect: {light.plaf_1: {state: "off"}, light.aanrecht: {state: "off"}}
    ignore: {light.plaf_1: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color], light.aanrecht: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: bungalows-nl-place-2
    category: place
    say: "overal de lampen uit behalve in de gang"
    expect: {light.eettafel: {state: "off"}, light.lees: {state: "off"}, light.plaf_1: {state: "off"}, light.aanrecht: {state: "off"}, light.prik: {state: "off"}, light.lantaarn: {state: "off"}}
    ignore: {light.eettafel: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color], light.lees: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color], light.plaf_1: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color], light.aanrecht: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color], light.prik: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color], light.lantaarn: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: bungalows-nl-place-3
    category: place
    area: gang
    say: "doe het licht op zolder eens aan"
  - id: bungalows-nl-name-1
    category: name
    say: "wil je de schemerlamp even aandoen"
    expect: {switch.schemer: {state: "on"}}
  - id: bungalows-nl-name-2
    category: name
    say: "laat het rolluik in de slaapkamer zakken"
    expect: {cover.brel: {state: closed, current_position: 0}}
  - id: bungalows-nl-name-3
    category: name
    area: logeer
    say: "plafondlamp aan graag"
    expect: {light.plaf_3: {state: "on"}}
    ignore: {light.plaf_3: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: bungalows-nl-value-1
    category: value
    say: "zet de verwarming een graadje hoger"
    expect: {climate.remeha: {temperature: 21}}
  - id: bungalows-nl-value-2
    category: value
    say: "zet de thermostaat op negentien en een half"
    expect: {climate.remeha: {temperature: 19.5}}
  - id: bungalows-nl-value-3
    category: value
    setup: {light.lees: {state: "on", brightness: 3}}
    say: "de leeslamp mag wel wat feller"
    expect: {light.lees: {brightness: "<changed>"}}
    ignore: {light.lees: [color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: bungalows-nl-several-1
    category: several
    say: "doe de voordeur op slot en de gordijnen in de huiskamer dicht"
    expect: {lock.deur: {state: locked}, cover.gordijn: {state: closed, current_position: 0}}
  - id: bungalows-nl-several-2
    category: several
    say: "zet de hanglamp op twintig procent en de leeslamp op tachtig"
    expect: {light.eettafel: {state: "on", brightness: 51}, light.lees: {state: "on", brightness: 204}}
    ignore: {light.eettafel: [color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color], light.lees: [color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: bungalows-nl-conversation-1
    category: conversation
    area: slaap
    turns:
      - say: "doe het bedlampje aan"
      - say: "dat van Henk"
        expect: {light.henk: {state: "on"}}
        ignore: {light.henk: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: bungalows-nl-conversation-2
    category: conversation
    turns:
      - say: "licht aan in de bijkeuken"
        expect: {light.tl: {state: "on"}}
        ignore: {light.tl: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
      - say: "en ook in de badkamer"
        expect: {light.spiegel: {state: "on"}}
        ignore: {light.spiegel: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: bungalows-nl-conversation-3
    category: conversation
    say: "zet de eh elektrische deken aan, nee ik bedoel het koffiezetapparaat"
    expect: {switch.koffie: {state: "on"}}
  - id: bungalows-nl-undo-1
    category: undo
    turns:
      - say: "zet de vijverpomp uit"
        expect: {switch.vijver: {state: "off"}}
      - say: "o nee, draai dat maar terug"
        expect: {switch.vijver: {state: "on"}}
  - id: bungalows-nl-learn-1
    category: learn
    turns:
      - say: "noem de LSC strip voortaan het kastlicht"
      - say: "doe het kastlicht aan"
        expect: {light.lsc: {state: "on"}}
        ignore: {light.lsc: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: bungalows-nl-no-action-1
    category: no-action
    say: "de lantaarn hoeft nog niet uit hoor"
  - id: bungalows-nl-no-action-2
    category: no-action
    area: woon
    say: "en toen zei Henk zet de televisie maar uit er is toch niks op"
  - id: bungalows-nl-no-action-3
    category: no-action
    say: "zet vanavond om half tien de elektrische deken aan"
  - id: bungalows-nl-no-action-4
    category: no-action
    say: "zet de oplader van de scootmobiel uit"
  - id: bungalows-nl-condition-1
    category: condition
    say: "als het in de serre kouder is dan achttien graden, zet de thermostaat dan op 22"
    expect: {climate.remeha: {temperature: 22}}
  - id: bungalows-nl-recogniser-1
    category: recogniser
    say: "Doe de prik kabel, uit."
    expect: {light.prik: {state: "off"}}
    ignore: {light.prik: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: bungalows-nl-recogniser-2
    category: recogniser
    area: woon
    say: "Doe de gordeinen dicht."
    expect: {cover.gordijn: {state: closed, current_position: 0}}
  - id: bungalows-nl-question-1
    category: question
    say: "staat er nog ergens een raam open"
    answer: [logeerkamer]
  - id: bungalows-nl-question-2
    category: question
    say: "wat voor weer is het buiten"
    answer: [regen, "8"]
  - id: bungalows-nl-list-1
    category: list
    say: "zet andijvie rookworst en jonge kaas op het boodschappenlijstje"
    expect: {todo.bood: {state: "5"}}
