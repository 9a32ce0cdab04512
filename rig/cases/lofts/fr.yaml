# Model-written and model-labelled, without sight of the parser.
home:
  language: fr
  floors:
    - {id: rdc, name: Rez-de-chaussée, aliases: [en bas]}
    - {id: mezz, name: Mezzanine, aliases: [étage]}
  areas:
    - {id: entree, name: Entrée, floor: rdc}
    - {id: salon, name: Salon, floor: rdc, aliases: [séjour]}
    - {id: cuisine, name: Cuisine, floor: rdc}
    - {id: atelier, name: Atelier, floor: rdc}
    - {id: garage, name: Garage, floor: rdc}
    - {id: chambre, name: Chambre, floor: mezz}
    - {id: sdb, name: Salle de bain, floor: mezz}
    - {id: bureau, name: Bureau, floor: mezz}
    - {id: terrasse, name: Terrasse}
  entities:
    - {id: light.entree, name: Applique entrée, area: entree, values: {state: 'off', supported_color_modes: [onoff]}}
    - {id: light.lampadaire, name: Lampadaire, area: salon, values: {state: 'on', supported_color_modes: [brightness], brightness: 180}}
    - {id: light.ruban, name: Ruban LED verrière, area: salon, aliases: [ruban LED], values: {state: 'on', supported_color_modes: [rgb], brightness: 180, rgb_color: [255, 200, 140]}}
    - {id: light.rail, name: Spots rail, area: salon, values: {state: 'on', supported_color_modes: [brightness], brightness: 180}}
    - {id: light.ilot, name: Suspensions îlot, area: cuisine, values: {state: 'off', supported_color_modes: [brightness], brightness: 180}}
    - {id: light.neon, name: Néon atelier, area: atelier, values: {state: 'on', supported_color_modes: [onoff]}}
    - {id: light.etabli, name: Lampe établi, area: atelier, values: {state: 'on', supported_color_modes: [brightness], brightness: 180}}
    - {id: light.chevet, name: Chevet Maëlle, area: chambre, values: {state: 'on', supported_color_modes: [brightness], brightness: 180}}
    - {id: light.miroir, name: Miroir SDB, area: sdb, values: {state: 'off', supported_color_modes: [color_temp], brightness: 180, color_temp_kelvin: 4000}}
    - {id: light.archi, name: Lampe d'architecte, area: bureau, values: {state: 'on', supported_color_modes: [brightness], brightness: 180}}
    - {id: light.guirlande, name: Guirlande guinguette, area: terrasse, values: {state: 'off', supported_color_modes: [rgb], brightness: 180, rgb_color: [255, 200, 140]}}
    - {id: switch.cafe, name: Machine à café, area: cuisine, values: {state: 'off'}}
    - {id: switch.fer, name: Fer à souder, area: atelier, values: {state: 'on'}}
    - {id: switch.congel, name: Congélateur, area: garage, exposed: false, values: {state: 'on'}}
    - {id: switch.box, name: Prise Freebox, area: entree, exposed: false, values: {state: 'on'}}
    - {id: cover.chambre, name: Volet chambre, area: chambre, values: {state: open, current_position: 100, device_class: shutter, features: [open, close, stop, set_position]}}
    - {id: cover.cuisine, name: Volet cuisine, area: cuisine, values: {state: closed, current_position: 0, device_class: shutter, features: [open, close, stop, set_position]}}
    - {id: cover.rideaux, name: Grands rideaux, area: salon, values: {state: open, current_position: 100, device_class: curtain, features: [open, close, stop, set_position]}}
    - {id: cover.banne, name: Store banne, area: terrasse, values: {state: closed, current_position: 0, device_class: awning, features: [open, close, stop, set_position]}}
    - {id: cover.garage, name: Porte du garage, area: garage, values: {state: closed, current_position: 0, device_class: garage, features: [open, close, stop]}}
    - {id: climate.salon, name: Thermostat salon, area: salon, values: {state: heat, hvac_modes: ['off', heat], temperature: 19, current_temperature: 18.5, target_temperature_step: 0.5}}
    - {id: climate.atelier, name: Radiateur atelier, area: atelier, values: {state: heat, hvac_modes: ['off', heat], temperature: 16, current_temperature: 15, target_temperature_step: 0.5}}
    - {id: fan.ventilo, name: Ventilateur plafond, area: chambre, aliases: [ventilo], values: {state: 'on', percentage: 50, features: [turn_on, turn_off, set_speed]}}
    - {id: media_player.enceinte, name: Enceinte Marshall, area: salon, values: {state: playing, device_class: speaker, volume_level: 0.4, is_volume_muted: false, media_track: 3, features: [play, pause, stop, next_track, previous_track, volume_set, volume_step, volume_mute, turn_on, turn_off]}}
    - {id: media_player.radio, name: Radio cuisine, area: cuisine, values: {state: 'off', device_class: speaker, volume_level: 0.4, is_volume_muted: false, media_track: 3, features: [play, pause, stop, next_track, previous_track, volume_set, volume_step, volume_mute, turn_on, turn_off]}}
    - {id: lock.porte, name: Porte d'entrée, area: entree, values: {state: unlocked}}
    - {id: valve.arrosage, name: Arrosage jardinières, area: terrasse, values: {state: open, device_class: water}}
    - {id: vacuum.nestor, name: Nestor, area: salon, aliases: [aspirateur], values: {state: docked, features: [state, start, stop, pause, return_home, clean_area], mapped_areas: [salon, cuisine]}}
    - {id: scene.apero, name: Apéro}
    - {id: todo.courses, name: Liste de courses, values: {items: [{summary: beurre}, {summary: échalotes}, {summary: lessive}]}}
    - {id: sensor.terrasse, name: Température terrasse, area: terrasse, values: {state: '17', unit_of_measurement: °C, device_class: temperature}}
    - {id: sensor.sdb, name: Humidité SDB, area: sdb, values: {state: '74', unit_of_measurement: '%', device_class: humidity}}
    - {id: binary_sensor.velux, name: Velux, area: bureau, values: {state: 'on', device_class: window}}
cases:
  - id: lofts-fr-01
    category: light
    area: cuisine
    say: Tu peux m'allumer la lumière ici ?
    expect: {light.ilot: {state: 'on'}}
    ignore: {light.ilot: [color_mode, brightness]}
  - id: lofts-fr-02
    category: light
    say: éteins toutes les lumières à l'étage
    expect: {light.chevet: {state: 'off'}, light.archi: {state: 'off'}}
    ignore: {light.chevet: [color_mode, brightness], light.archi: [color_mode, brightness]}
  - id: lofts-fr-03
    category: light
    say: Baisse le lampadaire à 40 %, s'il te plaît.
    expect: {light.lampadaire: {brightness: 102}}
  - id: lofts-fr-04
    category: light
    say: passe le ruban led en rouge
    expect: {light.ruban: {rgb_color: [255, 0, 0]}}
    ignore: {light.ruban: [hs_color, xy_color]}
  - id: lofts-fr-05
    category: cover
    say: Descends le volet de la chambre à moitié.
    expect: {cover.chambre: {state: open, current_position: 50}}
    ignore: {cover.chambre: [is_closed]}
  - id: lofts-fr-06
    category: climate
    say: j'aimerais que tu mettes le chauffage du salon à vingt et un degrés
    expect: {climate.salon: {temperature: 21}}
  - id: lofts-fr-07
    category: fan
    say: Coupe le ventilo.
    expect: {fan.ventilo: {state: 'off'}}
    ignore: {fan.ventilo: [percentage]}
  - id: lofts-fr-08
    category: media
    area: salon
    say: mets la musique en pause s'il te plaît
    expect: {media_player.enceinte: {state: paused}}
  - id: lofts-fr-09
    category: lock
    say: Ferme la porte d'entrée à clé.
    expect: {lock.porte: {state: locked}}
  - id: lofts-fr-10
    category: valve
    say: tu peux couper l'arrosage des jardinières
    expect: {valve.arrosage: {state: closed}}
    ignore: {valve.arrosage: [is_closed]}
  - id: lofts-fr-11
    category: vacuum
    setup: {vacuum.nestor: {state: cleaning}}
    say: Renvoie Nestor à sa base.
    expect: {vacuum.nestor: {state: returning}}
  - id: lofts-fr-12
    category: todo
    say: rajoute de la moutarde sur la liste de courses
    expect: {todo.courses: {state: '4'}}
  - id: lofts-fr-13
    category: question
    say: Il fait combien sur la terrasse ?
    answer: ['17', dix-sept]
  - id: lofts-fr-14
    category: compound
    say: ouvre le volet de la cuisine et allume la machine à café
    expect: {cover.cuisine: {state: open, current_position: 100}, switch.cafe: {state: 'on'}}
    ignore: {cover.cuisine: [is_closed]}
  - id: lofts-fr-15
    category: exception
    say: Éteins les lumières du salon, sauf le lampadaire.
    expect: {light.ruban: {state: 'off'}, light.rail: {state: 'off'}}
    ignore: {light.ruban: [color_mode, brightness, hs_color, rgb_color, xy_color], light.rail: [color_mode, brightness]}
  - id: lofts-fr-16
    category: follow_up
    turns:
      - {say: 'Est-ce que le fer à souder est resté allumé ?', answer: [oui, est allumé, encore allumé, toujours allumé, en marche, est activé]}
      - {say: Alors éteins-le., expect: {switch.fer: {state: 'off'}}}
  - id: lofts-fr-17
    category: scene
    say: lance l'ambiance apéro
    expect: {scene.apero: {state: <changed>}}
  - id: lofts-fr-18
    category: no_action
    say: ouvre pas la porte du garage
  - id: lofts-fr-19
    category: no_action
    say: J'aurais dû fermer les grands rideaux hier soir.
  - id: lofts-fr-20
    category: no_action
    say: Éteins le congélateur.
  - id: lofts-fr-21
    category: no_action
    say: allume la lumière de la buanderie
  - id: lofts-fr-22
    category: no_action
    say: Qu'est-ce qui se passerait si on coupait le radiateur de l'atelier ?
