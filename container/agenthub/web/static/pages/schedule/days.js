// Days on the home's calendar, written as 2027-03-10.

import { format } from "../../kit.js";

export const today = () => format.isoDay();
export const addDays = (day, days) => new Date(Date.parse(day) + days * 86_400_000).toISOString().slice(0, 10);

/** Give a moment within the day, for the functions in `format`. */
export const noonOf = (day) => format.fromWall(`${day}T12:00`);
