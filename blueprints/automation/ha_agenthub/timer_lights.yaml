blueprint:
  name: Blink lights when a timer ends
  description: >-
    Blinks lights when one of HA-AgentHub's timers ends, and puts them back as they were. For rooms where the ring
    cannot be heard, and for people who cannot hear it.
  domain: automation
  homeassistant:
    min_version: 2026.10.4
  input:
    lights:
      name: Lights
      selector:
        entity:
          multiple: true
          filter:
            domain: light
    rooms:
      name: Timers from
      description: Only timers that ring in these rooms count. Leave it empty for all.
      default: []
      selector:
        area:
          multiple: true
    blinks:
      name: Blinks
      default: 3
      selector:
        number:
          min: 1
          max: 10
    pace:
      name: Pace
      description: How long the lights stay on, and off.
      default: 0.7
      selector:
        number:
          min: 0
          max: 3
          step: 0.1
          unit_of_measurement: s

# A second run at the same time would take the blinking for the state to go back to.
mode: queued

variables:
  rooms: !input rooms
  snapshot: "before_{{ this.entity_id.split('.')[1] }}"

triggers:
  - trigger: event
    event_type: ha_agenthub_timer_fired

conditions:
  - "{{ not rooms or trigger.event.data.area_id in rooms }}"

actions:
  - action: scene.create
    data:
      scene_id: "{{ snapshot }}"
      snapshot_entities: !input lights
  - repeat:
      count: !input blinks
      sequence:
        - action: light.turn_on
          continue_on_error: true
          target:
            entity_id: !input lights
        - delay:
            seconds: !input pace
        - action: light.turn_off
          continue_on_error: true
          target:
            entity_id: !input lights
        - delay:
            seconds: !input pace
  - action: scene.turn_on
    target:
      entity_id: "scene.{{ snapshot }}"
  - action: scene.delete
    target:
      entity_id: "scene.{{ snapshot }}"
