// A small bar chart. It reads as a slider, so that arrow keys and screen readers reach each bar's figures.

import { h, svg } from "../../kit.js";

const HEIGHT = 100;
const SLOT = 10;

/**
 * `labels` name the slots, and may run on past the data. `series` are stacked, each `{name, data}`.
 * `say` puts a value into words.
 */
export function chart({ title, labels, series, say }) {
  const totals = series[0].data.map((_, at) => series.reduce((sum, one) => sum + (one.data[at] ?? 0), 0));
  const top = roundUp(Math.max(...totals));
  if (!top) return h("p.chart-empty.hint", "Nothing to chart yet");
  const figures = (at) => series.map(({ name, data }) => `${name} ${data[at] == null ? "–" : say(data[at])}`);
  const words = (at) => `${labels[at]}: ${figures(at).join(", ")}`;
  const marker = svg("rect.chart-marker", { width: SLOT, height: HEIGHT });
  const bars = totals.map((_, at) => stack(series, at, top));
  const box = { viewBox: `0 0 ${labels.length * SLOT} ${HEIGHT}`, preserveAspectRatio: "none", "aria-hidden": true };
  const range = { "aria-valuemin": 0, "aria-valuemax": totals.length - 1 };
  const picture = svg("svg", box, marker, bars);
  const plot = h("div.chart-plot", { role: "slider", tabindex: 0, "aria-label": title, ...range }, picture);
  const reading = h("p.chart-reading", { "aria-hidden": true });
  const choose = (wanted) => {
    const at = Math.max(0, Math.min(totals.length - 1, wanted));
    marker.setAttribute("x", at * SLOT);
    plot.ariaValueNow = at;
    plot.ariaValueText = reading.textContent = words(at);
  };
  steer(plot, labels.length, choose);
  choose(totals.length - 1);
  const key = series.length > 1 && series.map(({ name }, at) => h(`span.chart-key.series-${at}`, name));
  const ticks = [labels[0], labels[labels.length >> 1], labels.at(-1)];
  return h(
    "div.chart",
    h("div.chart-line", { "aria-hidden": true }, h("span", say(top)), h("span", key)),
    plot,
    h(
      "div.chart-line",
      { "aria-hidden": true },
      ticks.map((one) => h("span", one)),
    ),
    reading,
  );
}

function stack(series, at, top) {
  let y = HEIGHT;
  return series.map(({ data }, index) => {
    if (!data[at]) return null;
    const height = Math.max(1.5, (HEIGHT * data[at]) / top);
    y -= height;
    return svg(`rect.series-${index}`, { x: at * SLOT + 1.5, width: SLOT - 3, y, height });
  });
}

function steer(plot, slots, choose) {
  const point = ({ clientX }) => {
    const { left, width } = plot.getBoundingClientRect();
    choose(Math.floor(((clientX - left) / width) * slots));
  };
  plot.addEventListener("pointermove", point);
  plot.addEventListener("pointerdown", point);
  plot.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, Home: -slots, End: slots }[event.key];
    if (!step) return;
    event.preventDefault();
    choose(Number(plot.ariaValueNow) + step);
  });
}

/** Give a round number that is a little larger. */
function roundUp(value) {
  const unit = 10 ** Math.floor(Math.log10(value));
  return value && unit * [1, 2, 3, 4, 5, 6, 8, 10].find((step) => step * unit >= value * 0.999);
}
