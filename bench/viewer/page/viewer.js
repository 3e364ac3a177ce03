// Makes the report's player the viewer's: runs come from the server, have a picture, and may still be growing.
import { clock, measure, source } from "../../sweep/page/player.js";
import { Given, ask } from "./given.js";
import { AFTERMATH_TICKS, Screen } from "./screen.js";

const POLL_MS = 700;
// One who follows a live run is never left more than this many ticks behind it.
const MOST_LAG_TICKS = 600;

// Fetches a run again for as long as it is being played.
class Live {
  #timer = 0;

  constructor(pane) {
    this.pane = pane;
  }

  load(run) {
    const { pane } = this;
    clock.tail = run.over ? AFTERMATH_TICKS : 0;
    if (!run.live) return;
    this.#timer = setTimeout(async () => {
      const next = await source.fetch(pane.key).catch((error) => ({ ...run, live: false, notes: [error.message] }));
      if (!pane.root.isConnected) return;
      const follows = clock.playing && clock.end - clock.tick <= MOST_LAG_TICKS;
      pane.load(next);
      measure();
      if (follows && clock.end - clock.tick > MOST_LAG_TICKS) clock.seek(clock.end - MOST_LAG_TICKS / 2);
    }, POLL_MS);
  }

  close() {
    clearTimeout(this.#timer);
  }
}

source.fetch = (key) => ask("run", { key });
source.equip = (pane) => {
  const screen = new Screen(pane);
  pane.parts.push(screen, new Given(pane, screen), new Live(pane));
};
source.begin = () => {
  clock.seek(clock.live ? clock.end : 1);
  clock.play(clock.live || !matchMedia("(prefers-reduced-motion: reduce)").matches);
};
