// What is said in words: the verdict, the problems and the events.
import { byId, html, onButton, show } from "./dom.js";
import { clock, duration, whole } from "./format.js";
import { tally } from "./tables.js";

const fewProblems = 3, fewNames = 3;
const phases = {
  starting: "Connecting to PostgreSQL and StarRocks.",
  standby: "Another process holds the slot. This one takes over when it lets go.",
  retrying: "walrock keeps trying, and goes on from where it was.",
  halted: "Nothing is loaded until you act.",
};

let problems = [], allProblems = false;

export function showVerdict({ tone, text }, detail) {
  byId("verdict").className = `card ${tone}`;
  show(byId("headline"), text);
  show(byId("detail"), detail);
  document.title = `${text} · walrock`;
}

export function showSummary(view) {
  show(byId("name"), view.name !== "walrock" && view.name);
  show(byId("source"), view.source);
  show(byId("sink"), view.sink);
  show(byId("about"), `walrock ${view.version} · slot ${view.slot}`);
  showVerdict(view.verdict, phases[view.phase] ?? `Streaming from slot ${view.slot} · up for ${duration(Math.round((view.now - view.started) / 1000))}`);
  showStates(view.phase === "streaming" ? view.tables : []);
  problems = view.problems ?? [];
  showProblems();
  const events = (view.events ?? []).toReversed().map(event);
  show(byId("events"), ...events, !events.length && html("li", { class: "none" }, "None since this process began."));
}

export function showStates(tables = []) {
  const counts = tally(tables).reverse();
  const shares = counts.map(([state, n]) => {
    const share = html("span", { class: state });
    share.style.flexGrow = n;
    return share;
  });
  const legend = counts.map(([state, n]) => html("span", { class: state }, `${whole(n)} ${state}`));
  show(byId("states"), ...(counts.length ? [html("div", { class: "shares" }, ...shares), html("div", { class: "legend" }, ...legend)] : []));
}

function showProblems() {
  const toggle = html("div", { class: "choices" }, html("button", {}, allProblems ? "Show fewer" : `Show all ${whole(problems.length)} problems`));
  show(byId("problems"), ...(allProblems ? problems : problems.slice(0, fewProblems)).map(problem), problems.length > fewProblems && toggle);
}

function problem({ tone, cause, fix, tables = ["The whole pipeline"] }) {
  const more = tables.length > fewNames ? ` and ${whole(tables.length - fewNames)} more` : "";
  return html("article", { class: `card problem ${tone}` },
    html("h3", {}, tables.slice(0, fewNames).join(", ") + more),
    html("p", {}, cause),
    fix && html("p", { class: "fix" }, html("b", {}, "Fix"), html("code", {}, fix)));
}

function event({ time, table, text }) {
  const at = new Date(time), today = at.toDateString() === new Date().toDateString();
  return html("li", {},
    html("time", { datetime: time, title: at.toString() }, today ? clock(at) : at.toLocaleDateString("en-GB", { day: "numeric", month: "short" })),
    html("div", {}, html("b", {}, table ?? "The whole pipeline"), html("small", {}, text)));
}

onButton(byId("problems"), () => {
  allProblems = !allProblems;
  showProblems();
});
