blueprint:
  name: Briefing at the morning's first motion
  description: >-
    Has HA-AgentHub tell the date, the weather and the calendar when someone first comes into a room in the morning,
    once a day.
  domain: automation
  homeassistant:
    min_version: 2026.10.4
  input:
    motion:
      name: Motion sensor
      selector:
        entity:
          filter:
            domain: binary_sensor
            device_class: [motion, occupancy, presence]
    room:
      name: Room
      description: Its satellite or speaker gives the briefing.
      selector:
        area:
    after:
      name: From
      default: "06:00:00"
      selector:
        time:
    before:
      name: Until
      default: "10:00:00"
      selector:
        time:
    weekdays:
      name: Days
      default: [mon, tue, wed, thu, fri, sat, sun]
      selector:
        select:
          multiple: true
          options:
            - {label: Monday, value: mon}
            - {label: Tuesday, value: tue}
            - {label: Wednesday, value: wed}
            - {label: Thursday, value: thu}
            - {label: Friday, value: fri}
            - {label: Saturday, value: sat}
            - {label: Sunday, value: sun}
    hub:
      name: Hub
      description: Only needed if you have several.
      default: ""
      selector:
        config_entry:
          integration: ha_agenthub

mode: single
max_exceeded: silent

variables:
  room: !input room
  hub: !input hub

triggers:
  - trigger: state
    entity_id: !input motion
    from: "off"
    to: "on"

conditions:
  - condition: time
    after: !input after
    before: !input before
    weekday: !input weekdays
  - "{{ not this.attributes.last_triggered or as_datetime(this.attributes.last_triggered) < today_at() }}"

actions:
  - action: ha_agenthub.give_briefing
    data: "{{ {'area_id': room, 'config_entry_id': hub} if hub else {'area_id': room} }}"
