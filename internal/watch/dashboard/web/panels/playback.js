import { $, element, setText } from "../dom.js";
import { clock } from "../format.js";
import { order } from "./switches.js";

const speeds = [0.1, 0.25, 0.5, 1, 2, 5, 10, 50];
const skips = { ArrowLeft: -5, ArrowRight: 5 };

// PlaybackBar pauses, seeks and paces a recording.
export class PlaybackBar {
  #connection;
  #playback;
  #dragging = false;
  #seeking = false;
  #wanted = null;

  constructor(connection) {
    this.#connection = connection;
    $("pause").onclick = () => this.#toggle();
    $("playback-speed").onchange = () => this.#change({ speed: Number($("playback-speed").value) });
    $("seek").oninput = () => this.#seek($("seek").valueAsNumber);
    $("seek").onpointerdown = () => (this.#dragging = true);
    for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => (this.#dragging = false));
    addEventListener("keydown", (key) => {
      if (!this.#playback || key.defaultPrevented || key.altKey || key.metaKey || key.target.matches?.("select")) return;
      if (key.key === " " && key.target !== $("pause")) this.#toggle();
      else if (skips[key.key]) this.#seek(this.#playback.position_s + skips[key.key]);
      else return;
      key.preventDefault();
    });
  }

  take(_frame, playback) {
    const before = this.#playback;
    this.#playback = playback;
    $("playback").hidden = !playback;
    if (!playback) return;
    setText($("pause"), playback.paused ? "Play" : "Pause");
    setText($("position"), `${clock(playback.position_s)} / ${clock(playback.length_s)}`);
    $("seek").max = playback.length_s;
    if (!this.#dragging && !this.#seeking) $("seek").value = playback.position_s;
    if (playback.speed === before?.speed) return;
    const choices = [...new Set([...speeds, playback.speed])].sort((a, b) => a - b);
    $("playback-speed").replaceChildren(...choices.map((speed) => element("option", { value: speed, selected: speed === playback.speed }, `${speed}×`)));
  }

  #change(change) {
    return order(this.#connection, { cmd: "playback", ...change });
  }

  #toggle() {
    const { paused, position_s, length_s } = this.#playback;
    this.#change(paused && position_s >= length_s ? { paused: false, position_s: 0 } : { paused: !paused });
  }

  // A drag asks for far more positions than can be read from a disk, so one is sought at a time, and the newest is next.
  async #seek(position) {
    this.#wanted = position;
    if (this.#seeking) return;
    this.#seeking = true;
    while (this.#wanted !== null) {
      const sought = this.#change({ position_s: this.#wanted });
      this.#wanted = null;
      await Promise.all([sought, new Promise((resolve) => setTimeout(resolve, 50))]);
    }
    this.#seeking = false;
  }
}
