# Model-written and model-labelled, without sight of the parser. The home is invented.
# A case with no `expect` must change nothing. A list is judged by its number of open items.
# Where any new value is accepted, the value starts at the end of its range.
home:
  language: es
  areas:
    - {id: salon, name: Salón comedor, aliases: [salón]}
    - {id: cocina, name: Cocina}
    - {id: recibidor, name: Recibidor, aliases: [entrada]}
    - {id: pasillo, name: Pasillo}
    - {id: dorm, name: Dormitorio}
    - {id: nico, name: Cuarto de Nico}
    - {id: bano, name: Baño}
    - {id: terraza, name: Terraza}
    - {id: lav, name: Lavadero, aliases: [galería]}
  entities:
    - {id: light.plafon, name: Plafón, area: salon, values: {state: "on", supported_color_modes: [brightness], brightness: 153}}
    - {id: light.wiz, name: WiZ Lámpara de pie, area: salon, values: {state: "on", supported_color_modes: [color_temp, hs], brightness: 153, color_temp_kelvin: 4000}}
    - {id: light.tuya, name: Tira LED TS0505B, area: salon, values: {state: "off", supported_color_modes: [color_temp, hs], brightness: 153, color_temp_kelvin: 4000}}
    - {id: switch.p100, name: Enchufe Tapo flexo, area: nico, values: {state: "off"}}
    - {id: light.focos, name: Focos cocina, area: cocina, values: {state: "on", supported_color_modes: [brightness], brightness: 153}}
    - {id: light.enc, name: Luz encimera, area: cocina, values: {state: "off", supported_color_modes: [brightness], brightness: 153}}
    - {id: light.sonoff, name: SONOFF 1000a3f2, area: recibidor, values: {state: "off"}}
    - {id: light.ojos, name: Ojos de buey, area: pasillo, values: {state: "on", supported_color_modes: [brightness], brightness: 153}}
    - {id: light.plafon_2, name: Plafón, area: dorm, values: {state: "off", supported_color_modes: [brightness], brightness: 153}}
    - {id: light.mm, name: Mesilla Marta, area: dorm, values: {state: "off", supported_color_modes: [brightness], brightness: 153}}
    - {id: light.mj, name: Mesilla Javi, area: dorm, values: {state: "off", supported_color_modes: [brightness], brightness: 153}}
    - {id: light.plafon_3, name: Plafón, area: nico, values: {state: "off", supported_color_modes: [brightness], brightness: 153}}
    - {id: light.espejo, name: Aplique espejo, area: bano, values: {state: "off", supported_color_modes: [brightness], brightness: 153}}
    - {id: light.farol, name: Farolillos, area: terraza, values: {state: "off"}}
    - {id: light.garza, name: Garza Smart 9W, area: lav, values: {state: "off", supported_color_modes: [brightness], brightness: 153}}
    - {id: switch.nevera, name: Enchufe nevera, area: cocina, exposed: false, values: {state: "on"}}
    - {id: switch.router, name: Router Movistar, area: recibidor, exposed: false, values: {state: "on"}}
    - {id: light.tortuga, name: Foco tortuga, area: nico, exposed: false, values: {state: "on", supported_color_modes: [brightness], brightness: 153}}
    - {id: switch.termo, name: Termo Fleck 80L, area: lav, values: {state: "off"}}
    - {id: switch.mosq, name: Antimosquitos, area: dorm, values: {state: "on"}}
    - {id: fan.cecotec, name: Ventilador Cecotec Aero, area: dorm, values: {state: "off", features: [turn_on, turn_off, set_speed]}}
    - {id: cover.ps, name: Persiana salón, area: salon, values: {state: open, device_class: shutter, features: [open, close, set_position]}}
    - {id: cover.loratap, name: LoraTap SC500 Persiana, area: dorm, values: {state: open, device_class: shutter, features: [open, close, set_position]}}
    - {id: cover.toldo, name: Toldo, area: terraza, values: {state: closed, device_class: awning, features: [open, close, set_position]}}
    - {id: climate.daikin, name: DaikinAP41208, area: salon, aliases: [aire acondicionado], values: {state: cool, hvac_modes: ["off", cool, heat], temperature: 25, current_temperature: 28}}
    - {id: media_player.xiaomi, name: Xiaomi Mi TV P1, area: salon, values: {state: "on", device_class: tv, volume_level: 0.2, features: [turn_on, turn_off, volume_set, volume_step, volume_mute]}}
    - {id: media_player.nest, name: Altavoz Nest Audio, area: cocina, values: {state: playing, device_class: speaker, volume_level: 0.4, media_track: 3, media_title: Patio de luces, media_artist: Los del Quinto, features: [play, pause, volume_set, volume_step, volume_mute, next_track, previous_track]}}
    - {id: lock.puerta, name: Puerta de casa, area: recibidor, values: {state: locked}}
    - {id: vacuum.conga, name: Conga 7490, area: pasillo}
    - {id: sensor.tt, name: Temperatura terraza, area: terraza, values: {state: "34", device_class: temperature, unit_of_measurement: "°C"}}
    - {id: sensor.tn, name: LYWSD03MMC Temperatura, area: nico, values: {state: "27", device_class: temperature, unit_of_measurement: "°C"}}
    - {id: binary_sensor.v1, name: Ventana baño, area: bano, values: {state: "on", device_class: window}}
    - {id: binary_sensor.v2, name: Ventana cocina, area: cocina, values: {state: "off", device_class: window}}
    - {id: todo.compra, name: Lista de la compra, values: {items: [{summary: garbanzos}, {summary: lejía}]}}
    - {id: calendar.cal, name: Calendario, values: {events: [{summary: Junta de vecinos, start: "1d 10:00", end: "1d 11:00"}]}}
    - {id: weather.aemet, name: AEMET, values: {state: sunny, temperature: 34}}
cases:
  - id: flats-es-place-1
    category: place
    area: lav
    say: enciéndeme la luz de aquí
    expect: {light.garza: {state: "on"}}
    ignore: {light.garza: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: flats-es-place-2
    category: place
    say: apaga todas las luces menos la del pasillo
    expect:
      light.plafon: {state: "off"}
      light.wiz: {state: "off"}
      light.focos: {state: "off"}
    ignore:
      light.plafon: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]
      light.wiz: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]
      light.focos: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]
  - id: flats-es-place-3
    category: place
    area: recibidor
    say: enciende la luz del trastero
  - id: flats-es-name-1
    category: name
    say: enciende el flexo
    expect: {switch.p100: {state: "on"}}
  - id: flats-es-name-2
    category: name
    say: pon la Conga a limpiar
    expect: {vacuum.conga: {state: cleaning}}
  - id: flats-es-name-3
    category: name
    area: dorm
    say: baja la persiana
    expect: {cover.loratap: {state: closed, current_position: 0}}
  - id: flats-es-value-1
    category: value
    say: pon el aire a veintitrés grados
    expect: {climate.daikin: {temperature: 23}}
  - id: flats-es-value-2
    category: value
    say: deja la persiana del salón por la mitad
    expect: {cover.ps: {state: open, current_position: 50}}
  - id: flats-es-value-3
    category: value
    setup: {light.wiz: {brightness: 3}}
    say: súbele un poco el brillo a la lámpara de pie
    expect: {light.wiz: {state: "on", brightness: "<changed>"}}
    ignore: {light.wiz: [color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: flats-es-compound-1
    category: compound
    say: apaga la tele y el antimosquitos y enciende el termo
    expect:
      media_player.xiaomi: {state: "off"}
      switch.mosq: {state: "off"}
      switch.termo: {state: "on"}
    ignore: {media_player.xiaomi: [volume_level]}
  - id: flats-es-compound-2
    category: compound
    say: pon la mesilla de Marta al veinte por ciento y la de Javi al cuarenta
    expect:
      light.mm: {state: "on", brightness: 51}
      light.mj: {state: "on", brightness: 102}
    ignore:
      light.mm: [color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]
      light.mj: [color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]
  - id: flats-es-conversation-1
    category: conversation
    turns:
      - say: pon el ventilador
        expect: {fan.cecotec: {state: "on"}}
        ignore: {fan.cecotec: [percentage]}
      - say: ponlo al treinta por ciento
        expect: {fan.cecotec: {percentage: 30}}
      - say: "vale, ya apágalo"
        expect: {fan.cecotec: {state: "off"}}
        ignore: {fan.cecotec: [percentage]}
  - id: flats-es-conversation-2
    category: conversation
    say: "oye, enciende la luz del baño, digo, la de la entrada"
    expect: {light.sonoff: {state: "on"}}
    ignore: {light.sonoff: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: flats-es-conversation-3
    category: conversation
    turns:
      - say: apaga la luz del pasillo
        expect: {light.ojos: {state: "off"}}
        ignore: {light.ojos: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
      - say: y la de la cocina también
        expect: {light.focos: {state: "off"}}
        ignore: {light.focos: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: flats-es-undo-1
    category: undo
    turns:
      - say: apaga las luces del salón
        expect:
          light.plafon: {state: "off"}
          light.wiz: {state: "off"}
        ignore:
          light.plafon: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]
          light.wiz: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]
      - say: "uy, deshaz eso"
        expect:
          light.plafon: {state: "on"}
          light.wiz: {state: "on"}
        ignore:
          light.plafon: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]
          light.wiz: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]
  - id: flats-es-learn-1
    category: learn
    turns:
      - say: a partir de ahora llama a los farolillos la verbena
      - say: enciende la verbena
        expect: {light.farol: {state: "on"}}
        ignore: {light.farol: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: flats-es-no-action-1
    category: no-action
    say: no me apagues el aire que me aso
  - id: flats-es-no-action-2
    category: no-action
    area: salon
    say: mi madre siempre decía baja las persianas que entra el calor
  - id: flats-es-no-action-3
    category: no-action
    say: apaga el enchufe de la nevera
  - id: flats-es-recogniser-1
    category: recogniser
    say: A paga el anti mosquitos.
    expect: {switch.mosq: {state: "off"}}
  - id: flats-es-recogniser-2
    category: recogniser
    say: "Vaja la persiana, del salón."
    expect: {cover.ps: {state: closed, current_position: 0}}
  - id: flats-es-question-1
    category: question
    say: "¿cuántos grados hace en el cuarto de Nico?"
    answer: ["27", veintisiete]
  - id: flats-es-question-2
    category: question
    say: "¿cuántas persianas están abiertas?"
    answer: ["2", dos]
  - id: flats-es-question-3
    category: question
    say: "¿qué tenemos mañana en el calendario?"
    answer: [junta]
  - id: flats-es-list-1
    category: list
    say: apunta huevos tomates y aceite de oliva en la lista de la compra
    expect: {todo.compra: {state: "5"}}
  - id: flats-es-list-2
    category: list
    turns:
      - say: añade papel de cocina a la lista de la compra
        expect: {todo.compra: {state: "3"}}
      - say: y también yogures
        expect: {todo.compra: {state: "4"}}
