# Model-written and model-labelled, without sight of the parser. The home is invented.
# A list is judged by its number of items only. A relative change starts at the end of its range where it can.
home:
  language: es
  floors:
    - {id: baja, name: "Planta baja"}
    - {id: ext, name: "Exterior", aliases: [fuera]}
  areas:
    - {id: salon, name: "Salón", floor: baja, aliases: ["sala de estar"]}
    - {id: cocina, name: "Cocina", floor: baja}
    - {id: dorm, name: "Dormitorio", floor: baja, aliases: [alcoba]}
    - {id: nietos, name: "Cuarto de los nietos", floor: baja}
    - {id: bano, name: "Baño", floor: baja}
    - {id: pasillo, name: "Pasillo", floor: baja}
    - {id: despensa, name: "Despensa", floor: baja}
    - {id: porche, name: "Porche", floor: ext}
    - {id: huerto, name: "Huerto", floor: ext}
  entities:
    - {id: light.arana, name: "Lámpara de araña", area: salon, values: {state: "on", supported_color_modes: [brightness], brightness: 166}}
    - {id: light.pie, name: "Lámpara de pie", area: salon, values: {state: "on", supported_color_modes: [color_temp, hs], brightness: 166, color_temp_kelvin: 4000}}
    - {id: light.garza, name: "Garza Smart RGB 01", area: salon, values: {state: "off", supported_color_modes: [color_temp, hs], brightness: 166, color_temp_kelvin: 4000}}
    - {id: light.fluor, name: "Fluorescente", area: cocina, values: {state: "on"}}
    - {id: light.plafon_1, name: "Plafón", area: dorm, values: {state: "off", supported_color_modes: [brightness], brightness: 166}}
    - {id: light.plafon_2, name: "Plafón", area: nietos, values: {state: "off", supported_color_modes: [brightness], brightness: 166}}
    - {id: light.carmen, name: "Lámpara mesilla Carmen", area: dorm, values: {state: "off", supported_color_modes: [brightness], brightness: 166}}
    - {id: light.paco, name: "Lámpara mesilla Paco", area: dorm, values: {state: "off", supported_color_modes: [brightness], brightness: 166}}
    - {id: light.espejo, name: "Aplique espejo", area: bano, values: {state: "off", supported_color_modes: [brightness], brightness: 166}}
    - {id: light.simon, name: "Simon iO 270", area: pasillo, values: {state: "on", supported_color_modes: [brightness], brightness: 166}}
    - {id: light.bombilla, name: "bombilla despensa NUEVA", area: despensa, values: {state: "off"}}
    - {id: light.farol, name: "Farol", area: porche, values: {state: "on"}}
    - {id: light.foco, name: "Foco Tuya TS0505", area: huerto, values: {state: "on", supported_color_modes: [brightness], brightness: 166}}
    - {id: switch.flexo, name: "Enchufe flexo costura", area: nietos, values: {state: "off"}}
    - {id: switch.manta, name: "Manta eléctrica", area: dorm, values: {state: "off"}}
    - {id: switch.cafetera, name: "SPC Clever Plug Cafetera", area: cocina, values: {state: "off"}}
    - {id: switch.goteo, name: "Riego por goteo", area: huerto, values: {state: "off"}}
    - {id: switch.termo, name: "Termo eléctrico", area: bano, values: {state: "on"}}
    - {id: switch.oxigeno, name: "Concentrador de oxígeno", area: dorm, exposed: false, values: {state: "on"}}
    - {id: switch.arcon, name: "Arcón congelador", area: despensa, exposed: false, values: {state: "on"}}
    - {id: cover.izq, name: "Persiana izquierda", area: salon, values: {state: open, device_class: shutter, features: [open, close, set_position]}}
    - {id: cover.der, name: "Persiana derecha", area: salon, values: {state: open, device_class: shutter, features: [open, close, set_position]}}
    - {id: cover.lora, name: "LoraTap SC500W", area: dorm, values: {state: closed, device_class: shutter, features: [open, close, set_position]}}
    - {id: cover.toldo, name: "Toldo", area: porche, values: {state: closed, device_class: awning, features: [open, close, set_position]}}
    - {id: climate.baxi, name: "Termostato Baxi", area: salon, aliases: ["calefacción"], values: {state: heat, hvac_modes: ["off", heat], temperature: 20, current_temperature: 19}}
    - {id: climate.rointe, name: "Radiador Rointe", area: bano, values: {state: heat, hvac_modes: ["off", heat], temperature: 19, current_temperature: 17}}
    - {id: fan.cecotec, name: "Ventilador Cecotec", area: dorm, values: {state: "off", features: [turn_on, turn_off, set_speed]}}
    - {id: media_player.tv, name: "Televisor TD Systems", area: salon, values: {state: "on", device_class: tv, volume_level: 0.3, features: [turn_on, turn_off, volume_set, volume_step, volume_mute]}}
    - {id: media_player.radio, name: "Radio Energy Sistem", area: cocina, values: {state: playing, device_class: speaker, volume_level: 0.4, media_title: "Mediterráneo", media_artist: "Serrat", media_track: 3, features: [play, pause, next_track, previous_track, volume_set, volume_step, volume_mute]}}
    - {id: vacuum.conga, name: "Conga 4090", area: pasillo}
    - {id: lock.puerta, name: "Puerta de la calle", area: pasillo, values: {state: unlocked}}
    - {id: sensor.temp, name: "Temperatura huerto", area: huerto, values: {state: "29", device_class: temperature, unit_of_measurement: "°C"}}
    - {id: sensor.pila, name: "Batería timbre", area: porche, values: {state: "7", device_class: battery, unit_of_measurement: "%"}}
    - {id: binary_sensor.ventana, name: "Ventana despensa", area: despensa, values: {state: "on", device_class: window}}
    - {id: weather.aemet, name: "AEMET", values: {state: sunny, temperature: 28}}
    - {id: todo.compra, name: "Lista de la compra", values: {items: [{summary: garbanzos}, {summary: magdalenas}]}}
    - {id: calendar.agenda, name: "Agenda", values: {events: [{summary: "Podólogo", start: "1d 10:30", end: "1d 11:30"}]}}
cases:
  - id: bungalows-es-place-1
    category: place
    area: bano
    say: "enciéndeme la luz de aquí, anda"
    expect: {light.espejo: {state: "on"}}
    ignore: {light.espejo: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: bungalows-es-place-2
    category: place
    say: "apaga las luces de fuera"
    expect: {light.farol: {state: "off"}, light.foco: {state: "off"}}
    ignore: {light.farol: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color], light.foco: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: bungalows-es-place-3
    category: place
    say: "enciende todas las luces del dormitorio menos el plafón"
    expect: {light.carmen: {state: "on"}, light.paco: {state: "on"}}
    ignore: {light.carmen: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color], light.paco: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: bungalows-es-name-1
    category: name
    say: "enciende el flexo"
    expect: {switch.flexo: {state: "on"}}
  - id: bungalows-es-name-2
    category: name
    say: "sube la persiana de la alcoba"
    expect: {cover.lora: {state: open, current_position: 100}}
  - id: bungalows-es-name-3
    category: name
    say: "pon la aspiradora a limpiar"
    expect: {vacuum.conga: {state: cleaning}}
  - id: bungalows-es-value-1
    category: value
    area: salon
    say: "pon la calefacción a veintidós y medio"
    expect: {climate.baxi: {temperature: 22.5}}
  - id: bungalows-es-value-2
    category: value
    setup: {media_player.tv: {volume_level: 1.0}}
    say: "bájale un poquito el volumen a la tele"
    expect: {media_player.tv: {volume_level: "<changed>"}}
  - id: bungalows-es-value-3
    category: value
    say: "deja la luz del pasillo al mínimo"
    expect: {light.simon: {state: "on", brightness: 3}}
    ignore: {light.simon: [color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: bungalows-es-several-1
    category: several
    say: "apaga la tele y el fluorescente y enciende la manta eléctrica"
    expect: {media_player.tv: {state: "off"}, light.fluor: {state: "off"}, switch.manta: {state: "on"}}
    ignore: {media_player.tv: [volume_level], light.fluor: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: bungalows-es-several-2
    category: several
    say: "la persiana izquierda a la mitad y la derecha al veinte por ciento"
    expect: {cover.izq: {state: open, current_position: 50}, cover.der: {state: open, current_position: 20}}
  - id: bungalows-es-conversation-1
    category: conversation
    area: cocina
    turns:
      - say: "enciende el plafón"
      - say: "el del cuarto de los nietos"
        expect: {light.plafon_2: {state: "on"}}
        ignore: {light.plafon_2: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: bungalows-es-conversation-2
    category: conversation
    turns:
      - say: "pon el ventilador"
        expect: {fan.cecotec: {state: "on"}}
        ignore: {fan.cecotec: [percentage]}
      - say: "ponlo al cuarenta por ciento"
        expect: {fan.cecotec: {percentage: 40}}
  - id: bungalows-es-conversation-3
    category: conversation
    say: "apaga el termo, ay no, déjalo, nada"
  - id: bungalows-es-undo-1
    category: undo
    turns:
      - say: "sube dos grados el radiador del baño"
        expect: {climate.rointe: {temperature: 21}}
      - say: "no, déjalo como estaba"
        expect: {climate.rointe: {temperature: 19}}
  - id: bungalows-es-learn-1
    category: learn
    turns:
      - say: "a partir de ahora llama a la Garza Smart luz del aparador"
      - say: "enciende la luz del aparador"
        expect: {light.garza: {state: "on"}}
        ignore: {light.garza: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: bungalows-es-no-action-1
    category: no-action
    say: "no me apagues el farol que aún no ha vuelto Paco"
  - id: bungalows-es-no-action-2
    category: no-action
    area: cocina
    say: "mi hija siempre me dice apaga el termo mamá que gasta mucho"
  - id: bungalows-es-no-action-3
    category: no-action
    say: "enciende el riego por goteo cuando se ponga el sol"
  - id: bungalows-es-no-action-4
    category: no-action
    say: "apaga el concentrador de oxígeno"
  - id: bungalows-es-condition-1
    category: condition
    say: "si la ventana de la despensa está abierta, apaga el termo"
    expect: {switch.termo: {state: "off"}}
  - id: bungalows-es-recogniser-1
    category: recogniser
    say: "A paga la lámpara de pie."
    expect: {light.pie: {state: "off"}}
    ignore: {light.pie: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: bungalows-es-recogniser-2
    category: recogniser
    say: "Vaja la perciana derecha."
    expect: {cover.der: {state: closed, current_position: 0}}
  - id: bungalows-es-question-1
    category: question
    say: "¿cuántos grados hace en el huerto?"
    answer: ["29", veintinueve]
  - id: bungalows-es-question-2
    category: question
    area: cocina
    say: "¿qué canción está sonando?"
    answer: ["Mediterráneo", "Serrat"]
  - id: bungalows-es-list-1
    category: list
    say: "apunta lentejas aceite de oliva y membrillo en la lista de la compra"
    expect: {todo.compra: {state: "5"}}
