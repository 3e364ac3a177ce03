// Range, speed, health and points against time, with a cursor on the clock. A click or a drag seeks.
import { clamp, html, lastBy, svg } from "./dom.js";

const rounded = (value) => value.toLocaleString("en", { maximumFractionDigits: Math.abs(value) < 10 ? 1 : 0 });
const PLOTS = [
  ["Range", (metres) => (metres < 10_000 ? `${rounded(metres)} m` : `${(metres / 1000).toFixed(1)} km`)],
  ["Speed", (speed) => `${rounded(speed)} m/s`],
  ["Health", rounded],
  ["Points", rounded],
];

// On the straight line between the samples before and after.
function valueAt(samples, tick) {
  const at = Math.max(lastBy(samples, tick), 0);
  const [[from, before], [to, after] = [Infinity, before]] = samples.slice(at, at + 2);
  return before === null || after === null ? before : before + (after - before) * clamp((tick - from) / (to - from), 0, 1);
}

export class Plots {
  #plots = [];

  constructor(root, clock) {
    Object.assign(this, { root, clock });
  }

  load({ seats, ticks }) {
    this.ticks = Math.max(ticks, 2);
    this.#plots = PLOTS.flatMap(([title, words], n) => {
      const series = seats.map((seat) => seat.samples.map((sample) => [sample[0], sample[n + 1]]));
      const values = series.flat().map(([, value]) => value).filter((value) => value !== null);
      const to = n === 0 && seats.every((seat) => seat.range_to === seats[0].range_to) && seats[0].range_to;
      return values.length ? [this.#plot(to ? `${title} to ${to}` : title, words, series, values)] : [];
    });
    this.root.replaceChildren(...this.#plots.map((plot) => plot.element));
  }

  #plot(title, words, series, values) {
    const [low, high] = [Math.min(0, ...values), Math.max(0, ...values)];
    const y = (value) => (96 - (92 * (value - low)) / (high - low || 1)).toFixed(1);
    const classOf = (seat) => (series.length > 1 ? `seat${seat}` : "solo");
    const lines = series.map((samples, seat) => {
      const steps = samples.map(([tick, value], n) =>
        value === null ? "" : `${n && samples[n - 1][1] !== null ? "L" : "M"}${(100 * tick) / this.ticks} ${y(value)}`);
      return svg("path", { class: classOf(seat), d: steps.join("") });
    });
    const [cursor, readings] = [html("i", "cursor"), series.map((_, seat) => html("b", classOf(seat)))];
    const label = `${title}, from ${words(Math.min(...values))} to ${words(Math.max(...values))}`;
    const area = html("div", "area",
      svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img", "aria-label": label }, ...lines),
      cursor);
    area.onpointerdown = area.onpointermove = (event) => {
      if (event.type === "pointerdown") area.setPointerCapture(event.pointerId);
      if (!area.hasPointerCapture(event.pointerId)) return;
      const { left, width } = area.getBoundingClientRect();
      this.clock.seek(((event.clientX - left) / width) * this.ticks);
    };
    const element = html("figure", "plot", html("figcaption", "", html("span", "", title), ...readings), area);
    return { element, cursor, readings, series, words };
  }

  show(tick) {
    for (const { cursor, readings, series, words } of this.#plots) {
      cursor.style.left = `${(100 * tick) / this.ticks}%`;
      series.forEach((samples, seat) => {
        const value = samples.length ? valueAt(samples, tick) : null;
        readings[seat].textContent = value === null ? "–" : words(value);
      });
    }
  }
}
