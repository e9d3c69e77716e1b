import { fixed } from "../format.js";
import { fade, ink } from "../palette.js";

// Lidar is the latest scan, and the objects that are tracked in it. A moving one points to where it will be in a second.
export class Lidar {
  draw(view, { lidar, stage }) {
    const { points_units: points = [], objects = [], status } = lidar ?? {};
    const dot = Math.max(2 * view.pixel, view.width / 330);
    view.pen.beginPath();
    for (let i = 0; i < points.length; i += 2) view.pen.rect(points[i] - dot / 2, points[i + 1] - dot / 2, dot, dot);
    view.fill(status === "misfit" ? ink.plan : ink.scan);

    for (const object of objects) {
      const { x_units: x, y_units: y, radius_units: radius, speed_mps: speed, energy } = object;
      const colour = energy === 0 ? ink.dim : ink.scan;
      view.circle(x, y, radius).fill(fade(colour, 0.12));
      view.stroke(fade(colour, 0.7), 1.3);
      if (speed) view.at(object, object.heading_deg, () => view.path([0, 0], [0, speed / stage.unit_m]).stroke(colour, 2));
      const label = [`object ${object.id}`, energy === 0 ? "destroyed" : energy && Math.ceil(energy), speed && `${fixed(speed, 2)} m/s`];
      view.text(label.filter(Boolean).join(" · "), x, y - radius - 0.8 * view.textSize, colour);
    }
  }
}
