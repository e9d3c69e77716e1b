import { $ } from "../dom.js";
import { degrees, radians, shortest } from "../format.js";
import { drawTank } from "../layers/tanks.js";
import { ink } from "../palette.js";
import { order } from "./switches.js";

// A shorter drag, in pixels, is a tap, which keeps the heading.
const shortestDrag = 12;

// Placer tells the tank where it stands: on its mark, or where a finger points and drags.
export class Placer {
  #connection;
  #frame;
  #pose = null;

  constructor(connection, arena) {
    this.#connection = connection;
    $("place-mark").onclick = () => this.#send(this.#frame.stage.mark);
    $("place-point").onclick = () => this.#setPointing(!this.#pointing);
    addEventListener("keydown", (key) => key.key === "Escape" && this.#setPointing(false));

    const canvas = $("arena");
    canvas.onpointerdown = (pointer) => {
      if (!this.#pointing) return;
      canvas.setPointerCapture(pointer.pointerId);
      this.#pose = { ...arena.view.pointAt(pointer.offsetX, pointer.offsetY), heading_deg: this.#frame.bodies[0].measured.heading_deg };
    };
    canvas.onpointermove = (pointer) => {
      if (!this.#pose) return;
      const to = arena.view.pointAt(pointer.offsetX, pointer.offsetY);
      const [east, north] = [to.x_units - this.#pose.x_units, to.y_units - this.#pose.y_units];
      if (Math.hypot(east, north) > shortestDrag * arena.view.pixel) this.#pose.heading_deg = degrees(Math.atan2(east, north));
    };
    canvas.onpointerup = () => this.#pose && this.#send(this.#pose);
    canvas.onpointercancel = () => this.#setPointing(false);
    arena.layers.push({ draw: (view) => this.#pose && drawTank(view, { ...this.#pose, gun_deg: this.#pose.heading_deg }, ink.plan) });
  }

  about({ bots }) {
    $("place").hidden = !bots;
  }

  link() {
    this.#enable(false);
  }

  take(frame) {
    this.#frame = frame;
    this.#enable(frame.state?.mode === "idle");
  }

  #enable(enabled) {
    $("place-mark").disabled = $("place-point").disabled = !enabled;
    if (!enabled) this.#setPointing(false);
  }

  get #pointing() {
    return document.body.classList.contains("placing");
  }

  #setPointing(pointing) {
    this.#pose = null;
    document.body.classList.toggle("placing", pointing);
    $("place-point").setAttribute("aria-pressed", pointing);
  }

  // The command is in the floor's terms: metres from its corner, and anticlockwise from east.
  #send({ x_units, y_units, heading_deg }) {
    const { floor, unit_m } = this.#frame.stage;
    this.#setPointing(false);
    order(this.#connection, {
      cmd: "pose", x_m: (x_units - floor.left_units) * unit_m, y_m: (y_units - floor.bottom_units) * unit_m, heading_rad: radians(shortest(90 - heading_deg)),
    });
  }
}
