// Opens the runs that the address names, as `#run/...?t=TICK&with=run/...`, and works the clock's controls.
import { Clock } from "./clock.js";
import { TICKS_PER_S, html, timeOf } from "./dom.js";
import { Pane } from "./pane.js";

const SPEEDS = [0.25, 0.5, 1, 2, 4, 8, 16, 32];

const control = (name) => document.getElementById(`run-${name}`);
const dialog = document.getElementById("run");
// A line for each run: its key, its group and its record.
const lines = control("records").textContent.trim().split("\n").filter(Boolean);
const [keys, groups] = [0, 1].map((n) => lines.map((line) => line.split(" ", 2)[n].replace("#", "")));
const recordOf = (key) => {
  const line = lines[keys.indexOf(key)];
  return JSON.parse(line.slice(line.indexOf(" {")));
};
const pageTitle = document.title;
const onlyRun = dialog.hasAttribute("data-only") && keys[0];

export const clock = new Clock();
// Where runs come from. The viewer replaces these.
export const source = {
  fetch: async (key) => recordOf(key),
  equip() {},
  begin: () => clock.seek(clock.end),
};
let panes = [];
let visits = 0;

function addressOf(key, { other = panes[1]?.key, tick } = {}) {
  const options = [tick && `t=${tick}`, other && `with=${encodeURIComponent(other)}`].filter(Boolean).join("&");
  return `#${key}${options && "?"}${options}`;
}

function complain(words) {
  control("trouble").textContent = words;
  control("trouble").hidden = !words;
}

// However many runs are looked at, they take one step of history, and the step before it is the report.
function route() {
  const [key, query] = (location.hash.slice(1) || onlyRun || "").split("?");
  const options = new URLSearchParams(query);
  const wanted = [key, ...options.getAll("with").slice(0, 1)];
  const missing = key.startsWith("run/") && wanted.find((each) => !keys.includes(each));
  complain(missing ? `This page has no run called ${missing.replace("run/", "")}. The link may be to another sweep.` : "");
  if (missing || !key.startsWith("run/")) return shut();
  if (!history.state?.depth) {
    const address = location.href;
    if (!visits && !onlyRun) {
      history.replaceState(null, "", address.split("#")[0]);
      history.pushState(null, "", address);
    }
    history.replaceState({ depth: dialog.open ? depth + 1 : 1 }, "", address);
  }
  depth = history.state.depth;
  open(wanted, Number(options.get("t")));
}
let depth = 0;

async function open(wanted, tick) {
  const visit = ++visits;
  let runs;
  try {
    runs = await Promise.all(wanted.map(source.fetch));
  } catch (error) {
    if (visit === visits) (shut(), complain(`That run cannot be opened. ${error.message}`));
    return;
  }
  if (visit !== visits) return;
  const isSameRun = panes[0]?.key === wanted[0];
  const tab = panes[0]?.tab ?? "story";
  for (const pane of panes) pane.close();
  panes = wanted.map((key) => new Pane(key, clock));
  control("panes").replaceChildren(...panes.map((pane) => pane.root));
  dialog.classList.toggle("pair", panes.length > 1);
  if (!dialog.open) dialog.showModal();
  panes.forEach((pane, n) => {
    source.equip(pane);
    pane.load(runs[n]);
  });
  control("title").textContent = runs[0].title;
  document.title = `${runs[0].title} · ${runs[0].agent}`;
  const at = keys.indexOf(wanted[0]);
  // Not `disabled`, which would take the focus away.
  control("previous").ariaDisabled = at === 0;
  control("next").ariaDisabled = at === keys.length - 1;
  const others = keys.filter((key, n) => (groups[n] === groups[at] && n !== at) || key === wanted[1]);
  const nameOf = (key) => `${recordOf(key).agent} (${recordOf(key).verdict[1]})`;
  control("with").replaceChildren(
    new Option(wanted[1] ? "This run alone" : "Compare…", ""), ...others.map((key) => new Option(nameOf(key), key)));
  control("with").value = wanted[1] ?? "";
  control("with").hidden = !others.length;
  measure();
  if (tick || !isSameRun) clock.play(false);
  if (tick || isSameRun) clock.seek(tick || clock.tick);
  else source.begin(runs);
  for (const pane of panes) pane.choose(tab);
}

// Fits the clock and its marks to the open runs. A live run calls it as it grows.
export function measure() {
  clock.end = Math.max(1, ...panes.map((pane) => pane.run.ticks));
  clock.live = panes.some((pane) => pane.run.live);
  control("scrub").max = clock.end;
  control("marks").replaceChildren(...panes.flatMap((pane) => pane.run.moments).map(([tick, kind]) => {
    const mark = html("i", kind);
    mark.style.left = `${(100 * tick) / clock.end}%`;
    return mark;
  }));
  clock.tell();
}

function shut() {
  const key = panes[0]?.key;
  visits++;
  clock.play(false);
  for (const pane of panes.splice(0)) pane.close();
  document.title = pageTitle;
  if (!dialog.open) return;
  dialog.close();
  if (document.activeElement?.hash !== `#${key}`) [...document.links].findLast((link) => link.hash === `#${key}`)?.focus();
}

function leave() {
  if (!onlyRun) history.go(-depth);
}

function turnTo(address) {
  history.replaceState(history.state, "", address);
  route();
}

function step(by) {
  const key = keys[keys.indexOf(panes[0].key) + by];
  if (key) turnTo(addressOf(key, { other: "" }));
}

let noting = 0;
function showTime() {
  const tick = Math.min(clock.tick, clock.end);
  control("scrub").value = tick;
  control("scrub").style.setProperty("--done", `${(100 * tick) / clock.end}%`);
  control("scrub").ariaValueText = `${timeOf(tick, 1)}, tick ${tick}`;
  control("time").textContent = `${timeOf(tick, 1)} / ${timeOf(clock.end, 1)}`;
  control("tick").textContent = `tick ${tick.toLocaleString("en")}`;
  control("play").ariaLabel = clock.playing ? "Pause" : "Play";
  control("speed").value = clock.speed;
  for (const pane of panes) pane.show();
  // Once the clock rests, the address names its tick, for a link to this moment.
  clearTimeout(noting);
  noting = setTimeout(() => {
    if (!panes.length || !history.state?.depth) return;
    history.replaceState(history.state, "", addressOf(panes[0].key, { tick: tick < clock.end && tick }));
  }, 400);
}

function onKey(event) {
  if (event.defaultPrevented || event.altKey || event.metaKey || event.ctrlKey) return;
  if (event.key === "Escape") {
    if (dialog.querySelector(":popover-open")) return;
    event.preventDefault();
    return leave();
  }
  if (event.target.matches("select, video, input:not([type=range])")) return;
  const stride = TICKS_PER_S * (event.shiftKey ? 10 : 1);
  const nudge = (ticks) => (clock.play(false), clock.seek(Math.min(clock.tick, clock.end) + ticks));
  const hasten = (by) => ((clock.speed = SPEEDS[SPEEDS.indexOf(clock.speed) + by] ?? clock.speed), clock.tell());
  const action = {
    " ": !event.target.matches("button, summary") && (() => clock.play(!clock.playing)),
    k: () => clock.play(!clock.playing),
    ArrowLeft: () => clock.seek(clock.tick - stride),
    ArrowRight: () => clock.seek(clock.tick + stride),
    ",": () => nudge(-1),
    ".": () => nudge(1),
    "<": () => hasten(-1),
    ">": () => hasten(1),
    Home: () => clock.seek(1),
    End: () => clock.seek(clock.end),
    "[": () => step(-1),
    "]": () => step(1),
  }[event.key];
  if (!action) return;
  event.preventDefault();
  action();
}

export function startPlayer() {
  control("speed").append(...SPEEDS.map((speed) => new Option(`${speed}×`, speed)));
  control("speed").onchange = (event) => (clock.speed = Number(event.target.value));
  control("scrub").oninput = (event) => clock.seek(event.target.valueAsNumber);
  control("play").onclick = () => clock.play(!clock.playing);
  control("previous").onclick = () => step(-1);
  control("next").onclick = () => step(1);
  control("close").onclick = leave;
  control("with").onchange = (event) => turnTo(addressOf(panes[0].key, { other: event.target.value }));
  dialog.oncancel = (event) => (event.preventDefault(), leave());
  addEventListener("keydown", (event) => dialog.open && onKey(event));
  addEventListener("hashchange", route);
  clock.listeners.add(showTime);
  route();
}
