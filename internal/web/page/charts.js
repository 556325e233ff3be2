// The three charts, and the history behind them.
import { Chart } from "./chart.js";
import { byId, onButton } from "./dom.js";
import { bytes, count, duration } from "./format.js";

const minute = 60_000, decimal = [2, 2.5, 2];
const throughput = new Chart(byId("throughput"), {
  series: [{ key: "copied", tone: "copying", name: "copied" }, { key: "changed", tone: "live", name: "changed" }],
  format: count, unit: "rows/s", least: 10, steps: decimal,
});
const lag = new Chart(byId("lag"), { series: [{ key: "lag" }], format: duration, least: 1, steps: decimal });
const retained = new Chart(byId("retained"), { series: [{ key: "retained" }], format: bytes, least: 2 ** 20, steps: [2] });

let samples = [], view, span = 5 * minute;

export const latestSample = () => samples.at(-1)?.time ?? 0;

// Rows arrive a load at a time, so a rate is taken over several loads.
export const rateWindow = (view) => Math.max(10_000, 3 * view.flushInterval);

export function showCharts(next) {
  if (next.started !== view?.started) samples = [];
  view = next;
  samples = samples.concat(view.samples ?? []).filter((s) => s.time >= view.now - 60 * minute);
  draw();
}

function points() {
  let base = 0;
  return samples.map((s) => {
    while (samples[base + 1]?.time <= s.time - rateWindow(view)) base++;
    const seconds = (s.time - samples[base].time) / 1000;
    const rate = (key) => (seconds ? (s[key] - samples[base][key]) / seconds : null);
    return { time: s.time, copied: rate("copied"), changed: rate("changed"), lag: s.streaming ? s.lag : null, retained: s.streaming ? s.retained : null };
  });
}

function draw() {
  if (!view) return;
  // A young process fills the width with what it has.
  const from = Math.max(view.now - span, Math.min(view.started, view.now - minute)), all = points();
  const ifStreaming = (note) => (view.phase === "streaming" ? note : "known only while streaming");
  throughput.update(all, from, view.now);
  lag.update(all, from, view.now, ifStreaming(`${bytes(view.queued)} queued`));
  retained.update(all, from, view.now, ifStreaming(view.headroom == null ? "PostgreSQL sets no limit" : `${bytes(Math.max(view.headroom, 0))} below the limit`));
}

onButton(byId("spans"), (pressed) => {
  for (const button of byId("spans").children) button.ariaPressed = button === pressed;
  span = pressed.dataset.minutes * minute;
  draw();
});
addEventListener("resize", draw);
