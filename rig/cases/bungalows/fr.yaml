# Model-written and model-labelled, without sight of the parser. The home is invented.
# A list is judged by its number of items only. A relative change starts at the end of its range where it can.
home:
  language: fr
  floors:
    - {id: pp, name: "Plain-pied"}
    - {id: ext, name: "Extérieur", aliases: [dehors]}
  areas:
    - {id: sejour, name: "Séjour", floor: pp, aliases: [salon]}
    - {id: cuisine, name: "Cuisine", floor: pp}
    - {id: chambre, name: "Chambre", floor: pp}
    - {id: amis, name: "Chambre d'amis", floor: pp, aliases: ["chambre des petits"]}
    - {id: eau, name: "Salle d'eau", floor: pp, aliases: ["salle de bain"]}
    - {id: couloir, name: "Couloir", floor: pp}
    - {id: veranda, name: "Véranda", floor: pp}
    - {id: cellier, name: "Cellier", floor: pp}
    - {id: jardin, name: "Jardin", floor: ext}
    - {id: perron, name: "Perron", floor: ext}
  entities:
    - {id: light.lustre, name: "Lustre", area: sejour, values: {state: "on", supported_color_modes: [brightness], brightness: 166}}
    - {id: light.liseuse, name: "Liseuse fauteuil", area: sejour, values: {state: "on", supported_color_modes: [brightness], brightness: 166}}
    - {id: light.lexman, name: "Lexman ruban ENKI 2", area: sejour, values: {state: "off", supported_color_modes: [color_temp, hs], brightness: 166, color_temp_kelvin: 4000}}
    - {id: light.plaf_1, name: "Plafonnier", area: cuisine, values: {state: "on", supported_color_modes: [brightness], brightness: 166}}
    - {id: light.evier, name: "Réglette évier", area: cuisine, values: {state: "on", supported_color_modes: [brightness], brightness: 166}}
    - {id: light.plaf_2, name: "Plafonnier", area: chambre, values: {state: "off", supported_color_modes: [brightness], brightness: 166}}
    - {id: light.plaf_3, name: "Plafonnier", area: amis, values: {state: "off", supported_color_modes: [brightness], brightness: 166}}
    - {id: light.odette, name: "Lampe de chevet Odette", area: chambre, values: {state: "off", supported_color_modes: [brightness], brightness: 166}}
    - {id: light.marcel, name: "Lampe de chevet Marcel", area: chambre, values: {state: "off", supported_color_modes: [brightness], brightness: 166}}
    - {id: light.miroir, name: "Applique miroir", area: eau, values: {state: "off", supported_color_modes: [brightness], brightness: 166}}
    - {id: light.legrand, name: "Legrand 067771", area: couloir, values: {state: "on", supported_color_modes: [brightness], brightness: 166}}
    - {id: light.awox, name: "AwoX SmartLIGHT C9", area: veranda, values: {state: "off", supported_color_modes: [color_temp, hs], brightness: 166, color_temp_kelvin: 4000}}
    - {id: light.hublot, name: "hublot cellier", area: cellier, values: {state: "off"}}
    - {id: light.bornes, name: "Bornes allée", area: jardin, values: {state: "on"}}
    - {id: light.lanterne, name: "Lanterne", area: perron, values: {state: "on"}}
    - {id: switch.piano, name: "Prise lampe du piano", area: sejour, values: {state: "off"}}
    - {id: switch.cafetiere, name: "NodOn Cafetière", area: cuisine, values: {state: "off"}}
    - {id: switch.couverture, name: "Couverture chauffante", area: chambre, values: {state: "off"}}
    - {id: switch.bassin, name: "Pompe du bassin", area: jardin, values: {state: "on"}}
    - {id: switch.tele_assist, name: "Téléassistance", area: couloir, exposed: false, values: {state: "on"}}
    - {id: switch.congel, name: "Congélateur", area: cellier, exposed: false, values: {state: "on"}}
    - {id: cover.baie, name: "Volet baie vitrée", area: sejour, values: {state: open, device_class: shutter, features: [open, close, set_position]}}
    - {id: cover.oximo, name: "Oximo io 3", area: chambre, values: {state: open, device_class: shutter, features: [open, close, set_position]}}
    - {id: cover.v_cuisine, name: "Volet cuisine", area: cuisine, values: {state: closed, device_class: shutter, features: [open, close, set_position]}}
    - {id: climate.netatmo, name: "Thermostat Netatmo", area: sejour, aliases: [chauffage], values: {state: heat, hvac_modes: ["off", heat], temperature: 20, current_temperature: 18}}
    - {id: climate.atlantic, name: "Radiateur Atlantic", area: amis, values: {state: heat, hvac_modes: ["off", heat], temperature: 16, current_temperature: 15}}
    - {id: fan.ventilo, name: "Ventilateur Rowenta", area: veranda, values: {state: "off", features: [turn_on, turn_off, set_speed]}}
    - {id: media_player.tv, name: "Téléviseur Thomson", area: sejour, values: {state: "on", device_class: tv, volume_level: 0.3, features: [turn_on, turn_off, volume_set, volume_step, volume_mute]}}
    - {id: media_player.poste, name: "Radio Sangean", area: cuisine, values: {state: playing, device_class: speaker, volume_level: 0.4, media_title: "La Montagne", media_artist: "Jean Ferrat", media_track: 3, features: [play, pause, next_track, previous_track, volume_set, volume_step, volume_mute]}}
    - {id: lock.porte, name: "Porte d'entrée", area: couloir, values: {state: unlocked}}
    - {id: vacuum.roomba, name: "Roomba 698", area: cellier}
    - {id: sensor.temp, name: "Module additionnel Température", area: veranda, values: {state: "23", device_class: temperature, unit_of_measurement: "°C"}}
    - {id: binary_sensor.fen, name: "Fenêtre cellier", area: cellier, values: {state: "on", device_class: window}}
    - {id: weather.mf, name: "Météo-France", values: {state: rainy, temperature: 12}}
    - {id: todo.courses, name: "Liste de courses", values: {items: [{summary: biscottes}, {summary: "chicorée"}]}}
    - {id: calendar.agenda, name: "Agenda", values: {events: [{summary: "Cardiologue", start: "1d 10:30", end: "1d 11:30"}]}}
cases:
  - id: bungalows-fr-place-1
    category: place
    area: cuisine
    say: "tu peux m'éteindre les lumières ici s'il te plaît"
    expect: {light.plaf_1: {state: "off"}, light.evier: {state: "off"}}
    ignore: {light.plaf_1: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color], light.evier: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: bungalows-fr-place-2
    category: place
    say: "éteins toutes les lumières sauf celle du couloir"
    expect: {light.lustre: {state: "off"}, light.liseuse: {state: "off"}, light.plaf_1: {state: "off"}, light.evier: {state: "off"}, light.bornes: {state: "off"}, light.lanterne: {state: "off"}}
    ignore: {light.lustre: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color], light.liseuse: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color], light.plaf_1: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color], light.evier: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color], light.bornes: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color], light.lanterne: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: bungalows-fr-place-3
    category: place
    area: couloir
    say: "allume la lumière au grenier"
  - id: bungalows-fr-name-1
    category: name
    say: "allume-moi la lampe du piano"
    expect: {switch.piano: {state: "on"}}
  - id: bungalows-fr-name-2
    category: name
    say: "coupe la télé"
    expect: {media_player.tv: {state: "off"}}
    ignore: {media_player.tv: [volume_level]}
  - id: bungalows-fr-name-3
    category: name
    say: "allume le plafonnier dans la chambre des petits"
    expect: {light.plaf_3: {state: "on"}}
    ignore: {light.plaf_3: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: bungalows-fr-value-1
    category: value
    say: "descends le volet du salon à moitié"
    expect: {cover.baie: {state: open, current_position: 50}}
  - id: bungalows-fr-value-2
    category: value
    say: "règle le thermostat sur vingt et un degrés et demi"
    expect: {climate.netatmo: {temperature: 21.5}}
  - id: bungalows-fr-value-3
    category: value
    area: cellier
    say: "on n'y voit rien ici"
    expect: {light.hublot: {state: "on"}}
    ignore: {light.hublot: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: bungalows-fr-several-1
    category: several
    say: "ouvre le volet de la cuisine et mets la cafetière en route"
    expect: {cover.v_cuisine: {state: open, current_position: 100}, switch.cafetiere: {state: "on"}}
  - id: bungalows-fr-several-2
    category: several
    say: "mets le lustre à vingt pour cent et la liseuse à quatre-vingts"
    expect: {light.lustre: {state: "on", brightness: 51}, light.liseuse: {state: "on", brightness: 204}}
    ignore: {light.lustre: [color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color], light.liseuse: [color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: bungalows-fr-conversation-1
    category: conversation
    area: chambre
    turns:
      - say: "allume la lampe de chevet"
      - say: "celle d'Odette"
        expect: {light.odette: {state: "on"}}
        ignore: {light.odette: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: bungalows-fr-conversation-2
    category: conversation
    turns:
      - say: "est-ce que la pompe du bassin tourne"
        answer: [oui, "allumé", marche, "activé"]
      - say: "bon, arrête-la"
        expect: {switch.bassin: {state: "off"}}
  - id: bungalows-fr-conversation-3
    category: conversation
    say: "euh allume dans le cellier, non pardon, dans la véranda"
    expect: {light.awox: {state: "on"}}
    ignore: {light.awox: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: bungalows-fr-undo-1
    category: undo
    turns:
      - say: "monte le radiateur de la chambre d'amis de trois degrés"
        expect: {climate.atlantic: {temperature: 19}}
      - say: "finalement annule ça"
        expect: {climate.atlantic: {temperature: 16}}
  - id: bungalows-fr-learn-1
    category: learn
    turns:
      - say: "appelle le ruban Lexman le vaisselier"
      - say: "allume le vaisselier"
        expect: {light.lexman: {state: "on"}}
        ignore: {light.lexman: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: bungalows-fr-no-action-1
    category: no-action
    say: "éteins pas la lanterne, Marcel est encore dehors"
  - id: bungalows-fr-no-action-2
    category: no-action
    area: sejour
    say: "la voisine m'a dit ferme tes volets avec tous ces cambriolages"
  - id: bungalows-fr-no-action-3
    category: no-action
    say: "allume la couverture chauffante quand on ira se coucher"
  - id: bungalows-fr-no-action-4
    category: no-action
    say: "coupe le congélateur"
  - id: bungalows-fr-condition-1
    category: condition
    say: "s'il fait plus de trente degrés dans la véranda, allume le ventilateur"
  - id: bungalows-fr-recogniser-1
    category: recogniser
    say: "Étain le lustre."
    expect: {light.lustre: {state: "off"}}
    ignore: {light.lustre: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: bungalows-fr-recogniser-2
    category: recogniser
    say: "Fermer le volley de la chambre."
    expect: {cover.oximo: {state: closed, current_position: 0}}
  - id: bungalows-fr-question-1
    category: question
    say: "il fait combien dans la véranda"
    answer: ["23", vingt-trois]
  - id: bungalows-fr-question-2
    category: question
    say: "qu'est-ce qu'il y a sur la liste des courses"
    answer: [biscottes]
  - id: bungalows-fr-list-1
    category: list
    say: "rajoute des poireaux du beurre et des pommes de terre sur la liste de courses"
    expect: {todo.courses: {state: "5"}}
