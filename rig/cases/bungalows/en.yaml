# Model-written and model-labelled, without sight of the parser. The home is invented.
# A list is judged by its number of items only. A relative change starts at the end of its range where it can.
home:
  language: en
  floors:
    - {id: house, name: "Bungalow", aliases: [indoors]}
    - {id: out, name: "Outside", aliases: [outdoors]}
  areas:
    - {id: sitting, name: "Sitting Room", floor: house}
    - {id: kitchen, name: "Kitchen", floor: house}
    - {id: bed, name: "Main Bedroom", floor: house, aliases: ["our room"]}
    - {id: spare, name: "Spare Room", floor: house, aliases: ["guest room"]}
    - {id: sun, name: "Conservatory", floor: house, aliases: ["sun room"]}
    - {id: wet, name: "Wet Room", floor: house, aliases: [bathroom]}
    - {id: passage, name: "Passage", floor: house, aliases: [corridor]}
    - {id: porch, name: "Porch", floor: out}
    - {id: garden, name: "Back Garden", floor: out}
    - {id: shed, name: "Shed", floor: out, aliases: [workshop]}
  entities:
    - {id: light.big, name: "Big Light", area: sitting, values: {state: "on", supported_color_modes: [brightness], brightness: 166}}
    - {id: light.standard, name: "Standard Lamp", area: sitting, values: {state: "on", supported_color_modes: [color_temp, hs], brightness: 166, color_temp_kelvin: 4000}}
    - {id: light.cabinet, name: "Lepro LED Strip 5F2A", area: sitting, values: {state: "off", supported_color_modes: [color_temp, hs], brightness: 166, color_temp_kelvin: 4000}}
    - {id: light.kitchen_main, name: "Kitchen Striplight", area: kitchen, values: {state: "on"}}
    - {id: light.larder, name: "larder light NEW", area: kitchen, values: {state: "off"}}
    - {id: light.main_1, name: "Main Light", area: bed, values: {state: "off", supported_color_modes: [brightness], brightness: 166}}
    - {id: light.main_2, name: "Main Light", area: spare, values: {state: "off", supported_color_modes: [brightness], brightness: 166}}
    - {id: light.maureen, name: "Maureen's Reading Lamp", area: bed, values: {state: "off", supported_color_modes: [brightness], brightness: 166}}
    - {id: light.derek, name: "Derek's Reading Lamp", area: bed, values: {state: "off", supported_color_modes: [brightness], brightness: 166}}
    - {id: light.innr, name: "Innr RB 285 C", area: sun, values: {state: "off", supported_color_modes: [color_temp, hs], brightness: 166, color_temp_kelvin: 4000}}
    - {id: light.wet_room, name: "Wet Room Spots", area: wet, values: {state: "off", supported_color_modes: [brightness], brightness: 166}}
    - {id: light.passage, name: "Passage Light", area: passage, values: {state: "on", supported_color_modes: [brightness], brightness: 166}}
    - {id: light.lantern, name: "Porch Lantern", area: porch, values: {state: "on"}}
    - {id: light.path, name: "Path Bollards", area: garden, values: {state: "on"}}
    - {id: light.bench, name: "Workbench Light", area: shed, values: {state: "off"}}
    - {id: switch.tiffany, name: "Tiffany Lamp Plug", area: sitting, values: {state: "off"}}
    - {id: switch.blanket, name: "Electric Blanket", area: bed, values: {state: "off"}}
    - {id: switch.meross, name: "Meross MSS210 Kettle", area: kitchen, values: {state: "off"}}
    - {id: switch.fountain, name: "Water Feature", area: garden, values: {state: "on"}}
    - {id: switch.propagator, name: "propagator (do not unplug)", area: sun, values: {state: "on"}}
    - {id: switch.spare_fan, name: "Pedestal Fan Socket", area: spare, values: {state: "off"}}
    - {id: switch.cpap, name: "CPAP Machine", area: bed, exposed: false, values: {state: "on"}}
    - {id: switch.scooter, name: "Mobility Scooter Charger", area: shed, exposed: false, values: {state: "on"}}
    - {id: cover.curtains, name: "Bay Curtains", area: sitting, values: {state: open, device_class: curtain, features: [open, close, set_position]}}
    - {id: cover.left, name: "Left Roof Blind", area: sun, values: {state: open, device_class: blind, features: [open, close, set_position]}}
    - {id: cover.right, name: "Right Roof Blind", area: sun, values: {state: open, device_class: blind, features: [open, close, set_position]}}
    - {id: cover.somfy, name: "Somfy Roll Up 28", area: bed, values: {state: closed, device_class: blind, features: [open, close, set_position]}}
    - {id: climate.hive, name: "Hive Thermostat", area: sitting, aliases: [heating], values: {state: heat, hvac_modes: ["off", heat], temperature: 20, current_temperature: 18}}
    - {id: climate.trv, name: "Wiser iTRV 03", area: spare, values: {state: heat, hvac_modes: ["off", heat], temperature: 15, current_temperature: 14}}
    - {id: fan.ceiling_fan, name: "Hunter Ceiling Fan", area: sun, values: {state: "off", features: [turn_on, turn_off, set_speed]}}
    - {id: media_player.tv, name: "Panasonic TX-43 TV", area: sitting, values: {state: "on", device_class: tv, volume_level: 0.3, features: [turn_on, turn_off, volume_set, volume_step, volume_mute]}}
    - {id: media_player.roberts, name: "Roberts Radio", area: kitchen, values: {state: playing, device_class: speaker, volume_level: 0.4, media_title: "Moon River", media_artist: "Andy Williams", media_track: 3, features: [play, pause, next_track, previous_track, volume_set, volume_step, volume_mute]}}
    - {id: lock.yale, name: "Front Door Yale", area: porch, values: {state: unlocked}}
    - {id: vacuum.eufy, name: "eufy RoboVac 30C", area: passage}
    - {id: sensor.sun_temp, name: "SNZB-02 Temperature", area: sun, values: {state: "27", device_class: temperature, unit_of_measurement: "°C"}}
    - {id: sensor.bell_batt, name: "Doorbell Battery", area: porch, values: {state: "8", device_class: battery, unit_of_measurement: "%"}}
    - {id: sensor.smoke_batt, name: "Smoke Alarm Battery", area: passage, values: {state: "91", device_class: battery, unit_of_measurement: "%"}}
    - {id: binary_sensor.french, name: "French Doors", area: sun, values: {state: "off", device_class: door}}
    - {id: binary_sensor.kitchen_window, name: "Kitchen Window", area: kitchen, values: {state: "on", device_class: window}}
    - {id: weather.met, name: "Met Office", values: {state: rainy, temperature: 11, humidity: 88}}
    - {id: todo.shopping, name: "Shopping List", values: {items: [{summary: marmalade}, {summary: "custard creams"}]}}
    - {id: todo.jobs, name: "Garden Jobs", values: {items: [{summary: "prune the roses"}, {summary: "sow the beans"}]}}
    - {id: calendar.diary, name: "Our Diary", values: {events: [{summary: "Chiropodist", start: "1d 10:30", end: "1d 11:30"}]}}
    - {id: scene.evening, name: "Cosy Evening", area: sitting}
cases:
  - id: bungalows-en-place-1
    category: place
    area: bed
    say: "Could we have the lights on in here, please?"
    expect: {light.main_1: {state: "on"}, light.maureen: {state: "on"}, light.derek: {state: "on"}}
    ignore: {light.main_1: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color], light.maureen: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color], light.derek: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: bungalows-en-place-2
    category: place
    say: "put all the outside lights out"
    expect: {light.lantern: {state: "off"}, light.path: {state: "off"}}
    ignore: {light.lantern: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color], light.path: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: bungalows-en-place-3
    category: place
    say: "switch the lights off everywhere apart from the passage"
    expect: {light.big: {state: "off"}, light.standard: {state: "off"}, light.kitchen_main: {state: "off"}, light.lantern: {state: "off"}, light.path: {state: "off"}}
    ignore: {light.big: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color], light.standard: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color], light.kitchen_main: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color], light.lantern: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color], light.path: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: bungalows-en-place-4
    category: place
    say: "pop the light on in the workshop"
    expect: {light.bench: {state: "on"}}
    ignore: {light.bench: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: bungalows-en-place-5
    category: place
    area: kitchen
    say: "put the lights on in the cellar"
  - id: bungalows-en-place-6
    category: place
    say: "guest room 40 percent"
    expect: {light.main_2: {state: "on", brightness: 102}}
    ignore: {light.main_2: [color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: bungalows-en-name-1
    category: name
    say: "put the Tiffany lamp on"
    expect: {switch.tiffany: {state: "on"}}
  - id: bungalows-en-name-2
    category: name
    say: "stick the kettle on, would you"
    expect: {switch.meross: {state: "on"}}
  - id: bungalows-en-name-3
    category: name
    say: "turn the television off, we've finished with it"
    expect: {media_player.tv: {state: "off"}}
    ignore: {media_player.tv: [volume_level]}
  - id: bungalows-en-name-4
    category: name
    area: sitting
    say: "draw the curtains"
    expect: {cover.curtains: {state: closed, current_position: 0}}
  - id: bungalows-en-name-5
    category: name
    say: "raise the blind in our room"
    expect: {cover.somfy: {state: open, current_position: 100}}
  - id: bungalows-en-name-6
    category: name
    area: spare
    say: "main light on please"
    expect: {light.main_2: {state: "on"}}
    ignore: {light.main_2: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: bungalows-en-name-7
    category: name
    say: "skip this song"
    expect: {media_player.roberts: {media_track: 4}}
  - id: bungalows-en-name-8
    category: name
    setup: {vacuum.eufy: {state: cleaning}}
    say: "send the robovac back to its base"
    expect: {vacuum.eufy: {state: returning}}
  - id: bungalows-en-value-1
    category: value
    say: "put the heating up to twenty-one and a half"
    expect: {climate.hive: {temperature: 21.5}}
  - id: bungalows-en-value-2
    category: value
    say: "Derek's lamp on full, please"
    expect: {light.derek: {state: "on", brightness: 255}}
    ignore: {light.derek: [color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: bungalows-en-value-3
    category: value
    say: "have the left roof blind halfway down"
    expect: {cover.left: {state: open, current_position: 50}}
  - id: bungalows-en-value-4
    category: value
    say: "knock the spare room radiator down three degrees"
    expect: {climate.trv: {temperature: 12}}
  - id: bungalows-en-value-5
    category: value
    setup: {media_player.roberts: {volume_level: 0.0}}
    say: "I can't hear the radio, turn it up"
    expect: {media_player.roberts: {volume_level: "<changed>"}}
  - id: bungalows-en-value-6
    category: value
    area: wet
    say: "it's a bit gloomy in here"
    expect: {light.wet_room: {state: "on"}}
    ignore: {light.wet_room: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: bungalows-en-value-7
    category: value
    say: "change the standard lamp to a warm white"
    expect: {light.standard: {color_temp_kelvin: "<changed>"}}
    ignore: {light.standard: [brightness, color_mode, hs_color, rgb_color, xy_color]}
  - id: bungalows-en-several-1
    category: several
    say: "lock the front door and put the porch lantern out"
    expect: {lock.yale: {state: locked}, light.lantern: {state: "off"}}
    ignore: {light.lantern: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: bungalows-en-several-2
    category: several
    say: "switch on the electric blanket and Maureen's reading lamp"
    expect: {switch.blanket: {state: "on"}, light.maureen: {state: "on"}}
    ignore: {light.maureen: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: bungalows-en-several-3
    category: several
    say: "big light to twenty percent and the standard lamp to eighty"
    expect: {light.big: {state: "on", brightness: 51}, light.standard: {state: "on", brightness: 204}}
    ignore: {light.big: [color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color], light.standard: [color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: bungalows-en-several-4
    category: several
    say: "start the conservatory fan and set it to 60 percent"
    expect: {fan.ceiling_fan: {state: "on", percentage: 60}}
  - id: bungalows-en-several-5
    category: several
    area: sitting
    say: "telly off, curtains shut and heating down to sixteen"
    expect: {media_player.tv: {state: "off"}, cover.curtains: {state: closed, current_position: 0}, climate.hive: {temperature: 16}}
    ignore: {media_player.tv: [volume_level]}
  - id: bungalows-en-conversation-1
    category: conversation
    turns:
      - say: "is the water feature still running"
        answer: ["yes", "is on", running]
      - say: "well switch it off then"
        expect: {switch.fountain: {state: "off"}}
  - id: bungalows-en-conversation-2
    category: conversation
    turns:
      - say: "turn the passage light off"
        expect: {light.passage: {state: "off"}}
        ignore: {light.passage: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
      - say: "and the kitchen as well"
        expect: {light.kitchen_main: {state: "off"}}
        ignore: {light.kitchen_main: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: bungalows-en-conversation-3
    category: conversation
    area: bed
    turns:
      - say: "put the reading lamp on"
      - say: "Maureen's"
        expect: {light.maureen: {state: "on"}}
        ignore: {light.maureen: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: bungalows-en-conversation-4
    category: conversation
    turns:
      - say: "close the left roof blind"
        expect: {cover.left: {state: closed, current_position: 0}}
      - say: "no, the other one"
        expect: {cover.right: {state: closed, current_position: 0}}
        ignore: {cover.left: [state, current_position, is_closed]}
  - id: bungalows-en-conversation-5
    category: conversation
    say: "er, put the light on in the spare room, I mean the wet room"
    expect: {light.wet_room: {state: "on"}}
    ignore: {light.wet_room: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: bungalows-en-conversation-6
    category: conversation
    setup: {light.big: {state: "on", brightness: 255}}
    turns:
      - say: "turn the big light down a touch"
        expect: {light.big: {brightness: "<changed>"}}
        ignore: {light.big: [color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
      - say: "bit more"
        expect: {light.big: {brightness: "<changed>"}}
        ignore: {light.big: [color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: bungalows-en-undo-1
    category: undo
    turns:
      - say: "set the thermostat to 25"
        expect: {climate.hive: {temperature: 25}}
      - say: "oh dear, undo that"
        expect: {climate.hive: {temperature: 20}}
  - id: bungalows-en-undo-2
    category: undo
    turns:
      - say: "sitting room lights off"
        expect: {light.big: {state: "off"}, light.standard: {state: "off"}}
        ignore: {light.big: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color], light.standard: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
      - say: "put that back how it was"
        expect: {light.big: {state: "on"}, light.standard: {state: "on"}}
        ignore: {light.big: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color], light.standard: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: bungalows-en-learn-1
    category: learn
    turns:
      - say: "call the Lepro strip the china cabinet"
      - say: "turn on the china cabinet"
        expect: {light.cabinet: {state: "on"}}
        ignore: {light.cabinet: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: bungalows-en-learn-2
    category: learn
    turns:
      - say: "from now on the workbench light is called the lathe lamp"
      - say: "lathe lamp on"
        expect: {light.bench: {state: "on"}}
        ignore: {light.bench: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
      - say: "forget the name lathe lamp"
  - id: bungalows-en-no-action-1
    category: no-action
    say: "whatever you do don't switch the propagator off"
  - id: bungalows-en-no-action-2
    category: no-action
    area: bed
    say: "Jean says she turns her electric blanket on straight after tea"
  - id: bungalows-en-no-action-3
    category: no-action
    say: "suppose we set the heating to 24, would that cost a fortune"
  - id: bungalows-en-no-action-4
    category: no-action
    say: "put the porch lantern off when Derek gets back from bowls"
  - id: bungalows-en-no-action-5
    category: no-action
    say: "turn the CPAP machine off"
  - id: bungalows-en-no-action-6
    category: no-action
    area: sitting
    say: "now turn the heat down low and leave your sauce to simmer, join us after the break"
  - id: bungalows-en-condition-1
    category: condition
    say: "if it's over 25 in the conservatory, put the ceiling fan on"
    expect: {fan.ceiling_fan: {state: "on"}}
    ignore: {fan.ceiling_fan: [percentage]}
  - id: bungalows-en-condition-2
    category: condition
    say: "if the French doors are open turn the heating off"
  - id: bungalows-en-recogniser-1
    category: recogniser
    say: "Turn of the water feature."
    expect: {switch.fountain: {state: "off"}}
  - id: bungalows-en-recogniser-2
    category: recogniser
    say: "Switch on, the Work Bench light."
    expect: {light.bench: {state: "on"}}
    ignore: {light.bench: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: bungalows-en-recogniser-3
    category: recogniser
    say: "Clothes the bay curtains."
    expect: {cover.curtains: {state: closed, current_position: 0}}
  - id: bungalows-en-question-1
    category: question
    say: "what's the temperature like in the sun room"
    answer: ["27", twenty-seven]
  - id: bungalows-en-question-2
    category: question
    say: "have we left any windows open"
    answer: [kitchen, "yes"]
  - id: bungalows-en-question-3
    category: question
    say: "do any of the batteries need changing"
    answer: [doorbell]
  - id: bungalows-en-question-4
    category: question
    say: "what have we got on tomorrow"
    answer: [chiropodist]
  - id: bungalows-en-question-5
    category: question
    area: kitchen
    say: "what's this that's playing"
    answer: ["moon river", "andy williams"]
  - id: bungalows-en-question-6
    category: question
    say: "what's the weather doing"
    answer: [rain, "11"]
  - id: bungalows-en-list-1
    category: list
    say: "put prunes crumpets and corned beef on the shopping list"
    expect: {todo.shopping: {state: "5"}}
  - id: bungalows-en-list-2
    category: list
    say: "add steak and kidney pie to the shopping"
    expect: {todo.shopping: {state: "3"}}
  - id: bungalows-en-list-3
    category: list
    say: "jot down creosote the trellis on the garden jobs list"
    expect: {todo.jobs: {state: "3"}}
