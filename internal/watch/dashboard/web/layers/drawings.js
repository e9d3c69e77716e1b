import { fade } from "../palette.js";

// Drawings is what the bots choose to draw, such as waves and destinations.
export class Drawings {
  draw(view, { tanks }) {
    for (const shape of tanks.flatMap((tank) => (tank.playing && tank.alive && tank.shapes) || [])) {
      const { x_units: x, y_units: y } = shape;
      const colour = `#${shape.colour.toString(16).padStart(6, "0")}`;
      if (shape.kind === "line") view.path([x, y], [shape.to_x_units ?? 0, shape.to_y_units ?? 0]).stroke(fade(colour, 0.75), 1.5);
      if (shape.kind === "circle") view.circle(x, y, shape.radius_units ?? 0).stroke(fade(colour, 0.75), 1.5);
      if (shape.kind === "point") view.circle(x, y, Math.max(3, 2 * view.pixel)).fill(colour);
    }
  }
}
