// What the chat keeps for as long as its tab is open, so that a look at the history loses nothing.

export const kept = {
  get: (name) => JSON.parse(sessionStorage.getItem(`agenthub.talk.${name}`)),
  set: (name, value) => sessionStorage.setItem(`agenthub.talk.${name}`, JSON.stringify(value ?? null)),
};
