# Model-written and model-labelled, without sight of the parser. The home is invented.
# A list is judged by its number of items only. A relative change starts at the end of its range.
home:
  language: en
  floors:
    - {id: down, name: Downstairs, aliases: [ground floor]}
    - {id: up, name: Upstairs}
  areas:
    - {id: kitchen, name: Kitchen, floor: down}
    - {id: snug, name: Snug, floor: down, aliases: [TV room]}
    - {id: boot, name: Boot Room, floor: down, aliases: [mud room]}
    - {id: pantry, name: Pantry, floor: down, aliases: [larder]}
    - {id: parlour, name: Sitting Room, floor: down}
    - {id: master, name: Main Bedroom, floor: up, aliases: [our room]}
    - {id: poppy, name: Poppy's Room, floor: up}
    - {id: twins, name: Twins' Room, floor: up, aliases: [boys' room]}
    - {id: bath, name: Family Bathroom, floor: up}
    - {id: yard, name: Yard}
    - {id: barn, name: Barn}
    - {id: stables, name: Stables}
    - {id: tunnel, name: Polytunnel}
  entities:
    - {id: light.shellyplusdimmer_a41c, name: Island Pendants, area: kitchen, values: {state: 'on', supported_color_modes: [brightness], brightness: 180}}
    - {id: light.lightstrip_plus_2, name: Hue lightstrip plus 2, area: kitchen, aliases: [dresser lights], values: {state: 'off', supported_color_modes: [color_temp, hs], brightness: 180, color_temp_kelvin: 4000}}
    - {id: light.beam_spots, name: Beam spots (new), area: snug, values: {state: 'on', supported_color_modes: [brightness], brightness: 180}}
    - {id: switch.kp105_3, name: Snug Lamp Plug, area: snug, values: {state: 'on'}}
    - {id: light.zbmini_l2, name: SONOFF ZBMINI-L2, area: boot, values: {state: 'on'}}
    - {id: light.pantry, name: pantry light, area: pantry, values: {state: 'off'}}
    - {id: light.chandelier, name: Chandelier, area: parlour, values: {state: 'off', supported_color_modes: [brightness], brightness: 180}}
    - {id: light.innr_rb285c, name: Piano Lamp, area: parlour, values: {state: 'on', supported_color_modes: [color_temp, hs], brightness: 180, color_temp_kelvin: 4000}}
    - {id: light.main_light, name: Main Light, area: master, values: {state: 'off', supported_color_modes: [brightness], brightness: 180}}
    - {id: light.main_light_2, name: Main Light, area: poppy, values: {state: 'on', supported_color_modes: [brightness], brightness: 180}}
    - {id: light.main_light_3, name: Main Light, area: twins, values: {state: 'on', supported_color_modes: [brightness], brightness: 180}}
    - {id: light.reading_tom, name: Tom Reading Lamp, area: master, values: {state: 'off', supported_color_modes: [brightness], brightness: 180}}
    - {id: light.reading_hattie, name: Hattie Reading Lamp, area: master, values: {state: 'off', supported_color_modes: [brightness], brightness: 180}}
    - {id: light.h6076, name: Govee H6076, area: twins, values: {state: 'off', supported_color_modes: [color_temp, hs], brightness: 180, color_temp_kelvin: 4000}}
    - {id: switch.mss210_1, name: Fairy Lights, area: poppy, values: {state: 'off'}}
    - {id: light.mirror, name: Mirror Light, area: bath, values: {state: 'off', supported_color_modes: [brightness], brightness: 180}}
    - {id: light.shelly1pm_flood, name: Yard Floodlight, area: yard, values: {state: 'off'}}
    - {id: light.barn_ch1, name: Barn Tubes CH1, area: barn, values: {state: 'on'}}
    - {id: light.stables, name: Stable Lights, area: stables, values: {state: 'off'}}
    - {id: light.brooder, name: Chick Brooder Lamp, area: barn, exposed: false, values: {state: 'on'}}
    - {id: switch.fence, name: Electric Fence, area: barn, exposed: false, values: {state: 'on'}}
    - {id: switch.borehole, name: Borehole Pump, area: yard, exposed: false, values: {state: 'on'}}
    - {id: switch.tuya_ts011f, name: Trough Heater, area: stables, values: {state: 'off'}}
    - {id: switch.eve_energy_2b, name: Welly Dryer, area: boot, values: {state: 'off'}}
    - {id: switch.immersion, name: Immersion Heater, area: bath, values: {state: 'off'}}
    - {id: fan.ac_infinity, name: Polytunnel Fan, area: tunnel, values: {state: 'off', features: [turn_on, turn_off, set_speed]}}
    - {id: cover.motionblinds_01, name: Roller Blind, area: poppy, values: {state: open, device_class: blind, features: [open, close, set_position]}}
    - {id: cover.motionblinds_02, name: Roller Blind, area: twins, values: {state: open, device_class: blind, features: [open, close, set_position]}}
    - {id: cover.aqara_e1, name: Bay Curtains, area: parlour, values: {state: open, device_class: curtain, features: [open, close, set_position]}}
    - {id: cover.drive_gate, name: Drive Gate, area: yard, values: {state: closed, device_class: gate, features: [open, close]}}
    - {id: climate.wiser_snug, name: Wiser Snug, area: snug, values: {state: heat, hvac_modes: ['off', heat], temperature: 19, current_temperature: 17.5}}
    - {id: climate.wiser_poppy, name: Wiser iTRV Poppy, area: poppy, values: {state: heat, hvac_modes: ['off', heat], temperature: 18, current_temperature: 18}}
    - {id: media_player.roberts, name: Roberts Stream 94i, area: kitchen, aliases: [radio], values: {state: playing, volume_level: 0.4, device_class: speaker, media_title: Harvest Moon, media_artist: Neil Young, features: [play, pause, volume_set, volume_step, volume_mute, next_track]}}
    - {id: media_player.bravia, name: BRAVIA KD-43X80 TV, area: snug, values: {state: 'on', volume_level: 0.2, device_class: tv, features: [turn_on, turn_off, volume_set, volume_step]}}
    - {id: lock.yale, name: Porch Door, area: boot, values: {state: locked}}
    - {id: vacuum.eufy, name: Eufy RoboVac G30, area: kitchen, values: {state: docked}}
    - {id: sensor.watchman, name: Heating Oil Level, area: yard, values: {state: '37', unit_of_measurement: '%'}}
    - {id: sensor.sb_meter, name: SwitchBot Meter 7C Temperature, area: tunnel, values: {state: '27', unit_of_measurement: °C, device_class: temperature}}
    - {id: sensor.henhouse_battery, name: Hen House Sensor Battery, area: yard, values: {state: '8', unit_of_measurement: '%', device_class: battery}}
    - {id: binary_sensor.tack_door, name: Tack Room Door, area: stables, values: {state: 'on', device_class: door}}
    - {id: weather.home, name: Forecast Home, values: {state: rainy, temperature: 11, humidity: 88}}
    - {id: todo.shopping, name: Shopping List, values: {items: [{summary: marmalade}, {summary: firelighters}]}}
    - {id: todo.farm_jobs, name: Farm Jobs, values: {items: [{summary: worm the sheep}, {summary: order straw}]}}
    - {id: calendar.family, name: Family Calendar, values: {events: [{summary: Farrier, start: '1d 10:00', end: '1d 11:00'}]}}
cases:
  - id: farmhouse-en-place-1
    category: place
    area: pantry
    say: can we have the lights on in here please
    expect: {light.pantry: {state: 'on'}}
    ignore: {light.pantry: [color_mode, brightness]}
  - id: farmhouse-en-place-2
    category: place
    say: switch off every light upstairs
    expect: {light.main_light_2: {state: 'off'}, light.main_light_3: {state: 'off'}}
    ignore: {light.main_light_2: [color_mode, brightness], light.main_light_3: [color_mode, brightness]}
  - id: farmhouse-en-place-3
    category: place
    area: kitchen
    say: kill the light in the mud room
    expect: {light.zbmini_l2: {state: 'off'}}
    ignore: {light.zbmini_l2: [color_mode, brightness]}
  - id: farmhouse-en-place-4
    category: place
    setup: {switch.kp105_3: {state: 'off'}}
    say: all the downstairs lights off apart from the piano lamp
    expect: {light.shellyplusdimmer_a41c: {state: 'off'}, light.beam_spots: {state: 'off'}, light.zbmini_l2: {state: 'off'}}
    ignore: {light.shellyplusdimmer_a41c: [color_mode, brightness], light.beam_spots: [color_mode, brightness], light.zbmini_l2: [color_mode, brightness]}
  - id: farmhouse-en-place-5
    category: place
    area: kitchen
    say: turn the lights off in the dairy
  - id: farmhouse-en-place-6
    category: place
    say: shut the blinds upstairs
    expect: {cover.motionblinds_01: {state: closed, current_position: 0}, cover.motionblinds_02: {state: closed, current_position: 0}}
  - id: farmhouse-en-name-1
    category: name
    say: pop the welly dryer on
    expect: {switch.eve_energy_2b: {state: 'on'}}
  - id: farmhouse-en-name-2
    category: name
    setup: {light.beam_spots: {state: 'off'}}
    say: turn off the lamp in the snug
    expect: {switch.kp105_3: {state: 'off'}}
  - id: farmhouse-en-name-3
    category: name
    say: put Poppy's fairy lights on
    expect: {switch.mss210_1: {state: 'on'}}
  - id: farmhouse-en-name-4
    category: name
    area: twins
    say: main light off
    expect: {light.main_light_3: {state: 'off'}}
    ignore: {light.main_light_3: [color_mode, brightness]}
  - id: farmhouse-en-name-5
    category: name
    say: telly off please
    expect: {media_player.bravia: {state: 'off'}}
    ignore: {media_player.bravia: [volume_level]}
  - id: farmhouse-en-name-6
    category: name
    setup: {vacuum.eufy: {state: cleaning}}
    say: send the robovac back to its base
    expect: {vacuum.eufy: {state: returning}}
  - id: farmhouse-en-name-7
    category: name
    area: kitchen
    say: pause the music
    expect: {media_player.roberts: {state: paused}}
  - id: farmhouse-en-value-1
    category: value
    say: bring the island pendants down to forty percent
    expect: {light.shellyplusdimmer_a41c: {state: 'on', brightness: 102}}
    ignore: {light.shellyplusdimmer_a41c: [color_mode]}
  - id: farmhouse-en-value-2
    category: value
    say: chandelier on full
    expect: {light.chandelier: {state: 'on', brightness: 255}}
    ignore: {light.chandelier: [color_mode]}
  - id: farmhouse-en-value-3
    category: value
    say: set the heating in the snug to twenty and a half
    expect: {climate.wiser_snug: {temperature: 20.5}}
  - id: farmhouse-en-value-4
    category: value
    say: make the dresser lights red
    expect: {light.lightstrip_plus_2: {state: 'on', rgb_color: [255, 0, 0]}}
    ignore: {light.lightstrip_plus_2: [color_mode, brightness, color_temp_kelvin, hs_color, xy_color]}
  - id: farmhouse-en-value-5
    category: value
    say: close the bay curtains halfway
    expect: {cover.aqara_e1: {state: open, current_position: 50}}
  - id: farmhouse-en-value-6
    category: value
    say: knock the heating in Poppy's room up a degree
    expect: {climate.wiser_poppy: {temperature: 19}}
  - id: farmhouse-en-value-7
    category: value
    area: bath
    say: it's really gloomy in here
    expect: {light.mirror: {state: 'on'}}
    ignore: {light.mirror: [color_mode, brightness]}
  - id: farmhouse-en-value-8
    category: value
    setup: {media_player.roberts: {volume_level: 1.0}}
    say: radio down a touch
    expect: {media_player.roberts: {volume_level: <changed>}}
  - id: farmhouse-en-several-1
    category: several
    say: put the floodlight and the stable lights on
    expect: {light.shelly1pm_flood: {state: 'on'}, light.stables: {state: 'on'}}
    ignore: {light.shelly1pm_flood: [color_mode, brightness], light.stables: [color_mode, brightness]}
  - id: farmhouse-en-several-2
    category: several
    say: barn lights off and trough heater on
    expect: {light.barn_ch1: {state: 'off'}, switch.tuya_ts011f: {state: 'on'}}
    ignore: {light.barn_ch1: [color_mode, brightness]}
  - id: farmhouse-en-several-3
    category: several
    say: set the chandelier to 60 percent and the piano lamp to 20
    expect: {light.chandelier: {state: 'on', brightness: 153}, light.innr_rb285c: {state: 'on', brightness: 51}}
    ignore: {light.chandelier: [color_mode], light.innr_rb285c: [color_mode, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: farmhouse-en-several-4
    category: several
    area: twins
    say: close the blind and turn off the main light in the boys' room
    expect: {cover.motionblinds_02: {state: closed, current_position: 0}, light.main_light_3: {state: 'off'}}
    ignore: {light.main_light_3: [color_mode, brightness]}
  - id: farmhouse-en-several-5
    category: several
    setup: {lock.yale: {state: unlocked}}
    say: lock the porch door, turn the boot room light off and stick the immersion on
    expect: {lock.yale: {state: locked}, light.zbmini_l2: {state: 'off'}, switch.immersion: {state: 'on'}}
    ignore: {light.zbmini_l2: [color_mode, brightness]}
  - id: farmhouse-en-conversation-1
    category: conversation
    turns:
      - say: is the immersion heater on
        answer: ['off', 'no,', no., isn't, not on]
      - say: well switch it on then
        expect: {switch.immersion: {state: 'on'}}
  - id: farmhouse-en-conversation-2
    category: conversation
    turns:
      - say: lights on in the stables
        expect: {light.stables: {state: 'on'}}
        ignore: {light.stables: [color_mode, brightness]}
      - say: and in the yard
        expect: {light.shelly1pm_flood: {state: 'on'}}
        ignore: {light.shelly1pm_flood: [color_mode, brightness]}
  - id: farmhouse-en-conversation-3
    category: conversation
    turns:
      - say: close the roller blind
      - say: Poppy's
        expect: {cover.motionblinds_01: {state: closed, current_position: 0}}
  - id: farmhouse-en-conversation-4
    category: conversation
    say: um turn on the mirror light, no hang on, the pantry light
    expect: {light.pantry: {state: 'on'}}
    ignore: {light.pantry: [color_mode, brightness]}
  - id: farmhouse-en-conversation-5
    category: conversation
    turns:
      - say: switch on Tom's reading lamp
        expect: {light.reading_tom: {state: 'on'}}
        ignore: {light.reading_tom: [color_mode, brightness]}
      - say: no the other one
        expect: {light.reading_tom: {state: 'off'}, light.reading_hattie: {state: 'on'}}
        ignore: {light.reading_tom: [color_mode, brightness], light.reading_hattie: [color_mode, brightness]}
  - id: farmhouse-en-undo-1
    category: undo
    turns:
      - say: set the snug to 23 degrees
        expect: {climate.wiser_snug: {temperature: 23}}
      - say: actually undo that
        expect: {climate.wiser_snug: {temperature: 19}}
  - id: farmhouse-en-undo-2
    category: undo
    turns:
      - say: turn off the barn lights
        expect: {light.barn_ch1: {state: 'off'}}
        ignore: {light.barn_ch1: [color_mode, brightness]}
      - say: oops, put it back how it was
        expect: {light.barn_ch1: {state: 'on'}}
        ignore: {light.barn_ch1: [color_mode, brightness]}
  - id: farmhouse-en-learn-1
    category: learn
    turns:
      - say: from now on call the Govee the rocket lamp
      - say: turn on the rocket lamp
        expect: {light.h6076: {state: 'on'}}
        ignore: {light.h6076: [color_mode, brightness, color_temp_kelvin, hs_color, rgb_color, xy_color]}
  - id: farmhouse-en-no-action-1
    category: no-action
    say: whatever you do don't switch the barn lights off
  - id: farmhouse-en-no-action-2
    category: no-action
    area: kitchen
    say: Grandad said to turn the immersion on but I told him there was no need
  - id: farmhouse-en-no-action-3
    category: no-action
    say: if we left the trough heater on all winter would it cost much
  - id: farmhouse-en-no-action-4
    category: no-action
    say: turn on the floodlight when the vet gets here
  - id: farmhouse-en-no-action-5
    category: no-action
    say: turn off the electric fence
  - id: farmhouse-en-no-action-6
    category: no-action
    area: boot
    say: boys get your boots off and shut that door
  - id: farmhouse-en-no-action-7
    category: no-action
    say: open the drive gate, no wait, forget it
  - id: farmhouse-en-condition-1
    category: condition
    say: if it's over 25 degrees in the polytunnel turn the polytunnel fan on
    expect: {fan.ac_infinity: {state: 'on'}}
    ignore: {fan.ac_infinity: [percentage]}
  - id: farmhouse-en-condition-2
    category: condition
    say: if the snug is below 15 degrees set it to 22
  - id: farmhouse-en-recogniser-1
    category: recogniser
    say: Turn of the Beam Spots.
    expect: {light.beam_spots: {state: 'off'}}
    ignore: {light.beam_spots: [color_mode, brightness]}
  - id: farmhouse-en-recogniser-2
    category: recogniser
    say: Switch on, the yard flood light.
    expect: {light.shelly1pm_flood: {state: 'on'}}
    ignore: {light.shelly1pm_flood: [color_mode, brightness]}
  - id: farmhouse-en-recogniser-3
    category: recogniser
    say: Turn on the emersion heater.
    expect: {switch.immersion: {state: 'on'}}
  - id: farmhouse-en-recogniser-4
    category: recogniser
    say: Set the poly tunnel fan to 50 per cent
    expect: {fan.ac_infinity: {state: 'on', percentage: 50}}
  - id: farmhouse-en-question-1
    category: question
    say: how much heating oil have we got left
    answer: ['37', thirty-seven, thirty seven]
  - id: farmhouse-en-question-2
    category: question
    say: has the tack room door been left open
    answer: ['yes', is open, still open]
  - id: farmhouse-en-question-3
    category: question
    say: what's on the calendar tomorrow
    answer: [farrier]
  - id: farmhouse-en-question-4
    category: question
    say: are any batteries running low
    answer: [hen house]
  - id: farmhouse-en-question-5
    category: question
    area: kitchen
    say: what song is this
    answer: [harvest moon]
  - id: farmhouse-en-question-6
    category: question
    say: what's the weather doing
    answer: [rain, '11']
  - id: farmhouse-en-list-1
    category: list
    say: add flour butter and golden syrup to the shopping list
    expect: {todo.shopping: {state: '5'}}
  - id: farmhouse-en-list-2
    category: list
    say: stick mend the paddock gate on the farm jobs list
    expect: {todo.farm_jobs: {state: '3'}}
  - id: farmhouse-en-list-3
    category: list
    say: what's left on the farm jobs list
    answer: [worm the sheep]
