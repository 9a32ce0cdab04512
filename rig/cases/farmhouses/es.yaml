# Model-written and model-labelled, without sight of the parser. The home is invented.
# A list is judged by its number of items only. A relative change starts at the end of its range.
home:
  language: es
  floors:
    - {id: baja, name: Planta baja, aliases: [abajo]}
    - {id: alta, name: Planta alta, aliases: [arriba]}
  areas:
    - {id: cocina, name: Cocina, floor: baja}
    - {id: salon, name: Salón, floor: baja, aliases: [cuarto de estar]}
    - {id: zaguan, name: Zaguán, floor: baja, aliases: [entrada]}
    - {id: despensa, name: Despensa, floor: baja}
    - {id: padres, name: Dormitorio principal, floor: alta}
    - {id: ines, name: Cuarto de Inés, floor: alta}
    - {id: mateo, name: Cuarto de Mateo, floor: alta}
    - {id: bano, name: Baño, floor: alta}
    - {id: porche, name: Porche}
    - {id: cuadra, name: Cuadra}
    - {id: huerto, name: Huerto}
    - {id: bodega, name: Bodega}
  entities:
    - {id: light.sonoff_1000a3, name: Sonoff 1000a3f2, area: cocina, values: {state: 'on'}}
    - {id: light.tira_alacena, name: Tira LED alacena, area: cocina, values: {state: 'off', supported_color_modes: [color_temp, hs], brightness: 180, color_temp_kelvin: 4000}}
    - {id: light.forja, name: Lámpara de forja, area: salon, values: {state: 'on', supported_color_modes: [brightness], brightness: 180}}
    - {id: light.apliques, name: Apliques chimenea, area: salon, values: {state: 'on', supported_color_modes: [brightness], brightness: 180}}
    - {id: switch.tapo_p100_4, name: Enchufe lámpara de pie, area: salon, values: {state: 'off'}}
    - {id: light.farol, name: Farol zaguan, area: zaguan, values: {state: 'on', supported_color_modes: [brightness], brightness: 180}}
    - {id: light.despensa, name: luz despensa NUEVA, area: despensa, values: {state: 'off'}}
    - {id: light.plafon, name: Plafón, area: padres, values: {state: 'off', supported_color_modes: [brightness], brightness: 180}}
    - {id: light.plafon_2, name: Plafón, area: ines, values: {state: 'on', supported_color_modes: [brightness], brightness: 180}}
    - {id: light.plafon_3, name: Plafón, area: mateo, values: {state: 'on', supported_color_modes: [brightness], brightness: 180}}
    - {id: light.wiz_rgbw, name: WiZ RGBW 8A11C2, area: ines, values: {state: 'off', supported_color_modes: [color_temp, hs], brightness: 180, color_temp_kelvin: 4000}}
    - {id: light.flexo, name: Flexo, area: mateo, values: {state: 'off', supported_color_modes: [brightness], brightness: 180}}
    - {id: light.espejo, name: Luz espejo, area: bano, values: {state: 'off', supported_color_modes: [brightness], brightness: 180}}
    - {id: light.guirnalda, name: Guirnalda, area: porche, values: {state: 'off'}}
    - {id: light.foco_cuadra, name: Foco cuadra, area: cuadra, values: {state: 'off'}}
    - {id: light.bodega, name: Shelly 1L bodega, area: bodega, values: {state: 'off'}}
    - {id: switch.pastor, name: Pastor eléctrico, area: cuadra, exposed: false, values: {state: 'on'}}
    - {id: switch.arcon, name: Arcón congelador, area: despensa, exposed: false, values: {state: 'on'}}
    - {id: switch.riego, name: Riego por goteo, area: huerto, values: {state: 'off'}}
    - {id: switch.depuradora, name: Depuradora alberca, area: huerto, values: {state: 'on'}}
    - {id: switch.termo, name: Termo, area: bano, values: {state: 'off'}}
    - {id: fan.cecotec, name: Ventilador Cecotec, area: padres, values: {state: 'off', features: [turn_on, turn_off, set_speed]}}
    - {id: cover.loratap_1, name: Persiana, area: ines, values: {state: open, device_class: shutter, features: [open, close, set_position]}}
    - {id: cover.loratap_2, name: Persiana, area: mateo, values: {state: open, device_class: shutter, features: [open, close, set_position]}}
    - {id: cover.toldo, name: Toldo, area: porche, values: {state: closed, device_class: awning, features: [open, close, set_position]}}
    - {id: cover.cancela, name: Cancela, area: huerto, values: {state: closed, device_class: gate, features: [open, close]}}
    - {id: climate.ecoforest, name: Estufa de pellets, area: salon, values: {state: heat, hvac_modes: ['off', heat], temperature: 20, current_temperature: 17}}
    - {id: media_player.nest_mini, name: Altavoz Nest Mini, area: cocina, values: {state: playing, volume_level: 0.4, device_class: speaker, media_title: Mediterráneo, media_artist: Joan Manuel Serrat, features: [play, pause, volume_set, volume_step, volume_mute, next_track]}}
    - {id: media_player.hisense, name: TV Hisense 55A6, area: salon, values: {state: 'on', volume_level: 0.2, device_class: tv, features: [turn_on, turn_off, volume_set, volume_step]}}
    - {id: lock.tedee, name: Puerta principal, area: zaguan, values: {state: locked}}
    - {id: vacuum.conga, name: Conga 5090, area: salon, values: {state: docked}}
    - {id: sensor.bodega_hum, name: LYWSD03MMC Humedad, area: bodega, values: {state: '72', unit_of_measurement: '%', device_class: humidity}}
    - {id: sensor.bodega_temp, name: LYWSD03MMC Temperatura, area: bodega, values: {state: '14', unit_of_measurement: °C, device_class: temperature}}
    - {id: binary_sensor.puerta_cuadra, name: Puerta cuadra, area: cuadra, values: {state: 'off', device_class: door}}
    - {id: weather.aemet, name: AEMET, values: {state: sunny, temperature: 23}}
    - {id: todo.compra, name: Lista de la compra, values: {items: [{summary: pimentón}, {summary: garbanzos}]}}
cases:
  - id: farmhouse-es-place-1
    category: place
    area: bodega
    say: dame luz aquí, por favor
    expect: {light.bodega: {state: 'on'}}
    ignore: {light.bodega: [color_mode, brightness]}
  - id: farmhouse-es-place-2
    category: place
    say: baja las persianas de arriba
    expect: {cover.loratap_1: {state: closed, current_position: 0}, cover.loratap_2: {state: closed, current_position: 0}}
  - id: farmhouse-es-place-3
    category: place
    say: apaga todas las luces de la casa menos el farol del zaguán
    expect: {light.sonoff_1000a3: {state: 'off'}, light.forja: {state: 'off'}, light.apliques: {state: 'off'}, light.plafon_2: {state: 'off'}, light.plafon_3: {state: 'off'}}
    ignore: {light.sonoff_1000a3: [color_mode, brightness], light.forja: [color_mode, brightness], light.apliques: [color_mode, brightness], light.plafon_2: [color_mode, brightness], light.plafon_3: [color_mode, brightness]}
  - id: farmhouse-es-name-1
    category: name
    say: enciéndeme la lámpara de pie
    expect: {switch.tapo_p100_4: {state: 'on'}}
  - id: farmhouse-es-name-2
    category: name
    area: ines
    say: apaga el plafón
    expect: {light.plafon_2: {state: 'off'}}
    ignore: {light.plafon_2: [color_mode, brightness]}
  - id: farmhouse-es-name-3
    category: name
    say: pon la Conga a limpiar
    expect: {vacuum.conga: {state: cleaning}}
  - id: farmhouse-es-value-1
    category: value
    say: deja los apliques al cuarenta por ciento
    expect: {light.apliques: {state: 'on', brightness: 102}}
    ignore: {light.apliques: [color_mode]}
  - id: farmhouse-es-value-2
    category: value
    say: súbele dos grados a la estufa
    expect: {climate.ecoforest: {temperature: 22}}
  - id: farmhouse-es-value-3
    category: value
    say: pon el flexo a tope
    expect: {light.flexo: {state: 'on', brightness: 255}}
    ignore: {light.flexo: [color_mode]}
  - id: farmhouse-es-several-1
    category: several
    say: apaga la depuradora y pon el riego
    expect: {switch.depuradora: {state: 'off'}, switch.riego: {state: 'on'}}
  - id: farmhouse-es-several-2
    category: several
    say: enciende la guirnalda, el foco de la cuadra y el termo
    expect: {light.guirnalda: {state: 'on'}, light.foco_cuadra: {state: 'on'}, switch.termo: {state: 'on'}}
    ignore: {light.guirnalda: [color_mode, brightness], light.foco_cuadra: [color_mode, brightness]}
  - id: farmhouse-es-conversation-1
    category: conversation
    turns:
      - say: ¿está encendido el termo?
        answer: [apagado, 'no,', no., no está, desactivado]
      - say: pues enciéndelo
        expect: {switch.termo: {state: 'on'}}
  - id: farmhouse-es-conversation-2
    category: conversation
    turns:
      - say: cierra la persiana
      - say: la de Mateo
        expect: {cover.loratap_2: {state: closed, current_position: 0}}
  - id: farmhouse-es-conversation-3
    category: conversation
    say: enciende la luz de la bodega, digo, la de la despensa
    expect: {light.despensa: {state: 'on'}}
    ignore: {light.despensa: [color_mode, brightness]}
  - id: farmhouse-es-undo-1
    category: undo
    turns:
      - say: pon la estufa a veinticuatro grados
        expect: {climate.ecoforest: {temperature: 24}}
      - say: no, déjalo como estaba
        expect: {climate.ecoforest: {temperature: 20}}
  - id: farmhouse-es-learn-1
    category: learn
    turns:
      - say: a partir de ahora llama a la WiZ luz de hadas
      - say: enciende la luz de hadas
        expect: {light.wiz_rgbw: {state: 'on'}}
        ignore: {light.wiz_rgbw: [color_mode, brightness, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: farmhouse-es-no-action-1
    category: no-action
    area: salon
    say: no me apagues la tele que la estoy viendo
  - id: farmhouse-es-no-action-2
    category: no-action
    area: cocina
    say: el abuelo siempre decía apaga la luz que no somos ricos
  - id: farmhouse-es-no-action-3
    category: no-action
    say: enciende el riego mañana a las siete
  - id: farmhouse-es-no-action-4
    category: no-action
    say: desconecta el pastor eléctrico
  - id: farmhouse-es-recogniser-1
    category: recogniser
    say: A paga la lámpara de Forja.
    expect: {light.forja: {state: 'off'}}
    ignore: {light.forja: [color_mode, brightness]}
  - id: farmhouse-es-recogniser-2
    category: recogniser
    say: Enciende la luz de la vodega.
    expect: {light.bodega: {state: 'on'}}
    ignore: {light.bodega: [color_mode, brightness]}
  - id: farmhouse-es-question-1
    category: question
    say: ¿cuánta humedad hay en la bodega?
    answer: ['72', setenta y dos]
  - id: farmhouse-es-question-2
    category: question
    area: cocina
    say: ¿qué es lo que está sonando?
    answer: [Mediterráneo]
  - id: farmhouse-es-list-1
    category: list
    say: apunta lentejas chorizo y aceite de oliva en la lista de la compra
    expect: {todo.compra: {state: '5'}}
  - id: farmhouse-es-list-2
    category: list
    say: léeme la lista de la compra
    answer: [garbanzos]
