// One open run: why it ended, its map or picture, its plots, its story and its transcript.
import { button, hrefOf, html, lastBy, timeOf, withNames } from "./dom.js";
import { RunMap } from "./map.js";
import { Plots } from "./plots.js";
import { Transcript } from "./transcript.js";

// A click on a moment starts this much before it, while playing.
const LEAD_IN_TICKS = 120;

export class Pane {
  // The viewer adds parts of its own, each with any of `load`, `show` and `close`.
  parts = [];

  constructor(key, clock) {
    Object.assign(this, { key, clock });
    this.root = document.getElementById("pane").content.firstElementChild.cloneNode(true);
    this.map = new RunMap(this.part("map"), clock);
    this.plots = new Plots(this.part("plots"), clock);
    this.transcript = new Transcript(this.part("rows"), clock);
    const tabs = [...this.root.querySelectorAll("[role=tab]")];
    tabs.forEach((tab, n) => {
      tab.onclick = () => this.choose(tab.dataset.tab);
      tab.onkeydown = (event) => {
        const next = tabs.at((n + ({ ArrowLeft: -1, ArrowRight: 1 }[event.key] ?? 0)) % tabs.length);
        if (next === tab) return;
        event.preventDefault();
        next.focus();
        next.click();
      };
    });
    for (const copy of this.root.querySelectorAll(".copy")) {
      const command = copy.parentElement.nextElementSibling;
      copy.onclick = () => {
        getSelection().selectAllChildren(command);
        navigator.clipboard?.writeText(command.textContent).then(() => (copy.textContent = "Copied"), () => {});
      };
    }
  }

  part(name) {
    return this.root.querySelector(`.${name}`);
  }

  choose(name) {
    this.tab = name;
    for (const tab of this.root.querySelectorAll("[role=tab]")) {
      tab.setAttribute("aria-selected", tab.dataset.tab === name);
      tab.tabIndex = tab.dataset.tab === name ? 0 : -1;
      this.root.querySelector(`[data-panel=${tab.dataset.tab}]`).hidden = tab.dataset.tab !== name;
    }
    this.show(true);
  }

  load(run) {
    this.run = run;
    const isMatch = run.seats.length > 1;
    const bySeat = (seat, text) => (isMatch ? `Seat ${seat}: ${text}` : text);
    const lines = (name, texts) => this.part(name).replaceChildren(...texts.map((text) => html("p", "", ...withNames(text))));
    this.root.setAttribute("aria-label", run.agent);
    this.part("why").className = `why ${run.verdict[0]}`;
    this.part("badge").textContent = run.verdict[1];
    const agents = run.agent.split(" vs ");
    const seated = () => agents.map((agent, n) => html("span", `seat${n}`, `${agent} `, html("small", "", `seat ${n}, ${run.seats[n].ship}`)));
    this.part("who").replaceChildren(...(isMatch && agents.length === run.seats.length ? seated() : [run.agent]));
    const isShared = run.seats.every((seat) => seat.ending === run.seats[0].ending);
    const endings = run.seats.map(({ ending }, n) => ending && (isShared ? ending : bySeat(n, ending)));
    lines("ending", [...new Set(endings)].filter(Boolean));
    lines("unmet", run.seats.flatMap((seat, n) => seat.unmet.map((text) => bySeat(n, `At the end, ${text}.`))));
    lines("notes", run.notes.filter((note) => !run.seats.some((seat) => seat.ending?.includes(note))));
    lines("goal", run.goal ? [run.goal] : []);
    this.part("moments").replaceChildren(...run.moments.map(([tick, kind, text, seat]) =>
      html("li", kind, button("", () => this.clock.seek(tick - LEAD_IN_TICKS * this.clock.playing),
        html("time", "", timeOf(tick, 1)), html("span", "", kind === "goal" || kind === "refusal" || (kind === "end" && !isShared) ? bySeat(seat, text) : text)))));
    this.part("facts").replaceChildren(
      ...run.facts.map(([name, value]) => html("div", "", html("dt", "", name), html("dd", "", value))));
    for (const name of ["report", "watch", "film", "dir"]) {
      const element = this.part(name);
      if (!element) continue;
      element.textContent = run[name] ?? "";
      element.closest("section").hidden = !run[name];
    }
    this.part("dir").href = run.dir === "." ? "-/files/" : `${hrefOf(run.dir)}/`;
    if (run.dir === ".") this.part("dir").textContent = "The run's folder";
    this.part("movie").closest("section").hidden = !run.movie;
    if (run.movie) this.part("movie").src = hrefOf(run.movie);
    this.map.load(run.chart);
    this.plots.load(run);
    this.transcript.load(run.rows);
    for (const part of this.parts) part.load?.(run);
  }

  show(always = false) {
    if (!this.run) return;
    const tick = Math.min(this.clock.tick, this.run.ticks);
    this.map.show(tick);
    this.plots.show(tick);
    if (this.tab === "transcript") this.transcript.show(tick, always);
    const now = lastBy(this.run.moments, tick);
    [...this.part("moments").children].forEach((item, n) => item.classList.toggle("now", n === now));
    for (const [name, lanes] of [["thought", ["think", "say"]], ["deed", ["act", "nova", "err"]]]) {
      const [when, , text = ""] = this.transcript.latest(tick, ...lanes) ?? [];
      const line = this.part(name);
      if (line.textContent !== text) line.textContent = text;
      line.onclick = () => this.clock.seek(when);
    }
    for (const part of this.parts) part.show?.();
  }

  close() {
    this.map.sizes.disconnect();
    for (const part of this.parts) part.close?.();
    this.root.remove();
  }
}
