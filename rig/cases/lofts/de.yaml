# Model-written and model-labelled, without sight of the parser.
home:
  language: de
  floors:
    - {id: hof, name: Erdgeschoss, aliases: [unten]}
    - {id: loft, name: Loftetage}
    - {id: gal, name: Galerie, aliases: [oben]}
  areas:
    - {id: werk, name: Werkstatt, floor: hof}
    - {id: garage, name: Garage, floor: hof}
    - {id: flur, name: Flur, floor: loft}
    - {id: wohn, name: Wohnzimmer, floor: loft, aliases: [Wohnbereich]}
    - {id: kueche, name: Küche, floor: loft}
    - {id: bad, name: Bad, floor: loft, aliases: [Badezimmer]}
    - {id: schlaf, name: Schlafzimmer, floor: gal}
    - {id: buero, name: Büro, floor: gal}
    - {id: terrasse, name: Dachterrasse, aliases: [Terrasse]}
  entities:
    - {id: light.werk, name: Neonröhre Werkstatt, area: werk, values: {state: 'on', supported_color_modes: [onoff]}}
    - {id: light.garage, name: Garagenlicht, area: garage, values: {state: 'off', supported_color_modes: [onoff]}}
    - {id: light.flur, name: Flur Spots, area: flur, values: {state: 'off', supported_color_modes: [brightness], brightness: 180}}
    - {id: light.bogen, name: Bogenlampe, area: wohn, values: {state: 'on', supported_color_modes: [brightness], brightness: 180}}
    - {id: light.traeger, name: LED Stahlträger, area: wohn, values: {state: 'on', supported_color_modes: [rgb], brightness: 180, rgb_color: [255, 200, 140]}}
    - {id: light.fabrik, name: Fabriklampen, area: wohn, values: {state: 'on', supported_color_modes: [brightness], brightness: 180}}
    - {id: light.tresen, name: Tresenlicht, area: kueche, values: {state: 'on', supported_color_modes: [brightness], brightness: 180}}
    - {id: light.spiegel, name: Spiegelleuchte, area: bad, values: {state: 'off', supported_color_modes: [color_temp], brightness: 180, color_temp_kelvin: 4000}}
    - {id: light.jule, name: Jules Leselampe, area: schlaf, values: {state: 'on', supported_color_modes: [brightness], brightness: 180}}
    - {id: light.buero, name: Schreibtisch Lampe neu, area: buero, values: {state: 'on', supported_color_modes: [brightness], brightness: 180}}
    - {id: light.kette, name: Lichterkette, area: terrasse, values: {state: 'off', supported_color_modes: [rgb], brightness: 180, rgb_color: [255, 200, 140]}}
    - {id: switch.sieb, name: Siebträger, area: kueche, aliases: [Kaffeemaschine], values: {state: 'off'}}
    - {id: switch.kompressor, name: Kompressor, area: werk, values: {state: 'on'}}
    - {id: switch.saege, name: Kreissäge, area: werk, exposed: false, values: {state: 'off'}}
    - {id: switch.router, name: Fritzbox Steckdose, area: flur, exposed: false, values: {state: 'on'}}
    - {id: cover.hof, name: Rollo Hofseite, area: wohn, values: {state: open, current_position: 100, device_class: shade, features: [open, close, stop, set_position]}}
    - {id: cover.strasse, name: Rollo Straßenseite, area: wohn, values: {state: open, current_position: 100, device_class: shade, features: [open, close, stop, set_position]}}
    - {id: cover.schlaf, name: Rollladen Schlafzimmer, area: schlaf, values: {state: closed, current_position: 0, device_class: shutter, features: [open, close, stop, set_position]}}
    - {id: cover.markise, name: Markise, area: terrasse, values: {state: open, current_position: 100, device_class: awning, features: [open, close, stop, set_position]}}
    - {id: cover.tor, name: Garagentor, area: garage, values: {state: closed, current_position: 0, device_class: garage, features: [open, close, stop]}}
    - {id: climate.wohn, name: Heizung Wohnzimmer, area: wohn, values: {state: heat, hvac_modes: ['off', heat], temperature: 20, current_temperature: 19, target_temperature_step: 0.5}}
    - {id: climate.bad, name: Fußbodenheizung Bad, area: bad, values: {state: heat, hvac_modes: ['off', heat], temperature: 21, current_temperature: 20.5, target_temperature_step: 0.5}}
    - {id: fan.decke, name: Deckenventilator, area: schlaf, values: {state: 'off', percentage: 0, features: [turn_on, turn_off, set_speed]}}
    - {id: media_player.box, name: Küchenbox, area: kueche, values: {state: playing, device_class: speaker, volume_level: 0.4, is_volume_muted: false, media_track: 3, features: [play, pause, stop, next_track, previous_track, volume_set, volume_step, volume_mute, turn_on, turn_off]}}
    - {id: media_player.tv, name: Fernseher, area: wohn, values: {state: 'off', device_class: tv, volume_level: 0.4, is_volume_muted: false, media_track: 3, features: [play, pause, stop, next_track, previous_track, volume_set, volume_step, volume_mute, turn_on, turn_off]}}
    - {id: lock.tuer, name: Wohnungstür, area: flur, values: {state: unlocked}}
    - {id: valve.beet, name: Bewässerung Hochbeet, area: terrasse, values: {state: closed, device_class: water}}
    - {id: vacuum.robbi, name: Robbi, area: wohn, values: {state: docked, features: [state, start, stop, pause, return_home, clean_area], mapped_areas: [wohn, kueche, flur]}}
    - {id: scene.feierabend, name: Feierabend}
    - {id: todo.einkauf, name: Einkaufsliste, values: {items: [{summary: Quark}, {summary: Zwiebeln}]}}
    - {id: sensor.werk, name: Temperatur Werkstatt, area: werk, values: {state: '13', unit_of_measurement: °C, device_class: temperature}}
    - {id: sensor.bad, name: Luftfeuchte Bad, area: bad, values: {state: '68', unit_of_measurement: '%', device_class: humidity}}
    - {id: binary_sensor.dach, name: Dachfenster, area: buero, values: {state: 'on', device_class: window}}
cases:
  - id: lofts-de-01
    category: light
    area: bad
    say: Mach hier mal bitte das Licht an.
    expect: {light.spiegel: {state: 'on'}}
    ignore: {light.spiegel: [color_mode, brightness, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: lofts-de-02
    category: light
    say: oben können alle lichter aus
    expect: {light.jule: {state: 'off'}, light.buero: {state: 'off'}}
    ignore: {light.jule: [color_mode, brightness], light.buero: [color_mode, brightness]}
  - id: lofts-de-03
    category: light
    say: Dimm die Bogenlampe auf 20 Prozent runter.
    expect: {light.bogen: {brightness: 51}}
  - id: lofts-de-04
    category: light
    say: ich hätte die lichterkette gern in blau
    expect: {light.kette: {state: 'on', rgb_color: [0, 0, 255]}}
    ignore: {light.kette: [color_mode, brightness, hs_color, xy_color]}
  - id: lofts-de-05
    category: cover
    say: Könntest du im Wohnzimmer die Rollos runterlassen?
    expect: {cover.hof: {state: closed, current_position: 0}, cover.strasse: {state: closed, current_position: 0}}
    ignore: {cover.hof: [is_closed], cover.strasse: [is_closed]}
  - id: lofts-de-06
    category: cover
    say: fahr die markise ein
    expect: {cover.markise: {state: closed, current_position: 0}}
    ignore: {cover.markise: [is_closed]}
  - id: lofts-de-07
    category: climate
    say: Dreh die Heizung im Bad auf 23 Grad hoch.
    expect: {climate.bad: {temperature: 23}}
  - id: lofts-de-08
    category: fan
    say: deckenventilator auf dreißig prozent
    expect: {fan.decke: {state: 'on', percentage: 30}}
  - id: lofts-de-09
    category: media
    area: kueche
    say: Mach die Musik ein bisschen leiser.
    expect: {media_player.box: {volume_level: <changed>}}
  - id: lofts-de-10
    category: valve
    say: dreh die bewässerung vom hochbeet auf
    expect: {valve.beet: {state: open}}
    ignore: {valve.beet: [is_closed]}
  - id: lofts-de-11
    category: vacuum
    say: Robbi soll mal den Flur saugen.
    expect: {vacuum.robbi: {state: cleaning, segments: [flur]}}
  - id: lofts-de-12
    category: todo
    say: schreib noch backpapier auf die einkaufsliste
    expect: {todo.einkauf: {state: '3'}}
  - id: lofts-de-13
    category: question
    say: Wie kalt ist es gerade in der Werkstatt?
    answer: ['13', dreizehn]
  - id: lofts-de-14
    category: compound
    say: Schließ die Wohnungstür ab und mach das Licht in der Werkstatt aus.
    expect: {lock.tuer: {state: locked}, light.werk: {state: 'off'}}
    ignore: {light.werk: [color_mode]}
  - id: lofts-de-15
    category: exception
    say: im wohnzimmer alle lampen aus bis auf die bogenlampe
    expect: {light.traeger: {state: 'off'}, light.fabrik: {state: 'off'}}
    ignore: {light.traeger: [color_mode, brightness, hs_color, rgb_color, xy_color], light.fabrik: [color_mode, brightness]}
  - id: lofts-de-16
    category: follow_up
    turns:
      - {say: 'Ist der Kompressor noch an?', answer: [ja, ist an, noch an, eingeschaltet, ist ein, läuft]}
      - {say: Dann mach ihn bitte aus., expect: {switch.kompressor: {state: 'off'}}}
  - id: lofts-de-17
    category: scene
    say: Starte mal die Szene Feierabend.
    expect: {scene.feierabend: {state: <changed>}}
  - id: lofts-de-18
    category: no_action
    say: Das Garagentor bitte nicht aufmachen.
  - id: lofts-de-19
    category: no_action
    say: hätte ich gestern bloß die markise eingefahren
  - id: lofts-de-20
    category: no_action
    say: Schalte die Kreissäge ein.
  - id: lofts-de-21
    category: no_action
    say: mach das licht im kinderzimmer an
  - id: lofts-de-22
    category: no_action
    say: Jule, hast du vorhin eigentlich die Kaffeemaschine angemacht?
