import {
  api, areaField, button, card, columns, empty, entityField, fill, folded, form, h, numberField, onlyIf, path,
  selectField, switchField, textField,
} from "../../kit.js";

const ROUTE = "/settings/wake-briefing";
const SOURCES = {
  date: "The date",
  weather: "The weather",
  calendar: "The day’s events",
  sensors: "Sensors",
  news: "The news",
};

export default async function () {
  const [stored, tools] = await Promise.all([api.get(ROUTE), newsTools()]);
  const settings = form({ submit: (values) => api.put(ROUTE, bodyOf(values)) }, fields(stored, tools));
  // What is folded away with its switch keeps its stored value.
  const bodyOf = ({ date, weather, calendar, sensors, news, ...rest }) => ({
    ...stored,
    ...rest,
    sources: { date, weather, calendar, sensors, news },
  });
  const heard = h(
    "div",
    { role: "status" },
    empty("speaker", "Read it before you save", "Nothing is spoken in the house."),
  );
  const preview = async () => {
    if (!settings.reportValidity()) return;
    fill(heard, h("p.spoken", (await api.post(`${ROUTE}/test`, bodyOf(settings.values()))).preview));
  };
  return h(
    "div.grid.loose",
    card({ title: "The briefing", about: "Say “give me my briefing”, or add it to an alarm." }, settings),
    card({ title: "Preview", actions: button("Preview", preview, { icon: "play", look: "outline" }) }, heard),
  );
}

/** Only a tool that never has to ask can be used while nobody is there to answer. */
async function newsTools() {
  const servers = (await api.get("/mcp-servers")).filter((one) => one.connected);
  const offered = async ({ name, safe_tools }) =>
    (await api.get(path`/mcp-servers/${name}/tools`))
      .filter((tool) => tool.read_only || safe_tools.includes(tool.name))
      .map((tool) => [`mcp.${name}.${tool.name}`, `${name}: ${tool.name}`]);
  return { "web.search": "Web search", ...Object.fromEntries((await Promise.all(servers.map(offered))).flat()) };
}

function fields(stored, tools) {
  const at = (name, label, rest) => ({ name, label, value: stored[name], ...rest });
  const [date, weather, calendar, sensors, news] = Object.entries(SOURCES).map(([name, label]) =>
    switchField({ name, label, value: stored.sources[name] }),
  );
  const options = { ...tools, [stored.news_tool]: tools[stored.news_tool] ?? stored.news_tool };
  return [
    switchField(at("enabled", "Give briefings")),
    h("h3", "What it tells"),
    [date, weather, calendar, sensors],
    onlyIf(sensors, Boolean, entityField(at("sensor_entities", "Sensors to read out", { many: true }))),
    news,
    onlyIf(
      news,
      Boolean,
      selectField(
        at("news_tool", "News from", { options, about: "Web search needs a SearXNG server, under Agents → Tools." }),
      ),
      columns(
        textField(at("news_query", "News about", { placeholder: "The day’s news" })),
        numberField(at("news_count", "Headlines", { min: 1, max: 10, step: 1, required: true })),
      ),
    ),
    folded(
      "Wording and patience",
      areaField(
        at("composer_prompt", "Instructions for the model", {
          required: true,
          about: "With no model, the wording is fixed.",
        }),
      ),
      numberField(at("timeout_seconds", "Wait for it (seconds)", { min: 1, max: 60, required: true })),
    ),
  ];
}
