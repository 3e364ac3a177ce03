// The map of a run, from its stored track. The ships move along it with the clock.
import { clamp, html, svg } from "./dom.js";

const VIEWS = {
  plane: planeOf,
  top: () => ([x, , z]) => [x, z],
  side: () => ([, y, z]) => [-z, -y],
};
// A path that bends by less than this share of its length has no plane of its own.
const STRAIGHT = 0.03;
const MAP_MARGIN_PX = 30;
const LEAST_SPAN_M = 200;
// Something this many times farther off than the player flew would shrink the path to a dot.
const FRAME_REACH = 2.5;
// An enemy that came this near is part of the fight, however little the player moved.
const FIGHT_M = 8000;
const FEW_BEACONS = 20;
const CHAR_PX = 6.7;
const PICK_PX = 24;

// The plane that shows most of the flight, which then runs from left to right.
function planeOf(chart) {
  const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
  const size = (a) => Math.hypot(...a);
  const less = (a, b, times = 1) => a.map((value, axis) => value - b[axis] * times);
  const longest = (vectors) => vectors.reduce((a, b) => (size(b) > size(a) ? b : a), [0, 0, 0]);
  const [own, ...others] = chart.tracks.map((track) => track.points);
  const marks = [...others.flat(), ...chart.beacons.map((beacon) => beacon.at)];
  const choices = [own, marks].map((points) => points.map((point) => less(point, own[0])));
  const ahead = choices.map(longest).find((vector) => size(vector) > 1) ?? [0, 0, -1];
  const along = ahead.map((value) => value / size(ahead));
  const aside = [...choices, [[size(ahead), 0, 0], [0, 0, size(ahead)]]]
    .map((vectors) => longest(vectors.map((vector) => less(vector, along, dot(vector, along)))))
    .find((vector) => size(vector) > STRAIGHT * size(ahead));
  return (point) => [dot(point, along), -dot(point, aside) / size(aside)];
}

function boxAround(discs) {
  const edge = (pick, axis, sign) => pick(...discs.map((disc) => disc[axis] + sign * disc[2]));
  const [left, right] = [edge(Math.min, 0, -1), edge(Math.max, 0, 1)];
  const [top, bottom] = [edge(Math.min, 1, -1), edge(Math.max, 1, 1)];
  const [width, height] = [right - left, bottom - top].map((span) => Math.max(span, LEAST_SPAN_M));
  return { x: (left + right) / 2, y: (top + bottom) / 2, width, height };
}

// The whole path of every ship in the fight, and the beacons and large bodies that are near enough to matter.
function frameOf(chart, flat) {
  const dot = (point) => [...flat(point), 0];
  const [own, ...paths] = chart.tracks.map((track) => track.points.map(dot));
  const flown = boxAround(own);
  const span = Math.max(flown.width, flown.height);
  const gap = ([x, y, radius]) => Math.min(...own.map(([u, v]) => Math.hypot(x - u, y - v))) - radius;
  const beacons = chart.beacons.map((beacon) => dot(beacon.at));
  const gaps = paths.map((path) => Math.min(...path.map(gap)));
  const reach = Math.max(span * FRAME_REACH, Math.min(...gaps, ...beacons.map(gap)));
  const matters = (track, n) =>
    track.seat !== undefined || gaps[n] <= Math.max(reach, track.side === "enemy" || track.defeated ? FIGHT_M : 0);
  const bodies = chart.bodies.map((body) => [...flat(body.at), body.radius_m]);
  return boxAround([
    ...own,
    ...paths.filter((_, n) => matters(chart.tracks[n + 1], n)).flat(),
    ...beacons.filter((disc) => beacons.length <= FEW_BEACONS || gap(disc) <= reach),
    ...bodies.filter((disc) => disc[2] < span * FRAME_REACH && gap(disc) < Math.max(span / 8, disc[2] * 6)),
  ]);
}

const CROSS = "M-5 -5l10 10m0-10l-10 10";
const DIAMOND = "M0 -6l6 6l-6 6l-6-6z";

function keyOf(chart, classOf) {
  const entry = (kind, words, ...shapes) =>
    html("span", "", svg("svg", { viewBox: "-8 -8 16 16", class: kind, "aria-hidden": true }, ...shapes), words);
  const sides = { player: "the agent's ship", enemy: "enemy", other: "other ship" };
  const kinds = new Map(chart.tracks.map((track) => [classOf(track), sides[classOf(track)] ?? `seat ${track.seat}`]));
  return [
    ...[...kinds].map(([kind, words]) => entry(kind, words, svg("circle", { r: 4 }))),
    entry("", "start", svg("circle", { class: "start", r: 3.5 })),
    chart.tracks.some((track) => track.defeated) ? entry("", "destroyed or disabled", svg("path", { d: CROSS })) : "",
    chart.beacons.length ? entry("beacon", "beacon", svg("path", { d: DIAMOND })) : "",
    chart.bodies.length ? entry("body", "rock or planet", svg("circle", { r: 6 })) : "",
  ];
}

export class RunMap {
  #view = "plane";
  #tick = Infinity;
  #movers = [];
  #chart = null;

  constructor(root, clock) {
    this.root = root;
    this.field = root.querySelector(".field");
    for (const button of root.querySelectorAll("[data-view]")) {
      button.onclick = () => {
        this.#view = button.dataset.view;
        this.#draw();
      };
    }
    this.field.onclick = ({ clientX, clientY }) => {
      const { left, top } = this.field.getBoundingClientRect();
      const picks = this.#movers.flatMap(({ points, track: { ticks } }) =>
        (ticks ? points : []).map(([x, y], n) => [
          Math.hypot(left + x - clientX, top + y - clientY),
          ticks[0] + ((ticks[1] - ticks[0]) * n) / Math.max(points.length - 1, 1),
        ]));
      const [away, tick] = picks.sort(([a], [b]) => a - b)[0] ?? [Infinity];
      if (away < PICK_PX) clock.seek(tick);
    };
    this.sizes = new ResizeObserver(() => this.#draw());
    this.sizes.observe(this.field);
  }

  load(chart) {
    this.#chart = chart;
    this.root.hidden = !chart.tracks.length;
    this.#draw();
  }

  #draw() {
    const [chart, width, height] = [this.#chart, this.field.clientWidth, this.field.clientHeight];
    if (!chart?.tracks.length || !width) return;
    const flat = VIEWS[this.#view](chart);
    const frame = frameOf(chart, flat);
    const scale = Math.min((width - 2 * MAP_MARGIN_PX) / frame.width, (height - 2 * MAP_MARGIN_PX) / frame.height);
    const place = (point) => {
      const [x, y] = flat(point);
      return [width / 2 + (x - frame.x) * scale, height / 2 + (y - frame.y) * scale];
    };
    const group = (kind, id, ...children) => svg("g", { class: kind }, svg("title", {}, id), ...children);
    const at = ([x, y], ...children) => svg("g", { transform: `translate(${x} ${y})` }, ...children);
    const isMatch = chart.tracks.some((track) => track.seat > 0);
    const classOf = (track) => (isMatch && track.seat !== undefined ? `seat${track.seat}` : track.side);

    this.#movers = chart.tracks.map((track) => {
      const points = track.points.map(place);
      const [flown, mark, name] = [svg("path", { class: "track" }), svg("g", {}), svg("text", {}, track.id)];
      const element = group(classOf(track), track.id,
        svg("path", { class: "ahead", d: `M${points.join("L")}` }), flown,
        at(points[0], svg("circle", { class: "start", r: 3.5 })), mark, name);
      mark.append(svg("circle", { class: "alive", r: 4.5 }), svg("path", { class: "cross", d: CROSS }));
      return { track, points, element, flown, mark, name, place: points[0] };
    });
    this.labelled = chart.beacons.map(({ id, at }) => ({ name: svg("text", {}, id), place: place(at) }));
    const beacons = this.labelled.map(({ name, place }) =>
      group("beacon", name.textContent, at(place, svg("path", { d: DIAMOND })), name));
    const bodies = chart.bodies.map((body) => {
      const r = Math.max(1.5, body.radius_m * scale);
      const name = r > (body.id.length * CHAR_PX) / 2 ? svg("text", { y: 4 }, body.id) : "";
      return group("body", body.id, at(place(body.at), svg("circle", { r }), name));
    });

    const unit = 10 ** Math.floor(Math.log10(90 / scale));
    const step = [5, 2, 1].map((times) => times * unit).find((metres) => metres * scale <= 90);
    const stepPx = step * scale;
    let lines = "";
    for (let x = 14; x < width; x += stepPx) lines += `M${x} 0V${height}`;
    for (let y = height - 14; y > 0; y -= stepPx) lines += `M0 ${y}H${width}`;
    this.field.replaceChildren(
      svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": "Map of the run" },
        svg("g", { class: "graticule" }, svg("path", { d: lines })),
        ...bodies, ...beacons, ...this.#movers.map((mover) => mover.element).reverse(),
        svg("g", {}, svg("path", { d: `M14 ${height - 18}v4h${stepPx}v-4` }),
          svg("text", { x: 14, y: height - 24 }, step < 1000 ? `${step} m` : `${step / 1000} km`))));
    this.root.querySelector(".key").replaceChildren(...keyOf(chart, classOf));
    for (const button of this.root.querySelectorAll("[data-view]")) {
      button.setAttribute("aria-pressed", button.dataset.view === this.#view);
    }
    this.size = [width, height];
    this.show(this.#tick);
  }

  show(tick) {
    this.#tick = tick;
    if (!this.#movers.length) return;
    for (const mover of this.#movers) {
      const { track, points } = mover;
      // A track of 0.1.0 has no ticks, so it is shown whole.
      const [first, last] = track.ticks ?? [-2, -1];
      const along = clamp((tick - first) / Math.max(last - first, 1), 0, 1) * (points.length - 1);
      const [from, to] = [points[Math.floor(along)], points[Math.ceil(along)]];
      mover.place = from.map((value, axis) => value + (to[axis] - value) * (along % 1));
      mover.flown.setAttribute("d", `M${[...points.slice(0, Math.ceil(along)), mover.place].join("L")}`);
      mover.mark.setAttribute("transform", `translate(${mover.place})`);
      const isOut = tick >= (track.out_tick ?? (track.defeated ? last : Infinity));
      mover.mark.setAttribute("class", tick < first || (isOut && !track.defeated) ? "absent" : isOut ? "down" : "flying");
    }
    this.#label([...this.#movers, ...this.labelled]);
  }

  // Puts each name beside its thing, where it is clear of the others.
  #label(things) {
    const [[width, height], taken] = [this.size, []];
    for (const { name, mark, place: [x, y] } of things) {
      const length = name.textContent.length * CHAR_PX;
      const left = x + 10 + length > width ? x - 10 - length : x + 10;
      const isClear = (row) => taken.every(([l, r, other]) => left > r || left + length < l || Math.abs(row - other) > 12);
      const isShown = x >= 0 && x <= width && y >= 0 && y <= height && !mark?.classList.contains("absent");
      const row = isShown ? [y, y + 14, y - 14].find(isClear) : undefined;
      name.style.display = row === undefined ? "none" : "";
      if (row === undefined) continue;
      taken.push([left, left + length, row]);
      name.setAttribute("transform", `translate(${left} ${row + 4})`);
    }
  }
}
