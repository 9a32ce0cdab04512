# The demo's home, in which the manual's sentences are tested. It is invented.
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
    - {id: landing, name: Landing, floor: first, icon: "mdi:stairs"}
    - {id: garden, name: Garden, icon: "mdi:flower"}
  devices:
    - {id: kitchen, name: Kitchen Satellite, area: kitchen}
    - {id: living_room, name: Living Room Satellite, area: living_room}
    - {id: bedroom, name: Bedroom Satellite, area: bedroom}
    - {id: study, name: Study Satellite, area: study}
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
    - {id: light.landing, name: Landing Light, area: landing}
    - {id: light.govee_strip, name: Govee Strip, area: study, values: *dimmable}
    - {id: light.porch, name: Porch Light, area: garden}

    - id: cover.living_room_blinds
      name: Living Room Blinds
      area: living_room
      values: &blind
        state: open
        device_class: blind
        current_cover_tilt_position: 100
        features: [open, close, stop, set_position, set_tilt_position]
    - {id: cover.bedroom_blinds, name: Bedroom Blinds, area: bedroom, values: *blind}
    - {id: cover.garage_door, name: Garage Door, area: garage, values: {device_class: garage}}
    - {id: lock.front_door, name: Front Door, area: hall}
    - {id: lock.back_door, name: Back Door Lock, area: kitchen}
    - {id: alarm_control_panel.house, name: House Alarm, area: hall}
    - {id: valve.sprinkler, name: Sprinkler, area: garden}

    - id: climate.thermostat
      name: Thermostat
      area: living_room
      values:
        state: heat
        hvac_modes: ["off", heat]
        temperature: 20
        current_temperature: 19.5
        preset_modes: [eco, comfort]
        features: [target_temperature, preset_mode, turn_on, turn_off]
    - id: fan.bedroom
      name: Bedroom Fan
      area: bedroom
      values: {oscillating: false, features: [turn_on, turn_off, set_speed, oscillate]}
    - {id: humidifier.bedroom, name: Humidifier, area: bedroom, values: {device_class: humidifier, target_humidity: 40}}
    - {id: switch.heater, name: Heater, area: study, values: {device_class: outlet}}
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
    - id: media_player.kitchen_speaker
      name: Kitchen Speaker
      area: kitchen
      values:
        device_class: speaker
        library: {Kind of Blue: album}
        features: [play, pause, stop, volume_set, play_media, search_media]
    - id: media_player.tv
      name: TV
      area: living_room
      values: {state: "off", device_class: tv, source_list: [HDMI 1, HDMI 2], features: [turn_on, turn_off, select_source]}
    - id: vacuum.robot
      name: Robot Vacuum
      area: hall
      values: {mapped_areas: [kitchen, living_room, hall], features: [state, start, stop, pause, return_home, clean_area]}
    - {id: lawn_mower.mower, name: Mower, area: garden}
    - {id: button.cat_feeder, name: Cat Feeder, area: kitchen}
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
    - {id: binary_sensor.washer_running, name: Washing Machine, area: bathroom, values: {device_class: running}}
    - {id: binary_sensor.hall_motion, name: Hall Motion, area: hall, values: {device_class: motion}}
    - id: sensor.study_temperature
      name: Study Temperature
      area: study
      values: {state: 21, device_class: temperature, unit_of_measurement: °C}
    - id: sensor.smoke_detector_battery
      name: Smoke Detector Battery
      area: landing
      values: {state: 12, device_class: battery, unit_of_measurement: "%"}

    - {id: person.sam, name: Sam, values: {state: home}}
    - {id: person.alex, name: Alex, values: {state: not_home}}
    - id: weather.home
      name: Weather
      values:
        state: cloudy
        temperature: 11
        forecasts:
          daily:
            - {at: "0d 12:00", condition: cloudy, native_temperature: 12, native_templow: 6}
            - {at: "1d 12:00", condition: rainy, native_temperature: 10, native_templow: 5}
    - id: calendar.family
      name: Family
      values:
        features: [create_event, update_event, delete_event]
        events:
          - {summary: Dentist, start: "1d 09:00", end: "1d 10:00"}
          - {summary: Lunch with Sam, start: "2d 13:00", end: "2d 14:00"}
          - {summary: Picnic, start: "4d 12:00", end: "4d 15:00"}
    - id: calendar.work
      name: Work
      values: {features: [], events: [{summary: Budget review, start: "7d 10:00", end: "7d 11:00"}]}

    - {id: assist_satellite.kitchen, name: Kitchen Satellite, device: kitchen, exposed: false}
    - {id: assist_satellite.living_room, name: Living Room Satellite, device: living_room, exposed: false}
    - {id: assist_satellite.bedroom, name: Bedroom Satellite, device: bedroom, exposed: false}
    - {id: assist_satellite.study, name: Study Satellite, device: study, exposed: false}

    # These are made below, and listed here to be exposed.
    - {id: script.goodnight, name: Goodnight}
    - {id: input_number.pool_target, name: Pool Target, area: garden}

  config:
    # Without a country, Home Assistant greets the visitor with a repair notice.
    homeassistant: {country: GB}
    input_number:
      pool_target: {name: Pool Target, min: 10, max: 32, initial: 25, unit_of_measurement: °C}
    script:
      goodnight:
        alias: Goodnight
        sequence: [{action: light.turn_off, target: {entity_id: [light.living_room_ceiling, light.hall]}}]
    # Home Assistant's own kind of scene, because a simulated one moves nothing.
    scene:
      - id: movie_night
        name: Movie Night
        entities:
          light.living_room_ceiling: "off"
          light.floor_lamp: {state: "on", brightness: 40}
          cover.living_room_blinds: closed
