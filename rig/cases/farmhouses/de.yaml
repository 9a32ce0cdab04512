# Model-written and model-labelled, without sight of the parser. The home is invented.
# A list is judged by its number of items only. A relative change starts at the end of its range.
home:
  language: de
  floors:
    - {id: eg, name: Erdgeschoss, aliases: [unten]}
    - {id: og, name: Obergeschoss, aliases: [oben]}
  areas:
    - {id: kueche, name: Wohnküche, floor: eg, aliases: [Küche]}
    - {id: stube, name: Stube, floor: eg, aliases: [Wohnzimmer]}
    - {id: diele, name: Diele, floor: eg}
    - {id: speis, name: Speisekammer, floor: eg}
    - {id: eltern, name: Elternschlafzimmer, floor: og}
    - {id: lotte, name: Lottes Zimmer, floor: og}
    - {id: jakob, name: Jakobs Zimmer, floor: og}
    - {id: bad, name: Bad, floor: og}
    - {id: hof, name: Hof}
    - {id: scheune, name: Scheune}
    - {id: stall, name: Hühnerstall}
  entities:
    - {id: light.hmip_bdt_1, name: Esstischlampe, area: kueche, values: {state: 'on', supported_color_modes: [brightness], brightness: 180}}
    - {id: light.ledvance_flex, name: LEDVANCE Flex 3P, area: kueche, aliases: [Küchenzeile], values: {state: 'off', supported_color_modes: [color_temp, hs], brightness: 180, color_temp_kelvin: 4000}}
    - {id: light.balken, name: Balkenstrahler, area: stube, values: {state: 'on', supported_color_modes: [brightness], brightness: 180}}
    - {id: light.ofenbank, name: Leuchte Ofenbank, area: stube, values: {state: 'on', supported_color_modes: [brightness], brightness: 180}}
    - {id: switch.fritz_dect200_2, name: Steckdose Stehlampe, area: stube, values: {state: 'off'}}
    - {id: light.shelly1_diele, name: shelly1-98CDAC Licht, area: diele, values: {state: 'on'}}
    - {id: light.speis, name: Licht Speis, area: speis, values: {state: 'off'}}
    - {id: light.deckenleuchte, name: Deckenleuchte, area: eltern, values: {state: 'off', supported_color_modes: [brightness], brightness: 180}}
    - {id: light.deckenleuchte_2, name: Deckenleuchte, area: lotte, values: {state: 'on', supported_color_modes: [brightness], brightness: 180}}
    - {id: light.deckenleuchte_3, name: Deckenleuchte, area: jakob, values: {state: 'on', supported_color_modes: [brightness], brightness: 180}}
    - {id: light.nanoleaf, name: Nanoleaf Shapes 4F2A, area: jakob, values: {state: 'off', supported_color_modes: [color_temp, hs], brightness: 180, color_temp_kelvin: 4000}}
    - {id: light.mond, name: Mondlampe, area: lotte, values: {state: 'off', supported_color_modes: [color_temp, hs], brightness: 180, color_temp_kelvin: 4000}}
    - {id: light.spiegel, name: Spiegelschrank, area: bad, values: {state: 'off', supported_color_modes: [brightness], brightness: 180}}
    - {id: light.hoflaterne, name: Hoflaterne, area: hof, values: {state: 'off'}}
    - {id: light.scheune_k1, name: Scheune Licht Kanal 1, area: scheune, values: {state: 'off'}}
    - {id: light.stall, name: Stalllicht, area: stall, values: {state: 'on'}}
    - {id: switch.brutkasten, name: Brutkasten, area: stall, exposed: false, values: {state: 'on'}}
    - {id: switch.weidezaun, name: Weidezaun, area: scheune, exposed: false, values: {state: 'on'}}
    - {id: switch.gosund_sp111, name: Brunnenpumpe, area: hof, values: {state: 'off'}}
    - {id: switch.nous_a1t, name: Kompressor, area: scheune, values: {state: 'on'}}
    - {id: switch.traenke, name: Tränkenwärmer, area: stall, values: {state: 'off'}}
    - {id: cover.hmip_broll_1, name: Rollladen, area: lotte, values: {state: open, device_class: shutter, features: [open, close, set_position]}}
    - {id: cover.hmip_broll_2, name: Rollladen, area: jakob, values: {state: open, device_class: shutter, features: [open, close, set_position]}}
    - {id: cover.hmip_broll_3, name: Rollo Stube Süd, area: stube, values: {state: open, device_class: shutter, features: [open, close, set_position]}}
    - {id: cover.hoermann, name: Scheunentor, area: scheune, values: {state: closed, device_class: garage, features: [open, close]}}
    - {id: climate.etrv_stube, name: HmIP-eTRV-2 Stube, area: stube, values: {state: heat, hvac_modes: ['off', heat], temperature: 20, current_temperature: 19}}
    - {id: climate.etrv_bad, name: Heizkörper Bad, area: bad, values: {state: heat, hvac_modes: ['off', heat], temperature: 19, current_temperature: 19}}
    - {id: media_player.technisat, name: Küchenradio, area: kueche, values: {state: playing, volume_level: 0.4, device_class: speaker, media_title: Haus am See, media_artist: Peter Fox, features: [play, pause, volume_set, volume_step, volume_mute, next_track]}}
    - {id: media_player.metz, name: Metz Fernseher, area: stube, values: {state: 'on', volume_level: 0.2, device_class: tv, features: [turn_on, turn_off, volume_set, volume_step]}}
    - {id: lock.haustuer, name: Haustür, area: diele, values: {state: locked}}
    - {id: vacuum.dreame, name: Dreame L10s, area: diele, values: {state: docked}}
    - {id: sensor.stall_temp, name: TH01 Temperatur, area: stall, values: {state: '7', unit_of_measurement: °C, device_class: temperature}}
    - {id: sensor.zisterne, name: Zisterne Füllstand, area: hof, values: {state: '64', unit_of_measurement: '%'}}
    - {id: binary_sensor.fenster_speis, name: Fenster Speisekammer, area: speis, values: {state: 'on', device_class: window}}
    - {id: binary_sensor.fenster_bad, name: Fenster Bad, area: bad, values: {state: 'off', device_class: window}}
    - {id: weather.dwd, name: DWD Wetter, values: {state: fog, temperature: 4}}
    - {id: todo.einkauf, name: Einkaufsliste, values: {items: [{summary: Hefe}, {summary: Gelierzucker}]}}
cases:
  - id: farmhouse-de-place-1
    category: place
    area: speis
    say: mach hier drin mal Licht
    expect: {light.speis: {state: 'on'}}
    ignore: {light.speis: [color_mode, brightness]}
  - id: farmhouse-de-place-2
    category: place
    say: oben bitte überall das Licht aus
    expect: {light.deckenleuchte_2: {state: 'off'}, light.deckenleuchte_3: {state: 'off'}}
    ignore: {light.deckenleuchte_2: [color_mode, brightness], light.deckenleuchte_3: [color_mode, brightness]}
  - id: farmhouse-de-place-3
    category: place
    say: schalte im Erdgeschoss alle Lichter aus bis auf die Esstischlampe
    expect: {light.balken: {state: 'off'}, light.ofenbank: {state: 'off'}, light.shelly1_diele: {state: 'off'}}
    ignore: {light.balken: [color_mode, brightness], light.ofenbank: [color_mode, brightness], light.shelly1_diele: [color_mode, brightness]}
  - id: farmhouse-de-name-1
    category: name
    say: machst du bitte die Stehlampe an
    expect: {switch.fritz_dect200_2: {state: 'on'}}
  - id: farmhouse-de-name-2
    category: name
    area: jakob
    say: lass den Rollladen runter
    expect: {cover.hmip_broll_2: {state: closed, current_position: 0}}
  - id: farmhouse-de-name-3
    category: name
    say: mach die Glotze aus
    expect: {media_player.metz: {state: 'off'}}
    ignore: {media_player.metz: [volume_level]}
  - id: farmhouse-de-value-1
    category: value
    say: dimm die Balkenstrahler auf zwanzig Prozent
    expect: {light.balken: {state: 'on', brightness: 51}}
    ignore: {light.balken: [color_mode]}
  - id: farmhouse-de-value-2
    category: value
    say: dreh die Heizung im Bad zwei Grad höher
    expect: {climate.etrv_bad: {temperature: 21}}
  - id: farmhouse-de-value-3
    category: value
    say: die Mondlampe soll blau leuchten
    expect: {light.mond: {state: 'on', rgb_color: [0, 0, 255]}}
    ignore: {light.mond: [color_mode, brightness, color_temp_kelvin, hs_color, xy_color]}
  - id: farmhouse-de-several-1
    category: several
    say: Hoflaterne an und den Kompressor aus
    expect: {light.hoflaterne: {state: 'on'}, switch.nous_a1t: {state: 'off'}}
    ignore: {light.hoflaterne: [color_mode, brightness]}
  - id: farmhouse-de-several-2
    category: several
    say: stell die Stube auf 22 Grad und das Bad auf 23
    expect: {climate.etrv_stube: {temperature: 22}, climate.etrv_bad: {temperature: 23}}
  - id: farmhouse-de-conversation-1
    category: conversation
    turns:
      - say: mach das Licht in der Scheune an
        expect: {light.scheune_k1: {state: 'on'}}
        ignore: {light.scheune_k1: [color_mode, brightness]}
      - say: und im Hof auch
        expect: {light.hoflaterne: {state: 'on'}}
        ignore: {light.hoflaterne: [color_mode, brightness]}
  - id: farmhouse-de-conversation-2
    category: conversation
    turns:
      - say: Deckenleuchte ausschalten
      - say: die in Lottes Zimmer
        expect: {light.deckenleuchte_2: {state: 'off'}}
        ignore: {light.deckenleuchte_2: [color_mode, brightness]}
  - id: farmhouse-de-conversation-3
    category: conversation
    say: schalt die Brunnenpumpe ein, äh, ich meine den Tränkenwärmer
    expect: {switch.traenke: {state: 'on'}}
  - id: farmhouse-de-undo-1
    category: undo
    turns:
      - say: fahr das Rollo in der Stube runter
        expect: {cover.hmip_broll_3: {state: closed, current_position: 0}}
      - say: mach das wieder rückgängig
        expect: {cover.hmip_broll_3: {state: open, current_position: 100}}
  - id: farmhouse-de-learn-1
    category: learn
    turns:
      - say: nenn das Nanoleaf ab jetzt Zauberwand
      - say: Zauberwand an
        expect: {light.nanoleaf: {state: 'on'}}
        ignore: {light.nanoleaf: [color_mode, brightness, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: farmhouse-de-no-action-1
    category: no-action
    say: das Stalllicht bitte noch nicht ausmachen
  - id: farmhouse-de-no-action-2
    category: no-action
    area: kueche
    say: Opa hat gestern gesagt mach den Kompressor aus und ist dann einfach gegangen
  - id: farmhouse-de-no-action-3
    category: no-action
    say: schalte morgen früh um sechs die Brunnenpumpe ein
  - id: farmhouse-de-no-action-4
    category: no-action
    say: mach den Weidezaun aus
  - id: farmhouse-de-recogniser-1
    category: recogniser
    say: Schalte die Hof Laterne, ein.
    expect: {light.hoflaterne: {state: 'on'}}
    ignore: {light.hoflaterne: [color_mode, brightness]}
  - id: farmhouse-de-recogniser-2
    category: recogniser
    say: Mach die Estischlampe aus.
    expect: {light.hmip_bdt_1: {state: 'off'}}
    ignore: {light.hmip_bdt_1: [color_mode, brightness]}
  - id: farmhouse-de-question-1
    category: question
    say: wie kalt ist es im Hühnerstall
    answer: ['7', sieben]
  - id: farmhouse-de-question-2
    category: question
    say: steht noch irgendwo ein Fenster offen
    answer: [Speisekammer]
  - id: farmhouse-de-list-1
    category: list
    say: schreib Quark Eier und Puderzucker auf die Einkaufsliste
    expect: {todo.einkauf: {state: '5'}}
  - id: farmhouse-de-list-2
    category: list
    say: was haben wir schon auf der Einkaufsliste
    answer: [Gelierzucker]
