// Opens the run that the address names. All that agents and scenarios wrote enters the page as text nodes.
"use strict";

const VIEWS = {
  plane: planeOf,
  top: () => ([x, , z]) => [x, z],
  side: () => ([, y, z]) => [-z, -y],
};
// A path that bends by less than this share of its length has no plane of its own.
const STRAIGHT = 0.03;
const MAP_MARGIN_PX = 34;
const LEAST_SPAN_M = 200;
// Something this many times farther off than the player flew would shrink the path to a dot.
const FRAME_REACH = 2.5;
const CHAR_PX = 6.7;

const part = (name) => document.getElementById(`run-${name}`);
const dialog = document.getElementById("run");
const records = part("records").textContent.trim().split("\n");
const anchorOf = (record) => record.slice(0, record.indexOf(" "));
let at = -1;
let run = null;
let view = "plane";

function html(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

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

// The player's whole path, and the ships, beacons and large bodies that are near enough to matter.
function frameOf(chart, flat) {
  const own = chart.tracks[0].points.map((point) => [...flat(point), 0]);
  const flown = boxAround(own);
  const span = Math.max(flown.width, flown.height);
  const gap = ([x, y, radius]) => Math.min(...own.map(([u, v]) => Math.hypot(x - u, y - v))) - radius;
  const marks = [...chart.tracks.slice(1).flatMap((track) => track.points), ...chart.beacons.map((b) => b.at)]
    .map((point) => [...flat(point), 0]);
  const reach = Math.max(span * FRAME_REACH, Math.min(...marks.map(gap)));
  const bodies = chart.bodies.map((body) => [...flat(body.at), body.radius_m]);
  return boxAround([
    ...own,
    ...marks.filter((disc) => gap(disc) <= reach),
    ...bodies.filter((disc) => disc[2] < span * FRAME_REACH && gap(disc) < Math.max(span / 8, disc[2] * 6)),
  ]);
}

function drawMap() {
  const { chart } = run;
  const width = part("map").clientWidth;
  const height = Math.min(380, Math.round(width * 0.85));
  const flat = VIEWS[view](chart);
  const frame = frameOf(chart, flat);
  const scale = Math.min((width - 2 * MAP_MARGIN_PX) / frame.width, (height - 2 * MAP_MARGIN_PX) / frame.height);
  const place = (point) => {
    const [x, y] = flat(point);
    return [width / 2 + (x - frame.x) * scale, height / 2 + (y - frame.y) * scale];
  };

  const taken = [];
  const label = (text, [x, y], gap) => {
    if (x < 0 || x > width || y < 0 || y > height) return "";
    const length = text.length * CHAR_PX;
    const left = x + gap + length > width ? x - gap - length : x + gap;
    const clear = (row) => taken.every(([l, r, other]) => left > r || left + length < l || Math.abs(row - other) > 12);
    const row = [y, y + 14, y - 14].find(clear);
    if (row === undefined) return "";
    taken.push([left, left + length, row]);
    return svg("text", { x: left, y: row + 4 }, text);
  };
  const group = (kind, id, ...children) => svg("g", { class: kind }, svg("title", {}, id), ...children);

  const tracks = chart.tracks.map((track) => {
    const points = track.points.map(place);
    const [[x0, y0], [x, y]] = [points[0], points.at(-1)];
    return group(track.side, track.id,
      svg("path", { class: "track", d: `M${points.join("L")}` }),
      svg("circle", { class: "start", cx: x0, cy: y0, r: 3.5 }),
      track.defeated ? svg("path", { d: `M${x - 5} ${y - 5}l10 10m0-10l-10 10` }) : svg("circle", { cx: x, cy: y, r: 3.5 }),
      label(track.id, [x, y], 10));
  });
  const beacons = chart.beacons.map((beacon) => {
    const [x, y] = place(beacon.at);
    return group("beacon", beacon.id, svg("path", { d: `M${x} ${y - 7}l7 7l-7 7l-7-7z` }), label(beacon.id, [x, y], 10));
  });
  const names = [];
  const bodies = chart.bodies.map((body) => {
    const [x, y] = place(body.at);
    const r = Math.max(1.5, body.radius_m * scale);
    const halfPx = (body.id.length * CHAR_PX) / 2;
    if (r > halfPx) names.push(label(body.id, [x, y], -halfPx));
    return group("body", body.id, svg("circle", { cx: x, cy: y, r }));
  });

  const unit = 10 ** Math.floor(Math.log10(90 / scale));
  const step = [5, 2, 1].map((times) => times * unit).find((metres) => metres * scale <= 90);
  const stepPx = step * scale;
  let lines = "";
  for (let x = 14; x < width; x += stepPx) lines += `M${x} 0V${height}`;
  for (let y = height - 14; y > 0; y -= stepPx) lines += `M0 ${y}H${width}`;
  part("map").replaceChildren(
    svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": "Map of the run" },
      svg("g", { class: "graticule" }, svg("path", { d: lines })),
      ...bodies, svg("g", { class: "body" }, ...names), ...beacons, ...tracks.reverse(),
      svg("g", {}, svg("path", { d: `M14 ${height - 18}v4h${stepPx}v-4` }),
        svg("text", { x: 14, y: height - 24 }, step < 1000 ? `${step} m` : `${step / 1000} km`))));
  for (const button of part("views").children) button.setAttribute("aria-pressed", button.dataset.view === view);
}

function showRun() {
  at = records.findIndex((record) => anchorOf(record) === location.hash);
  if (at < 0 || !location.hash) return dialog.close();
  run = JSON.parse(records[at].slice(location.hash.length));
  part("title").textContent = `${run.title}, seed ${run.seed}`;
  part("verdict").replaceChildren(html("span", `badge ${run.verdict[0]}`, run.verdict[1]));
  part("facts").replaceChildren(
    ...run.facts.map(([name, value]) => html("div", "", html("dt", "", name), html("dd", "", value))));
  for (const name of ["agent", "failure", "report", "film", "dir"]) {
    part(name).textContent = run[name] ?? "";
    (part(`${name}-part`) ?? part(name)).hidden = !run[name];
  }
  part("dir").closest("p").hidden = !run.dir;
  part("dir").href = `./${run.dir.split("/").map(encodeURIComponent).join("/")}/`;
  const rows = document.createDocumentFragment();
  (run.rows ?? []).forEach(([tick, lane, text], n) => {
    const when = n && run.rows[n - 1][0] === tick ? "" : tick;
    rows.append(html("li", lane, ...[when, lane === "gap" ? "" : lane, text].map((cell) => html("span", "", cell))));
  });
  part("rows").replaceChildren(rows);
  part("rows-part").hidden = !run.rows?.length;
  part("map-part").hidden = !run.chart?.tracks.length;
  part("previous").disabled = at === 0;
  part("next").disabled = at === records.length - 1;
  part("copy").textContent = "Copy";
  if (!dialog.open) dialog.showModal();
  part("rows").scrollTop = 0;
  if (!part("map-part").hidden) drawMap();
}

function step(by) {
  if (records[at + by]) location.replace(anchorOf(records[at + by]));
}

part("previous").onclick = () => step(-1);
part("next").onclick = () => step(1);
part("close").onclick = () => dialog.close();
part("copy").onclick = () => {
  getSelection().selectAllChildren(part("film"));
  navigator.clipboard?.writeText(run.film).then(() => (part("copy").textContent = "Copied"));
};
for (const button of part("views").children) {
  button.onclick = () => {
    view = button.dataset.view;
    drawMap();
  };
}
dialog.onclick = (event) => event.target === dialog && dialog.close();
dialog.onkeydown = (event) => {
  if (!event.altKey && !event.metaKey && event.key in { ArrowLeft: 0, ArrowRight: 0 }) step(event.key === "ArrowLeft" ? -1 : 1);
};
dialog.onclose = () => {
  if (!dialog.open && location.hash.startsWith("#run/")) history.replaceState(null, "", location.href.split("#")[0]);
};
addEventListener("hashchange", showRun);
addEventListener("resize", () => dialog.open && !part("map-part").hidden && drawMap());
showRun();
