now: "2027-01-19 17:20"
home:
  language: en
  areas: [{id: "kitchen", name: "Kitchen"}, {id: "bedroom", name: "Bedroom"}, {id: "lounge", name: "Living Room"}, {id: "office", name: "Office"}]
  entities:
    - {id: "light.kitchen", name: "Kitchen Light", area: "kitchen", values: {state: "on"}}
    - {id: "light.floor_lamp", name: "Floor Lamp", area: "lounge", values: {state: "off"}}
    - {id: "fan.bedroom", name: "Bedroom Fan", area: "bedroom", values: {state: "on"}}
    - {id: "switch.heater", name: "Heater", area: "office", values: {state: "off"}}
    - {id: "media_player.tv", name: "TV", area: "lounge", values: {state: "playing"}}
    - {id: "cover.lounge", name: "Living Room Blind", area: "lounge", values: {state: "open", device_class: "blind"}}
    - {id: "binary_sensor.washer", name: "Washing Machine", area: "kitchen", values: {state: "on", device_class: "running"}}
events:
  - {summary: "Dentist", start: "2027-01-20 15:00", end: "2027-01-20 16:00"}
  - {summary: "Haircut", start: "2027-01-21 10:00", end: "2027-01-21 10:45"}
  - {summary: "Book club", start: "2027-01-25 19:30", end: "2027-01-25 21:00"}
  - {summary: "Tom's birthday", start: "2027-01-24", end: "2027-01-25"}
cases:
  - say: "set a rice timer for eighteen minutes"
    area: "kitchen"
    pending: [{kind: "timer", at: "2027-01-19 17:38", name: "rice"}]
  - say: "Could you start a timer for an hour and a quarter, please?"
    area: "kitchen"
    pending: [{kind: "timer", at: "2027-01-19 18:35"}]
  - given: ["set a timer for 12 minutes"]
    say: "put another five minutes on the timer"
    area: "kitchen"
    pending: [{kind: "timer", at: "2027-01-19 17:37"}]
  - given: ["set a timer for 25 minutes"]
    say: "Pause my timer."
    area: "office"
    pending: [{kind: "timer"}]
  - given: ["set a pasta timer for 11 minutes", "set an egg timer for 6 minutes"]
    say: "cancel the egg timer"
    area: "kitchen"
    pending: [{kind: "timer", at: "2027-01-19 17:31", name: "pasta"}]
  - given: ["set a pizza timer for 14 minutes"]
    say: "How long's left on the pizza?"
    area: "kitchen"
    pending: [{kind: "timer", at: "2027-01-19 17:34", name: "pizza"}]
    answer: ["14", "fourteen"]
  - say: "wake me up at quarter to seven tomorrow"
    area: "bedroom"
    pending: [{kind: "alarm", at: "2027-01-20 06:45"}]
  - say: "Set an alarm for 6:30 a.m. every weekday."
    area: "bedroom"
    pending: [{kind: "alarm", at: "2027-01-20 06:30", then: ["2027-01-21 06:30", "2027-01-22 06:30"]}]
  - given: ["set an alarm for 7 am every day"]
    say: "skip tomorrow's alarm"
    area: "bedroom"
    pending: [{kind: "alarm", at: "2027-01-21 07:00", then: ["2027-01-22 07:00", "2027-01-23 07:00"]}]
  - given: ["set an alarm for 6 am tomorrow", "set an alarm for 8 am tomorrow"]
    say: "Get rid of my 6 a.m. alarm."
    area: "bedroom"
    pending: [{kind: "alarm", at: "2027-01-20 08:00"}]
  - given: ["set an alarm for 7:15 am tomorrow"]
    say: "what alarms have i got set"
    area: "bedroom"
    pending: [{kind: "alarm", at: "2027-01-20 07:15"}]
    answer: ["7:15", "7.15", "7 15"]
  - say: "remind me to ring grandma at eight tonight"
    area: "lounge"
    pending: [{kind: "reminder", at: "2027-01-19 20:00", name: "grandma"}]
  - say: "In three quarters of an hour, remind me to feed the cat."
    area: "office"
    pending: [{kind: "reminder", at: "2027-01-19 18:05", name: "cat"}]
  - say: "remind me every thursday at 7 pm to put the bins out"
    area: "kitchen"
    pending: [{kind: "reminder", at: "2027-01-21 19:00", name: "bins", then: ["2027-01-28 19:00", "2027-02-04 19:00"]}]
  - say: "turn the bedroom fan off in half an hour"
    area: "bedroom"
    pending: [{kind: "command", at: "2027-01-19 17:50", entities: ["fan.bedroom"], state: "off"}]
  - say: "Put the heater on for 40 minutes."
    area: "office"
    pending: [{kind: "revert", at: "2027-01-19 18:00", entities: ["switch.heater"], state: "off"}]
    changes: {switch.heater: "on"}
  - say: "At half past six this evening, close the living room blind."
    area: "lounge"
    pending: [{kind: "command", at: "2027-01-19 18:30", entities: ["cover.lounge"], state: "closed"}]
  - say: "set a sleep timer on the tv for 90 minutes"
    area: "lounge"
    pending: [{kind: "command", at: "2027-01-19 18:50", entities: ["media_player.tv"], state: ["off", "paused", "idle"]}]
  - say: "Let me know when the washing machine's done."
    area: "lounge"
    pending: [{kind: "watch", entities: ["binary_sensor.washer"]}]
  - say: "what's on my calendar tomorrow"
    area: "kitchen"
    answer: ["Dentist"]
  - say: "Add lunch with Priya to my calendar on Friday at 12:30."
    area: "office"
    added: [{summary: "Priya", start: "2027-01-22 12:30"}]
  - say: "move my haircut to saturday at 11 am"
    area: "office"
    added: [{summary: "Haircut", start: "2027-01-23 11:00"}]
    removed: ["Haircut"]
  - say: "Tell the office that dinner's ready."
    area: "kitchen"
    told: {rooms: ["office"], text: "dinner"}
  - say: "announce everywhere that the taxi is here"
    area: "lounge"
    told: {rooms: "everywhere", text: "taxi"}
  - say: "Remind me on February 30th at 9 a.m. to pay the rent."
    area: "kitchen"
  - say: "don't turn the tv off in ten minutes"
    area: "lounge"
