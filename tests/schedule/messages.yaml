# Model-written. Each sentence is said at the study's satellite, and maps to who gets what.
# `all` is every other satellite, `asks` means that the hub asks first, and null that nothing is sent.
en:
  tell the kitchen that dinner is ready: [kitchen, Dinner is ready]
  Tell the kitchen dinner is ready.: [kitchen, Dinner is ready]
  could you please tell everyone in the hall that we're leaving?: [hall, We're leaving]
  let the kitchen know that it's snowing please: [kitchen, It's snowing]
  tell the kitchen and the hall to come upstairs: [kitchen hall, Come upstairs]
  tell upstairs that dinner is ready: [bedroom, Dinner is ready]
  announce in the lounge that the film starts at eight: [living_room, The film starts at eight]
  announce dinner is ready: [all, Dinner is ready]
  announce Sam is here: [all, Sam is here]
  announce that dinner is ready in the kitchen: [all, Dinner is ready in the kitchen]
  broadcast dinner is ready everywhere: [all, Dinner is ready]
  "make an announcement: dinner is in ten minutes": [all, Dinner is in ten minutes]
  tell everyone except the bedroom that the taxi is here: [kitchen living_room hall, The taxi is here]
  announce "lunch" in the kitchen: [kitchen, Lunch]
  tell Sam I'm late: [Sam, I'm late]
  tell Sam I'm not coming: [Sam, I'm not coming]
  tell Sam I'll be there in ten minutes: [Sam, I'll be there in ten minutes]
  tell Sam to turn off the desk lamp: [Sam, Turn off the desk lamp]
  tell Sam the door is open: [Sam, The door is open]
  tell Sam Alex is here: [Sam, Alex is here]
  tell Sam, Alex and the hall that I'm late: [Sam Alex hall, I'm late]
  tell Sam not to wait: [Sam, Don't wait]
  text Sam and Alex thanks: [Sam Alex, Thanks]
  send a message to Sam saying the door is open: [Sam, The door is open]
  send Alex a message that I miss them: [Alex, I miss them]
  send the shopping list to Sam's phone: [Sam, "Shopping List\n• oat milk\n• Apples"]
  send Sam the grocery list please: [Sam, "Shopping List\n• oat milk\n• Apples"]
  announce the shopping list in the kitchen: [kitchen, "Shopping List: oat milk and Apples."]
  tell the kids it's bedtime: [bedroom Alex, It's bedtime]
  announce dinner is ready in the kitchen: asks
  tell Sam happy birthday tomorrow: asks
  tell Sam the cake is ready when he gets home: asks
  tell the kitchen dinner is ready and turn off the desk lamp: asks
  tell Sam Smith that I'm late: asks
  tell the kitchen, no, the hall that dinner is ready: asks
  announce upstairs dinner is ready: asks
  announce that dinner is ready to the kitchen: asks
  tell the house to turn off the desk lamp: asks
  broadcast Netflix on the TV: asks
  tell me a joke: null
  tell me that I'm late: null
  tell everyone a joke: null
  tell Sam what the time is: null
  announce the weather: null
  send the vacuum to the kitchen: null
  send Sam the recipe: null
  don't tell Sam that I'm late: null
  did you tell Sam that I'm late: null
  I told Sam that I'm late: null
  tell Bob that I'm late: null
  tell Sam and Bob that I'm late: null
  announce in the attic that dinner is ready: null
  tell everyone in the attic that dinner is ready: null
  tell everyone except Sam that there is cake: null
  tell the garden that dinner is ready: null
  tell the kitchen at six that dinner is ready: null
  tell Sam tomorrow that I'm late: null
  in ten minutes announce that dinner is ready: null
  tell Sam when the washing is done: null
  tell the kitchen lights to do a dance: null
  tell Sam I'm late, oh never mind: null
  send the chores to Sam: null
  send the shopping list to Sam tomorrow: null
  send the shopping list to my phone: null
  tell Sam the back door code is 73914: null
de:
  sag in der Kitchen Bescheid, dass das Essen fertig ist: [kitchen, "Ich soll ausrichten, dass das Essen fertig ist"]
  sag allen, das Essen ist fertig: [all, Das Essen ist fertig]
  kannst du bitte Sam sagen, ich bin spät dran?: [Sam, Ich bin spät dran]
  gib überall durch das Taxi ist da: [all, Das Taxi ist da]
  richte Sam aus, ich komme um acht: [Sam, Ich komme um acht]
  "Durchsage: Essen ist fertig": [all, Essen ist fertig]
  schick die Shopping List auf Sams Handy: [Sam, "Shopping List\n• oat milk\n• Apples"]
  kannst du Sam die Einkaufsliste schicken: [Sam, "Shopping List\n• oat milk\n• Apples"]
  sag Sam nicht, dass ich spät dran bin: null
  sag Sam in zehn Minuten, dass ich komme: null
  sag mir, wie spät es ist: null
  lass die Kitchen aus: null
  schreib Sam anrufen auf die Chores Liste: null
  sag das Essen ist fertig nicht durch: null
  sag das überall durch: null
nl:
  zeg tegen de Kitchen dat het eten klaar is: [kitchen, Ik moet doorgeven dat het eten klaar is]
  roep om dat we vertrekken: [all, Ik moet doorgeven dat we vertrekken]
  roep het eten is klaar om: [all, Het eten is klaar]
  laat Sam weten dat ik eraan kom: [Sam, Ik moet doorgeven dat ik eraan kom]
  kun je tegen iedereen zeggen het eten is klaar: [all, Het eten is klaar]
  stuur de boodschappenlijst naar de telefoon van Sam: [Sam, "Shopping List\n• oat milk\n• Apples"]
  zeg niet tegen Sam dat ik laat ben: null
  zeg tegen Sam om acht uur dat ik kom: null
  zeg Sam morgen dat ik kom: null
  stuur Robbie naar de Kitchen: null
fr:
  dis à la Kitchen que le dîner est prêt: [kitchen, Le dîner est prêt]
  annonce qu'on passe à table: [all, On passe à table]
  peux-tu prévenir Sam que je suis en retard ?: [Sam, Je suis en retard]
  dis à tout le monde de descendre: [all, Il faut descendre]
  envoie un message à Sam pour lui dire que j'arrive: [Sam, J'arrive]
  envoie la liste de courses sur le téléphone de Sam: [Sam, "Shopping List\n• oat milk\n• Apples"]
  ne dis pas à Sam que je suis en retard: null
  dis pas à Sam que je suis en retard: null
  dis à Sam dans dix minutes que j'arrive: null
  dis-moi une blague: null
es:
  dile a la Kitchen que la cena está lista: [kitchen, La cena está lista]
  anuncia que la cena está lista: [all, La cena está lista]
  avisa a todos de que nos vamos: [all, Nos vamos]
  ¿puedes decirle a Sam que llego tarde?: [Sam, Llego tarde]
  mándale un mensaje a Sam diciendo que ya voy: [Sam, Ya voy]
  envía la lista de la compra al móvil de Sam: [Sam, "Shopping List\n• oat milk\n• Apples"]
  no le digas a Sam que llego tarde: null
  dile a Sam mañana que llego tarde: null
  dime un chiste: null
it:
  annuncia che la cena è pronta: [all, la cena è pronta]
  annuncia in Kitchen che la cena è pronta: asks
pl:
  rozgłoś że obiad gotowy: [all, obiad gotowy]
