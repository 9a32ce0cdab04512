# Model-written and model-labelled, without sight of the parser.
home:
  language: es
  floors:
    - {id: baja, name: Planta baja, aliases: [abajo]}
    - {id: altillo, name: Altillo, aliases: [arriba]}
  areas:
    - {id: recibidor, name: Recibidor, floor: baja, aliases: [entrada]}
    - {id: salon, name: Salón, floor: baja}
    - {id: cocina, name: Cocina, floor: baja}
    - {id: taller, name: Taller, floor: baja}
    - {id: garaje, name: Garaje, floor: baja}
    - {id: dorm, name: Dormitorio, floor: altillo}
    - {id: bano, name: Baño, floor: altillo}
    - {id: estudio, name: Estudio, floor: altillo}
    - {id: terraza, name: Terraza, aliases: [azotea]}
  entities:
    - {id: light.recibidor, name: Plafón entrada, area: recibidor, values: {state: 'off', supported_color_modes: [onoff]}}
    - {id: light.pie, name: Lámpara de pie, area: salon, values: {state: 'on', supported_color_modes: [brightness], brightness: 180}}
    - {id: light.tira, name: Tira LED viga, area: salon, aliases: [tira LED], values: {state: 'off', supported_color_modes: [rgb], brightness: 180, rgb_color: [255, 200, 140]}}
    - {id: light.focos, name: Focos salón, area: salon, values: {state: 'on', supported_color_modes: [brightness], brightness: 180}}
    - {id: light.barra, name: Colgantes barra, area: cocina, values: {state: 'on', supported_color_modes: [brightness], brightness: 180}}
    - {id: light.taller, name: Fluorescente taller, area: taller, values: {state: 'off', supported_color_modes: [onoff]}}
    - {id: light.garaje, name: Luz garaje, area: garaje, values: {state: 'off', supported_color_modes: [onoff]}}
    - {id: light.mesilla, name: Mesilla Nuria, area: dorm, values: {state: 'on', supported_color_modes: [brightness], brightness: 180}}
    - {id: light.espejo, name: Luz espejo, area: bano, values: {state: 'off', supported_color_modes: [color_temp], brightness: 180, color_temp_kelvin: 4000}}
    - {id: light.flexo, name: Flexo, area: estudio, values: {state: 'on', supported_color_modes: [brightness], brightness: 180}}
    - {id: light.farolillos, name: Farolillos, area: terraza, values: {state: 'off', supported_color_modes: [rgb], brightness: 180, rgb_color: [255, 200, 140]}}
    - {id: switch.cafetera, name: Enchufe cafetera, area: cocina, aliases: [cafetera], values: {state: 'off'}}
    - {id: switch.patinete, name: Cargador patinete, area: garaje, values: {state: 'on'}}
    - {id: switch.torno, name: Torno, area: taller, exposed: false, values: {state: 'off'}}
    - {id: switch.nevera, name: Nevera, area: cocina, exposed: false, values: {state: 'on'}}
    - {id: cover.salon, name: Persiana ventanal, area: salon, values: {state: open, current_position: 100, device_class: shutter, features: [open, close, stop, set_position]}}
    - {id: cover.dorm, name: Persiana dormitorio, area: dorm, values: {state: closed, current_position: 0, device_class: shutter, features: [open, close, stop, set_position]}}
    - {id: cover.toldo, name: Toldo, area: terraza, values: {state: open, current_position: 100, device_class: awning, features: [open, close, stop, set_position]}}
    - {id: cover.garaje, name: Puerta del garaje, area: garaje, values: {state: closed, current_position: 0, device_class: garage, features: [open, close, stop]}}
    - {id: climate.salon, name: Aire salón, area: salon, aliases: [aire acondicionado], values: {state: cool, hvac_modes: ['off', cool, heat], temperature: 26, current_temperature: 28, target_temperature_step: 0.5}}
    - {id: climate.bano, name: Radiador baño, area: bano, values: {state: 'off', hvac_modes: ['off', heat], temperature: 20, current_temperature: 23, target_temperature_step: 0.5}}
    - {id: fan.techo, name: Ventilador de techo, area: dorm, values: {state: 'off', percentage: 0, features: [turn_on, turn_off, set_speed]}}
    - {id: media_player.altavoz, name: Altavoz cocina, area: cocina, values: {state: playing, device_class: speaker, volume_level: 0.4, is_volume_muted: false, media_track: 3, features: [play, pause, stop, next_track, previous_track, volume_set, volume_step, volume_mute, turn_on, turn_off]}}
    - {id: media_player.tele, name: Tele Samsung, area: salon, aliases: [tele], values: {state: playing, device_class: tv, volume_level: 0.4, is_volume_muted: false, media_track: 3, features: [play, pause, stop, next_track, previous_track, volume_set, volume_step, volume_mute, turn_on, turn_off]}}
    - {id: lock.puerta, name: Puerta de casa, area: recibidor, values: {state: unlocked}}
    - {id: valve.riego, name: Riego macetas, area: terraza, values: {state: closed, device_class: water}}
    - {id: vacuum.conga, name: Conga, area: salon, aliases: [aspiradora], values: {state: docked, features: [state, start, stop, pause, return_home, clean_area], mapped_areas: [salon, cocina, recibidor]}}
    - {id: scene.cena, name: Cena en la terraza}
    - {id: todo.compra, name: Lista de la compra, values: {items: [{summary: garbanzos}, {summary: aceite}]}}
    - {id: sensor.terraza, name: Temp. terraza, area: terraza, values: {state: '31', unit_of_measurement: °C, device_class: temperature}}
    - {id: sensor.taller, name: Humedad taller, area: taller, values: {state: '57', unit_of_measurement: '%', device_class: humidity}}
    - {id: binary_sensor.claraboya, name: Claraboya, area: estudio, values: {state: 'off', device_class: window}}
cases:
  - id: lofts-es-01
    category: light
    area: taller
    say: Enciéndeme la luz de aquí, porfa.
    expect: {light.taller: {state: 'on'}}
    ignore: {light.taller: [color_mode]}
  - id: lofts-es-02
    category: light
    say: apaga todas las luces de arriba
    expect: {light.mesilla: {state: 'off'}, light.flexo: {state: 'off'}}
    ignore: {light.mesilla: [color_mode, brightness], light.flexo: [color_mode, brightness]}
  - id: lofts-es-03
    category: light
    say: ¿Me bajas la lámpara de pie al 20 por ciento?
    expect: {light.pie: {brightness: 51}}
  - id: lofts-es-04
    category: light
    say: pon los farolillos de color azul
    expect: {light.farolillos: {state: 'on', rgb_color: [0, 0, 255]}}
    ignore: {light.farolillos: [color_mode, brightness, hs_color, xy_color]}
  - id: lofts-es-05
    category: cover
    say: Sube la persiana del dormitorio hasta la mitad.
    expect: {cover.dorm: {state: open, current_position: 50}}
    ignore: {cover.dorm: [is_closed]}
  - id: lofts-es-06
    category: cover
    say: recoge el toldo que hace mucho viento
    expect: {cover.toldo: {state: closed, current_position: 0}}
    ignore: {cover.toldo: [is_closed]}
  - id: lofts-es-07
    category: climate
    say: Ponme el aire del salón a veinticuatro grados.
    expect: {climate.salon: {temperature: 24}}
  - id: lofts-es-08
    category: fan
    say: podrías poner el ventilador de techo
    expect: {fan.techo: {state: 'on'}}
    ignore: {fan.techo: [percentage]}
  - id: lofts-es-09
    category: media
    say: Bájale un poco el volumen a la tele.
    expect: {media_player.tele: {volume_level: <changed>}}
  - id: lofts-es-10
    category: lock
    say: cierra con llave la puerta de casa
    expect: {lock.puerta: {state: locked}}
  - id: lofts-es-11
    category: vacuum
    say: Pasa la aspiradora por la cocina.
    expect: {vacuum.conga: {state: cleaning, segments: [cocina]}}
  - id: lofts-es-12
    category: todo
    say: apunta pimentón en la lista de la compra
    expect: {todo.compra: {state: '3'}}
  - id: lofts-es-13
    category: question
    say: ¿Cuánta humedad hay en el taller?
    answer: ['57', cincuenta y siete]
  - id: lofts-es-14
    category: compound
    say: Abre el riego de las macetas y enciende los farolillos.
    expect: {valve.riego: {state: open}, light.farolillos: {state: 'on'}}
    ignore: {valve.riego: [is_closed], light.farolillos: [color_mode, brightness, hs_color, rgb_color, xy_color]}
  - id: lofts-es-15
    category: exception
    say: apaga todas las luces menos el flexo
    expect: {light.pie: {state: 'off'}, light.focos: {state: 'off'}, light.barra: {state: 'off'}, light.mesilla: {state: 'off'}}
    ignore: {light.pie: [color_mode, brightness], light.focos: [color_mode, brightness], light.barra: [color_mode, brightness], light.mesilla: [color_mode, brightness]}
  - id: lofts-es-16
    category: follow_up
    turns:
      - {say: Enciende la luz del garaje., expect: {light.garaje: {state: 'on'}}, ignore: {light.garaje: [color_mode]}}
      - {say: Y la del recibidor también., expect: {light.recibidor: {state: 'on'}}, ignore: {light.recibidor: [color_mode]}}
  - id: lofts-es-17
    category: follow_up
    turns:
      - {say: '¿Sigue encendido el cargador del patinete?', answer: [sí, está encendid, sigue encendid, está activad]}
      - {say: pues apágalo, expect: {switch.patinete: {state: 'off'}}}
  - id: lofts-es-18
    category: no_action
    say: No abras la puerta del garaje.
  - id: lofts-es-19
    category: no_action
    say: ojalá hubiera bajado la persiana del salón esta mañana
  - id: lofts-es-20
    category: no_action
    say: Enciende el torno.
  - id: lofts-es-21
    category: no_action
    say: enciende la luz del trastero
  - id: lofts-es-22
    category: no_action
    say: Nuria, ¿fuiste tú la que apagó ayer el aire?
