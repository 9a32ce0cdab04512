# Model-written and model-labelled, without sight of the parser.
home:
  language: nl
  floors:
    - {id: bg, name: Begane grond, aliases: [beneden]}
    - {id: vide, name: Vide, aliases: [boven]}
  areas:
    - {id: hal, name: Hal, floor: bg, aliases: [gang]}
    - {id: woon, name: Woonkamer, floor: bg}
    - {id: keuken, name: Keuken, floor: bg}
    - {id: werk, name: Werkplaats, floor: bg}
    - {id: garage, name: Garage, floor: bg}
    - {id: slaap, name: Slaapkamer, floor: vide}
    - {id: bad, name: Badkamer, floor: vide}
    - {id: kantoor, name: Kantoor, floor: vide}
    - {id: terras, name: Dakterras, aliases: [terras]}
  entities:
    - {id: light.hal, name: Hal spotjes, area: hal, values: {state: 'off', supported_color_modes: [brightness], brightness: 180}}
    - {id: light.staand, name: Staande lamp, area: woon, values: {state: 'on', supported_color_modes: [brightness], brightness: 180}}
    - {id: light.strip, name: Ledstrip balken, area: woon, aliases: [ledstrip], values: {state: 'on', supported_color_modes: [rgb], brightness: 180, rgb_color: [255, 200, 140]}}
    - {id: light.scheep, name: Scheepslampen, area: woon, values: {state: 'on', supported_color_modes: [brightness], brightness: 180}}
    - {id: light.eiland, name: Kookeiland lampen, area: keuken, values: {state: 'on', supported_color_modes: [brightness], brightness: 180}}
    - {id: light.tl, name: TL werkplaats, area: werk, values: {state: 'on', supported_color_modes: [onoff]}}
    - {id: light.garage, name: Garagelamp, area: garage, values: {state: 'off', supported_color_modes: [onoff]}}
    - {id: light.sanne, name: Bedlampje Sanne, area: slaap, values: {state: 'on', supported_color_modes: [brightness], brightness: 180}}
    - {id: light.spiegel, name: Spiegellamp, area: bad, values: {state: 'on', supported_color_modes: [color_temp], brightness: 180, color_temp_kelvin: 4000}}
    - {id: light.bureau, name: Bureaulamp Hue, area: kantoor, aliases: [bureaulamp], values: {state: 'off', supported_color_modes: [brightness], brightness: 180}}
    - {id: light.prik, name: Prikkabel, area: terras, values: {state: 'off', supported_color_modes: [rgb], brightness: 180, rgb_color: [255, 200, 140]}}
    - {id: switch.koffie, name: Koffiezetapparaat, area: keuken, values: {state: 'off'}}
    - {id: switch.bakfiets, name: Lader bakfiets, area: garage, values: {state: 'on'}}
    - {id: switch.zaag, name: Zaagtafel, area: werk, exposed: false, values: {state: 'off'}}
    - {id: switch.vriezer, name: Vriezer, area: garage, exposed: false, values: {state: 'on'}}
    - {id: cover.gracht, name: Gordijn grachtkant, area: woon, values: {state: open, current_position: 100, device_class: curtain, features: [open, close, stop, set_position]}}
    - {id: cover.achter, name: Gordijn achter, area: woon, values: {state: open, current_position: 100, device_class: curtain, features: [open, close, stop, set_position]}}
    - {id: cover.slaap, name: Rolluik slaapkamer, area: slaap, values: {state: closed, current_position: 0, device_class: shutter, features: [open, close, stop, set_position]}}
    - {id: cover.scherm, name: Zonnescherm, area: terras, values: {state: closed, current_position: 0, device_class: awning, features: [open, close, stop, set_position]}}
    - {id: cover.garage, name: Garagedeur, area: garage, values: {state: closed, current_position: 0, device_class: garage, features: [open, close, stop]}}
    - {id: climate.woon, name: Thermostaat woonkamer, area: woon, values: {state: heat, hvac_modes: ['off', heat], temperature: 19, current_temperature: 18, target_temperature_step: 0.5}}
    - {id: climate.werk, name: Kachel werkplaats, area: werk, values: {state: heat, hvac_modes: ['off', heat], temperature: 15, current_temperature: 12, target_temperature_step: 0.5}}
    - {id: fan.bad, name: Afzuiging badkamer, area: bad, values: {state: 'off', percentage: 0, features: [turn_on, turn_off, set_speed]}}
    - {id: media_player.speaker, name: Speaker keuken, area: keuken, values: {state: playing, device_class: speaker, volume_level: 0.4, is_volume_muted: false, media_track: 3, features: [play, pause, stop, next_track, previous_track, volume_set, volume_step, volume_mute, turn_on, turn_off]}}
    - {id: media_player.tv, name: TV, area: woon, values: {state: 'off', device_class: tv, volume_level: 0.4, is_volume_muted: false, media_track: 3, features: [play, pause, stop, next_track, previous_track, volume_set, volume_step, volume_mute, turn_on, turn_off]}}
    - {id: lock.voor, name: Voordeur, area: hal, values: {state: unlocked}}
    - {id: valve.kraan, name: Buitenkraan, area: terras, values: {state: open, device_class: water}}
    - {id: vacuum.sjaak, name: Sjaak, area: woon, aliases: [stofzuiger], values: {state: docked, features: [state, start, stop, pause, return_home, clean_area], mapped_areas: [woon, keuken, hal]}}
    - {id: scene.borrel, name: Borreltijd}
    - {id: todo.boodschappen, name: Boodschappenlijst, values: {items: [{summary: hagelslag}, {summary: prei}, {summary: eieren}]}}
    - {id: sensor.terras, name: Temperatuur dakterras, area: terras, values: {state: '14', unit_of_measurement: °C, device_class: temperature}}
    - {id: sensor.accu, name: Accu bakfiets, area: garage, values: {state: '82', unit_of_measurement: '%', device_class: battery}}
    - {id: binary_sensor.dakraam, name: Dakraam, area: slaap, values: {state: 'on', device_class: window}}
cases:
  - id: lofts-nl-01
    category: light
    area: kantoor
    say: Doe hier het licht even aan.
    expect: {light.bureau: {state: 'on'}}
    ignore: {light.bureau: [color_mode, brightness]}
  - id: lofts-nl-02
    category: light
    say: boven mogen alle lampen uit
    expect: {light.sanne: {state: 'off'}, light.spiegel: {state: 'off'}}
    ignore: {light.sanne: [color_mode, brightness], light.spiegel: [color_mode, brightness, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: lofts-nl-03
    category: light
    say: Wil je de staande lamp op 40 procent zetten?
    expect: {light.staand: {brightness: 102}}
  - id: lofts-nl-04
    category: light
    say: maak de ledstrip maar rood
    expect: {light.strip: {rgb_color: [255, 0, 0]}}
    ignore: {light.strip: [hs_color, xy_color]}
  - id: lofts-nl-05
    category: cover
    say: Doe de gordijnen in de woonkamer maar dicht.
    expect: {cover.gracht: {state: closed, current_position: 0}, cover.achter: {state: closed, current_position: 0}}
    ignore: {cover.gracht: [is_closed], cover.achter: [is_closed]}
  - id: lofts-nl-06
    category: climate
    say: zet de verwarming in de woonkamer een graadje hoger
    expect: {climate.woon: {temperature: 20}}
  - id: lofts-nl-07
    category: fan
    say: Kan de afzuiging in de badkamer aan?
    expect: {fan.bad: {state: 'on'}}
    ignore: {fan.bad: [percentage]}
  - id: lofts-nl-08
    category: media
    area: keuken
    say: doe maar het volgende nummer
    expect: {media_player.speaker: {media_track: 4}}
  - id: lofts-nl-09
    category: valve
    say: Draai de buitenkraan dicht.
    expect: {valve.kraan: {state: closed}}
    ignore: {valve.kraan: [is_closed]}
  - id: lofts-nl-10
    category: vacuum
    say: laat sjaak de keuken stofzuigen
    expect: {vacuum.sjaak: {state: cleaning, segments: [keuken]}}
  - id: lofts-nl-11
    category: todo
    say: Zet even pindakaas op de boodschappenlijst.
    expect: {todo.boodschappen: {state: '4'}}
  - id: lofts-nl-12
    category: question
    say: hoe vol is de accu van de bakfiets
    answer: ['82', tweeëntachtig]
  - id: lofts-nl-13
    category: scene
    say: Zet de scène Borreltijd aan.
    expect: {scene.borrel: {state: <changed>}}
  - id: lofts-nl-14
    category: compound
    say: doe de voordeur op slot en het licht in de werkplaats uit
    expect: {lock.voor: {state: locked}, light.tl: {state: 'off'}}
    ignore: {light.tl: [color_mode]}
  - id: lofts-nl-15
    category: exception
    say: Alle lampen in de woonkamer uit, behalve de staande lamp.
    expect: {light.strip: {state: 'off'}, light.scheep: {state: 'off'}}
    ignore: {light.strip: [color_mode, brightness, hs_color, rgb_color, xy_color], light.scheep: [color_mode, brightness]}
  - id: lofts-nl-16
    category: follow_up
    turns:
      - {say: 'Op hoeveel graden staat de kachel in de werkplaats ingesteld?', answer: ['15', vijftien]}
      - {say: Zet hem maar op 18., expect: {climate.werk: {temperature: 18}}}
  - id: lofts-nl-17
    category: follow_up
    turns:
      - {say: doe het rolluik in de slaapkamer omhoog, expect: {cover.slaap: {state: open, current_position: 100}}, ignore: {cover.slaap: [is_closed]}}
      - {say: doe hem toch maar weer dicht, expect: {cover.slaap: {state: closed, current_position: 0}}, ignore: {cover.slaap: [is_closed]}}
  - id: lofts-nl-18
    category: no_action
    say: De garagedeur niet opendoen, hoor.
  - id: lofts-nl-19
    category: no_action
    say: had ik gisteren de buitenkraan maar dichtgedraaid
  - id: lofts-nl-20
    category: no_action
    say: Zet de zaagtafel aan.
  - id: lofts-nl-21
    category: no_action
    say: doe het licht in de logeerkamer aan
  - id: lofts-nl-22
    category: no_action
    say: Sanne zei dat ze het koffiezetapparaat vanochtend had aangezet.
