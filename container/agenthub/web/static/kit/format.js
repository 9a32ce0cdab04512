// Numbers and times as people read them. Times are in the home's zone, wherever the browser is.

export const zone = document.body.dataset.zone;
const locale = navigator.languages.find((tag) => /^en(-[A-Z]{2})?$/.test(tag)) ?? "en-GB";

/** The API gives times as ISO text or as seconds since the epoch. */
export const toDate = (value) => new Date(typeof value === "number" ? value * 1000 : value);

let ahead = 0;

/** The hub's clock once `keepTime` has been told it, for the browser's may be wrong. Both are in seconds. */
export const now = () => Date.now() / 1000 + ahead;
export const keepTime = (hubNow) => void (ahead = hubNow - Date.now() / 1000);

function formatter(options, tag = locale) {
  const format = new Intl.DateTimeFormat(tag, { timeZone: zone, ...options });
  return (value) => format.format(toDate(value));
}

export const time = formatter({ timeStyle: "short" });
export const exactTime = formatter({ timeStyle: "medium" });
export const date = formatter({ weekday: "short", day: "numeric", month: "short" });
const sortable = formatter({ dateStyle: "short", timeStyle: "short" }, "sv-SE");

/** Give the home's wall clock as a datetime-local input holds it. */
export const toWall = (value) => sortable(value).replace(" ", "T");

/** Give the seconds since the epoch at which the home's wall clock reads this. */
export function fromWall(wall) {
  const asUtc = (text) => Date.parse(`${text}Z`) / 1000;
  const closer = (guess) => guess + asUtc(wall) - asUtc(toWall(guess));
  // The second step is for a first guess on the other side of a change of the clocks.
  return closer(closer(asUtc(wall)));
}

/** Give a day on the home's calendar, written as 2027-03-10. */
export const isoDay = (value = now()) => toWall(value).slice(0, 10);

export function day(value) {
  const midnight = (one) => Date.parse(isoDay(one));
  const days = (midnight(value) - midnight(now())) / 86_400_000;
  return { "-1": "Yesterday", 0: "Today", 1: "Tomorrow" }[days] ?? date(value);
}

export const when = (value) => `${day(value)}, ${time(value)}`;
export const number = (value, digits = 0) => value.toLocaleString(locale, { maximumFractionDigits: digits });
export const count = (value, one, many = `${one}s`) => `${number(value)} ${value === 1 ? one : many}`;
export const percent = (share) => `${number(share * 100)}%`;
export const millis = (ms) => (ms < 1000 ? `${number(ms, ms < 10 ? 1 : 0)} ms` : `${number(ms / 1000, 1)} s`);
export const size = (bytes) => (bytes < 1e6 ? `${number(Math.ceil(bytes / 1e3))} kB` : `${number(bytes / 1e6, 1)} MB`);
/** Small sums keep up to four places. */
export const money = (usd) => `$${usd.toFixed(usd < 0.1 ? 4 : 2).replace(/(\.\d\d\d*?)0*$/, "$1")}`;

export const capital = (text) => text.replace(/^./, (first) => first.toUpperCase());
export const joined = (...parts) => parts.filter(Boolean).join(" · ");

/** Turn an id such as `media_player` into words. */
export const words = (id) => capital(id.replace(/[_-]+/g, " "));

/** Give the two largest units, such as "1 h 30 min". */
export function duration(seconds) {
  const whole = Math.round(seconds);
  const parts = [[whole / 86_400, "d"], [(whole / 3600) % 24, "h"], [(whole / 60) % 60, "min"], [whole % 60, "s"]];
  const from = parts.findIndex(([amount]) => amount >= 1);
  const shown = parts.slice(from, from + 2).filter(([amount]) => amount >= 1);
  return shown.map(([amount, unit]) => `${Math.floor(amount)} ${unit}`).join(" ") || "0 s";
}

/** Give what a countdown shows, such as "1:04:09". */
export function clock(seconds) {
  const left = Math.max(0, Math.ceil(seconds));
  const two = (value) => String(Math.floor(value)).padStart(2, "0");
  const minutes = left < 3600 ? Math.floor(left / 60) : `${Math.floor(left / 3600)}:${two((left / 60) % 60)}`;
  return `${minutes}:${two(left % 60)}`;
}

/** The languages that the hub has a grammar for. */
export const LANGUAGES = { en: "English", de: "German", fr: "French", es: "Spanish", nl: "Dutch" };
