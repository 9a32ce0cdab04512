# Model-written and model-labelled, without sight of the parser. The home is invented.
# A case with no `expect` must change nothing. A list is judged by its number of open items.
# Where any new value is accepted, the value starts at the end of its range.
home:
  language: nl
  areas:
    - {id: woon, name: Woonkamer, aliases: [huiskamer]}
    - {id: keuken, name: Keuken}
    - {id: gang, name: Gang, aliases: [hal]}
    - {id: slaap, name: Slaapkamer}
    - {id: werk, name: Zijkamertje, aliases: [werkkamer]}
    - {id: bad, name: Badkamer}
    - {id: wc, name: Toilet, aliases: [wc]}
    - {id: balkon, name: Balkon}
    - {id: berging, name: Berging}
  entities:
    - {id: light.plafond, name: Plafondlamp, area: woon, values: {state: "on", supported_color_modes: [brightness], brightness: 153}}
    - {id: light.signe, name: Hue Signe staande lamp, area: woon, values: {state: "on", supported_color_modes: [color_temp, hs], brightness: 153, color_temp_kelvin: 4000}}
    - {id: light.eettafel, name: Hanglamp eettafel, area: woon, values: {state: "off", supported_color_modes: [brightness], brightness: 153}}
    - {id: switch.kaku, name: KlikAanKlikUit schemerlamp, area: woon, values: {state: "off"}}
    - {id: light.spots, name: Spotjes keuken, area: keuken, values: {state: "on", supported_color_modes: [brightness], brightness: 153}}
    - {id: light.lsc, name: LSC Smart Connect ledstrip, area: keuken, values: {state: "off", supported_color_modes: [color_temp, hs], brightness: 153, color_temp_kelvin: 4000}}
    - {id: light.ecodim, name: EcoDim.07 Zigbee, area: gang, values: {state: "on", supported_color_modes: [brightness], brightness: 153}}
    - {id: light.plafond_2, name: Plafondlamp, area: slaap, values: {state: "off", supported_color_modes: [brightness], brightness: 153}}
    - {id: light.sanne, name: Bedlampje Sanne, area: slaap, values: {state: "off", supported_color_modes: [brightness], brightness: 153}}
    - {id: light.daan, name: Bedlampje Daan, area: slaap, values: {state: "off", supported_color_modes: [brightness], brightness: 153}}
    - {id: light.plafond_3, name: Plafondlamp, area: werk, values: {state: "off", supported_color_modes: [brightness], brightness: 153}}
    - {id: light.bureau, name: Bureaulamp, area: werk, values: {state: "on", supported_color_modes: [brightness], brightness: 153}}
    - {id: light.spiegel, name: Spiegelverlichting, area: bad, values: {state: "off", supported_color_modes: [brightness], brightness: 153}}
    - {id: light.calex, name: Calex 429117, area: wc, values: {state: "off"}}
    - {id: light.prik, name: Prikkabel, area: balkon, values: {state: "off"}}
    - {id: switch.modem, name: Ziggo modem, area: gang, exposed: false, values: {state: "on"}}
    - {id: switch.vriezer, name: Stekker vriezer, area: berging, exposed: false, values: {state: "on"}}
    - {id: light.p1, name: P1 meter statuslampje, area: gang, exposed: false, values: {state: "on"}}
    - {id: switch.mocca, name: Moccamaster stekker, area: keuken, aliases: [koffiezetapparaat], values: {state: "off"}}
    - {id: switch.fiets, name: HomeWizard fietslader, area: berging, values: {state: "on"}}
    - {id: fan.itho, name: Itho CVE afzuiging, area: bad, values: {state: "off", features: [turn_on, turn_off, set_speed]}}
    - {id: cover.slide, name: Slide gordijnen, area: woon, values: {state: open, device_class: curtain, features: [open, close, set_position]}}
    - {id: cover.motion, name: Motionblinds rolgordijn, area: slaap, values: {state: open, device_class: blind, features: [open, close, set_position]}}
    - {id: cover.scherm, name: Zonnescherm, area: balkon, values: {state: closed, device_class: awning, features: [open, close, set_position]}}
    - {id: climate.toon, name: Toon thermostaat, area: woon, values: {state: heat, hvac_modes: ["off", heat], temperature: 18, current_temperature: 17}}
    - {id: media_player.frame, name: The Frame 43, area: woon, values: {state: "on", device_class: tv, volume_level: 0.2, features: [turn_on, turn_off, volume_set, volume_step, volume_mute]}}
    - {id: media_player.sonos, name: Sonos Roam, area: keuken, values: {state: playing, device_class: speaker, volume_level: 0.4, media_track: 3, media_title: Driehoog achter, media_artist: De Pontjes, features: [play, pause, volume_set, volume_step, volume_mute, next_track, previous_track]}}
    - {id: lock.loqed, name: LOQED voordeur, area: gang, values: {state: locked}}
    - {id: vacuum.deebot, name: Deebot N8, area: gang}
    - {id: sensor.ts, name: Temperatuur slaapkamer, area: slaap, values: {state: "16", device_class: temperature, unit_of_measurement: "°C"}}
    - {id: sensor.bat, name: Rookmelder batterij, area: gang, values: {state: "7", device_class: battery, unit_of_measurement: "%"}}
    - {id: binary_sensor.r1, name: Raam slaapkamer, area: slaap, values: {state: "on", device_class: window}}
    - {id: binary_sensor.r2, name: Raam keuken, area: keuken, values: {state: "off", device_class: window}}
    - {id: todo.bood, name: Boodschappenlijst, values: {items: [{summary: hagelslag}, {summary: andijvie}]}}
    - {id: calendar.agenda, name: Agenda, values: {events: [{summary: VvE-vergadering, start: "1d 10:00", end: "1d 11:00"}]}}
    - {id: weather.buien, name: Buienradar, values: {state: rainy, temperature: 9}}
cases:
  - id: flats-nl-place-1
    category: place
    area: wc
    say: doe hier het licht eens aan
    expect: {light.calex: {state: "on"}}
    ignore: {light.calex: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: flats-nl-place-2
    category: place
    say: alle lampen uit behalve in de gang
    expect:
      light.plafond: {state: "off"}
      light.signe: {state: "off"}
      light.spots: {state: "off"}
      light.bureau: {state: "off"}
    ignore:
      light.plafond: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]
      light.signe: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]
      light.spots: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]
      light.bureau: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]
  - id: flats-nl-place-3
    category: place
    area: gang
    say: doe het licht op zolder uit
  - id: flats-nl-name-1
    category: name
    say: zet de schemerlamp even aan
    expect: {switch.kaku: {state: "on"}}
  - id: flats-nl-name-2
    category: name
    say: volgende nummer
    expect: {media_player.sonos: {media_track: 4}}
  - id: flats-nl-name-3
    category: name
    area: slaap
    say: mag de plafondlamp aan
    expect: {light.plafond_2: {state: "on"}}
    ignore: {light.plafond_2: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: flats-nl-value-1
    category: value
    say: zet de verwarming op negentien en een half
    expect: {climate.toon: {temperature: 19.5}}
  - id: flats-nl-value-2
    category: value
    say: zet de thermostaat een graadje hoger
    expect: {climate.toon: {temperature: 19}}
  - id: flats-nl-value-3
    category: value
    setup: {light.bureau: {brightness: 3}}
    say: de bureaulamp mag wel wat feller
    expect: {light.bureau: {state: "on", brightness: "<changed>"}}
    ignore: {light.bureau: [color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: flats-nl-compound-1
    category: compound
    say: gordijnen in de woonkamer dicht en de tv uit
    expect:
      cover.slide: {state: closed, current_position: 0}
      media_player.frame: {state: "off"}
    ignore: {media_player.frame: [volume_level]}
  - id: flats-nl-compound-2
    category: compound
    say: zet de hanglamp op tachtig procent en de staande lamp op twintig
    expect:
      light.eettafel: {state: "on", brightness: 204}
      light.signe: {state: "on", brightness: 51}
    ignore:
      light.eettafel: [color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]
      light.signe: [color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]
  - id: flats-nl-conversation-1
    category: conversation
    setup: {lock.loqed: {state: unlocked}}
    turns:
      - say: zit de voordeur op slot
        answer: [nee, niet, ontgrendeld, van het slot, van slot, open]
      - say: doe hem dan maar op slot
        expect: {lock.loqed: {state: locked}}
  - id: flats-nl-conversation-2
    category: conversation
    say: "doe het bedlampje van Daan aan, eh nee, van Sanne"
    expect: {light.sanne: {state: "on"}}
    ignore: {light.sanne: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: flats-nl-conversation-3
    category: conversation
    turns:
      - say: licht aan in de badkamer
        expect: {light.spiegel: {state: "on"}}
        ignore: {light.spiegel: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
      - say: en op de wc ook
        expect: {light.calex: {state: "on"}}
        ignore: {light.calex: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: flats-nl-undo-1
    category: undo
    turns:
      - say: zet de fietslader uit
        expect: {switch.fiets: {state: "off"}}
      - say: "oeps, maak dat ongedaan"
        expect: {switch.fiets: {state: "on"}}
  - id: flats-nl-learn-1
    category: learn
    turns:
      - say: noem de prikkabel voortaan de feestlampjes
      - say: doe de feestlampjes aan
        expect: {light.prik: {state: "on"}}
        ignore: {light.prik: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: flats-nl-no-action-1
    category: no-action
    say: je hoeft de afzuiging niet aan te zetten
  - id: flats-nl-no-action-2
    category: no-action
    say: "stel dat ik de verwarming uitzet, hoe koud wordt het dan"
  - id: flats-nl-no-action-3
    category: no-action
    say: zet het koffiezetapparaat aan zodra Sanne thuiskomt
  - id: flats-nl-recogniser-1
    category: recogniser
    say: "Doe het rol gordijn, dicht."
    expect: {cover.motion: {state: closed, current_position: 0}}
  - id: flats-nl-recogniser-2
    category: recogniser
    say: Zet de buro lamp uit.
    expect: {light.bureau: {state: "off"}}
    ignore: {light.bureau: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: flats-nl-question-1
    category: question
    say: hoe warm is het eigenlijk in de slaapkamer
    answer: ["16", zestien]
  - id: flats-nl-question-2
    category: question
    say: staat er nog ergens een raam open
    answer: [slaapkamer, ja]
  - id: flats-nl-question-3
    category: question
    say: wat voor weer is het buiten
    answer: [regen, bui, nat]
  - id: flats-nl-list-1
    category: list
    say: zet melk pindakaas en wc-papier op de boodschappenlijst
    expect: {todo.bood: {state: "5"}}
  - id: flats-nl-list-2
    category: list
    say: wat staat er allemaal op het boodschappenlijstje
    answer: [andijvie]
