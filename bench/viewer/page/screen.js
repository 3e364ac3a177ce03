// The engine's picture of a run. One frame is asked for at a time, so a slow machine drops frames.
import { TICKS_PER_S, clamp, html } from "../../sweep/page/dom.js";
import { ask } from "./given.js";

export const AFTERMATH_TICKS = 180;
const WIDTHS = [640, 960, 1280];
const CLIP_WIDTH = 960;
// A moving picture grows while its frames take less than the first, and shrinks past the second.
const FRAME_MS = [16, 50];
// After this long at rest, the quick frame gives way to the exact one.
const SETTLE_MS = 150;
const DEGREES_PER_PX = 0.35;
const LEVEL = { yaw: 0, pitch: 0, zoom: 1 };
const TURNS = { a: [8, 0, 1], d: [-8, 0, 1], w: [0, 8, 1], s: [0, -8, 1], "+": [0, 0, 0.8], "=": [0, 0, 0.8], "-": [0, 0, 1.25] };

export class Screen {
  seat = 0;
  truth = false;
  look = { follow: "", ...LEVEL };
  #shown = {};
  #isAsking = false;
  #isClosed = false;
  #width = 0;
  #frameMs = 30;
  #settling = 0;

  constructor(pane) {
    this.pane = pane;
    this.canvas = pane.part("picture");
    pane.clock.waiting.add(this);
    this.#steer();
    pane.part("follow").onchange = (event) => this.#turn({ follow: event.target.value, ...LEVEL });
    pane.part("level").onclick = () => this.#level();
    pane.part("whole").onclick = () => pane.part("stage").requestFullscreen?.();
    const form = pane.part("clip-form");
    pane.part("clip").popoverTargetElement = form;
    form.onbeforetoggle = () => {
      const [now, end] = [pane.clock.tick, this.#lastTick].map((tick) => Math.ceil(tick / TICKS_PER_S));
      form.from.value = Math.max(Math.min(now - 3, end - 6), 0);
      form.to.value = Math.min(form.from.valueAsNumber + 6, end);
    };
    form.onsubmit = (event) => (event.preventDefault(), this.#saveClip(form));
  }

  get #lastTick() {
    return this.pane.run.ticks + (this.pane.run.over ? AFTERMATH_TICKS : 0);
  }

  load(run) {
    const choices = this.pane.part("knowledge");
    if (choices.firstChild || !run.agents.length) return;
    this.truth = run.agents.length > 1;
    const names = run.agents.map((agent, seat) => (this.truth ? `Seat ${seat}` : "What it sensed"));
    [...names, "Truth"].forEach((name, n) => {
      const choice = html("button", "", name);
      choice.title = n < names.length ? `Only what ${run.agents[n]} could sense` : "Everything, with no fog";
      choice.onclick = () => {
        this.truth = n === names.length;
        if (!this.truth) this.seat = n;
        this.pane.show();
      };
      choices.append(choice);
    });
  }

  #turn(change) {
    Object.assign(this.look, change);
    this.show();
  }

  #level() {
    this.pane.part("follow").value = "";
    this.canvas.focus();
    this.#turn({ follow: "", ...LEVEL });
  }

  #steer() {
    const { canvas } = this;
    const swing = (yaw, pitch, times) => this.#turn({
      yaw: (this.look.yaw + yaw) % 360,
      pitch: clamp(this.look.pitch + pitch, -89, 89),
      zoom: clamp(this.look.zoom * times, 0.3, 300),
    });
    const fingers = new Map();
    const spread = () => {
      const [a, b] = fingers.values();
      return b ? Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY) || 1 : 1;
    };
    canvas.onpointerdown = (event) => (canvas.setPointerCapture(event.pointerId), fingers.set(event.pointerId, event));
    canvas.onlostpointercapture = (event) => fingers.delete(event.pointerId);
    canvas.onpointermove = (event) => {
      const [last, before] = [fingers.get(event.pointerId), spread()];
      if (!last) return;
      fingers.set(event.pointerId, event);
      const rate = fingers.size > 1 ? 0 : DEGREES_PER_PX;
      swing((last.clientX - event.clientX) * rate, (last.clientY - event.clientY) * rate, before / spread());
    };
    // Until the picture has been clicked, the wheel scrolls the page.
    canvas.onwheel = (event) => {
      if (document.activeElement !== canvas && !event.ctrlKey) return;
      event.preventDefault();
      swing(0, 0, Math.exp(clamp(event.deltaY, -100, 100) / 500));
    };
    canvas.ondblclick = () => this.#level();
    canvas.onkeydown = (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (event.key === "0") this.#level();
      if (event.key in TURNS) swing(...TURNS[event.key]);
    };
  }

  #query() {
    const { key, run, clock } = this.pane;
    const tick = clamp(clock.tick, 1, this.#lastTick);
    return { key, tick, seat: this.seat, truth: this.truth, last: run.over ? run.ticks : undefined, ...this.look };
  }

  show() {
    const { pane } = this;
    [...pane.part("knowledge").children].forEach((choice, n, all) => {
      choice.ariaPressed = n === (this.truth ? all.length - 1 : this.seat);
    });
    pane.part("level").hidden = Object.entries({ follow: "", ...LEVEL }).every(([name, value]) => this.look[name] === value);
    if (this.#isAsking || this.#isClosed) return;
    if (!pane.run.ticks) return this.#say(pane.run.live ? "Waiting for the run to begin…" : "This run has no steps to show.", true);
    const query = this.#query();
    if (this.#shown.lastGood !== undefined && query.tick > this.#shown.lastGood && !pane.run.live) return;
    clearTimeout(this.#settling);
    if (JSON.stringify(query) !== this.#shown.query) this.#draw(query, false);
    else if (!this.#shown.exact && !pane.clock.playing) this.#settling = setTimeout(() => this.#draw(query, true), SETTLE_MS);
  }

  async #draw(query, exact) {
    const { pane, canvas } = this;
    const began = performance.now();
    this.#isAsking = true;
    const width = exact ? WIDTHS.at(-1) : WIDTHS[this.#width];
    const answer = await ask("picture", { ...query, width, exact }).catch((error) => ({ why: error.message }));
    if (answer.blob) {
      const image = await createImageBitmap(answer.blob, { colorSpaceConversion: "none" });
      if (canvas.width !== image.width) [canvas.width, canvas.height] = [image.width, image.height];
      canvas.getContext("2d").drawImage(image, 0, 0);
      image.close();
      Object.assign(canvas.dataset, { tick: query.tick, exact });
      this.#offer(answer.ships);
      if (!exact) this.#pace(performance.now() - began);
    }
    this.#isAsking = false;
    if (this.#isClosed) return;
    this.#shown = answer.doing ? {} : { query: JSON.stringify(query), exact: exact || !answer.blob, lastGood: answer.why && answer.reached };
    const after = answer.reached ? ` The picture stops at tick ${answer.reached.toLocaleString("en")}.` : "";
    if (answer.doing) this.#say(`${answer.doing} to this tick… ${Math.floor(100 * answer.share)}%`, false);
    else this.#say(answer.why ? answer.why + after : "", Boolean(answer.why));
    this.show();
  }

  // With no picture, the map takes its place.
  #say(words, isBlind) {
    const { pane } = this;
    pane.clock.waiting[words && !isBlind ? "add" : "delete"](this);
    pane.part("status").textContent = isBlind ? "" : words;
    pane.part("blind").textContent = isBlind ? words : "";
    pane.root.classList.toggle("has-picture", !isBlind);
    const home = pane.part(isBlind ? "stage" : "map-home");
    if (pane.map.root.parentElement !== home) home.prepend(pane.map.root);
  }

  #pace(frameMs) {
    this.#frameMs += (Math.min(frameMs, 100) - this.#frameMs) / 6;
    const isSharp = WIDTHS[this.#width] >= this.canvas.clientWidth * devicePixelRatio;
    const by = this.#frameMs > FRAME_MS[1] ? -1 : this.#frameMs < FRAME_MS[0] && !isSharp ? 1 : 0;
    if (by && WIDTHS[this.#width + by]) [this.#width, this.#frameMs] = [this.#width + by, 30];
  }

  // A ship stays on the list once it has been seen, so that the list holds still.
  #offer(ships) {
    const follow = this.pane.part("follow");
    for (const option of follow.options) option.disabled = Boolean(option.value) && !ships.includes(option.value);
    const listed = [...follow.options].map((option) => option.value);
    follow.append(...ships.filter((id) => !listed.includes(id)).map((id) => new Option(`Follow ${id}`, id)));
  }

  async #saveClip(form) {
    if (form.save.ariaDisabled === "true") return;
    const [tick, to] = [form.from, form.to].map((field) =>
      clamp(Math.round(field.valueAsNumber * TICKS_PER_S), 1, this.#lastTick));
    const query = { ...this.#query(), tick, to, width: CLIP_WIDTH };
    let answer = { doing: "Filming", share: 0 };
    form.save.ariaDisabled = true;
    while (answer.doing && !this.#isClosed) {
      form.progress.value = `${answer.doing}… ${Math.floor(100 * answer.share)}%`;
      answer = await ask("picture", query).catch((error) => ({ why: error.message }));
    }
    form.save.ariaDisabled = false;
    const { title, agent } = this.pane.run;
    const download = `${`${title} ${agent} ${tick}-${to}`.replace(/[^\w.]+/g, "-")}.mp4`;
    form.progress.value = answer.why ?? `Saved as ${download}`;
    if (!answer.blob) return;
    const href = URL.createObjectURL(answer.blob);
    Object.assign(html("a"), { href, download }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  close() {
    this.#isClosed = true;
    clearTimeout(this.#settling);
    this.pane.clock.waiting.delete(this);
  }
}
