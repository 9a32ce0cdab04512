now: "2027-07-30 09:35"
home:
  language: en
  areas: [{id: "kitchen", name: "Kitchen"}, {id: "den", name: "Den"}, {id: "bedroom", name: "Main Bedroom"}, {id: "playroom", name: "Playroom"}]
  entities:
    - {id: "light.reading", name: "Reading Lamp", area: "den", values: {state: "off"}}
    - {id: "light.playroom", name: "Playroom Light", area: "playroom", values: {state: "on"}}
    - {id: "fan.ceiling", name: "Ceiling Fan", area: "den", values: {state: "off"}}
    - {id: "switch.coffee", name: "Coffee Maker", area: "kitchen", values: {state: "on"}}
    - {id: "media_player.radio", name: "Radio", area: "bedroom", values: {state: "playing"}}
    - {id: "cover.den", name: "Den Curtains", area: "den", values: {state: "open", device_class: "curtain"}}
    - {id: "binary_sensor.dishwasher", name: "Dishwasher", area: "kitchen", values: {state: "on", device_class: "running"}}
events:
  - {summary: "Budget meeting", start: "2027-07-30 13:30", end: "2027-07-30 15:00"}
  - {summary: "Vet appointment", start: "2027-08-02 10:00", end: "2027-08-02 10:30"}
  - {summary: "County fair", start: "2027-07-31", end: "2027-08-01"}
  - {summary: "Yoga", start: "2027-08-04 18:00", end: "2027-08-04 19:00"}
cases:
  - say: "two and a half minute timer"
    area: "kitchen"
    pending: [{kind: "timer", at: "2027-07-30 09:37:30"}]
  - say: "Start a 50-minute timer called banana bread."
    area: "kitchen"
    pending: [{kind: "timer", at: "2027-07-30 10:25", name: "banana"}]
  - given: ["set a timer for 20 minutes"]
    say: "take three minutes off the timer"
    area: "kitchen"
    pending: [{kind: "timer", at: "2027-07-30 09:52"}]
  - given: ["set a timer for 15 minutes", "pause the timer"]
    say: "Okay, unpause the timer."
    area: "den"
    pending: [{kind: "timer", at: "2027-07-30 09:50"}]
  - given: ["set a timer for 10 minutes"]
    say: "I don't need that timer anymore, cancel it."
    area: "kitchen"
  - given: ["set a chicken timer for 40 minutes", "set a potato timer for 25 minutes"]
    say: "how much longer on the chicken timer"
    area: "kitchen"
    pending: [{kind: "timer", at: "2027-07-30 10:15", name: "chicken"}, {kind: "timer", at: "2027-07-30 10:00", name: "potato"}]
    answer: ["40", "forty"]
  - say: "I need to be up at 5:45 on Monday morning, can you set an alarm?"
    area: "bedroom"
    pending: [{kind: "alarm", at: "2027-08-02 05:45"}]
  - say: "wake me at eight thirty on weekends"
    area: "bedroom"
    pending: [{kind: "alarm", at: "2027-07-31 08:30", then: ["2027-08-01 08:30", "2027-08-07 08:30"]}]
  - given: ["set an alarm for 6:30 am on weekdays"]
    say: "Skip my next alarm, please."
    area: "bedroom"
    pending: [{kind: "alarm", at: "2027-08-03 06:30", then: ["2027-08-04 06:30", "2027-08-05 06:30"]}]
  - given: ["set an alarm for 7 am tomorrow", "set an alarm for 9 am tomorrow"]
    say: "delete all my alarms"
    area: "bedroom"
  - given: ["set an alarm for 8:10 am tomorrow"]
    say: "Do I have an alarm set for tomorrow?"
    area: "bedroom"
    pending: [{kind: "alarm", at: "2027-07-31 08:10"}]
    answer: ["8:10", "8.10", "8 10"]
  - say: "remind me about the prescription at ten past four this afternoon"
    area: "den"
    pending: [{kind: "reminder", at: "2027-07-30 16:10", name: "prescription"}]
  - say: "Don't let me forget to water the tomatoes at 7 tonight."
    area: "kitchen"
    pending: [{kind: "reminder", at: "2027-07-30 19:00", name: "tomatoes"}]
  - say: "set a reminder for august 3rd at noon to renew my passport"
    area: "den"
    pending: [{kind: "reminder", at: "2027-08-03 12:00", name: "passport"}]
  - say: "in fifteen minutes shut off the coffee maker"
    area: "kitchen"
    pending: [{kind: "command", at: "2027-07-30 09:50", entities: ["switch.coffee"], state: "off"}]
  - say: "Run the ceiling fan for the next two hours."
    area: "den"
    pending: [{kind: "revert", at: "2027-07-30 11:35", entities: ["fan.ceiling"], state: "off"}]
    changes: {fan.ceiling: "on"}
  - say: "Can you switch the reading lamp on at 8:45 p.m.?"
    area: "den"
    pending: [{kind: "command", at: "2027-07-30 20:45", entities: ["light.reading"], state: "on"}]
  - say: "turn the radio off after twenty five minutes"
    area: "bedroom"
    pending: [{kind: "command", at: "2027-07-30 10:00", entities: ["media_player.radio"], state: ["off", "paused", "idle"]}]
  - say: "give me a shout when the dishwasher finishes"
    area: "den"
    pending: [{kind: "watch", entities: ["binary_sensor.dishwasher"]}]
  - say: "Am I free at two this afternoon?"
    area: "kitchen"
    answer: ["Budget"]
  - say: "put tennis on the calendar for tuesday from 6 to 7 pm"
    area: "den"
    added: [{summary: "tennis", start: "2027-08-03 18:00", end: "2027-08-03 19:00"}]
  - say: "Take Monday's vet appointment off my calendar."
    area: "den"
    removed: ["Vet appointment"]
  - say: "tell the playroom the pancakes are ready"
    area: "kitchen"
    told: {rooms: ["playroom"], text: "pancakes"}
  - say: "Let everyone in the house know we're leaving in five minutes."
    area: "kitchen"
    told: {rooms: "everywhere", text: "leaving"}
  - say: "set an alarm for 7 am yesterday"
    area: "bedroom"
  - say: "The timer went off about ten minutes ago."
    area: "kitchen"
