# The home in which a release's data folder is made. It is invented.
home:
  areas:
    - {id: study, name: Study}
    - {id: hall, name: Hall}
  entities:
    - {id: light.desk, name: Desk Lamp, area: study}
    - {id: light.spots, name: Spots, area: hall}
    - {id: light.hall, name: Hall Light, area: hall}
    - {id: light.roomless, name: Fairy Lights}
    - {id: lock.front, name: Front Door, area: hall}
    - {id: cover.garage, name: Garage Door, area: hall, values: {device_class: garage}}
    - {id: binary_sensor.window, name: Study Window, area: study, values: {device_class: window}}
