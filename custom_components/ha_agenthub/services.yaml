ask:
  fields:
    text:
      required: true
      example: Turn off the lights downstairs
      selector:
        text:
          multiline: true
    agent:
      example: light-agent
      selector:
        text:
    area_id:
      selector:
        area:
    conversation_id:
      selector:
        text:
    may_approve:
      selector:
        boolean:
    language:
      selector:
        language:
    config_entry_id:
      selector:
        config_entry:
          integration: ha_agenthub

run_routine:
  fields:
    routine:
      required: true
      example: Good night
      selector:
        text:
    data:
      selector:
        object:
    area_id:
      selector:
        area:
    language:
      selector:
        language:
    config_entry_id:
      selector:
        config_entry:
          integration: ha_agenthub

set_timer:
  fields:
    duration:
      required: true
      selector:
        duration:
          enable_day: true
    name:
      example: Laundry
      selector:
        text:
    area_id:
      selector:
        area:
    satellite:
      selector:
        entity:
          filter:
            domain: assist_satellite
    language:
      selector:
        language:
    config_entry_id:
      selector:
        config_entry:
          integration: ha_agenthub

set_alarm:
  fields:
    time:
      example: "07:30"
      selector:
        time:
    date:
      selector:
        date:
    duration:
      selector:
        duration:
          enable_day: true
    weekdays:
      selector:
        select:
          multiple: true
          translation_key: weekday
          options: [mon, tue, wed, thu, fri, sat, sun]
    name:
      example: School
      selector:
        text:
    briefing:
      selector:
        boolean:
    area_id:
      selector:
        area:
    satellite:
      selector:
        entity:
          filter:
            domain: assist_satellite
    language:
      selector:
        language:
    config_entry_id:
      selector:
        config_entry:
          integration: ha_agenthub

set_reminder:
  fields:
    message:
      required: true
      example: Take the bins out
      selector:
        text:
    time:
      example: "07:30"
      selector:
        time:
    date:
      selector:
        date:
    duration:
      selector:
        duration:
          enable_day: true
    weekdays:
      selector:
        select:
          multiple: true
          translation_key: weekday
          options: [mon, tue, wed, thu, fri, sat, sun]
    area_id:
      selector:
        area:
    satellite:
      selector:
        entity:
          filter:
            domain: assist_satellite
    language:
      selector:
        language:
    config_entry_id:
      selector:
        config_entry:
          integration: ha_agenthub

list_scheduled:
  fields:
    id:
      selector:
        text:
    kind:
      selector:
        select:
          translation_key: kind
          options: [timer, alarm, reminder]
    name:
      example: Laundry
      selector:
        text:
    area_id:
      selector:
        area:
    config_entry_id:
      selector:
        config_entry:
          integration: ha_agenthub

cancel_scheduled:
  fields:
    id:
      selector:
        text:
    kind:
      selector:
        select:
          translation_key: kind
          options: [timer, alarm, reminder]
    name:
      example: Laundry
      selector:
        text:
    area_id:
      selector:
        area:
    config_entry_id:
      selector:
        config_entry:
          integration: ha_agenthub

announce:
  fields:
    message:
      required: true
      example: The washing is finished.
      selector:
        text:
          multiline: true
    area_id:
      selector:
        area:
          multiple: true
    satellite:
      selector:
        entity:
          filter:
            domain: assist_satellite
          multiple: true
    verbatim:
      selector:
        boolean:
    language:
      selector:
        language:
    config_entry_id:
      selector:
        config_entry:
          integration: ha_agenthub

give_briefing:
  fields:
    area_id:
      selector:
        area:
          multiple: true
    satellite:
      selector:
        entity:
          filter:
            domain: assist_satellite
          multiple: true
    language:
      selector:
        language:
    config_entry_id:
      selector:
        config_entry:
          integration: ha_agenthub
