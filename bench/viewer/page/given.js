// The view that the agent had last been given, as the audit has it.
import { hrefOf, html, timeOf } from "../../sweep/page/dom.js";

// Asks the viewer's server. It gives JSON, or else a picture or a movie.
export async function ask(what, query) {
  const fields = Object.entries(query).filter(([, value]) => value !== undefined);
  const response = await fetch(`-/${what}?${new URLSearchParams(fields)}`).catch(() => {
    throw new Error("The viewer has stopped. Start it again with voidhelm bench view.");
  });
  if (!response.ok) throw new Error(await response.text());
  if (response.headers.get("Content-Type") === "application/json") return response.json();
  return { blob: await response.blob(), ...JSON.parse(decodeURIComponent(response.headers.get("X-About"))) };
}

// A line for each key, indented by its depth. Whatever is short stays on its key's line.
function outlineOf(value, depth = 0) {
  return Object.entries(value).flatMap(([key, item]) => {
    const text = JSON.stringify(item);
    const isLeaf = item === null || typeof item !== "object" || text.length < 36;
    const line = html("p", "", html("span", "", `${key}:`), isLeaf ? ` ${text}` : "");
    line.style.paddingLeft = `${2 + 2 * depth}ch`;
    return [line, ...(isLeaf ? [] : outlineOf(item, depth + 1))];
  });
}

export class Given {
  #shown = null;
  #isAsking = false;

  constructor(pane, screen) {
    Object.assign(this, { pane, screen });
  }

  load() {
    if (this.#shown?.next === null) this.#shown = null;
  }

  async show() {
    const { pane, screen: { seat } } = this;
    const tick = Math.max(Math.min(pane.clock.tick, pane.run.ticks), 1);
    const shown = this.#shown;
    const isStill = shown?.seat === seat && shown.tick <= tick && tick < (shown.next ?? Infinity);
    if (pane.tab !== "given" || this.#isAsking || isStill) return;
    this.#isAsking = true;
    const given = await ask("given", { key: pane.key, seat, tick }).catch((error) => ({ why: error.message }));
    this.#shown = { tick, next: tick + 1, ...given, seat };
    const whose = pane.run.seats.length > 1 ? `Seat ${seat} was given` : "Given";
    const when = pane.part("given-when");
    when.textContent = given.view ? `${whose} at ${timeOf(given.tick, 1)}, tick ${given.tick}` : (given.why ?? "None yet");
    when.onclick = () => pane.clock.seek(this.#shown.tick);
    const file = given.view?.image?.file;
    const picture = file && Object.assign(html("img"), { alt: "Its picture", src: hrefOf(`${pane.run.dir}/${file}`) });
    pane.part("given-view").replaceChildren(picture || "", ...outlineOf(given.view ?? {}));
    this.#isAsking = false;
    this.show();
  }
}
