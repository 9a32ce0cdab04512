# What each sentence of the manual does in rig/sample_home.yaml, on Wednesday 13 January at 14:00. Model-written.
#
# room, user      where it is said, and by whom
# setup           values of devices beforehand
# after           what was said before, in the same conversation; with minutes_later, what that set is now ringing
# today           the hub's clock is Home Assistant's, and not set to that Wednesday
# changes         everything that changes. Nothing else may
# reply           a regular expression that is found in the reply
# asks            the reply waits for an answer

docs/speech.md:
  kitchen lights off:
    setup: {light.kitchen_ceiling: &on {state: "on"}, light.kitchen_counter: *on}
    changes: {light.kitchen_ceiling: &off {state: "off"}, light.kitchen_counter: *off}
  bedroom 50%: {changes: {light.left_bedside_lamp: {brightness: 128}, light.right_bedside_lamp: {brightness: 128}}}
  a bit dimmer: &dimmer {room: living_room, changes: {light.living_room_ceiling: {brightness: 230}}}
  make the floor lamp red at 30%: {changes: {light.floor_lamp: {brightness: 76, hs_color: [0, 100]}}}
  floor lamp to warm white:
    setup: {light.floor_lamp: {state: "on", color_temp_kelvin: 5000}}
    changes: {light.floor_lamp: {color_temp_kelvin: 2700}}
  it's too dark in here: {room: kitchen, changes: &kitchen_on {light.kitchen_ceiling: *on, light.kitchen_counter: *on}}
  set the heating to 21: {changes: {climate.thermostat: {temperature: 21}}}
  heating up by two degrees: {changes: {climate.thermostat: {temperature: 22}}}
  set the thermostat to 70 Fahrenheit: {changes: {climate.thermostat: {temperature: 21}}}
  put the thermostat on eco: {changes: {climate.thermostat: {preset_mode: eco}}}
  fan to max: {changes: {fan.bedroom: {percentage: 100}}}
  faster: {room: bedroom, setup: {fan.bedroom: {state: "on", percentage: 50}}, changes: {fan.bedroom: {percentage: 75}}}
  stop oscillating:
    setup: {fan.bedroom: {state: "on", oscillating: true}}
    changes: {fan.bedroom: {state: "on", oscillating: false}}
  set the humidifier to 45%: {changes: {humidifier.bedroom: {humidity: 45}}}
  close the blinds: {room: bedroom, changes: {cover.bedroom_blinds: {state: closed}}}
  blinds halfway: {room: bedroom, changes: {cover.bedroom_blinds: {current_position: 50}}}
  tilt the blinds to 30%: {room: bedroom, changes: {cover.bedroom_blinds: {current_tilt_position: 30}}}
  stop the blinds:
    room: bedroom
    setup: {cover.bedroom_blinds: {delay_s: 60}}
    after: [close the blinds]
    changes: {cover.bedroom_blinds: {state: open}}
  open the sprinkler: {changes: {valve.sprinkler: {state: open}}}
  lock up:
    setup: {lock.front_door: &unlocked {state: unlocked}, lock.back_door: *unlocked}
    changes: {lock.front_door: &locked {state: locked}, lock.back_door: *locked}
  make sure the back door is locked: &lock_back {setup: {lock.back_door: *unlocked}, changes: {lock.back_door: *locked}}
  arm the alarm in night mode: {changes: {alarm_control_panel.house: {state: armed_night}}}
  pause: {changes: {media_player.living_room_speaker: {state: paused}}}
  next track: {changes: {media_player.living_room_speaker: {media_track: 1}}}
  louder: {room: living_room, changes: {media_player.living_room_speaker: {volume_level: 0.4}}}
  switch the TV to HDMI 1: {setup: {media_player.tv: *on}, changes: {media_player.tv: {source: HDMI 1}}}
  play Kind of Blue in the kitchen: {changes: {media_player.kitchen_speaker: {state: playing, media_title: Kind of Blue}}}
  vacuum the kitchen: {changes: {vacuum.robot: {state: cleaning, segments: [kitchen]}}}
  send the hoover home: {setup: {vacuum.robot: {state: cleaning}}, changes: {vacuum.robot: {state: returning}}}
  mow the lawn: {changes: {lawn_mower.mower: {state: mowing}}}
  movie night:
    changes:
      scene.movie_night: {}
      light.living_room_ceiling: *off
      light.floor_lamp: {brightness: 40}
      cover.living_room_blinds: {state: closed}
  run goodnight: {changes: {light.living_room_ceiling: *off, light.hall: *off}}
  press the cat feeder: {changes: {button.cat_feeder: {}}}
  set the pool target to 27: {changes: {input_number.pool_target: {state: "27.0"}}}
  add carrots onions and rice to the list: &three_items
    changes: {todo.shopping_list: [bread, apples, carrots, onions, rice]}
  we're out of milk: {changes: {todo.shopping_list: [bread, apples, milk]}}
  tick off the apples: {changes: {todo.shopping_list: [bread]}}

  desk lamp to 30% and the fan off: {setup: {fan.bedroom: *on}, changes: {light.desk_lamp: {brightness: 76}, fan.bedroom: *off}}
  turn off the hall and the landing lights: {setup: {light.landing: *on}, changes: {light.hall: *off, light.landing: *off}}
  everything off downstairs except the hall: &all_off
    setup: {switch.coffee_machine: *on, light.landing: *on}
    changes: {light.living_room_ceiling: *off, media_player.living_room_speaker: *off}
  if it is below 19, set the heating to 21:
    room: living_room
    setup: {climate.thermostat: {current_temperature: 18}}
    changes: {climate.thermostat: {temperature: 21}}
  if Sam is home, turn on the porch light: {changes: {light.porch: *on}}
  we're watching a film, dim the lights: {room: living_room, changes: {light.living_room_ceiling: {brightness: 204}}}
  don't open the garage door: {reply: I'll leave it}
  desk lamp on?: {reply: ^No}
  the light's off: {room: living_room, reply: Ceiling Light is on}
  it was cold in here: {room: living_room, reply: didn't understand}
  okay, cool: {room: living_room, reply: didn't understand}
  turn off the lights in the attic: {reply: attic}
  can you turn on the desk lamp?: {changes: {light.desk_lamp: *on}}
  open the garage door: {changes: {cover.garage_door: {state: open}}}
  garage door up: {reply: ^Are you sure, asks: true}

  is the garage open: {reply: ^No.*Garage Door is closed}
  which lights are on: {reply: Living Room Ceiling Light and Hall Light|Hall Light and Living Room Ceiling Light}
  how many windows are open: {reply: (?i)\b(one|1)\b}
  what's playing: {reply: Clair de lune}
  how warm is it in here: {room: bedroom, reply: 18\.5}
  what's the thermostat set to: {reply: \b20\b}
  are any batteries low: {reply: ^Yes.*Smoke Detector}
  who's home: {reply: ^Sam is home}
  where is Sam: {reply: Sam is (at )?home}
  what's the weather: {reply: cloudy}
  will it rain tomorrow: {reply: ^Yes}
  what's on tomorrow: &dentist {reply: "Dentist.*9:00"}
  when is my next appointment: *dentist
  what's on the shopping list: {reply: Bread and Apples}
  is milk on the list: {reply: ^No}
  what time is it: {reply: "2:00"}
  what's the date: {reply: 13 January}
  why did the hall light turn on: &why
    today: true
    room: kitchen
    setup: {light.hall: *off}
    after: [turn on the hall light]
    reply: voice command in Kitchen
  who unlocked the front door: {today: true, room: kitchen, after: [unlock the front door], reply: voice command in Kitchen}

  turn on the reading lamp: {changes: {light.floor_lamp: *on}}
  Turn on the kitchen light: {changes: *kitchen_on}
  turn on the telly: {changes: {media_player.tv: {state: idle}}}
  turn on the desk lamb: {changes: {light.desk_lamp: *on}}
  turn on the bedside lamp: {reply: Which one, asks: true}
  the left one: {after: [turn on the bedside lamp], changes: {light.left_bedside_lamp: *on}}
  both: {after: [turn on the bedside lamp], changes: {light.left_bedside_lamp: *on, light.right_bedside_lamp: *on}}

  set the desk lamp to 30%: {changes: {light.desk_lamp: {brightness: 76}}}
  turn it off: {after: [set the desk lamp to 30%], changes: {light.desk_lamp: *off}}
  turn on the kitchen lights: {changes: *kitchen_on}
  and the bedroom:
    after: [turn on the kitchen lights]
    changes: {light.left_bedside_lamp: *on, light.right_bedside_lamp: *on}
  no, 60: {after: [set the desk lamp to 30%], changes: {light.desk_lamp: {brightness: 153}}}
  make the desk lamp brighter: {setup: &dim {light.desk_lamp: {state: "on", brightness: 51}}, changes: {light.desk_lamp: {brightness: 102}}}
  a bit more: {setup: *dim, after: [make the desk lamp brighter], changes: {light.desk_lamp: {brightness: 153}}}
  turn on the left bedside lamp: {changes: {light.left_bedside_lamp: *on}}
  no, the other one: &other
    after: [turn on the left bedside lamp]
    changes: {light.left_bedside_lamp: *off, light.right_bedside_lamp: *on}
  never mind: {after: [garage door up], reply: I'll leave it}
  lights off in the kitchen, I mean the hall: {setup: *kitchen_on, changes: {light.hall: *off}}
  unlock the back door, I mean lock: *lock_back
  add milk, I mean eggs: {changes: {todo.shopping_list: [bread, apples, eggs]}}
  Undo that: &undo {after: [turn off the hall light], changes: {light.hall: *on}}
  call the Govee strip the disco light: &name {changes: {names: [disco light]}, reply: Govee Strip}
  what names have you learned: {after: [call the Govee strip the disco light], reply: Disco light means Govee Strip}
  forget the name disco light: {after: [call the Govee strip the disco light], changes: {names: []}}

docs/schedule.md:
  set a pasta timer for ten minutes: &pasta {changes: {schedule: ["timer pasta Wed 13 Jan 14:10"]}}
  add two minutes: {after: &timer [set a pasta timer for ten minutes], changes: {schedule: ["timer pasta Wed 13 Jan 14:12"]}}
  take a minute off: {after: *timer, changes: {schedule: ["timer pasta Wed 13 Jan 14:09"]}}
  pause the timer: {after: *timer, changes: {schedule: [timer pasta]}}
  how long is left on the pasta: {after: *timer, reply: 10 minutes}
  cancel the 20 minute timer:
    after: [set a timer for 20 minutes, set a pasta timer for ten minutes]
    changes: {schedule: ["timer pasta Wed 13 Jan 14:10"]}
  wake me at half past six: {changes: {schedule: ["alarm Thu 14 Jan 06:30"]}}
  set an alarm for 7 on weekdays: {changes: {schedule: ["alarm Thu 14 Jan 07:00 then Fri 15 Jan 07:00"]}}
  wake me at seven with my briefing: {changes: {schedule: ["alarm Thu 14 Jan 07:00 with briefing"]}}
  skip the next alarm:
    after: &weekdays [set an alarm for 7 on weekdays]
    changes: {schedule: ["alarm Fri 15 Jan 07:00 then Mon 18 Jan 07:00"]}
  "move my alarm to 7:30": {after: [wake me at seven], changes: {schedule: ["alarm Thu 14 Jan 07:30"]}}
  remind me tomorrow at 8 pm to put the bins out: {changes: {schedule: ["reminder put the bins out Thu 14 Jan 20:00"]}}
  remind me every two hours to drink water:
    changes: {schedule: ["reminder drink water Wed 13 Jan 16:00 then Wed 13 Jan 18:00"]}
  stop: {<<: &ringing {room: bedroom, after: [set an alarm for 2:10 pm], minutes_later: 10}, changes: {ringing: []}}
  snooze: {<<: *ringing, changes: {ringing: [], schedule: ["alarm Wed 13 Jan 14:19"]}}
  five more minutes: {<<: *ringing, changes: {ringing: [], schedule: ["alarm Wed 13 Jan 14:15"]}}
  turn off the fan in 20 minutes: {setup: {fan.bedroom: *on}, changes: {schedule: ["command fan.bedroom Wed 13 Jan 14:20"]}}
  at 11 lock the front door: {changes: {schedule: ["command lock.front_door Wed 13 Jan 23:00"]}}
  "coffee machine on at 6:30 am every weekday":
    changes: {schedule: ["command switch.coffee_machine Thu 14 Jan 06:30 then Fri 15 Jan 06:30"]}
  sleep timer, 30 minutes:
    room: living_room
    changes: {schedule: ["command media_player.living_room_speaker Wed 13 Jan 14:30"]}
  turn on the heater for an hour: &heater {changes: {switch.heater: *on, schedule: ["revert switch.heater Wed 13 Jan 15:00"]}}
  leave the hall light on until ten: {changes: {schedule: ["revert light.hall Wed 13 Jan 22:00"]}}
  floor lamp on from 6 pm to 9 pm: {changes: {schedule: ["command light.floor_lamp Wed 13 Jan 18:00"]}, reply: "9:00"}
  tell me when the washing machine finishes: &washer
    setup: {binary_sensor.washer_running: *on}
    changes: {schedule: [watch binary_sensor.washer_running]}
  let me know when the study temperature goes above 25: {changes: {schedule: [watch sensor.study_temperature]}, reply: "25"}
  what alarms do I have: {after: *weekdays, reply: "7:00"}
  what commands are scheduled: {after: &fan [turn off the fan in 20 minutes], reply: Bedroom Fan}
  what are you watching: {after: [let me know when the study temperature goes above 25], reply: Study Temperature}
  what have you scheduled: {after: *fan, reply: Bedroom Fan}
  cancel that: {after: *timer, changes: {schedule: []}}
  cancel Friday's alarm: {after: *weekdays, changes: {schedule: ["alarm Thu 14 Jan 07:00 then Mon 18 Jan 07:00"]}}
  cancel the fan timer: {after: *fan, changes: {schedule: []}}
  cancel everything scheduled: {after: [wake me at seven, turn off the fan in 20 minutes], changes: {schedule: []}}

docs/calendars.md:
  what have I got on tomorrow morning: *dentist
  what's on the work calendar next week: {reply: Budget review}
  what's my next appointment: *dentist
  am I free at three: {reply: ^Yes}
  am I busy on Friday between one and three: {reply: ^Yes.*Lunch with Sam}
  when is the dentist: *dentist
  schedule a haircut for Tuesday at ten: {changes: {calendar.family haircut: "Tue 19 Jan 10:00 to Tue 19 Jan 11:00"}}
  put dinner with Jo in the diary on Saturday from seven to nine:
    changes: {calendar.family dinner with jo: "Sat 16 Jan 19:00 to Sat 16 Jan 21:00"}
  add skiing to the calendar from Monday to Friday: {changes: {calendar.family skiing: Mon 18 Jan to Sat 23 Jan}}
  add Mum's birthday to my calendar on March 5th every year:
    changes: {calendar.family mum's birthday: Fri 05 Mar to Sat 06 Mar FREQ=YEARLY}
  move the dentist to Friday at four: {changes: {calendar.family dentist: "Fri 15 Jan 16:00 to Fri 15 Jan 17:00"}}
  push the dentist back by an hour: {changes: {calendar.family dentist: "Thu 14 Jan 10:00 to Thu 14 Jan 11:00"}}
  cancel lunch with Sam: {changes: {calendar.family lunch with sam: null}}
  take the picnic off my calendar: {changes: {calendar.family picnic: null}}
  give me my briefing: {reply: 13 January.*cloudy}

docs/messages.md:
  tell the kitchen that dinner is ready: &tell {room: study, changes: {assist_satellite.kitchen: &dinner {announced: Dinner is ready}}}
  let upstairs know that dinner is ready:
    room: kitchen
    changes: {assist_satellite.bedroom: *dinner, assist_satellite.study: *dinner}
  announce dinner is ready:
    room: kitchen
    changes: {assist_satellite.living_room: *dinner, assist_satellite.bedroom: *dinner, assist_satellite.study: *dinner}
  tell everyone except the bedroom that dinner is ready:
    room: kitchen
    changes: {assist_satellite.living_room: *dinner, assist_satellite.study: *dinner}
  announce it everywhere:
    room: kitchen
    after: [tell Alex that dinner is ready]
    changes: {assist_satellite.living_room: *dinner, assist_satellite.bedroom: *dinner, assist_satellite.study: *dinner}
  send that to Sam: {after: [what's on the shopping list], changes: {Sam's phone: &list ["Shopping List\n• Bread\n• Apples"]}}
  tell Sam I'm late: {changes: {Sam's phone: [I'm late]}}
  send a message to Sam and Alex: {reply: What's the message, asks: true}
  send the shopping list to my phone: {user: Sam, changes: {Sam's phone: *list}}

docs/memory.md:
  remember that the spare key is with the neighbour: {changes: {memories: [the spare key is with the neighbour]}}
  remember for everyone that the bins go out on Tuesday: {changes: {memories: [the bins go out on Tuesday]}}
  what do you remember: &recall {after: &key [remember that the spare key is with the neighbour], reply: with the neighbour}
  what do you remember about the spare key: *recall
  where is the spare key: *recall
  forget about the spare key: &forget {after: *key, changes: {memories: []}}
  forget that the spare key is with the neighbour: *forget

README.md:
  everything off downstairs except the hall: *all_off
  a bit dimmer: *dimmer
  no, the other one: *other
  add carrots onions and rice to the list: *three_items
  set a pasta timer for ten minutes: *pasta
  turn on the heater for an hour: *heater
  tell me when the washing machine finishes: *washer
  what's on tomorrow: *dentist
  tell the kitchen that dinner is ready: *tell
  why did the hall light turn on: *why
  undo that: *undo
  call the Govee strip the disco light: *name
