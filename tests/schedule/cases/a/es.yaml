now: "2027-11-17 21:05"
home:
  language: es
  areas: [{id: "cocina", name: "Cocina"}, {id: "dormitorio", name: "Dormitorio"}, {id: "salon", name: "Salón"}, {id: "despacho", name: "Despacho"}]
  entities:
    - {id: "light.salon", name: "Lámpara del salón", area: "salon", values: {state: "on"}}
    - {id: "light.cocina", name: "Luz de la cocina", area: "cocina", values: {state: "on"}}
    - {id: "fan.ventilador", name: "Ventilador", area: "despacho", values: {state: "off"}}
    - {id: "switch.estufa", name: "Estufa", area: "dormitorio", values: {state: "off"}}
    - {id: "media_player.tele", name: "Tele", area: "salon", values: {state: "playing"}}
    - {id: "cover.dormitorio", name: "Persiana del dormitorio", area: "dormitorio", values: {state: "closed", device_class: "shutter"}}
    - {id: "binary_sensor.lavadora", name: "Lavadora", area: "cocina", values: {state: "on", device_class: "running"}}
events:
  - {summary: "Dentista", start: "2027-11-18 11:00", end: "2027-11-18 12:00"}
  - {summary: "Peluquería", start: "2027-11-19 17:30", end: "2027-11-19 18:30"}
  - {summary: "Cumpleaños de Lucía", start: "2027-11-21", end: "2027-11-22"}
cases:
  - say: "pon un temporizador de dieciocho minutos para el arroz"
    area: "cocina"
    pending: [{kind: "timer", at: "2027-11-17 21:23", name: "arroz"}]
  - say: "¿Me pones un temporizador de hora y media?"
    area: "cocina"
    pending: [{kind: "timer", at: "2027-11-17 22:35"}]
  - given: ["pon un temporizador de 10 minutos"]
    say: "añádele cinco minutos al temporizador"
    area: "cocina"
    pending: [{kind: "timer", at: "2027-11-17 21:20"}]
  - given: ["pon un temporizador de 25 minutos"]
    say: "Pausa el temporizador un momento."
    area: "despacho"
    pending: [{kind: "timer"}]
  - given: ["pon un temporizador de 8 minutos"]
    say: "quita el temporizador"
    area: "cocina"
  - given: ["pon un temporizador de 14 minutos"]
    say: "¿Cuánto le queda al temporizador?"
    area: "cocina"
    pending: [{kind: "timer", at: "2027-11-17 21:19"}]
    answer: ["14", "catorce"]
  - say: "despiértame mañana a las siete menos cuarto"
    area: "dormitorio"
    pending: [{kind: "alarm", at: "2027-11-18 06:45"}]
  - say: "Pon una alarma de lunes a viernes a las 7:30 de la mañana."
    area: "dormitorio"
    pending: [{kind: "alarm", at: "2027-11-18 07:30", then: ["2027-11-19 07:30", "2027-11-22 07:30"]}]
  - given: ["pon una alarma todos los días a las 7 de la mañana"]
    say: "sáltate la alarma de mañana"
    area: "dormitorio"
    pending: [{kind: "alarm", at: "2027-11-19 07:00", then: ["2027-11-20 07:00", "2027-11-21 07:00"]}]
  - given: ["pon una alarma mañana a las 6 de la mañana", "pon una alarma mañana a las 8 de la mañana"]
    say: "Borra la alarma de las seis, por favor."
    area: "dormitorio"
    pending: [{kind: "alarm", at: "2027-11-18 08:00"}]
  - given: ["pon una alarma mañana a las 7:20 de la mañana"]
    say: "qué alarmas tengo puestas"
    area: "dormitorio"
    pending: [{kind: "alarm", at: "2027-11-18 07:20"}]
    answer: ["7:20", "7.20", "7 y 20"]
  - say: "recuérdame mañana a las cinco de la tarde que llame al fontanero"
    area: "salon"
    pending: [{kind: "reminder", at: "2027-11-18 17:00", name: "fontanero"}]
  - say: "Dentro de un cuarto de hora recuérdame sacar la basura."
    area: "cocina"
    pending: [{kind: "reminder", at: "2027-11-17 21:20", name: "basura"}]
  - say: "Recuérdame todos los días a las diez de la noche que me tome la pastilla."
    area: "dormitorio"
    pending: [{kind: "reminder", at: "2027-11-17 22:00", name: "pastilla", then: ["2027-11-18 22:00", "2027-11-19 22:00"]}]
  - say: "apaga la lámpara del salón en veinte minutos"
    area: "salon"
    pending: [{kind: "command", at: "2027-11-17 21:25", entities: ["light.salon"], state: "off"}]
  - say: "Enciende la estufa durante media hora."
    area: "dormitorio"
    pending: [{kind: "revert", at: "2027-11-17 21:35", entities: ["switch.estufa"], state: "off"}]
    changes: {switch.estufa: "on"}
  - say: "mañana a las ocho de la mañana sube la persiana del dormitorio"
    area: "dormitorio"
    pending: [{kind: "command", at: "2027-11-18 08:00", entities: ["cover.dormitorio"], state: "open"}]
  - say: "Que se apague la tele dentro de 45 minutos."
    area: "salon"
    pending: [{kind: "command", at: "2027-11-17 21:50", entities: ["media_player.tele"], state: ["off", "paused", "idle"]}]
  - say: "avísame cuando termine la lavadora"
    area: "salon"
    pending: [{kind: "watch", entities: ["binary_sensor.lavadora"]}]
  - say: "¿Qué tengo mañana en la agenda?"
    area: "cocina"
    answer: ["Dentista"]
  - say: "apunta en el calendario cena con marta el sábado a las nueve de la noche"
    area: "despacho"
    added: [{summary: "marta", start: "2027-11-20 21:00"}]
  - say: "Borra del calendario la peluquería del viernes."
    area: "despacho"
    removed: ["Peluquería"]
  - say: "avisa en el salón de que la cena está lista"
    area: "cocina"
    told: {rooms: ["salon"], text: "cena"}
  - say: "Anuncia en toda la casa que empieza la película."
    area: "salon"
    told: {rooms: "everywhere", text: "película"}
  - say: "recuérdame hoy a las tres de la tarde que llame al banco"
    area: "despacho"
  - say: "No me pongas ninguna alarma mañana a las siete."
    area: "dormitorio"
