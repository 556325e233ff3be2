// Asks walrock how it stands, for as long as the page is in sight.
import { latestSample, showCharts } from "./charts.js";
import { clock } from "./format.js";
import { showStates, showSummary, showVerdict } from "./summary.js";
import { showTables } from "./tables.js";

const interval = 2000, patience = 8000;
let heard;

async function ask() {
  const answer = await fetch(`page/data.json?after=${latestSample()}`, { signal: AbortSignal.timeout(patience) });
  return answer.ok ? answer.json() : null;
}

async function refresh() {
  const view = await ask().catch(() => null);
  document.body.classList.toggle("stale", !view);
  if (!view) {
    showVerdict({ tone: "bad", text: "walrock does not answer" }, heard ? `What you see is from ${clock(heard)}. Still trying.` : "Still trying.");
    showStates();
    return;
  }
  heard = Date.now();
  showSummary(view);
  showCharts(view);
  showTables(view);
}

for (;;) {
  await refresh().catch(reportError);
  await new Promise((wake) => setTimeout(wake, interval));
  if (document.hidden) await new Promise((wake) => document.addEventListener("visibilitychange", wake, { once: true }));
}
