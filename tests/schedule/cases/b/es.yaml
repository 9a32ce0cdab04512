now: "2027-08-26 13:30"
home:
  language: es
  areas: [{id: "cocina", name: "Cocina"}, {id: "comedor", name: "Comedor"}, {id: "habitacion", name: "Habitación"}, {id: "estudio", name: "Estudio"}]
  entities:
    - {id: "light.flexo", name: "Flexo", area: "estudio", values: {state: "on"}}
    - {id: "light.comedor", name: "Luz del comedor", area: "comedor", values: {state: "off"}}
    - {id: "fan.techo", name: "Ventilador de techo", area: "habitacion", values: {state: "off"}}
    - {id: "switch.cafetera", name: "Cafetera", area: "cocina", values: {state: "on"}}
    - {id: "media_player.radio", name: "Radio", area: "habitacion", values: {state: "playing"}}
    - {id: "cover.comedor", name: "Persiana del comedor", area: "comedor", values: {state: "open", device_class: "shutter"}}
    - {id: "binary_sensor.lavavajillas", name: "Lavavajillas", area: "cocina", values: {state: "on", device_class: "running"}}
events:
  - {summary: "Pádel", start: "2027-08-27 17:30", end: "2027-08-27 19:00"}
  - {summary: "Fisio", start: "2027-08-30 12:00", end: "2027-08-30 13:00"}
  - {summary: "Fiestas del pueblo", start: "2027-08-28", end: "2027-08-29"}
cases:
  - say: "temporizador de tres cuartos de hora"
    area: "cocina"
    pending: [{kind: "timer", at: "2027-08-26 14:15"}]
  - say: "Ponme un temporizador para los macarrones de 9 minutos, porfa."
    area: "cocina"
    pending: [{kind: "timer", at: "2027-08-26 13:39", name: "macarrones"}]
  - given: ["pon un temporizador de 20 minutos"]
    say: "quítale tres minutos al temporizador"
    area: "cocina"
    pending: [{kind: "timer", at: "2027-08-26 13:47"}]
  - given: ["pon un temporizador de 25 minutos", "pausa el temporizador"]
    say: "Ya puedes reanudar el temporizador."
    area: "estudio"
    pending: [{kind: "timer", at: "2027-08-26 13:55"}]
  - given: ["pon un temporizador de 5 minutos", "pon un temporizador de 30 minutos"]
    say: "Cancela todos los temporizadores."
    area: "cocina"
  - given: ["pon un temporizador de 12 minutos"]
    say: "cuánto falta para que suene el temporizador"
    area: "cocina"
    pending: [{kind: "timer", at: "2027-08-26 13:42"}]
    answer: ["12", "doce"]
  - say: "ponme el despertador a las cinco y cuarto de la tarde"
    area: "habitacion"
    pending: [{kind: "alarm", at: "2027-08-26 17:15"}]
  - say: "Quiero que me despiertes los sábados y domingos a las nueve y media de la mañana."
    area: "habitacion"
    pending: [{kind: "alarm", at: "2027-08-28 09:30", then: ["2027-08-29 09:30", "2027-09-04 09:30"]}]
  - given: ["pon una alarma de lunes a viernes a las 7 de la mañana"]
    say: "Omite la próxima alarma, solo por esta vez."
    area: "habitacion"
    pending: [{kind: "alarm", at: "2027-08-30 07:00", then: ["2027-08-31 07:00", "2027-09-01 07:00"]}]
  - given: ["pon una alarma mañana a las 8 de la mañana"]
    say: "quítame la alarma de mañana"
    area: "habitacion"
  - given: ["pon una alarma mañana a las 6:25 de la mañana"]
    say: "¿A qué hora tengo puesto el despertador?"
    area: "habitacion"
    pending: [{kind: "alarm", at: "2027-08-27 06:25"}]
    answer: ["6:25", "6.25", "6 y 25"]
  - say: "recuérdame regar las plantas esta noche a las nueve"
    area: "comedor"
    pending: [{kind: "reminder", at: "2027-08-26 21:00", name: "plantas"}]
  - say: "Pon un recordatorio para el 1 de septiembre a las 10 de la mañana: pagar el alquiler."
    area: "estudio"
    pending: [{kind: "reminder", at: "2027-09-01 10:00", name: "alquiler"}]
  - say: "avísame en dos horas de que tengo que recoger el paquete"
    area: "cocina"
    pending: [{kind: "reminder", at: "2027-08-26 15:30", name: "paquete"}]
  - say: "Dentro de diez minutos, apágame la cafetera."
    area: "cocina"
    pending: [{kind: "command", at: "2027-08-26 13:40", entities: ["switch.cafetera"], state: "off"}]
  - say: "deja el ventilador de techo encendido durante una hora y media"
    area: "habitacion"
    pending: [{kind: "revert", at: "2027-08-26 15:00", entities: ["fan.techo"], state: "off"}]
    changes: {fan.techo: "on"}
  - say: "¿Puedes bajar la persiana del comedor a las cuatro de la tarde?"
    area: "comedor"
    pending: [{kind: "command", at: "2027-08-26 16:00", entities: ["cover.comedor"], state: "closed"}]
  - say: "apaga la radio en media hora"
    area: "habitacion"
    pending: [{kind: "command", at: "2027-08-26 14:00", entities: ["media_player.radio"], state: ["off", "paused", "idle"]}]
  - say: "Cuando acabe el lavavajillas, me avisas."
    area: "estudio"
    pending: [{kind: "watch", entities: ["binary_sensor.lavavajillas"]}]
  - say: "tengo algo mañana a las seis de la tarde"
    area: "comedor"
    answer: ["Pádel"]
  - say: "Agéndame una reunión con Álvaro el martes de 10 a 11 de la mañana."
    area: "estudio"
    added: [{summary: "Álvaro", start: "2027-08-31 10:00", end: "2027-08-31 11:00"}]
  - say: "pasa el fisio del lunes al miércoles a las cinco de la tarde"
    area: "estudio"
    added: [{summary: "Fisio", start: "2027-09-01 17:00"}]
    removed: ["Fisio"]
  - say: "Di en el estudio que la comida ya está en la mesa."
    area: "cocina"
    told: {rooms: ["estudio"], text: "comida"}
  - say: "diles a todos que han llegado los abuelos"
    area: "comedor"
    told: {rooms: "everywhere", text: "abuelos"}
  - say: "Apunta en la agenda médico el 31 de septiembre a las diez de la mañana."
    area: "estudio"
  - say: "ayer me despertó la alarma a las seis y media"
    area: "habitacion"
