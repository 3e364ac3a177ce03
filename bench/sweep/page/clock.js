// The one clock that every open run follows. It keeps real time, and whatever is slower drops frames.
import { TICKS_PER_S, clamp } from "./dom.js";

export class Clock {
  end = 1;
  // Ticks past the end, in which a picture's effects play out.
  tail = 0;
  speed = 1;
  playing = false;
  // While a run is live, the clock waits at its end for more.
  live = false;
  // Those who cannot show the present tick yet. Time stands still for them.
  waiting = new Set();
  listeners = new Set();
  #at = 1;
  #frame = 0;

  get tick() {
    return Math.floor(this.#at);
  }

  seek(tick) {
    this.#at = clamp(Math.round(tick), 1, this.end);
    this.tell();
  }

  play(playing = true) {
    if (playing && !this.live && this.#at >= this.end) this.#at = 1;
    this.playing = playing;
    cancelAnimationFrame(this.#frame);
    let last = performance.now();
    const advance = () => {
      const now = performance.now();
      const ticks = ((now - last) / 1000) * TICKS_PER_S;
      last = now;
      if (!this.waiting.size) {
        const most = this.#at < this.end ? this.end : this.end + this.tail;
        this.#at = Math.min(this.#at + ticks * (this.#at < this.end ? this.speed : 1), most);
      }
      this.playing = this.live || this.#at < this.end + this.tail;
      if (this.playing) this.#frame = requestAnimationFrame(advance);
      this.tell();
    };
    if (playing) this.#frame = requestAnimationFrame(advance);
    this.tell();
  }

  tell() {
    for (const listener of this.listeners) listener();
  }
}
