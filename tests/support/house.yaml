# The home that most tests run in. Invented, and model-written.
floors:
  - {id: ground, name: Ground Floor, aliases: [downstairs]}
  - {id: first, name: First Floor, aliases: [upstairs]}
areas:
  - {id: kitchen, name: Kitchen, floor: ground}
  - {id: living_room, name: Living Room, floor: ground}
  - {id: hall, name: Hall, floor: ground}
  - {id: bedroom, name: Bedroom, floor: first}
  - {id: study, name: Study, floor: first, aliases: [den]}
  - {id: garage, name: Garage}
  - {id: garden, name: Garden}
devices:
  - {id: kitchen, name: Kitchen Satellite, area: kitchen}
  - {id: living_room, name: Living Room Satellite, area: living_room}
  - {id: hall, name: Hall Satellite, area: hall}
  - {id: bedroom, name: Bedroom Satellite, area: bedroom}
  - {id: study, name: Study Satellite, area: study}
  - {id: front_door, name: Front Door, area: hall}
  - {id: plug, name: KP115 Plug 5, area: garden}
entities:
  - {id: light.spots, name: Spots, area: kitchen, values: &dimmable {supported_color_modes: [brightness], brightness: 128}}
  - {id: light.worktop, name: GL-C-008P, area: kitchen, aliases: [worktop light], values: *dimmable}
  - {id: light.floor_lamp, name: Floor Lamp, area: living_room, values: {state: "on", supported_color_modes: [color_temp, hs], brightness: 128, color_temp_kelvin: 3000}}
  - {id: light.living_ceiling, name: Ceiling Light, area: living_room, values: *dimmable}
  - {id: light.bedroom_ceiling, name: Ceiling Light, area: bedroom, values: *dimmable}
  - {id: light.bedside_left, name: Left Bedside Lamp, area: bedroom, values: *dimmable}
  - {id: light.bedside_right, name: Right Bedside Lamp, area: bedroom, values: *dimmable}
  - {id: light.hall, name: Hall Light, area: hall}
  - {id: light.desk, name: Desk Lamp, area: study, values: *dimmable}
  - {id: light.vivarium, name: Vivarium Lamp, area: study, exposed: false, values: {state: "on"}}
  - {id: light.patio, name: Patio Lights, area: garden}
  - {id: switch.coffee, name: Coffee Machine, area: kitchen}
  - {id: switch.freezer, name: Freezer, area: garage, exposed: false, values: {state: "on"}}
  - {id: switch.freezer_alarm, name: Freezer Buzzer, area: garage, values: {state: "on"}}
  - {id: switch.plug_5, name: KP115 Plug 5, device: plug, values: {device_class: outlet}}
  - {id: switch.bedroom_fan, name: Box Fan, area: bedroom}
  - {id: fan.study, name: Tower Fan, area: study, values: {speed_count: 3, oscillating: false, current_direction: forward, preset_modes: [breeze], features: [turn_on, turn_off, set_speed, oscillate, direction, preset_mode]}}
  - {id: cover.kitchen_blind, name: Kitchen Blind, area: kitchen, values: {device_class: blind, current_cover_tilt_position: 0, features: [open, close, stop, set_position, set_tilt_position]}}
  - {id: cover.curtains, name: Bedroom Curtains, area: bedroom, values: {state: open, device_class: curtain}}
  - {id: cover.garage, name: Garage Door, area: garage, values: {device_class: garage}}
  - {id: cover.gate, name: Side Gate Motor, area: garden}
  - {id: valve.sprinkler, name: Sprinkler, area: garden, values: {reports_position: true, features: [open, close, set_position]}}
  - {id: lock.front, name: Front Door, device: front_door, values: {features: [open]}}
  - {id: sensor.front_battery, name: Front Door Battery, device: front_door, values: {state: 81, device_class: battery, unit_of_measurement: "%"}}
  - {id: lock.back, name: Back Door Lock, area: kitchen}
  - {id: lock.safe, name: Cellar Hatch, values: {code: "73914"}}
  - {id: alarm_control_panel.house, name: House Alarm, values: {code: "86205"}}
  - {id: climate.living_room, name: Thermostat, area: living_room, values: {state: heat, hvac_modes: ["off", heat], temperature: 20, current_temperature: 19.5, preset_modes: [eco, comfort], features: [target_temperature, preset_mode, turn_on, turn_off]}}
  - {id: climate.bedroom, name: Daikin, area: bedroom, values: {temperature: 22, current_temperature: 24, target_temperature_step: 1, fan_mode: low, features: [target_temperature, target_temperature_range, fan_mode, turn_on, turn_off]}}
  - {id: water_heater.tank, name: Tank, area: garage}
  - {id: humidifier.bedroom, name: Levoit, area: bedroom, values: {state: "on", device_class: humidifier}}
  - {id: media_player.kitchen, name: Sonos One, area: kitchen, values: {state: playing, device_class: speaker, volume_level: 0.4, is_volume_muted: false, media_track: 3, media_title: Blue in Green, features: [play, pause, volume_set, volume_mute, next_track, previous_track]}}
  - {id: media_player.tv, name: OLED55C1, area: living_room, values: {state: "off", device_class: tv, source_list: [HDMI1, Netflix], features: [turn_on, turn_off, play, pause, stop, volume_set, select_source]}}
  - {id: vacuum.robbie, name: Robbie, area: hall, values: {features: [state, start, stop, pause, return_home, locate, clean_area]}}
  - {id: lawn_mower.shaun, name: Shaun, area: garden}
  - {id: scene.movie, name: Movie Night}
  - {id: button.feeder, name: Cat Feeder, area: kitchen}
  - {id: sensor.study_temperature, name: Aqara 7, area: study, values: {state: 21.4, device_class: temperature, unit_of_measurement: °C}}
  - {id: binary_sensor.study_window, name: Study Window, area: study, values: {state: "on", device_class: window}}
  - {id: binary_sensor.kitchen_window, name: Kitchen Window, area: kitchen, values: {device_class: window}}
  - {id: weather.home, name: Forecast, exposed: false, values: {temperature: 9}}
  - {id: todo.shopping, name: Shopping List, values: {items: [{summary: oat milk}, {summary: Apples}]}}
  - {id: todo.chores, name: Chores}
# Home Assistant's own integrations. All of their entities are exposed.
config:
  script: {goodnight: {alias: Goodnight, sequence: []}}
  automation: [{id: holiday, alias: Holiday Simulation, triggers: [], actions: []}]
  input_boolean: {guests: {name: Guest Mode}, quiet: {name: Do Not Disturb}}
  input_number: {pool: {name: Pool Target, min: 10, max: 32, step: 0.5, initial: 25, unit_of_measurement: °C}}
  input_select: {house: {name: House Status, options: [Home, Away, Party Time]}}
  input_text: {note: {name: Fridge Note}}
  input_datetime: {wake: {name: Wake Up Time, has_time: true}}
  input_button: {bell: {name: Dinner Bell}}
  counter: {cups: {name: Cup Counter}}
  timer: {laundry: {name: Laundry Timer, duration: "00:30:00"}}
