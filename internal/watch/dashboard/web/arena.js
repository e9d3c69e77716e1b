import { $, surface } from "./dom.js";
import { Bodies } from "./layers/bodies.js";
import { Bullets } from "./layers/bullets.js";
import { Bursts } from "./layers/bursts.js";
import { Drawings } from "./layers/drawings.js";
import { Floor } from "./layers/floor.js";
import { Labels } from "./layers/labels.js";
import { Lidar } from "./layers/lidar.js";
import { Radars } from "./layers/radars.js";
import { Tanks } from "./layers/tanks.js";
import { Trails } from "./layers/trails.js";
import { Motion } from "./motion.js";
import { View } from "./view.js";

// Arena draws the field in layers, from the floor up. A layer has draw(view, scene), and may have take(scene) and
// reset() to keep a history. A scene is a frame with the tanks and bullets that Motion adds.
export class Arena {
  layers = [new Floor(), new Trails(), new Radars(), new Lidar(), new Drawings(), new Tanks(), new Bodies(), new Bullets(), new Bursts(), new Labels()];
  view;
  #motion = new Motion();
  #scene;

  reset() {
    this.#motion = new Motion();
    this.layers.forEach((layer) => layer.reset?.());
  }

  take(frame) {
    if (frame.game?.round !== this.#scene?.game?.round || frame.game?.tick < this.#scene?.game?.tick) this.reset();
    this.#scene = { ...frame, ...this.#motion.follow(frame) };
    this.layers.forEach((layer) => layer.take?.(this.#scene));
  }

  draw({ stage }) {
    document.body.classList.toggle("fieldless", !stage.width_units);
    if (!stage.width_units) return;
    const view = (this.view = new View(surface($("arena")), stage));
    $("field").style.setProperty("--floor-shape", view.width / view.height);
    if (!(view.pixel > 0 && view.pixel < Infinity)) return; // it has no room yet
    for (const layer of this.layers) {
      view.pen.save();
      view.enter();
      layer.draw(view, this.#scene);
      view.pen.restore();
    }
  }
}
