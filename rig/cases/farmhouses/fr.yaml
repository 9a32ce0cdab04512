# Model-written and model-labelled, without sight of the parser. The home is invented.
# A list is judged by its number of items only. A relative change starts at the end of its range.
home:
  language: fr
  floors:
    - {id: rdc, name: Rez-de-chaussée, aliases: [en bas]}
    - {id: etage, name: Étage, aliases: [en haut]}
  areas:
    - {id: cuisine, name: Cuisine, floor: rdc}
    - {id: sejour, name: Séjour, floor: rdc, aliases: [salon]}
    - {id: cellier, name: Cellier, floor: rdc, aliases: [arrière-cuisine]}
    - {id: entree, name: Entrée, floor: rdc}
    - {id: parents, name: Chambre des parents, floor: etage}
    - {id: margot, name: Chambre de Margot, floor: etage}
    - {id: leon, name: Chambre de Léon, floor: etage}
    - {id: sdb, name: Salle de bains, floor: etage}
    - {id: cour, name: Cour}
    - {id: grange, name: Grange}
    - {id: poul, name: Poulailler}
    - {id: serre, name: Serre}
  entities:
    - {id: light.legrand_067771, name: Suspension cuisine, area: cuisine, values: {state: 'on', supported_color_modes: [brightness], brightness: 180}}
    - {id: light.lexman_led, name: Lexman ruban LED 2, area: cuisine, aliases: [lumière de l'évier], values: {state: 'off', supported_color_modes: [color_temp, hs], brightness: 180, color_temp_kelvin: 4000}}
    - {id: light.lustre, name: Lustre, area: sejour, values: {state: 'on', supported_color_modes: [brightness], brightness: 180}}
    - {id: light.appliques, name: Appliques cheminée, area: sejour, values: {state: 'on', supported_color_modes: [brightness], brightness: 180}}
    - {id: switch.prise_nodon_3, name: Prise lampadaire, area: sejour, values: {state: 'off'}}
    - {id: light.nodon_sin4, name: NodOn SIN-4-1-20, area: cellier, values: {state: 'off'}}
    - {id: light.entree, name: Lum. entrée, area: entree, values: {state: 'on'}}
    - {id: light.plafonnier, name: Plafonnier, area: parents, values: {state: 'off', supported_color_modes: [brightness], brightness: 180}}
    - {id: light.plafonnier_2, name: Plafonnier, area: margot, values: {state: 'on', supported_color_modes: [brightness], brightness: 180}}
    - {id: light.plafonnier_3, name: Plafonnier, area: leon, values: {state: 'on', supported_color_modes: [brightness], brightness: 180}}
    - {id: light.veilleuse, name: Veilleuse lapin, area: margot, values: {state: 'off', supported_color_modes: [color_temp, hs], brightness: 180, color_temp_kelvin: 4000}}
    - {id: light.yeelight, name: Yeelight Color 0x7e21, area: leon, values: {state: 'off', supported_color_modes: [color_temp, hs], brightness: 180, color_temp_kelvin: 4000}}
    - {id: light.spots_sdb, name: Spots SDB, area: sdb, values: {state: 'off', supported_color_modes: [brightness], brightness: 180}}
    - {id: light.projecteur, name: Projecteur cour, area: cour, values: {state: 'off'}}
    - {id: light.neons, name: Néons grange, area: grange, values: {state: 'on'}}
    - {id: light.poulailler, name: Ampoule poulailler, area: poul, values: {state: 'off'}}
    - {id: switch.couveuse, name: Couveuse, area: poul, exposed: false, values: {state: 'on'}}
    - {id: switch.cloture, name: Clôture électrique, area: grange, exposed: false, values: {state: 'on'}}
    - {id: switch.pompe_puits, name: Pompe du puits, area: cour, values: {state: 'off'}}
    - {id: switch.seche_serviettes, name: Sèche-serviettes, area: sdb, values: {state: 'off'}}
    - {id: switch.contacteur, name: Chauffe-eau, area: cellier, values: {state: 'on'}}
    - {id: cover.somfy_io_1, name: Volet, area: margot, values: {state: open, device_class: shutter, features: [open, close, set_position]}}
    - {id: cover.somfy_io_2, name: Volet, area: leon, values: {state: open, device_class: shutter, features: [open, close, set_position]}}
    - {id: cover.somfy_io_3, name: VR séjour, area: sejour, values: {state: open, device_class: shutter, features: [open, close, set_position]}}
    - {id: cover.portail, name: Portail, area: cour, values: {state: closed, device_class: gate, features: [open, close]}}
    - {id: climate.mcz, name: Poêle à granulés, area: sejour, values: {state: heat, hvac_modes: ['off', heat], temperature: 20, current_temperature: 18}}
    - {id: climate.atlantic, name: Atlantic Oniris, area: leon, values: {state: heat, hvac_modes: ['off', heat], temperature: 18, current_temperature: 18}}
    - {id: media_player.bose, name: Enceinte Bose, area: cuisine, values: {state: playing, volume_level: 0.4, device_class: speaker, media_title: La Montagne, media_artist: Jean Ferrat, features: [play, pause, volume_set, volume_step, volume_mute, next_track]}}
    - {id: media_player.tcl, name: TV TCL 50C6, area: sejour, values: {state: 'on', volume_level: 0.2, device_class: tv, features: [turn_on, turn_off, volume_set, volume_step]}}
    - {id: lock.porte, name: Porte de service, area: cellier, values: {state: locked}}
    - {id: vacuum.rowenta, name: Rowenta X-Plorer, area: entree, values: {state: docked}}
    - {id: sensor.serre_temp, name: Netatmo module 2 Température, area: serre, values: {state: '26', unit_of_measurement: °C, device_class: temperature}}
    - {id: sensor.cuve, name: Niveau cuve à fioul, area: grange, values: {state: '42', unit_of_measurement: '%'}}
    - {id: binary_sensor.porte_grange, name: Porte de la grange, area: grange, values: {state: 'on', device_class: door}}
    - {id: weather.mf, name: Météo-France, values: {state: cloudy, temperature: 13}}
    - {id: todo.courses, name: Liste de courses, values: {items: [{summary: levure}, {summary: cornichons}]}}
    - {id: calendar.famille, name: Agenda famille, values: {events: [{summary: Ramoneur, start: '1d 14:00', end: '1d 15:00'}]}}
cases:
  - id: farmhouse-fr-place-1
    category: place
    area: cellier
    say: allume ici s'il te plaît
    expect: {light.nodon_sin4: {state: 'on'}}
    ignore: {light.nodon_sin4: [color_mode, brightness]}
  - id: farmhouse-fr-place-2
    category: place
    say: ferme tous les volets à l'étage
    expect: {cover.somfy_io_1: {state: closed, current_position: 0}, cover.somfy_io_2: {state: closed, current_position: 0}}
  - id: farmhouse-fr-place-3
    category: place
    say: éteins toutes les lumières du rez-de-chaussée sauf le lustre
    expect: {light.legrand_067771: {state: 'off'}, light.appliques: {state: 'off'}, light.entree: {state: 'off'}}
    ignore: {light.legrand_067771: [color_mode, brightness], light.appliques: [color_mode, brightness], light.entree: [color_mode, brightness]}
  - id: farmhouse-fr-name-1
    category: name
    say: tu peux m'allumer le lampadaire
    expect: {switch.prise_nodon_3: {state: 'on'}}
  - id: farmhouse-fr-name-2
    category: name
    area: leon
    say: éteins le plafonnier
    expect: {light.plafonnier_3: {state: 'off'}}
    ignore: {light.plafonnier_3: [color_mode, brightness]}
  - id: farmhouse-fr-name-3
    category: name
    say: lance l'aspirateur
    expect: {vacuum.rowenta: {state: cleaning}}
  - id: farmhouse-fr-value-1
    category: value
    say: mets le poêle à vingt et un degrés
    expect: {climate.mcz: {temperature: 21}}
  - id: farmhouse-fr-value-2
    category: value
    say: descends le volet du salon à moitié
    expect: {cover.somfy_io_3: {state: open, current_position: 50}}
  - id: farmhouse-fr-value-3
    category: value
    setup: {light.appliques: {brightness: 255}}
    say: baisse un peu les appliques
    expect: {light.appliques: {brightness: <changed>}}
    ignore: {light.appliques: [color_mode]}
  - id: farmhouse-fr-several-1
    category: several
    say: coupe la télé et mets le sèche-serviettes en route
    expect: {media_player.tcl: {state: 'off'}, switch.seche_serviettes: {state: 'on'}}
    ignore: {media_player.tcl: [volume_level]}
  - id: farmhouse-fr-several-2
    category: several
    say: mets le lustre à 40 % et les appliques à 20
    expect: {light.lustre: {state: 'on', brightness: 102}, light.appliques: {state: 'on', brightness: 51}}
    ignore: {light.lustre: [color_mode], light.appliques: [color_mode]}
  - id: farmhouse-fr-conversation-1
    category: conversation
    turns:
      - say: allume la lumière du poulailler
        expect: {light.poulailler: {state: 'on'}}
        ignore: {light.poulailler: [color_mode, brightness]}
      - say: pareil dans la cour
        expect: {light.projecteur: {state: 'on'}}
        ignore: {light.projecteur: [color_mode, brightness]}
  - id: farmhouse-fr-conversation-2
    category: conversation
    turns:
      - say: ferme le volet
      - say: celui de la chambre de Margot
        expect: {cover.somfy_io_1: {state: closed, current_position: 0}}
  - id: farmhouse-fr-conversation-3
    category: conversation
    turns:
      - say: allume la veilleuse
        expect: {light.veilleuse: {state: 'on'}}
        ignore: {light.veilleuse: [color_mode, brightness, color_temp_kelvin, hs_color, rgb_color, xy_color]}
      - say: mets-la en rouge
        expect: {light.veilleuse: {state: 'on', rgb_color: [255, 0, 0]}}
        ignore: {light.veilleuse: [color_mode, brightness, color_temp_kelvin, hs_color, xy_color]}
  - id: farmhouse-fr-undo-1
    category: undo
    turns:
      - say: coupe le chauffe-eau
        expect: {switch.contacteur: {state: 'off'}}
      - say: oups, annule ça
        expect: {switch.contacteur: {state: 'on'}}
  - id: farmhouse-fr-learn-1
    category: learn
    turns:
      - say: appelle la Yeelight la lampe dragon
      - say: allume la lampe dragon
        expect: {light.yeelight: {state: 'on'}}
        ignore: {light.yeelight: [color_mode, brightness, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: farmhouse-fr-no-action-1
    category: no-action
    say: éteins pas la grange, papa y est encore
  - id: farmhouse-fr-no-action-2
    category: no-action
    area: cuisine
    say: et là mamie me dit ouvre le portail alors que j'avais les mains pleines
  - id: farmhouse-fr-no-action-3
    category: no-action
    say: allume la pompe du puits quand le soleil se couchera
  - id: farmhouse-fr-no-action-4
    category: no-action
    area: cuisine
    say: éteins la lumière du pigeonnier
  - id: farmhouse-fr-recogniser-1
    category: recogniser
    say: Éteint les néons de la Grange.
    expect: {light.neons: {state: 'off'}}
    ignore: {light.neons: [color_mode, brightness]}
  - id: farmhouse-fr-recogniser-2
    category: recogniser
    say: Allume la pompe du puis.
    expect: {switch.pompe_puits: {state: 'on'}}
  - id: farmhouse-fr-question-1
    category: question
    say: il fait combien dans la serre
    answer: ['26', vingt-six]
  - id: farmhouse-fr-question-2
    category: question
    say: qu'est-ce qu'on a de prévu demain
    answer: [ramoneur]
  - id: farmhouse-fr-list-1
    category: list
    say: rajoute des lardons de la crème fraîche et des pommes de terre sur la liste de courses
    expect: {todo.courses: {state: '5'}}
  - id: farmhouse-fr-list-2
    category: list
    say: note du sucre en poudre sur la liste des courses
    expect: {todo.courses: {state: '3'}}
