// An area chart with a reading above it. Pointing at the chart reads that moment.
import { html, show, svg } from "./dom.js";
import { clock } from "./format.js";

const left = 48, top = 6, bottom = 112, labels = 128;

export class Chart {
  // series: [{ key, tone, name }]. A point has a time, and under each key a number or null.
  // steps are the factors by which the scale may grow from least.
  constructor(figure, { series, format, unit, least, steps }) {
    Object.assign(this, { series, format, unit, least, steps });
    this.reading = html("div", { class: "reading" });
    this.legend = html("div", { class: "legend" });
    this.plot = svg("svg", { role: "img", "aria-label": `${figure.textContent} over time` });
    figure.append(this.reading, this.legend, this.plot);
    this.plot.addEventListener("pointermove", (event) => this.point(event.clientX - this.plot.getBoundingClientRect().left));
    this.plot.addEventListener("pointerleave", () => this.point(null));
  }

  update(points, from, to, note) {
    Object.assign(this, { points: points.filter((p) => p.time >= from), from, to, note });
    this.draw();
  }

  point(x) {
    this.pointer = x;
    if (this.points) this.draw();
  }

  ceiling() {
    const most = Math.max(0, ...this.points.flatMap((p) => this.series.map((s) => p[s.key])));
    let ceiling = this.least;
    for (let i = 0; ceiling < most; i++) ceiling *= this.steps[i % this.steps.length];
    return ceiling;
  }

  draw() {
    const right = this.plot.clientWidth, ceiling = this.ceiling();
    const x = (time) => left + ((right - left) * (time - this.from)) / (this.to - this.from);
    const y = (value) => bottom - ((bottom - top) * value) / ceiling;
    const shapes = [0, ceiling / 2, ceiling].flatMap((value) => [
      svg("line", { class: "grid", x1: left, x2: right, y1: y(value), y2: y(value) }),
      svg("text", { x: left - 7, y: y(value) + 3.5, "text-anchor": "end" }, value ? this.format(value) : "0"),
    ]);
    shapes.push(svg("text", { x: left, y: labels }, clock(this.from)), svg("text", { x: right, y: labels, "text-anchor": "end" }, clock(this.to)));
    for (const { key, tone } of this.series) {
      for (const run of knownRuns(this.points, key)) {
        const line = run.map((p) => `${x(p.time).toFixed(1)},${y(p[key]).toFixed(1)}`).join(" ");
        shapes.push(svg("g", { class: tone ?? "" },
          svg("polygon", { class: "area", points: `${x(run[0].time)},${bottom} ${line} ${x(run.at(-1).time)},${bottom}` }),
          svg("polyline", { class: "line", points: line })));
      }
    }
    const distance = (p) => Math.abs(x(p.time) - this.pointer);
    const pointed = this.pointer == null ? null : this.points.reduce((a, b) => (distance(a) < distance(b) ? a : b), this.points[0]);
    if (pointed) shapes.push(svg("line", { class: "cursor", x1: x(pointed.time), x2: x(pointed.time), y1: top, y2: bottom }));
    this.plot.replaceChildren(...shapes);
    this.read(pointed ?? this.points.at(-1), pointed ? `at ${clock(pointed.time)}` : this.note);
  }

  read(point, note) {
    const known = this.series.filter((s) => point?.[s.key] != null);
    const [number, unit] = known.length ? this.format(known.reduce((sum, s) => sum + point[s.key], 0)).split(" ") : ["–"];
    show(this.reading, number, known.length && html("span", {}, unit ?? this.unit));
    show(this.legend,
      ...known.filter((s) => s.name).map((s) => html("span", { class: s.tone }, `${this.format(point[s.key])} ${s.name}`)),
      note && html("span", { class: "plain" }, note));
  }
}

// knownRuns cuts the points where the value is unknown, so that a gap is drawn as a gap.
function knownRuns(points, key) {
  const runs = [[]];
  for (const point of points) {
    if (point[key] == null) runs.push([]);
    else runs.at(-1).push(point);
  }
  return runs.filter((run) => run.length);
}
