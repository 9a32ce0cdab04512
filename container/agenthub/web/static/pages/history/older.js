// A list that the hub pages by a cursor, from the latest back.

import { button, h, load } from "../../kit.js";

/** `read` is handed a cursor, and gives the `content` and, if there is more, the `next` one. */
export function older(read) {
  const cursors = [];
  return load(async (reload) => {
    const { content, next } = await read(cursors.at(-1));
    const newer = cursors.length > 0 && button("Newer", () => reload(cursors.pop()));
    return [content, (newer || next) && h("div.pager", newer, next && button("Older", () => reload(cursors.push(next))))];
  });
}
