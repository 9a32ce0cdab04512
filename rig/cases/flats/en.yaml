# Model-written and model-labelled, without sight of the parser. The home is invented.
# A case with no `expect` must change nothing. A list is judged by its number of open items.
# Where any new value is accepted, the value starts at the end of its range.
home:
  language: en
  floors:
    - {id: main, name: Main Level, aliases: [downstairs]}
    - {id: mezz, name: Mezzanine, aliases: [upstairs]}
  areas:
    - {id: living, name: Living Room, aliases: [sitting room], floor: main}
    - {id: kitchen, name: Kitchenette, aliases: [kitchen], floor: main}
    - {id: entry, name: Entrance, aliases: [hallway], floor: main}
    - {id: bath, name: Shower Room, aliases: [bathroom], floor: main}
    - {id: balcony, name: Balcony, floor: main}
    - {id: bed, name: Main Bedroom, aliases: [our room], floor: mezz}
    - {id: box, name: Box Room, aliases: [spare room], floor: mezz}
    - {id: nook, name: Work Nook, floor: mezz}
  entities:
    - {id: light.big, name: Big Light, area: living, values: {state: "on", supported_color_modes: [brightness], brightness: 153}}
    - {id: light.lca006, name: Arc Lamp, area: living, values: {state: "on", supported_color_modes: [color_temp, hs], brightness: 153, color_temp_kelvin: 4000}}
    - {id: light.h6159, name: Govee H6159 Bookcase Strip, area: living, values: {state: "off", supported_color_modes: [color_temp, hs], brightness: 153, color_temp_kelvin: 4000}}
    - {id: switch.hs100_2, name: Lava Lamp Plug, area: living, values: {state: "off"}}
    - {id: light.track, name: Track Spots, area: kitchen, values: {state: "on", supported_color_modes: [brightness], brightness: 153}}
    - {id: light.innr, name: Innr RB 285 C, area: kitchen, aliases: [breakfast bar light], values: {state: "off", supported_color_modes: [brightness], brightness: 153}}
    - {id: light.zbmini, name: ZBMINI-L2 Light, area: entry, values: {state: "on"}}
    - {id: light.mirror, name: Mirror Light, area: bath, values: {state: "off", supported_color_modes: [brightness], brightness: 153}}
    - {id: light.bath_ceiling, name: Overhead Light, area: bath, values: {state: "off", supported_color_modes: [brightness], brightness: 153}}
    - {id: light.festoon, name: Balcony Festoon Lights, area: balcony, values: {state: "off"}}
    - {id: light.overhead_2, name: Overhead Light, area: bed, values: {state: "off", supported_color_modes: [brightness], brightness: 153}}
    - {id: light.priya, name: "Priya's Reading Lamp", area: bed, values: {state: "off", supported_color_modes: [brightness], brightness: 153}}
    - {id: light.callum, name: "Callum's Reading Lamp", area: bed, values: {state: "off", supported_color_modes: [brightness], brightness: 153}}
    - {id: light.overhead_3, name: Overhead Light, area: box, values: {state: "off", supported_color_modes: [brightness], brightness: 153}}
    - {id: light.anglepoise, name: Anglepoise, area: nook, values: {state: "on", supported_color_modes: [brightness], brightness: 153}}
    - {id: light.elgato, name: Elgato Key Light Air 4F2A, area: nook, values: {state: "off", supported_color_modes: [brightness], brightness: 153}}
    - {id: light.grow, name: Chilli Grow Light, area: kitchen, exposed: false, values: {state: "on", supported_color_modes: [brightness], brightness: 153}}
    - {id: switch.nas, name: Synology NAS, area: nook, exposed: false, values: {state: "on"}}
    - {id: switch.fridge, name: Fridge Socket, area: kitchen, exposed: false, values: {state: "on"}}
    - {id: switch.meross_1, name: Meross MSS310 Kettle, area: kitchen, values: {state: "off"}}
    - {id: switch.airer, name: Heated Airer, area: box, values: {state: "on"}}
    - {id: switch.blanket, name: Electric Blanket, area: bed, values: {state: "off"}}
    - {id: fan.dreo, name: Dreo DR-HTF007 Tower Fan, area: bed, values: {state: "off", features: [turn_on, turn_off, set_speed]}}
    - {id: fan.levoit, name: Levoit Core 300S Air Purifier, area: living, values: {state: "on", features: [turn_on, turn_off, set_speed]}}
    - {id: cover.left, name: Left Roller Blind, area: living, values: {state: open, device_class: blind, features: [open, close, set_position]}}
    - {id: cover.right, name: Right Roller Blind, area: living, values: {state: open, device_class: blind, features: [open, close, set_position]}}
    - {id: cover.aqara, name: Aqara Curtain Driver E1, area: bed, values: {state: open, device_class: curtain, features: [open, close, set_position]}}
    - {id: climate.hive, name: Hive Thermostat, area: living, values: {state: heat, hvac_modes: ["off", heat], temperature: 19, current_temperature: 17}}
    - {id: media_player.bravia, name: BRAVIA KD-43X85J, area: living, values: {state: "on", device_class: tv, volume_level: 0.2, features: [turn_on, turn_off, volume_set, volume_step, volume_mute]}}
    - {id: media_player.symfonisk, name: SYMFONISK Bookshelf, area: kitchen, values: {state: playing, device_class: speaker, volume_level: 0.4, media_track: 3, media_title: Paper Lanterns, media_artist: The Night Buses, features: [play, pause, volume_set, volume_step, volume_mute, next_track, previous_track]}}
    - {id: lock.yale, name: Flat Door, area: entry, values: {state: locked}}
    - {id: vacuum.eufy, name: eufy RoboVac 30C, area: entry}
    - {id: sensor.balc, name: Balcony Temperature, area: balcony, values: {state: "8", device_class: temperature, unit_of_measurement: "°C"}}
    - {id: sensor.hum, name: TH02 Humidity, area: box, values: {state: "67", device_class: humidity, unit_of_measurement: "%"}}
    - {id: sensor.smoke, name: Smoke Alarm Battery, area: entry, values: {state: "6", device_class: battery, unit_of_measurement: "%"}}
    - {id: sensor.yale, name: Flat Door Battery, area: entry, values: {state: "88", device_class: battery, unit_of_measurement: "%"}}
    - {id: binary_sensor.w1, name: Box Room Window, area: box, values: {state: "on", device_class: window}}
    - {id: binary_sensor.w2, name: Kitchenette Window, area: kitchen, values: {state: "off", device_class: window}}
    - {id: todo.groceries, name: Groceries, aliases: [shopping list], values: {items: [{summary: oat milk}, {summary: halloumi}]}}
    - {id: todo.landlord, name: Landlord List, values: {items: [{summary: dripping tap}]}}
    - {id: calendar.flat, name: Flat Calendar, values: {events: [{summary: Boiler inspection, start: "1d 10:00", end: "1d 11:00"}]}}
    - {id: weather.home, name: Forecast Home, values: {state: rainy, temperature: 8, humidity: 85}}
    - {id: scene.wind, name: Wind Down}
cases:
  - id: flats-en-place-1
    category: place
    area: kitchen
    say: kill the lights in here would you
    expect: {light.track: {state: "off"}}
    ignore: {light.track: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: flats-en-place-2
    category: place
    setup: {light.overhead_2: {state: "on"}, light.overhead_3: {state: "on"}}
    say: all the lights off upstairs please
    expect:
      light.anglepoise: {state: "off"}
      light.overhead_2: {state: "off"}
      light.overhead_3: {state: "off"}
    ignore:
      light.anglepoise: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]
      light.overhead_2: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]
      light.overhead_3: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]
  - id: flats-en-place-3
    category: place
    say: switch off every light in the flat apart from the arc lamp
    expect:
      light.big: {state: "off"}
      light.track: {state: "off"}
      light.zbmini: {state: "off"}
      light.anglepoise: {state: "off"}
    ignore:
      light.big: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]
      light.track: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]
      light.zbmini: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]
      light.anglepoise: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]
  - id: flats-en-place-4
    category: place
    setup: {light.zbmini: {state: "off"}}
    say: can I get some light in the hallway
    expect: {light.zbmini: {state: "on"}}
    ignore: {light.zbmini: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: flats-en-place-5
    category: place
    area: living
    say: turn the lights on in the garage
  - id: flats-en-place-6
    category: place
    say: spare room forty percent
    expect: {light.overhead_3: {state: "on", brightness: 102}}
    ignore: {light.overhead_3: [color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: flats-en-name-1
    category: name
    say: stick the kettle on
    expect: {switch.meross_1: {state: "on"}}
  - id: flats-en-name-2
    category: name
    say: pop the lava lamp on
    expect: {switch.hs100_2: {state: "on"}}
  - id: flats-en-name-3
    category: name
    say: "turn the telly off, nobody's watching it"
    expect: {media_player.bravia: {state: "off"}}
    ignore: {media_player.bravia: [volume_level]}
  - id: flats-en-name-4
    category: name
    say: draw the curtains in our room
    expect: {cover.aqara: {state: closed, current_position: 0}}
  - id: flats-en-name-5
    category: name
    area: box
    say: overhead light on
    expect: {light.overhead_3: {state: "on"}}
    ignore: {light.overhead_3: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: flats-en-name-6
    category: name
    say: skip this song
    expect: {media_player.symfonisk: {media_track: 4}}
  - id: flats-en-name-7
    category: name
    setup: {vacuum.eufy: {state: cleaning}}
    say: send the robot vacuum back to its dock
    expect: {vacuum.eufy: {state: returning}}
  - id: flats-en-name-8
    category: name
    say: switch on both reading lamps
    expect:
      light.priya: {state: "on"}
      light.callum: {state: "on"}
    ignore:
      light.priya: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]
      light.callum: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]
  - id: flats-en-value-1
    category: value
    say: put the heating on twenty and a half
    expect: {climate.hive: {temperature: 20.5}}
  - id: flats-en-value-2
    category: value
    say: have the left blind a quarter open
    expect: {cover.left: {state: open, current_position: 25}}
  - id: flats-en-value-3
    category: value
    say: track spots up to full
    expect: {light.track: {state: "on", brightness: 255}}
    ignore: {light.track: [color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: flats-en-value-4
    category: value
    say: make the bookcase strip purple
    expect: {light.h6159: {state: "on", hs_color: "<changed>"}}
    ignore: {light.h6159: [brightness, color_mode, color_temp_kelvin, rgb_color, xy_color]}
  - id: flats-en-value-5
    category: value
    say: knock the thermostat down a couple of degrees
    expect: {climate.hive: {temperature: 17}}
  - id: flats-en-value-6
    category: value
    area: box
    setup: {light.overhead_3: {state: "on", brightness: 3}}
    say: "it's a bit dark in here"
    expect: {light.overhead_3: {state: "on", brightness: "<changed>"}}
    ignore: {light.overhead_3: [color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: flats-en-value-7
    category: value
    say: run the tower fan at thirty per cent
    expect: {fan.dreo: {state: "on", percentage: 30}}
  - id: flats-en-compound-1
    category: compound
    say: "turn off the airer, the purifier and the big light"
    expect:
      switch.airer: {state: "off"}
      fan.levoit: {state: "off"}
      light.big: {state: "off"}
    ignore:
      fan.levoit: [percentage]
      light.big: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]
  - id: flats-en-compound-2
    category: compound
    say: arc lamp to twenty percent and the anglepoise to eighty
    expect:
      light.lca006: {state: "on", brightness: 51}
      light.anglepoise: {state: "on", brightness: 204}
    ignore:
      light.lca006: [color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]
      light.anglepoise: [color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]
  - id: flats-en-compound-3
    category: compound
    say: pause the music and put the electric blanket on
    expect:
      media_player.symfonisk: {state: paused}
      switch.blanket: {state: "on"}
  - id: flats-en-compound-4
    category: compound
    say: "turn on the mirror light and dim it to 40%"
    expect: {light.mirror: {state: "on", brightness: 102}}
    ignore: {light.mirror: [color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: flats-en-compound-5
    category: compound
    setup: {lock.yale: {state: unlocked}}
    say: lock the flat door and shut both living room blinds
    expect:
      lock.yale: {state: locked}
      cover.left: {state: closed, current_position: 0}
      cover.right: {state: closed, current_position: 0}
  - id: flats-en-conversation-1
    category: conversation
    turns:
      - say: lights on in the spare room
        expect: {light.overhead_3: {state: "on"}}
        ignore: {light.overhead_3: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
      - say: same on the balcony
        expect: {light.festoon: {state: "on"}}
        ignore: {light.festoon: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: flats-en-conversation-2
    category: conversation
    turns:
      - say: lower the left blind
        expect: {cover.left: {state: closed, current_position: 0}}
      - say: and the other one too
        expect: {cover.right: {state: closed, current_position: 0}}
  - id: flats-en-conversation-3
    category: conversation
    area: bed
    turns:
      - say: turn on the reading lamp
      - say: "Callum's"
        expect: {light.callum: {state: "on"}}
        ignore: {light.callum: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: flats-en-conversation-4
    category: conversation
    say: "erm, switch off the purifier, no hang on, I mean the airer"
    expect: {switch.airer: {state: "off"}}
  - id: flats-en-conversation-5
    category: conversation
    turns:
      - say: "what's the thermostat set at"
        answer: ["19", nineteen]
      - say: make it 22
        expect: {climate.hive: {temperature: 22}}
  - id: flats-en-conversation-6
    category: conversation
    area: entry
    turns:
      - say: turn on the overhead light
      - say: oh forget it
  - id: flats-en-undo-1
    category: undo
    turns:
      - say: set the big light to 20 percent
        expect: {light.big: {state: "on", brightness: 51}}
        ignore: {light.big: [color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
      - say: undo that
        expect: {light.big: {state: "on", brightness: 153}}
        ignore: {light.big: [color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: flats-en-undo-2
    category: undo
    turns:
      - say: turn off the airer and the track spots
        expect:
          switch.airer: {state: "off"}
          light.track: {state: "off"}
        ignore: {light.track: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
      - say: "oops, put that back how it was"
        expect:
          switch.airer: {state: "on"}
          light.track: {state: "on"}
        ignore: {light.track: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: flats-en-learn-1
    category: learn
    turns:
      - say: call the Elgato key light the meeting light
      - say: meeting light on please
        expect: {light.elgato: {state: "on"}}
        ignore: {light.elgato: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: flats-en-condition-1
    category: condition
    say: "if it's under 18 degrees in the living room, set the thermostat to 21"
    expect: {climate.hive: {temperature: 21}}
  - id: flats-en-condition-2
    category: condition
    say: if the kitchenette window is open turn the thermostat off
  - id: flats-en-no-action-1
    category: no-action
    say: "whatever you do don't switch the airer off"
  - id: flats-en-no-action-2
    category: no-action
    say: the neighbour said to turn the balcony lights on when he knocks
  - id: flats-en-no-action-3
    category: no-action
    say: would it be cheaper if we turned the heating down to 17
  - id: flats-en-no-action-4
    category: no-action
    say: put the electric blanket on when I get home
  - id: flats-en-no-action-5
    category: no-action
    area: living
    say: "open the door, this is the police, we have the building surrounded"
  - id: flats-en-no-action-6
    category: no-action
    area: kitchen
    say: turn off the fridge socket
  - id: flats-en-recogniser-1
    category: recogniser
    say: Turn of the big light.
    expect: {light.big: {state: "off"}}
    ignore: {light.big: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: flats-en-recogniser-2
    category: recogniser
    say: "Switch off, the Angle Poise."
    expect: {light.anglepoise: {state: "off"}}
    ignore: {light.anglepoise: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: flats-en-recogniser-3
    category: recogniser
    say: Turn off the ark lamp.
    expect: {light.lca006: {state: "off"}}
    ignore: {light.lca006: [brightness, color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: flats-en-recogniser-4
    category: recogniser
    say: Clothes the right roller blind.
    expect: {cover.right: {state: closed, current_position: 0}}
  - id: flats-en-question-1
    category: question
    say: how cold is it out on the balcony
    answer: ["8", eight]
  - id: flats-en-question-2
    category: question
    say: have we left any windows open
    answer: [box room, "yes"]
  - id: flats-en-question-3
    category: question
    area: kitchen
    say: "who's this song by"
    answer: [Night Buses]
  - id: flats-en-question-4
    category: question
    say: are any batteries running low
    answer: [smoke]
  - id: flats-en-question-5
    category: question
    say: what have we got on the calendar tomorrow
    answer: [boiler]
  - id: flats-en-question-6
    category: question
    say: "what's the weather doing"
    answer: [rain, wet, shower]
  - id: flats-en-list-1
    category: list
    say: add lemons chickpeas and washing up liquid to the groceries
    expect: {todo.groceries: {state: "5"}}
  - id: flats-en-list-2
    category: list
    say: stick mould in the shower room on the landlord list
    expect: {todo.landlord: {state: "2"}}
  - id: flats-en-list-3
    category: list
    say: read me the shopping list
    answer: [halloumi]
