// What the agent thought, said and did, with runs of key presses folded away. It scrolls with the clock.
import { html, isSelecting, lastBy, timeOf } from "./dom.js";

const LEAST_FOLDED = 5;
const KEY_PRESS = /^(seat \d: )?(press|release|tap|aim|pointer|key|wait) /;

// Lists of rows. One that is long enough holds only key presses, and refusals that have been seen before.
function foldsOf(rows) {
  const [folds, refusals] = [[], new Set()];
  let open = null;
  for (const row of rows) {
    const [, lane, text] = row;
    const isRoutine = (lane === "act" && KEY_PRESS.test(text)) || (lane === "err" && refusals.has(text));
    if (lane === "err") refusals.add(text);
    if (isRoutine && open) open.push(row);
    else folds.push([row]);
    open = isRoutine ? folds.at(-1) : null;
  }
  return folds.flatMap((fold) => (fold.length < LEAST_FOLDED ? fold.map((row) => [row]) : [fold]));
}

function cellsOf([tick, lane, text]) {
  return [timeOf(tick, 1), lane === "gap" ? "" : lane, text].map((cell) => html("span", "", cell));
}

export class Transcript {
  #rows = [];
  #folds = [];
  #current = null;

  constructor(root, clock) {
    Object.assign(this, { root, clock });
    root.onkeydown = (event) => {
      const at = lastBy(this.#rows, clock.tick - (event.key === "ArrowUp"));
      const row = { ArrowUp: this.#rows[at], ArrowDown: this.#rows[at + 1] }[event.key];
      if (!row) return;
      event.preventDefault();
      clock.seek(row[0]);
    };
  }

  // A live run's rows only grow, so all but the last few elements stay as they are.
  load(rows) {
    const folds = foldsOf(rows);
    const changed = this.#folds.findIndex((fold, n) => String(fold) !== String(folds[n]));
    const kept = changed < 0 ? this.#folds.length : changed;
    while (this.root.children.length > kept) this.root.lastChild.remove();
    for (const fold of folds.slice(kept)) this.root.append(fold[1] ? this.#fold(fold) : this.#row(fold[0]));
    [this.#rows, this.#folds] = [rows, folds];
  }

  #row(row) {
    const item = html("li", `row ${row[1]}`, ...cellsOf(row));
    item.onclick = () => {
      if (!isSelecting()) this.clock.seek(row[0]);
    };
    return item;
  }

  #fold(rows) {
    const words = `${rows.length.toLocaleString("en")} key presses and waits, until ${timeOf(rows.at(-1)[0], 1)}`;
    const list = html("ol");
    const details = html("details", "", html("summary", "row", ...cellsOf([rows[0][0], "act", words])), list);
    details.ontoggle = () => {
      if (!list.firstChild) for (const row of rows) list.append(this.#row(row));
    };
    return html("li", "fold", details);
  }

  // The latest row by this tick in one of these lanes.
  latest(tick, ...lanes) {
    for (let at = lastBy(this.#rows, tick); at >= 0; at--) if (lanes.includes(this.#rows[at][1])) return this.#rows[at];
  }

  show(tick, always = false) {
    const at = lastBy(this.#folds, tick, (fold) => fold[0][0]);
    let current = this.root.children[at];
    const inner = current?.querySelector("details[open] ol");
    current = inner?.children[lastBy(this.#folds[at], tick)] ?? current?.querySelector("summary") ?? current;
    if (current === this.#current && !always) return;
    this.#current?.removeAttribute("aria-current");
    this.#current = current;
    if (!current) return;
    current.setAttribute("aria-current", "true");
    const [box, within] = [current, this.root].map((element) => element.getBoundingClientRect());
    if (box.top < within.top || box.bottom > within.bottom) this.root.scrollTop += box.top - within.top - within.height / 2;
  }
}
