# Model-written and model-labelled, without sight of the parser. The home is invented.
# A case with no `expect` must change nothing. A list is judged by its number of open items.
# Where any new value is accepted, the value starts at the end of its range.
home:
  language: fr
  areas:
    - {id: sejour, name: Séjour, aliases: [salon]}
    - {id: cuisine, name: Cuisine}
    - {id: entree, name: Entrée}
    - {id: couloir, name: Couloir}
    - {id: chambre, name: Chambre parentale, aliases: [notre chambre]}
    - {id: ines, name: "Chambre d'Inès"}
    - {id: sdb, name: "Salle d'eau", aliases: [salle de bain]}
    - {id: balcon, name: Balcon}
  entities:
    - {id: light.plaf, name: Plafonnier, area: sejour, values: {state: "on", supported_color_modes: [brightness], brightness: 153}}
    - {id: light.lampadaire, name: Lampadaire Hue, area: sejour, values: {state: "on", supported_color_modes: [color_temp, hs], brightness: 153, color_temp_kelvin: 4000}}
    - {id: light.lexman, name: Lexman Ruban LED, area: sejour, values: {state: "off", supported_color_modes: [color_temp, hs], brightness: 153, color_temp_kelvin: 4000}}
    - {id: switch.konyks, name: Prise Konyks lampe champignon, area: sejour, values: {state: "off"}}
    - {id: light.susp, name: Suspension, area: cuisine, values: {state: "on", supported_color_modes: [brightness], brightness: 153}}
    - {id: light.cred, name: Réglette crédence, area: cuisine, values: {state: "off", supported_color_modes: [brightness], brightness: 153}}
    - {id: light.legrand, name: Legrand 067771, area: entree, values: {state: "on"}}
    - {id: light.appl, name: Appliques couloir, area: couloir, values: {state: "off", supported_color_modes: [brightness], brightness: 153}}
    - {id: light.plaf_2, name: Plafonnier, area: chambre, values: {state: "off", supported_color_modes: [brightness], brightness: 153}}
    - {id: light.cg, name: Chevet gauche, area: chambre, values: {state: "off", supported_color_modes: [brightness], brightness: 153}}
    - {id: light.cd, name: Chevet droit, area: chambre, values: {state: "off", supported_color_modes: [brightness], brightness: 153}}
    - {id: light.plaf_3, name: Plafonnier, area: ines, values: {state: "off", supported_color_modes: [brightness], brightness: 153}}
    - {id: light.veil, name: Veilleuse lapin, area: ines, values: {state: "on", supported_color_modes: [brightness], brightness: 153}}
    - {id: light.miroir, name: Spots miroir, area: sdb, values: {state: "off", supported_color_modes: [brightness], brightness: 153}}
    - {id: light.guir, name: Guirlande guinguette, area: balcon, values: {state: "off"}}
    - {id: switch.cumulus, name: Contacteur cumulus, area: sdb, exposed: false, values: {state: "on"}}
    - {id: switch.freebox, name: Prise Freebox, area: entree, exposed: false, values: {state: "on"}}
    - {id: light.led, name: Freebox LED, area: entree, exposed: false, values: {state: "on"}}
    - {id: switch.nodon, name: NodOn SIN-4 Cafetière, area: cuisine, values: {state: "off"}}
    - {id: switch.seche, name: Sèche-serviettes, area: sdb, values: {state: "off"}}
    - {id: fan.rowenta, name: Ventilateur Rowenta, area: chambre, values: {state: "off", features: [turn_on, turn_off, set_speed]}}
    - {id: cover.vs, name: Volet Bubendorff 1, area: sejour, values: {state: open, device_class: shutter, features: [open, close, set_position]}}
    - {id: cover.vc, name: Volet Bubendorff 2, area: chambre, values: {state: open, device_class: shutter, features: [open, close, set_position]}}
    - {id: cover.vi, name: Volet Inès, area: ines, values: {state: open, device_class: shutter, features: [open, close, set_position]}}
    - {id: climate.netatmo, name: Radiateur séjour, area: sejour, values: {state: heat, hvac_modes: ["off", heat], temperature: 19, current_temperature: 18}}
    - {id: climate.heatzy, name: Heatzy Pilote 3F, area: ines, values: {state: heat, hvac_modes: ["off", heat], temperature: 18, current_temperature: 17}}
    - {id: media_player.philips, name: Philips 50PUS8507, area: sejour, values: {state: "on", device_class: tv, volume_level: 0.2, features: [turn_on, turn_off, volume_set, volume_step, volume_mute]}}
    - {id: media_player.era, name: Enceinte Era 100, area: cuisine, values: {state: playing, device_class: speaker, volume_level: 0.4, media_track: 3, media_title: Dernier métro, media_artist: Les Concierges, features: [play, pause, volume_set, volume_step, volume_mute, next_track, previous_track]}}
    - {id: lock.porte, name: Porte palière, area: entree, values: {state: locked}}
    - {id: vacuum.roomba, name: Roomba i7, area: couloir}
    - {id: sensor.tb, name: Température balcon, area: balcon, values: {state: "11", device_class: temperature, unit_of_measurement: "°C"}}
    - {id: sensor.linky, name: Linky puissance, area: entree, values: {state: "840", device_class: power, unit_of_measurement: W}}
    - {id: binary_sensor.f1, name: Fenêtre cuisine, area: cuisine, values: {state: "on", device_class: window}}
    - {id: binary_sensor.f2, name: Fenêtre séjour, area: sejour, values: {state: "off", device_class: window}}
    - {id: todo.courses, name: Liste de courses, values: {items: [{summary: comté}, {summary: lentilles}]}}
    - {id: calendar.agenda, name: Agenda, values: {events: [{summary: Réunion de copropriété, start: "1d 10:00", end: "1d 11:00"}]}}
    - {id: weather.mf, name: Météo-France, values: {state: sunny, temperature: 11}}
cases:
  - id: flats-fr-place-1
    category: place
    area: couloir
    say: "tu peux allumer ici s'il te plaît"
    expect: {light.appl: {state: "on"}}
    ignore: {light.appl: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: flats-fr-place-2
    category: place
    say: éteins toutes les lumières sauf la veilleuse
    expect:
      light.plaf: {state: "off"}
      light.lampadaire: {state: "off"}
      light.susp: {state: "off"}
      light.legrand: {state: "off"}
    ignore:
      light.plaf: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]
      light.lampadaire: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]
      light.susp: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]
      light.legrand: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]
  - id: flats-fr-place-3
    category: place
    area: entree
    say: allume la lumière de la cave
  - id: flats-fr-name-1
    category: name
    say: allume la lampe champignon
    expect: {switch.konyks: {state: "on"}}
  - id: flats-fr-name-2
    category: name
    say: coupe la télé
    expect: {media_player.philips: {state: "off"}}
    ignore: {media_player.philips: [volume_level]}
  - id: flats-fr-name-3
    category: name
    say: "lance l'aspirateur"
    expect: {vacuum.roomba: {state: cleaning}}
  - id: flats-fr-value-1
    category: value
    say: "mets le chauffage à dix-neuf et demi dans la chambre d'Inès"
    expect: {climate.heatzy: {temperature: 19.5}}
  - id: flats-fr-value-2
    category: value
    say: descends le volet du salon à moitié
    expect: {cover.vs: {state: open, current_position: 50}}
  - id: flats-fr-value-3
    category: value
    area: cuisine
    setup: {media_player.era: {volume_level: 1.0}}
    say: moins fort la musique
    expect: {media_player.era: {volume_level: "<changed>"}}
  - id: flats-fr-compound-1
    category: compound
    say: ferme tous les volets et allume le sèche-serviettes
    expect:
      cover.vs: {state: closed, current_position: 0}
      cover.vc: {state: closed, current_position: 0}
      cover.vi: {state: closed, current_position: 0}
      switch.seche: {state: "on"}
  - id: flats-fr-compound-2
    category: compound
    say: mets la suspension à quatre-vingts pour cent et le lampadaire à vingt
    expect:
      light.susp: {state: "on", brightness: 204}
      light.lampadaire: {state: "on", brightness: 51}
    ignore:
      light.susp: [color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]
      light.lampadaire: [color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]
  - id: flats-fr-conversation-1
    category: conversation
    turns:
      - say: allume le chevet gauche
        expect: {light.cg: {state: "on"}}
        ignore: {light.cg: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
      - say: le droit aussi
        expect: {light.cd: {state: "on"}}
        ignore: {light.cd: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
      - say: "mets-le à 20 %"
        expect: {light.cd: {state: "on", brightness: 51}}
        ignore: {light.cd: [color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: flats-fr-conversation-2
    category: conversation
    say: "euh allume le couloir, non pardon, le balcon"
    expect: {light.guir: {state: "on"}}
    ignore: {light.guir: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: flats-fr-conversation-3
    category: conversation
    setup: {light.plaf: {state: "off"}}
    turns:
      - say: allume le plafonnier
      - say: "celui de la chambre d'Inès"
        expect: {light.plaf_3: {state: "on"}}
        ignore: {light.plaf_3: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: flats-fr-undo-1
    category: undo
    turns:
      - say: ferme le volet de notre chambre
        expect: {cover.vc: {state: closed, current_position: 0}}
      - say: annule ce que tu viens de faire
        expect: {cover.vc: {state: open, current_position: 100}}
  - id: flats-fr-learn-1
    category: learn
    turns:
      - say: appelle le ruban LED la lumière apéro
      - say: allume la lumière apéro
        expect: {light.lexman: {state: "on"}}
        ignore: {light.lexman: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: flats-fr-no-action-1
    category: no-action
    say: éteins pas la veilleuse hein
  - id: flats-fr-no-action-2
    category: no-action
    area: sejour
    say: "et là le gardien me dit fermez vos volets, ils vont ravaler la façade"
  - id: flats-fr-no-action-3
    category: no-action
    say: allume la cafetière quand je me lève
  - id: flats-fr-recogniser-1
    category: recogniser
    say: "Éteint le lampe à d'air."
    expect: {light.lampadaire: {state: "off"}}
    ignore: {light.lampadaire: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: flats-fr-recogniser-2
    category: recogniser
    say: "Allume, le sèche serviette."
    expect: {switch.seche: {state: "on"}}
  - id: flats-fr-question-1
    category: question
    say: il fait combien sur le balcon
    answer: ["11", onze]
  - id: flats-fr-question-2
    category: question
    area: cuisine
    say: "c'est quoi le morceau qui passe"
    answer: [Dernier métro]
  - id: flats-fr-question-3
    category: question
    say: est-ce que la fenêtre de la cuisine est restée ouverte
    answer: [oui, est ouvert]
  - id: flats-fr-list-1
    category: list
    say: "rajoute des œufs, du beurre et des pommes de terre sur la liste de courses"
    expect: {todo.courses: {state: "5"}}
  - id: flats-fr-list-2
    category: list
    say: "qu'est-ce qu'il y a sur la liste de courses"
    answer: [lentilles]
