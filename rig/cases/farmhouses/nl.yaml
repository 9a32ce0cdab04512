# Model-written and model-labelled, without sight of the parser. The home is invented.
# A list is judged by its number of items only. A relative change starts at the end of its range.
home:
  language: nl
  floors:
    - {id: bg, name: Begane grond, aliases: [beneden]}
    - {id: v1, name: Bovenverdieping, aliases: [boven]}
  areas:
    - {id: keuken, name: Woonkeuken, floor: bg, aliases: [keuken]}
    - {id: kamer, name: Voorkamer, floor: bg, aliases: [woonkamer]}
    - {id: deel, name: Deel, floor: bg}
    - {id: bij, name: Bijkeuken, floor: bg}
    - {id: ouders, name: Ouderslaapkamer, floor: v1}
    - {id: fenna, name: Kamer Fenna, floor: v1}
    - {id: sietse, name: Kamer Sietse, floor: v1}
    - {id: bad, name: Badkamer, floor: v1}
    - {id: erf, name: Erf}
    - {id: schuur, name: Kapschuur, aliases: [schuur]}
    - {id: stal, name: Paardenstal}
    - {id: kas, name: Kas}
  entities:
    - {id: light.ecodim_07, name: Hanglamp eettafel, area: keuken, values: {state: 'on', supported_color_modes: [brightness], brightness: 180}}
    - {id: light.aanrecht, name: Aanrecht ledstrip, area: keuken, values: {state: 'off', supported_color_modes: [color_temp, hs], brightness: 180, color_temp_kelvin: 4000}}
    - {id: light.schouw, name: Spotjes schouw, area: kamer, values: {state: 'on', supported_color_modes: [brightness], brightness: 180}}
    - {id: light.hue_white_7, name: Hue white lamp 7, area: kamer, aliases: [leeslamp], values: {state: 'on', supported_color_modes: [brightness], brightness: 180}}
    - {id: switch.kaku_3, name: Stekker schemerlamp, area: kamer, values: {state: 'off'}}
    - {id: light.deel, name: Kroonluchter, area: deel, values: {state: 'on', supported_color_modes: [brightness], brightness: 180}}
    - {id: light.robb_smarrt, name: ROBB smarrt 200-004, area: bij, values: {state: 'off'}}
    - {id: light.plafondlamp, name: Plafondlamp, area: ouders, values: {state: 'off', supported_color_modes: [brightness], brightness: 180}}
    - {id: light.plafondlamp_2, name: Plafondlamp, area: fenna, values: {state: 'on', supported_color_modes: [brightness], brightness: 180}}
    - {id: light.plafondlamp_3, name: Plafondlamp, area: sietse, values: {state: 'on', supported_color_modes: [brightness], brightness: 180}}
    - {id: light.calex, name: Calex Smart RGB 2, area: sietse, values: {state: 'off', supported_color_modes: [color_temp, hs], brightness: 180, color_temp_kelvin: 4000}}
    - {id: light.nijntje, name: Nachtlampje, area: fenna, values: {state: 'off', supported_color_modes: [color_temp, hs], brightness: 180, color_temp_kelvin: 4000}}
    - {id: light.badkamer, name: badk. spots, area: bad, values: {state: 'off', supported_color_modes: [brightness], brightness: 180}}
    - {id: light.erf, name: Erfverlichting, area: erf, values: {state: 'off'}}
    - {id: light.tl_schuur, name: TL kapschuur, area: schuur, values: {state: 'on'}}
    - {id: light.stal, name: Stallamp, area: stal, values: {state: 'off'}}
    - {id: switch.schrikdraad, name: Schrikdraad, area: schuur, exposed: false, values: {state: 'on'}}
    - {id: switch.broedmachine, name: Broedmachine, area: schuur, exposed: false, values: {state: 'on'}}
    - {id: switch.sproeier, name: Sproeier moestuin, area: erf, values: {state: 'off'}}
    - {id: switch.hw_socket_2, name: Kaskachel, area: kas, values: {state: 'off'}}
    - {id: switch.boiler, name: Boiler, area: bij, values: {state: 'on'}}
    - {id: cover.brel_1, name: Rolgordijn, area: fenna, values: {state: open, device_class: shade, features: [open, close, set_position]}}
    - {id: cover.brel_2, name: Rolgordijn, area: sietse, values: {state: open, device_class: shade, features: [open, close, set_position]}}
    - {id: cover.slide, name: Slide gordijnen, area: kamer, values: {state: open, device_class: curtain, features: [open, close, set_position]}}
    - {id: cover.hek, name: Toegangshek, area: erf, values: {state: closed, device_class: gate, features: [open, close]}}
    - {id: climate.anna, name: Plugwise Anna, area: kamer, values: {state: heat, hvac_modes: ['off', heat], temperature: 19, current_temperature: 19}}
    - {id: media_player.symfonisk, name: SYMFONISK speaker, area: keuken, values: {state: playing, volume_level: 0.4, device_class: speaker, media_title: Oerend Hard, media_artist: Normaal, features: [play, pause, volume_set, volume_step, volume_mute, next_track]}}
    - {id: media_player.philips, name: Philips TV 48OLED, area: kamer, values: {state: 'on', volume_level: 0.2, device_class: tv, features: [turn_on, turn_off, volume_set, volume_step]}}
    - {id: lock.loqed, name: Achterdeur, area: bij, values: {state: locked}}
    - {id: vacuum.deebot, name: DEEBOT N8, area: deel, values: {state: docked}}
    - {id: sensor.kas_temp, name: Ecowitt CH2 Temperatuur, area: kas, values: {state: '6', unit_of_measurement: °C, device_class: temperature}}
    - {id: sensor.regenput, name: Regenput niveau, area: erf, values: {state: '81', unit_of_measurement: '%'}}
    - {id: binary_sensor.staldeur, name: Staldeur, area: stal, values: {state: 'on', device_class: door}}
    - {id: weather.buienradar, name: Buienradar, values: {state: rainy, temperature: 9}}
    - {id: todo.boodschappen, name: Boodschappenlijst, values: {items: [{summary: beschuit}, {summary: appelstroop}]}}
cases:
  - id: farmhouse-nl-place-1
    category: place
    area: bij
    say: doe hier het licht eens aan
    expect: {light.robb_smarrt: {state: 'on'}}
    ignore: {light.robb_smarrt: [color_mode, brightness]}
  - id: farmhouse-nl-place-2
    category: place
    say: boven mogen alle lampen uit
    expect: {light.plafondlamp_2: {state: 'off'}, light.plafondlamp_3: {state: 'off'}}
    ignore: {light.plafondlamp_2: [color_mode, brightness], light.plafondlamp_3: [color_mode, brightness]}
  - id: farmhouse-nl-place-3
    category: place
    say: doe beneden alle lichten uit behalve de leeslamp
    expect: {light.ecodim_07: {state: 'off'}, light.schouw: {state: 'off'}, light.deel: {state: 'off'}}
    ignore: {light.ecodim_07: [color_mode, brightness], light.schouw: [color_mode, brightness], light.deel: [color_mode, brightness]}
  - id: farmhouse-nl-name-1
    category: name
    say: wil je de schemerlamp even aandoen
    expect: {switch.kaku_3: {state: 'on'}}
  - id: farmhouse-nl-name-2
    category: name
    area: fenna
    say: rolgordijn naar beneden
    expect: {cover.brel_1: {state: closed, current_position: 0}}
  - id: farmhouse-nl-name-3
    category: name
    say: zet de muziek even op pauze
    expect: {media_player.symfonisk: {state: paused}}
  - id: farmhouse-nl-value-1
    category: value
    say: zet de verwarming op twintig en een half
    expect: {climate.anna: {temperature: 20.5}}
  - id: farmhouse-nl-value-2
    category: value
    setup: {light.deel: {brightness: 3}}
    say: de kroonluchter mag wel wat feller
    expect: {light.deel: {brightness: <changed>}}
    ignore: {light.deel: [color_mode]}
  - id: farmhouse-nl-value-3
    category: value
    say: maak het nachtlampje rood
    expect: {light.nijntje: {state: 'on', rgb_color: [255, 0, 0]}}
    ignore: {light.nijntje: [color_mode, brightness, color_temp_kelvin, hs_color, xy_color]}
  - id: farmhouse-nl-several-1
    category: several
    say: doe de erfverlichting aan en het licht in de schuur uit
    expect: {light.erf: {state: 'on'}, light.tl_schuur: {state: 'off'}}
    ignore: {light.erf: [color_mode, brightness], light.tl_schuur: [color_mode, brightness]}
  - id: farmhouse-nl-several-2
    category: several
    setup: {lock.loqed: {state: unlocked}}
    say: tv uit, gordijnen in de voorkamer dicht en de achterdeur op slot
    expect: {media_player.philips: {state: 'off'}, cover.slide: {state: closed, current_position: 0}, lock.loqed: {state: locked}}
    ignore: {media_player.philips: [volume_level]}
  - id: farmhouse-nl-conversation-1
    category: conversation
    turns:
      - say: doe de stallamp aan
        expect: {light.stal: {state: 'on'}}
        ignore: {light.stal: [color_mode, brightness]}
      - say: doe hem toch maar weer uit
        expect: {light.stal: {state: 'off'}}
        ignore: {light.stal: [color_mode, brightness]}
  - id: farmhouse-nl-conversation-2
    category: conversation
    turns:
      - say: doe de plafondlamp uit
      - say: die van Sietse
        expect: {light.plafondlamp_3: {state: 'off'}}
        ignore: {light.plafondlamp_3: [color_mode, brightness]}
  - id: farmhouse-nl-undo-1
    category: undo
    turns:
      - say: zet de boiler uit
        expect: {switch.boiler: {state: 'off'}}
      - say: oeps, draai dat maar terug
        expect: {switch.boiler: {state: 'on'}}
  - id: farmhouse-nl-learn-1
    category: learn
    turns:
      - say: noem de Calex voortaan de trekkerlamp
      - say: doe de trekkerlamp aan
        expect: {light.calex: {state: 'on'}}
        ignore: {light.calex: [color_mode, brightness, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: farmhouse-nl-condition-1
    category: condition
    say: als het in de kas kouder is dan tien graden zet dan de kaskachel aan
    expect: {switch.hw_socket_2: {state: 'on'}}
  - id: farmhouse-nl-no-action-1
    category: no-action
    say: je hoeft de sproeier niet aan te zetten
  - id: farmhouse-nl-no-action-2
    category: no-action
    area: keuken
    say: de buurman riep nog doe het toegangshek open maar ik hoorde hem niet
  - id: farmhouse-nl-no-action-3
    category: no-action
    say: doe de erfverlichting aan zodra oma er is
  - id: farmhouse-nl-no-action-4
    category: no-action
    area: keuken
    say: doe het licht op de hooizolder uit
  - id: farmhouse-nl-recogniser-1
    category: recogniser
    say: Doe de erf verlichting, aan.
    expect: {light.erf: {state: 'on'}}
    ignore: {light.erf: [color_mode, brightness]}
  - id: farmhouse-nl-recogniser-2
    category: recogniser
    say: Zet de kroon lugter op 40 procent.
    expect: {light.deel: {state: 'on', brightness: 102}}
    ignore: {light.deel: [color_mode]}
  - id: farmhouse-nl-question-1
    category: question
    say: hoeveel graden is het in de kas
    answer: ['6', zes]
  - id: farmhouse-nl-question-2
    category: question
    say: staat de staldeur nog open
    answer: ['ja,', ja., is open, staat open, geopend, nog open]
  - id: farmhouse-nl-list-1
    category: list
    say: zet karnemelk hagelslag en bruine bonen op het boodschappenlijstje
    expect: {todo.boodschappen: {state: '5'}}
  - id: farmhouse-nl-list-2
    category: list
    say: wat staat er allemaal op de boodschappenlijst
    answer: [appelstroop]
