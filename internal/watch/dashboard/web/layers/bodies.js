import { fade, ink } from "../palette.js";

// Bodies is each chassis at its real size: where it should be, where it is measured to be, and how wrong that may be.
export class Bodies {
  draw(view, { bodies = [], state }) {
    for (const body of bodies) {
      const outline = (pose, ...style) =>
        view.at(pose, pose.heading_deg, () => {
          const [x, y] = [body.width_units / 2, body.length_units / 2];
          view.path([-x, -y], [x, -y], [x, y], [0, y + x / 3], [-x, y], [-x, -y]).stroke(...style);
        });
      const { x_units: x, y_units: y } = body.measured;
      view.circle(x, y, Math.hypot(body.width_units, body.length_units) / 2 + body.uncertainty_units).fill(fade(ink.text, 0.07));
      outline(body.measured, fade(ink.text, 0.9), 1.3);
      if (state?.mode !== "idle") outline(body.planned, ink.plan, 1.3, [4, 4]);
    }
  }
}
