import { format, h, href, link, load } from "../../kit.js";
import { chart } from "./chart.js";
import { dataOf, days, figure, labelsOf, periodPicker, report } from "./period.js";

export function trends() {
  const more = Object.assign(link("More", ""), { ariaLabel: "More statistics" });
  const charts = load(async () => {
    more.href = href("/dashboard/home/statistics", { days: days() });
    const [all, requests, speed, tokens] = await Promise.all(["overview", "requests", "speed", "tokens"].map(report));
    return h(
      "div.trends",
      [locally(all, requests), quickly(all, speed), spend(tokens)].map((one) => h("div.card", one)),
    );
  });
  const head = h("div.card-head", h("h2", "How it is going"), h("div.tools", periodPicker(charts.reload), more));
  return Object.assign(h("section.stack", head, charts), { reload: charts.reload, drawn: charts.drawn });
}

function locally({ total_requests: total, local_requests: local, local_share: share }, requests) {
  const own = dataOf(requests, "Handled locally");
  const rest = dataOf(requests, "Requests").map((all, at) => all - own[at]);
  const about = total ? `${format.number(local)} of ${format.count(total, "request")}, with no model` : "No requests";
  const series = [
    { name: "Local", data: own },
    { name: "Other", data: rest },
  ];
  return [
    figure("Handled locally", total ? format.percent(share / 100) : "–", about),
    chart({ title: "Requests over time", labels: labelsOf(requests), series, say: format.number }),
  ];
}

function quickly({ p50_latency_ms: usual, p95_latency_ms: slow }, speed) {
  const about = usual == null ? "No requests" : `19 in 20 took ${format.millis(slow)} or less`;
  const series = [{ name: "Average", data: dataOf(speed, "Requests") }];
  return [
    figure("Typical reply", usual == null ? "–" : format.millis(usual), about),
    chart({ title: "Time to reply", labels: labelsOf(speed), series, say: format.millis }),
  ];
}

function spend(tokens) {
  const unpriced = tokens.unpriced_calls ? `, ${format.number(tokens.unpriced_calls)} at no known price` : "";
  const about = tokens.calls ? `${format.count(tokens.calls, "model call")}${unpriced}` : "No model was asked";
  const series = [{ name: "Spent", data: dataOf(tokens, "Cost (USD)") }];
  return [
    figure("Spent on models", format.money(tokens.cost_usd), about),
    chart({ title: "Spend over time", labels: labelsOf(tokens), series, say: format.money }),
  ];
}
