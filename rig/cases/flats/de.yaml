# Model-written and model-labelled, without sight of the parser. The home is invented.
# A case with no `expect` must change nothing. A list is judged by its number of open items.
# Where any new value is accepted, the value starts at the end of its range.
home:
  language: de
  areas:
    - {id: wohn, name: Wohnzimmer, aliases: [Stube]}
    - {id: kueche, name: Wohnküche, aliases: [Küche]}
    - {id: flur, name: Diele, aliases: [Flur]}
    - {id: bad, name: Badezimmer, aliases: [Bad]}
    - {id: schlaf, name: Schlafzimmer}
    - {id: arbeit, name: Arbeitszimmer, aliases: [Büro]}
    - {id: loggia, name: Loggia, aliases: [Balkon]}
    - {id: kammer, name: Abstellkammer}
  entities:
    - {id: light.decke, name: Deckenleuchte, area: wohn, values: {state: "on", supported_color_modes: [brightness], brightness: 153}}
    - {id: light.bogen, name: Bogenlampe, area: wohn, values: {state: "on", supported_color_modes: [color_temp, hs], brightness: 153, color_temp_kelvin: 4000}}
    - {id: light.paulmann, name: Paulmann MaxLED Vitrine, area: wohn, values: {state: "off", supported_color_modes: [color_temp, hs], brightness: 153, color_temp_kelvin: 4000}}
    - {id: switch.dect200, name: "FRITZ!DECT 200 Salzlampe", area: schlaf, values: {state: "off"}}
    - {id: light.decke_2, name: Deckenleuchte, area: schlaf, values: {state: "off", supported_color_modes: [brightness], brightness: 153}}
    - {id: light.nt_l, name: Nachttisch links, area: schlaf, values: {state: "off", supported_color_modes: [brightness], brightness: 153}}
    - {id: light.nt_r, name: Nachttisch rechts, area: schlaf, values: {state: "off", supported_color_modes: [brightness], brightness: 153}}
    - {id: light.esstisch, name: Esstischlampe, area: kueche, values: {state: "on", supported_color_modes: [brightness], brightness: 153}}
    - {id: light.ledvance, name: LEDVANCE Unterbau 02, area: kueche, values: {state: "off", supported_color_modes: [brightness], brightness: 153}}
    - {id: light.shelly, name: shellyplus1-a8032ab, area: flur, values: {state: "on"}}
    - {id: light.spiegel, name: Spiegelschrank, area: bad, values: {state: "off", supported_color_modes: [brightness], brightness: 153}}
    - {id: light.decke_3, name: Deckenleuchte, area: arbeit, values: {state: "off", supported_color_modes: [brightness], brightness: 153}}
    - {id: light.schreib, name: Schreibtischlampe, area: arbeit, values: {state: "on", supported_color_modes: [brightness], brightness: 153}}
    - {id: light.kette, name: Lichterkette, area: loggia, values: {state: "off"}}
    - {id: light.kammer, name: Lidl Livarno E27, area: kammer, values: {state: "off", supported_color_modes: [brightness], brightness: 153}}
    - {id: light.aqua, name: Aquarium Licht, area: wohn, exposed: false, values: {state: "on", supported_color_modes: [brightness], brightness: 153}}
    - {id: switch.box, name: Netzwerkschrank, area: kammer, exposed: false, values: {state: "on"}}
    - {id: switch.kisi, name: HmIP-eTRV Kindersicherung, area: bad, exposed: false, values: {state: "off"}}
    - {id: switch.nous, name: Nous A1T Siebträger, area: kueche, aliases: [Kaffeemaschine], values: {state: "off"}}
    - {id: switch.drucker, name: Steckdose Drucker, area: arbeit, values: {state: "on"}}
    - {id: fan.helios, name: Helios Lüfter, area: bad, values: {state: "off", features: [turn_on, turn_off, set_speed]}}
    - {id: cover.rw, name: Rollladen Straße, area: wohn, values: {state: open, device_class: shutter, features: [open, close, set_position]}}
    - {id: cover.rs, name: Rollladen Hof, area: schlaf, values: {state: open, device_class: shutter, features: [open, close, set_position]}}
    - {id: cover.markise, name: Somfy Markise, area: loggia, values: {state: closed, device_class: awning, features: [open, close, set_position]}}
    - {id: climate.hw, name: HmIP-eTRV-2 Heizung, area: wohn, values: {state: heat, hvac_modes: ["off", heat], temperature: 20, current_temperature: 19}}
    - {id: climate.hb, name: Heizkörper Bad, area: bad, values: {state: heat, hvac_modes: ["off", heat], temperature: 19, current_temperature: 18}}
    - {id: climate.hs, name: Heizung Schlafzimmer, area: schlaf, values: {state: heat, hvac_modes: ["off", heat], temperature: 17, current_temperature: 17}}
    - {id: media_player.samsung, name: Samsung GQ50Q60, area: wohn, values: {state: "on", device_class: tv, volume_level: 0.2, features: [turn_on, turn_off, volume_set, volume_step, volume_mute]}}
    - {id: media_player.teufel, name: Teufel Radio 3sixty, area: kueche, values: {state: playing, device_class: speaker, volume_level: 0.4, media_track: 3, media_title: Hinterhof, media_artist: Die Nachtlinie, features: [play, pause, volume_set, volume_step, volume_mute, next_track, previous_track]}}
    - {id: lock.nuki, name: Wohnungstür, area: flur, values: {state: locked}}
    - {id: vacuum.dreame, name: Dreame L10s, area: flur}
    - {id: sensor.lf, name: Aqara Luftfeuchtigkeit, area: bad, values: {state: "71", device_class: humidity, unit_of_measurement: "%"}}
    - {id: sensor.lt, name: Loggia Temperatur, area: loggia, values: {state: "6", device_class: temperature, unit_of_measurement: "°C"}}
    - {id: binary_sensor.f1, name: Fenster Arbeitszimmer, area: arbeit, values: {state: "on", device_class: window}}
    - {id: binary_sensor.f2, name: Fenster Küche, area: kueche, values: {state: "off", device_class: window}}
    - {id: todo.einkauf, name: Einkaufsliste, values: {items: [{summary: Quark}, {summary: Senf}]}}
    - {id: calendar.wg, name: Kalender, values: {events: [{summary: Schornsteinfeger, start: "1d 10:00", end: "1d 11:00"}]}}
    - {id: weather.dwd, name: DWD Wetter, values: {state: cloudy, temperature: 6}}
cases:
  - id: flats-de-place-1
    category: place
    area: kammer
    say: mach hier mal das Licht an
    expect: {light.kammer: {state: "on"}}
    ignore: {light.kammer: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: flats-de-place-2
    category: place
    say: "überall Licht aus, nur nicht im Büro"
    expect:
      light.decke: {state: "off"}
      light.bogen: {state: "off"}
      light.esstisch: {state: "off"}
      light.shelly: {state: "off"}
    ignore:
      light.decke: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]
      light.bogen: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]
      light.esstisch: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]
      light.shelly: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]
  - id: flats-de-place-3
    category: place
    area: flur
    say: mach im Keller das Licht aus
  - id: flats-de-name-1
    category: name
    say: schalt die Salzlampe ein
    expect: {switch.dect200: {state: "on"}}
  - id: flats-de-name-2
    category: name
    say: lass im Schlafzimmer das Rollo runter
    expect: {cover.rs: {state: closed, current_position: 0}}
  - id: flats-de-name-3
    category: name
    area: arbeit
    say: Deckenlampe an
    expect: {light.decke_3: {state: "on"}}
    ignore: {light.decke_3: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: flats-de-value-1
    category: value
    say: stell die Heizung im Bad auf zweiundzwanzig Komma fünf Grad
    expect: {climate.hb: {temperature: 22.5}}
  - id: flats-de-value-2
    category: value
    area: wohn
    say: dreh die Heizung hier zwei Grad runter
    expect: {climate.hw: {temperature: 18}}
  - id: flats-de-value-3
    category: value
    setup: {light.esstisch: {brightness: 255}}
    say: die Esstischlampe bitte ein bisschen dunkler
    expect: {light.esstisch: {state: "on", brightness: "<changed>"}}
    ignore: {light.esstisch: [color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: flats-de-compound-1
    category: compound
    say: mach den Fernseher und den Drucker aus und die Lichterkette an
    expect:
      media_player.samsung: {state: "off"}
      switch.drucker: {state: "off"}
      light.kette: {state: "on"}
    ignore:
      media_player.samsung: [volume_level]
      light.kette: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]
  - id: flats-de-compound-2
    category: compound
    say: "Bogenlampe auf zwanzig Prozent, Schreibtischlampe auf achtzig"
    expect:
      light.bogen: {state: "on", brightness: 51}
      light.schreib: {state: "on", brightness: 204}
    ignore:
      light.bogen: [color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]
      light.schreib: [color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]
  - id: flats-de-conversation-1
    category: conversation
    turns:
      - say: läuft der Lüfter im Bad gerade
        answer: [nein, aus, nicht]
      - say: dann mach ihn an
        expect: {fan.helios: {state: "on"}}
        ignore: {fan.helios: [percentage]}
  - id: flats-de-conversation-2
    category: conversation
    say: "äh, mach das Licht in der Küche aus, nee, ich meine im Flur"
    expect: {light.shelly: {state: "off"}}
    ignore: {light.shelly: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: flats-de-conversation-3
    category: conversation
    setup: {light.decke: {state: "off"}}
    turns:
      - say: mach die Deckenleuchte an
      - say: die im Schlafzimmer
        expect: {light.decke_2: {state: "on"}}
        ignore: {light.decke_2: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: flats-de-undo-1
    category: undo
    turns:
      - say: Wohnzimmer Heizung auf 24 Grad
        expect: {climate.hw: {temperature: 24}}
      - say: mach das wieder rückgängig
        expect: {climate.hw: {temperature: 20}}
  - id: flats-de-learn-1
    category: learn
    turns:
      - say: nenn die Bogenlampe ab jetzt Giraffe
      - say: schalte die Giraffe aus
        expect: {light.bogen: {state: "off"}}
        ignore: {light.bogen: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: flats-de-no-action-1
    category: no-action
    say: die Kaffeemaschine bitte noch nicht einschalten
  - id: flats-de-no-action-2
    category: no-action
    area: wohn
    say: "Jonas hat gesagt, mach doch einfach die Heizung aus, so ein Quatsch"
  - id: flats-de-no-action-3
    category: no-action
    say: "fahr die Rollläden runter, sobald es dunkel wird"
  - id: flats-de-recogniser-1
    category: recogniser
    say: "Schalte die Lichter Kette, ein."
    expect: {light.kette: {state: "on"}}
    ignore: {light.kette: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: flats-de-recogniser-2
    category: recogniser
    say: "Mach die Schreibtisch Lampe aus, Danke."
    expect: {light.schreib: {state: "off"}}
    ignore: {light.schreib: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: flats-de-question-1
    category: question
    say: wie feucht ist es im Bad
    answer: ["71", einundsiebzig]
  - id: flats-de-question-2
    category: question
    say: welche Fenster stehen noch offen
    answer: [Arbeitszimmer, Büro]
  - id: flats-de-question-3
    category: question
    say: was steht morgen im Kalender
    answer: [Schornsteinfeger]
  - id: flats-de-list-1
    category: list
    say: schreib Butter Zwiebeln und Klopapier auf die Einkaufsliste
    expect: {todo.einkauf: {state: "5"}}
  - id: flats-de-list-2
    category: list
    say: setz noch passierte Tomaten auf den Einkaufszettel
    expect: {todo.einkauf: {state: "3"}}
