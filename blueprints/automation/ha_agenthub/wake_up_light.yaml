blueprint:
  name: Wake-up light
  description: >-
    Brightens lights step by step before the next alarm that was set with HA-AgentHub. It stops if the alarm is moved
    or cancelled, or if someone turns the lights off.
  domain: automation
  homeassistant:
    min_version: 2026.10.4
  input:
    next_alarm:
      name: Next alarm
      description: The hub's sensor of that name.
      selector:
        entity:
          filter:
            integration: ha_agenthub
            device_class: timestamp
    lights:
      name: Lights
      selector:
        entity:
          multiple: true
          filter:
            domain: light
    rooms:
      name: Alarms in
      description: Only alarms that ring in these rooms count. Leave it empty for all.
      default: []
      selector:
        area:
          multiple: true
    lead:
      name: Start
      default: "-00:20:00"
      selector:
        select:
          options:
            - label: 10 minutes before
              value: "-00:10:00"
            - label: 20 minutes before
              value: "-00:20:00"
            - label: 30 minutes before
              value: "-00:30:00"
    brightness:
      name: Final brightness
      default: 100
      selector:
        number:
          min: 10
          max: 100
          unit_of_measurement: "%"

mode: single

variables:
  next_alarm: !input next_alarm
  lights: !input lights
  rooms: !input rooms
  brightness: !input brightness
  steps: 20
  due: "{{ as_timestamp(states(next_alarm), 0) }}"
  # The last step comes before the alarm, because the sensor moves on when that rings.
  pause: "{{ [due - as_timestamp(now()), 0] | max / steps }}"

triggers:
  - trigger: time
    at:
      entity_id: !input next_alarm
      offset: !input lead

conditions:
  - "{{ not rooms or state_attr(next_alarm, 'area_id') in rooms }}"
  # Someone is up already, and would have their light dimmed.
  - "{{ lights | select('is_state', 'on') | list == [] }}"

actions:
  - repeat:
      sequence:
        - action: light.turn_on
          target:
            entity_id: !input lights
          data:
            brightness_pct: "{{ [(brightness * repeat.index / steps) | round, 1] | max }}"
        - delay:
            seconds: "{{ pause }}"
      until:
        - >-
          {{ repeat.index >= steps
             or lights | select('is_state', 'on') | list == []
             or (not is_state(next_alarm, 'unavailable') and as_timestamp(states(next_alarm), 0) != due) }}
