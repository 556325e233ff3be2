// The list of tables: found, filtered, sorted and paged here, so that a thousand cost no more to draw than ten.
import { rateWindow } from "./charts.js";
import { byId, html, onButton, show } from "./dom.js";
import { bytes, count, duration, whole } from "./format.js";

const pageSize = 25;
const states = ["stopped", "differs", "copying", "live", "gone"];
const names = new Intl.Collator("en", { numeric: true });
const orders = {
  source: (a, b) => names.compare(a.source, b.source),
  state: (a, b) => states.indexOf(a.state) - states.indexOf(b.state) || !a.progress - !b.progress,
  rate: (a, b) => (b.rate ?? 0) - (a.rate ?? 0),
  rows: (a, b) => b.rows - a.rows,
  lag: (a, b) => b.lag - a.lag,
};

let tables = [], streaming, order = "state", filter = "all", page = 0;
let earlier = []; // the latest views, for rates
let copies = new Map(); // where each running copy stood when it was first seen

export const tally = (tables) => states.map((state) => [state, tables.filter((t) => t.state === state).length]).filter(([, n]) => n);

export function showTables(view) {
  tables = view.tables ?? [];
  streaming = view.phase === "streaming";
  measureRates(view);
  measureCopies(view.now);
  draw();
}

function measureRates(view) {
  earlier = earlier.filter((e) => e.started === view.started && e.now >= view.now - rateWindow(view) - 1000);
  const base = earlier[0];
  if (base?.now < view.now) for (const t of tables) t.rate = ((t.rows - (base.rows.get(t.sink) ?? 0)) * 1000) / (view.now - base.now);
  earlier.push({ started: view.started, now: view.now, rows: new Map(tables.map((t) => [t.sink, t.rows])) });
}

function measureCopies(now) {
  copies = new Map(tables.filter((t) => t.progress).map((t) => {
    const id = JSON.stringify([t.source, t.sink]), { bytes, total_bytes } = t.progress;
    const first = copies.get(id)?.bytes <= bytes ? copies.get(id) : { now, bytes };
    if (bytes > first.bytes) t.secondsLeft = ((total_bytes - bytes) * (now - first.now)) / (bytes - first.bytes) / 1000;
    return [id, first];
  }));
}

function draw() {
  const wanted = byId("search").value.trim().toLowerCase();
  const found = tables.filter((t) => (filter === "all" || t.state === filter) && `${t.source}\n${t.sink}`.toLowerCase().includes(wanted));
  found.sort((a, b) => orders[order](a, b) || orders.source(a, b));
  const lastPage = Math.max(Math.ceil(found.length / pageSize) - 1, 0);
  page = Math.min(page, lastPage);
  const first = page * pageSize, shown = found.slice(first, first + pageSize);

  show(byId("rows"), ...shown.map(row));
  show(byId("filters"), ...[["all", tables.length], ...tally(tables)].map(([state, n]) =>
    html("button", { "data-state": state, "aria-pressed": state === filter }, `${state} ${whole(n)}`)));
  show(byId("range"), found.length ? `${whole(first + 1)}–${whole(first + shown.length)} of ${whole(found.length)}` : tables.length ? "No table matches" : "No tables");
  byId("turn").hidden = lastPage === 0;
  byId("previous").disabled = page === 0;
  byId("next").disabled = page === lastPage;
}

function row(t) {
  return html("tr", {},
    html("td", {}, t.source, html("small", {}, `→ ${t.sink}`)),
    html("td", {}, ...standing(t), ...(t.notes ?? []).map((note) => html("small", {}, note))),
    html("td", { class: "number wide" }, t.rate ? count(t.rate) : "–"),
    html("td", { class: "number wide", title: whole(t.rows) }, count(t.rows)),
    html("td", { class: "number" }, streaming && (t.lag || t.state === "live") ? duration(t.lag) : "–"));
}

function standing(t) {
  const pill = html("span", { class: `pill ${streaming ? t.state : "quiet"}` }, streaming ? t.state : `was ${t.state}`);
  const { bytes: done, total_bytes: total } = t.progress ?? {};
  if (!(done < total)) return [pill, t.reason && html("small", { title: t.reason }, t.reason.split(". Fix: ")[0])];
  const left = t.secondsLeft >= 1 ? ` · ${duration(t.secondsLeft)} left` : "";
  return [
    html("div", { class: "progress" }, pill, html("progress", { value: done, max: total, "aria-label": "Copied" })),
    html("small", {}, `${Math.floor((100 * done) / total)}% of ${bytes(total)}${left} · ${t.reason}`),
  ];
}

function turnTo(wanted) {
  page = wanted;
  draw();
}

onButton(byId("filters"), (button) => {
  filter = button.dataset.state;
  turnTo(0);
  byId("filters").querySelector("[aria-pressed=true]").focus();
});
onButton(document.querySelector("thead"), (button) => {
  document.querySelector("[aria-sort]").ariaSort = null;
  order = button.dataset.order;
  button.parentNode.ariaSort = ["source", "state"].includes(order) ? "ascending" : "descending";
  turnTo(0);
});
onButton(byId("turn"), (button) => turnTo(page + (button.id === "next" ? 1 : -1)));
byId("search").addEventListener("input", () => turnTo(0));
