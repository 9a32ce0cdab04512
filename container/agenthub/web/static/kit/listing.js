// A list that the hub searches and pages. Its filters are in the page's address.

import { api, params } from "./api.js";
import { selectField } from "./fields.js";
import { button, empty, load, pager, searchBox } from "./views.js";

/** `filters` names the query's parameters. `render` is handed each page of the reply, and a reload. */
export function listing(route, filters, render) {
  const chosen = () => Object.fromEntries(filters.map((name) => [name, params.get(name)]));
  const go = (values) => {
    params.set(values);
    return view.reload();
  };
  const view = load(async (reload) => {
    const query = chosen();
    const found = await api.get(route, { ...query, page: params.get("page") });
    const last = Math.max(1, Math.ceil(found.total / found.per_page));
    if (found.page > last) return void go({ page: last });
    if (!found.total && Object.values(query).some(Boolean)) {
      const clear = () => {
        params.set(Object.fromEntries(filters.map((name) => [name, ""])));
        location.reload();
      };
      return empty("search", "Nothing matches", "Try fewer words, or another filter.", button("Clear the filters", clear));
    }
    return [render(found, reload), pager(found, (page) => go({ page }).then(() => view.scrollIntoView()))];
  });
  return Object.assign(view, {
    search: (label) => searchBox(label, params.get("search"), (search) => go({ search, page: "" })),
    filter: (name, label, options) =>
      selectField({ label, options, value: params.get(name), onchange: (value) => go({ [name]: value, page: "" }) }),
  });
}
