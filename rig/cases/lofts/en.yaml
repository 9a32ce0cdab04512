# Model-written and model-labelled, without sight of the parser.
home:
  language: en
  floors:
    - {id: street, name: Street Level, aliases: [ground floor]}
    - {id: main, name: Main Floor}
    - {id: mezz, name: Mezzanine, aliases: [upstairs]}
  areas:
    - {id: garage, name: Garage, floor: street}
    - {id: workshop, name: Workshop, floor: street}
    - {id: entry, name: Entryway, floor: street, aliases: [hall]}
    - {id: living, name: Living Room, floor: main, aliases: [lounge]}
    - {id: kitchen, name: Kitchen, floor: main}
    - {id: bath, name: Bathroom, floor: main}
    - {id: bed, name: Bedroom, floor: mezz}
    - {id: office, name: Office Nook, floor: mezz, aliases: [office]}
    - {id: terrace, name: Roof Terrace, aliases: [terrace]}
  entities:
    - {id: light.garage, name: Garage Tubes, area: garage, values: {state: 'off', supported_color_modes: [onoff]}}
    - {id: light.bench, name: Workbench LED, area: workshop, aliases: [bench light], values: {state: 'on', supported_color_modes: [brightness], brightness: 180}}
    - {id: light.shop, name: Workshop overhead, area: workshop, values: {state: 'on', supported_color_modes: [onoff]}}
    - {id: light.entry, name: Entry Bulkhead, area: entry, values: {state: 'off', supported_color_modes: [onoff]}}
    - {id: light.track, name: Track Lights, area: living, values: {state: 'on', supported_color_modes: [brightness], brightness: 180}}
    - {id: light.tripod, name: Tripod Lamp, area: living, values: {state: 'on', supported_color_modes: [color_temp], brightness: 180, color_temp_kelvin: 4000}}
    - {id: light.brick, name: Brick Wall Strip, area: living, values: {state: 'off', supported_color_modes: [rgb], brightness: 180, rgb_color: [255, 200, 140]}}
    - {id: light.island, name: Island Pendants, area: kitchen, values: {state: 'on', supported_color_modes: [brightness], brightness: 180}}
    - {id: light.cabinet, name: Under-cabinet lights, area: kitchen, values: {state: 'off', supported_color_modes: [brightness], brightness: 180}}
    - {id: light.bath, name: Bathroom Spots, area: bath, values: {state: 'off', supported_color_modes: [brightness], brightness: 180}}
    - {id: light.priya, name: Priya's Lamp, area: bed, values: {state: 'on', supported_color_modes: [brightness], brightness: 180}}
    - {id: light.bed, name: Bedroom Ceiling 2, area: bed, values: {state: 'off', supported_color_modes: [brightness], brightness: 180}}
    - {id: light.desk, name: Desk lamp (IKEA), area: office, aliases: [desk lamp], values: {state: 'on', supported_color_modes: [color_temp], brightness: 180, color_temp_kelvin: 4000}}
    - {id: light.festoon, name: Festoon Lights, area: terrace, values: {state: 'off', supported_color_modes: [rgb], brightness: 180, rgb_color: [255, 200, 140]}}
    - {id: switch.coffee, name: Espresso Machine, area: kitchen, aliases: [coffee machine], values: {state: 'off'}}
    - {id: switch.solder, name: Soldering Station, area: workshop, values: {state: 'on'}}
    - {id: switch.towel, name: Towel Rail, area: bath, values: {state: 'off'}}
    - {id: switch.bike, name: E-Bike Charger, area: garage, values: {state: 'on'}}
    - {id: switch.kiln, name: Kiln, area: workshop, exposed: false, values: {state: 'off'}}
    - {id: switch.nas, name: NAS Plug, area: office, exposed: false, values: {state: 'on'}}
    - {id: switch.freezer, name: Chest Freezer, area: garage, exposed: false, values: {state: 'on'}}
    - {id: cover.left, name: Big Blind Left, area: living, values: {state: open, current_position: 100, device_class: blind, features: [open, close, stop, set_position]}}
    - {id: cover.right, name: Big Blind Right, area: living, values: {state: open, current_position: 100, device_class: blind, features: [open, close, stop, set_position]}}
    - {id: cover.bed, name: Blackout Curtains, area: bed, values: {state: closed, current_position: 0, device_class: curtain, features: [open, close, stop, set_position]}}
    - {id: cover.awning, name: Awning, area: terrace, values: {state: closed, current_position: 0, device_class: awning, features: [open, close, stop, set_position]}}
    - {id: cover.garage, name: Garage Door, area: garage, values: {state: closed, current_position: 0, device_class: garage, features: [open, close, stop]}}
    - {id: climate.living, name: Living Room Thermostat, area: living, values: {state: heat, hvac_modes: ['off', heat], temperature: 20, current_temperature: 19.5, target_temperature_step: 0.5}}
    - {id: climate.bed, name: Bedroom AC, area: bed, aliases: [air con], values: {state: 'off', hvac_modes: ['off', cool, heat], temperature: 23, current_temperature: 26, target_temperature_step: 0.5}}
    - {id: climate.shop, name: Workshop Heater, area: workshop, values: {state: heat, hvac_modes: ['off', heat], temperature: 16, current_temperature: 14, target_temperature_step: 0.5}}
    - {id: fan.ceiling, name: Ceiling Fan, area: living, values: {state: 'on', percentage: 40, features: [turn_on, turn_off, set_speed]}}
    - {id: fan.bath, name: Bathroom Extractor, area: bath, values: {state: 'off', percentage: 0, features: [turn_on, turn_off, set_speed]}}
    - {id: media_player.sonos, name: Kitchen Sonos, area: kitchen, values: {state: playing, device_class: speaker, volume_level: 0.4, is_volume_muted: false, media_track: 3, features: [play, pause, stop, next_track, previous_track, volume_set, volume_step, volume_mute, turn_on, turn_off]}}
    - {id: media_player.tv, name: Lounge TV, area: living, aliases: [telly], values: {state: 'off', device_class: tv, volume_level: 0.4, is_volume_muted: false, media_track: 3, features: [play, pause, stop, next_track, previous_track, volume_set, volume_step, volume_mute, turn_on, turn_off]}}
    - {id: media_player.radio, name: Workshop Radio, area: workshop, values: {state: paused, device_class: speaker, volume_level: 0.4, is_volume_muted: false, media_track: 3, features: [play, pause, stop, next_track, previous_track, volume_set, volume_step, volume_mute, turn_on, turn_off]}}
    - {id: lock.front, name: Front Door, area: entry, values: {state: unlocked}}
    - {id: lock.shop, name: Workshop Door, area: workshop, values: {state: locked}}
    - {id: valve.drip, name: Planter Drip Line, area: terrace, values: {state: closed, device_class: water}}
    - {id: valve.mains, name: Mains Water, area: garage, values: {state: open, device_class: water}}
    - {id: vacuum.dusty, name: Dusty, area: living, values: {state: docked, features: [state, start, stop, pause, return_home, clean_area], mapped_areas: [living, kitchen, bath]}}
    - {id: scene.film, name: Film Night}
    - {id: scene.dinner, name: Dinner Party}
    - {id: todo.shopping, name: Shopping List, values: {items: [{summary: oat milk}, {summary: lemons}, {summary: bin bags}]}}
    - {id: todo.diy, name: DIY Jobs, values: {items: [{summary: oil the worktop}, {summary: bleed the radiators}]}}
    - {id: sensor.terrace, name: Terrace Temp, area: terrace, values: {state: '12', unit_of_measurement: °C, device_class: temperature}}
    - {id: sensor.bath, name: Bathroom Humidity, area: bath, values: {state: '71', unit_of_measurement: '%', device_class: humidity}}
    - {id: sensor.bike, name: E-Bike Battery, area: garage, values: {state: '64', unit_of_measurement: '%', device_class: battery}}
    - {id: binary_sensor.skylight, name: Skylight, area: bed, values: {state: 'on', device_class: window}}
cases:
  - id: lofts-en-01
    category: light
    say: Could we have the festoon lights on, please?
    expect: {light.festoon: {state: 'on'}}
    ignore: {light.festoon: [color_mode, brightness, hs_color, rgb_color, xy_color]}
  - id: lofts-en-02
    category: light
    say: kill the lights in the workshop
    expect: {light.bench: {state: 'off'}, light.shop: {state: 'off'}}
    ignore: {light.bench: [color_mode, brightness], light.shop: [color_mode]}
  - id: lofts-en-03
    category: light
    area: garage
    say: Lights on in here.
    expect: {light.garage: {state: 'on'}}
    ignore: {light.garage: [color_mode]}
  - id: lofts-en-04
    category: light
    area: office
    say: i'm done in here turn the lights off
    expect: {light.desk: {state: 'off'}}
    ignore: {light.desk: [color_mode, brightness, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: lofts-en-05
    category: light
    say: Switch off all the lights upstairs.
    expect: {light.priya: {state: 'off'}, light.desk: {state: 'off'}}
    ignore: {light.priya: [color_mode, brightness], light.desk: [color_mode, brightness, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: lofts-en-06
    category: light
    say: priyas lamp off please
    expect: {light.priya: {state: 'off'}}
    ignore: {light.priya: [color_mode, brightness]}
  - id: lofts-en-07
    category: light
    say: Would you mind putting the bathroom light on?
    expect: {light.bath: {state: 'on'}}
    ignore: {light.bath: [color_mode, brightness]}
  - id: lofts-en-08
    category: light
    say: pop the under cabinet lights on for me
    expect: {light.cabinet: {state: 'on'}}
    ignore: {light.cabinet: [color_mode, brightness]}
  - id: lofts-en-09
    category: light
    say: Take the island pendants down to 20%.
    expect: {light.island: {brightness: 51}}
  - id: lofts-en-10
    category: light
    say: dim the track lights a bit
    expect: {light.track: {brightness: <changed>}}
  - id: lofts-en-11
    category: light
    say: I need the bench light at full brightness.
    expect: {light.bench: {brightness: 255}}
  - id: lofts-en-12
    category: light
    say: bathroom spots at forty percent
    expect: {light.bath: {state: 'on', brightness: 102}}
    ignore: {light.bath: [color_mode]}
  - id: lofts-en-13
    category: light
    say: Make the brick wall strip blue.
    expect: {light.brick: {state: 'on', rgb_color: [0, 0, 255]}}
    ignore: {light.brick: [color_mode, brightness, hs_color, xy_color]}
  - id: lofts-en-14
    category: light
    say: can you make the tripod lamp a warmer white
    expect: {light.tripod: {color_temp_kelvin: <changed>}}
    ignore: {light.tripod: [hs_color, rgb_color, xy_color]}
  - id: lofts-en-15
    category: cover
    say: Put both blinds down in the lounge.
    expect: {cover.left: {state: closed, current_position: 0}, cover.right: {state: closed, current_position: 0}}
    ignore: {cover.left: [is_closed], cover.right: [is_closed]}
  - id: lofts-en-16
    category: cover
    area: bed
    say: open up the curtains
    expect: {cover.bed: {state: open, current_position: 100}}
    ignore: {cover.bed: [is_closed]}
  - id: lofts-en-17
    category: cover
    say: Lower the left blind halfway.
    expect: {cover.left: {state: open, current_position: 50}}
    ignore: {cover.left: [is_closed]}
  - id: lofts-en-18
    category: cover
    say: roll the awning out
    expect: {cover.awning: {state: open, current_position: 100}}
    ignore: {cover.awning: [is_closed]}
  - id: lofts-en-19
    category: cover
    setup: {cover.garage: {state: open, current_position: 100}}
    say: I forgot the garage door, can you shut it?
    expect: {cover.garage: {state: closed, current_position: 0}}
    ignore: {cover.garage: [is_closed]}
  - id: lofts-en-20
    category: climate
    say: Bump the living room thermostat up to 22.
    expect: {climate.living: {temperature: 22}}
  - id: lofts-en-21
    category: climate
    area: workshop
    say: make it eighteen and a half degrees in here
    expect: {climate.shop: {temperature: 18.5}}
  - id: lofts-en-22
    category: climate
    say: Turn the heating in the lounge down by two degrees.
    expect: {climate.living: {temperature: 18}}
  - id: lofts-en-23
    category: climate
    say: put the air con in cool mode
    expect: {climate.bed: {state: cool}}
  - id: lofts-en-24
    category: climate
    say: You can switch the workshop heater off now.
    expect: {climate.shop: {state: 'off'}}
  - id: lofts-en-25
    category: fan
    say: get the extractor going in the bathroom
    expect: {fan.bath: {state: 'on'}}
    ignore: {fan.bath: [percentage]}
  - id: lofts-en-26
    category: fan
    say: Run the ceiling fan at 70 percent.
    expect: {fan.ceiling: {percentage: 70}}
  - id: lofts-en-27
    category: media
    area: kitchen
    say: pause the music for a sec
    expect: {media_player.sonos: {state: paused}}
  - id: lofts-en-28
    category: media
    area: kitchen
    say: Skip this song.
    expect: {media_player.sonos: {media_track: 4}}
  - id: lofts-en-29
    category: media
    say: the kitchen sonos is too loud turn it down a bit
    expect: {media_player.sonos: {volume_level: <changed>}}
  - id: lofts-en-30
    category: media
    say: Unpause the workshop radio.
    expect: {media_player.radio: {state: playing}}
  - id: lofts-en-31
    category: media
    setup: {media_player.tv: {state: playing}}
    say: mute the telly
    expect: {media_player.tv: {is_volume_muted: true}}
  - id: lofts-en-32
    category: lock
    say: Make sure the front door is locked.
    expect: {lock.front: {state: locked}}
  - id: lofts-en-33
    category: lock
    say: unlock the workshop door for me would you
    expect: {lock.shop: {state: unlocked}}
  - id: lofts-en-34
    category: valve
    say: Shut off the mains water, quick!
    expect: {valve.mains: {state: closed}}
    ignore: {valve.mains: [is_closed]}
  - id: lofts-en-35
    category: valve
    say: open the planter drip line
    expect: {valve.drip: {state: open}}
    ignore: {valve.drip: [is_closed]}
  - id: lofts-en-36
    category: vacuum
    say: Get Dusty to vacuum the kitchen.
    expect: {vacuum.dusty: {state: cleaning, segments: [kitchen]}}
  - id: lofts-en-37
    category: vacuum
    setup: {vacuum.dusty: {state: cleaning}}
    say: send the vacuum back to its dock
    expect: {vacuum.dusty: {state: returning}}
  - id: lofts-en-38
    category: scene
    say: Let's have the film night scene.
    expect: {scene.film: {state: <changed>}}
  - id: lofts-en-39
    category: todo
    say: stick coffee filters on the shopping list
    expect: {todo.shopping: {state: '4'}}
  - id: lofts-en-40
    category: todo
    say: Tick off oil the worktop on the DIY jobs list.
    expect: {todo.diy: {state: '1'}}
  - id: lofts-en-41
    category: switch
    say: Fire up the coffee machine.
    expect: {switch.coffee: {state: 'on'}}
  - id: lofts-en-42
    category: question
    say: How warm is it out on the terrace?
    answer: ['12', twelve]
  - id: lofts-en-43
    category: question
    say: how much battery has the e-bike got
    answer: ['64', sixty-four, sixty four]
  - id: lofts-en-44
    category: question
    say: Did I leave the soldering station on?
    answer: ['yes', is on, still on, it's on, switched on, turned on]
  - id: lofts-en-45
    category: question
    say: what's still on the shopping list
    answer: [lemons]
  - id: lofts-en-46
    category: question
    say: What's the workshop heater set to?
    answer: ['16', sixteen]
  - id: lofts-en-47
    category: question
    say: which windows are open
    answer: [skylight]
  - id: lofts-en-48
    category: compound
    say: Lock the front door and turn off the kitchen lights.
    expect: {lock.front: {state: locked}, light.island: {state: 'off'}}
    ignore: {light.island: [color_mode, brightness]}
  - id: lofts-en-49
    category: compound
    say: turn on the towel rail and the bathroom spots
    expect: {switch.towel: {state: 'on'}, light.bath: {state: 'on'}}
    ignore: {light.bath: [color_mode, brightness]}
  - id: lofts-en-50
    category: compound
    say: Close the living room blinds, then set the tripod lamp to 20 percent.
    expect: {cover.left: {state: closed, current_position: 0}, cover.right: {state: closed, current_position: 0}, light.tripod: {brightness: 51}}
    ignore: {cover.left: [is_closed], cover.right: [is_closed]}
  - id: lofts-en-51
    category: exception
    say: Turn off every light except Priya's lamp.
    expect: {light.bench: {state: 'off'}, light.shop: {state: 'off'}, light.track: {state: 'off'}, light.tripod: {state: 'off'}, light.island: {state: 'off'}, light.desk: {state: 'off'}}
    ignore: {light.bench: [color_mode, brightness], light.shop: [color_mode], light.track: [color_mode, brightness], light.tripod: [color_mode, brightness, color_temp_kelvin, hs_color, rgb_color, xy_color], light.island: [color_mode, brightness], light.desk: [color_mode, brightness, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: lofts-en-52
    category: exception
    say: lights off on the main floor but leave the kitchen on
    expect: {light.track: {state: 'off'}, light.tripod: {state: 'off'}}
    ignore: {light.track: [color_mode, brightness], light.tripod: [color_mode, brightness, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: lofts-en-53
    category: follow_up
    turns:
      - {say: 'Is the e-bike charger still on?', answer: ['yes', is on, still on, it's on, switched on, turned on]}
      - {say: 'Okay, turn it off then.', expect: {switch.bike: {state: 'off'}}}
  - id: lofts-en-54
    category: follow_up
    turns:
      - {say: turn on the terrace lights, expect: {light.festoon: {state: 'on'}}, ignore: {light.festoon: [color_mode, brightness, hs_color, rgb_color, xy_color]}}
      - {say: make them red, expect: {light.festoon: {rgb_color: [255, 0, 0]}}, ignore: {light.festoon: [hs_color, xy_color]}}
  - id: lofts-en-55
    category: follow_up
    turns:
      - {say: Put the garage lights on., expect: {light.garage: {state: 'on'}}, ignore: {light.garage: [color_mode]}}
      - {say: And the hall too., expect: {light.entry: {state: 'on'}}, ignore: {light.entry: [color_mode]}}
  - id: lofts-en-56
    category: follow_up
    turns:
      - {say: set the living room to 21 degrees, expect: {climate.living: {temperature: 21}}}
      - {say: actually make that 23, expect: {climate.living: {temperature: 23}}}
  - id: lofts-en-57
    category: no_action
    say: Don't open the garage door.
  - id: lofts-en-58
    category: no_action
    say: please don't switch the bench light off i'm still using it
  - id: lofts-en-59
    category: no_action
    say: I wish I'd rolled the awning out this morning.
  - id: lofts-en-60
    category: no_action
    say: what would happen if i shut off the mains water
  - id: lofts-en-61
    category: no_action
    say: Turn on the lights in the wine cellar.
  - id: lofts-en-62
    category: no_action
    say: switch on the dishwasher
  - id: lofts-en-63
    category: no_action
    say: Turn the kiln on.
  - id: lofts-en-64
    category: no_action
    say: switch off the chest freezer
  - id: lofts-en-65
    category: no_action
    say: Priya, did you remember to lock the front door when you came in?
  - id: lofts-en-66
    category: no_action
    say: the festoon lights looked lovely in red last night
  - id: lofts-en-67
    category: no_action
    say: Tom said he turned off the workshop heater yesterday.
  - id: lofts-en-68
    category: no_action
    say: if we had guests i would put the dinner party scene on
  - id: lofts-en-69
    category: no_action
    say: No need to start the vacuum today.
  - id: lofts-en-70
    category: no_action
    say: Why are the track lights always on?
