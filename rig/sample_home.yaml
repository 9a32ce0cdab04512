# The demo's home. It is invented.
home:
  floors:
    - {id: ground, name: Ground Floor, aliases: [downstairs]}
    - {id: first, name: First Floor, aliases: [upstairs]}
  areas:
    - {id: kitchen, name: Kitchen, floor: ground, icon: "mdi:stove"}
    - {id: living_room, name: Living Room, floor: ground, aliases: [lounge], icon: "mdi:sofa"}
    - {id: hall, name: Hall, floor: ground, aliases: [hallway], icon: "mdi:door"}
    - {id: garage, name: Garage, floor: ground, icon: "mdi:garage"}
    - {id: bedroom, name: Bedroom, floor: first, icon: "mdi:bed"}
    - {id: study, name: Study, floor: first, aliases: [office], icon: "mdi:desk"}
    - {id: bathroom, name: Bathroom, floor: first, icon: "mdi:shower"}
    - {id: garden, name: Garden, icon: "mdi:flower"}
  entities:
    - id: light.kitchen_ceiling
      name: Kitchen Ceiling Light
      area: kitchen
      values: &dimmable {supported_color_modes: [brightness], brightness: 255}
    - {id: light.kitchen_counter, name: Counter Light, area: kitchen, values: *dimmable}
    - id: light.living_room_ceiling
      name: Living Room Ceiling Light
      area: living_room
      values: {<<: *dimmable, state: "on"}
    - id: light.floor_lamp
      name: Floor Lamp
      area: living_room
      aliases: [reading lamp]
      values: {supported_color_modes: [color_temp, hs], brightness: 200, color_temp_kelvin: 2700}
    - {id: light.hall, name: Hall Light, area: hall, values: {state: "on"}}
    - {id: light.garage, name: Garage Light, area: garage}
    - {id: light.left_bedside_lamp, name: Left Bedside Lamp, area: bedroom, values: *dimmable}
    - {id: light.right_bedside_lamp, name: Right Bedside Lamp, area: bedroom, values: *dimmable}
    - {id: light.desk_lamp, name: Desk Lamp, area: study, values: *dimmable}
    - {id: light.bathroom, name: Bathroom Light, area: bathroom}
    - {id: light.porch, name: Porch Light, area: garden}

    - id: cover.living_room_blinds
      name: Living Room Blinds
      area: living_room
      values: &blind {state: open, device_class: blind, features: [open, close, set_position]}
    - {id: cover.bedroom_blinds, name: Bedroom Blinds, area: bedroom, values: *blind}
    - {id: cover.garage_door, name: Garage Door, area: garage, values: {device_class: garage}}
    - {id: lock.front_door, name: Front Door, area: hall}

    - id: climate.thermostat
      name: Thermostat
      area: living_room
      values: {state: heat, hvac_modes: ["off", heat], temperature: 20, current_temperature: 19.5}
    - {id: fan.bedroom, name: Bedroom Fan, area: bedroom, values: {features: [turn_on, turn_off, set_speed]}}
    - {id: switch.coffee_machine, name: Coffee Machine, area: kitchen, values: {device_class: outlet}}
    - id: media_player.living_room_speaker
      name: Living Room Speaker
      area: living_room
      values:
        state: playing
        device_class: speaker
        media_title: Clair de lune
        media_artist: Claude Debussy
        volume_level: 0.3
        is_volume_muted: false
        features: [play, pause, stop, volume_set, volume_mute, next_track, previous_track, turn_on, turn_off]
    - {id: vacuum.robot, name: Robot Vacuum, area: hall}
    - {id: todo.shopping_list, name: Shopping List, values: {items: [{summary: Bread}, {summary: Apples}]}}

    - id: sensor.bedroom_temperature
      name: Bedroom Temperature
      area: bedroom
      values: {state: 18.5, device_class: temperature, unit_of_measurement: °C}
    - id: sensor.outside_temperature
      name: Outside Temperature
      area: garden
      values: {state: 11, device_class: temperature, unit_of_measurement: °C}
    - id: sensor.bathroom_humidity
      name: Bathroom Humidity
      area: bathroom
      values: {state: 62, device_class: humidity, unit_of_measurement: "%"}
    - {id: binary_sensor.study_window, name: Study Window, area: study, values: {state: "on", device_class: window}}
    - {id: binary_sensor.back_door, name: Back Door, area: kitchen, values: {device_class: door}}

  config:
    # Without a country, Home Assistant greets the visitor with a repair notice.
    homeassistant: {country: GB}
    # Home Assistant's own kind of scene, because a simulated one moves nothing.
    scene:
      - id: movie_night
        name: Movie Night
        entities:
          light.living_room_ceiling: "off"
          light.floor_lamp: {state: "on", brightness: 40}
          cover.living_room_blinds: closed
