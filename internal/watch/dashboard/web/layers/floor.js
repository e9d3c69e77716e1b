import { fade, ink } from "../palette.js";

// Floor is the floor, the field on it, and the mark on which the tank starts.
export class Floor {
  draw(view, { stage, bodies }) {
    const { pen } = view;
    const { width_units: width, height_units: height } = stage;
    view.box(view.left + view.width / 2, view.bottom + view.height / 2, view.width, view.height, 10 * view.pixel).fill(ink.floor);
    view.box(width / 2, height / 2, width, height).fill(ink.field);

    const square = 100;
    pen.beginPath();
    for (let x = square; x < width; x += square) pen.rect(x, 0, 0, height);
    for (let y = square; y < height; y += square) pen.rect(0, y, width, 0);
    view.stroke(ink.grid, 1);
    view.box(width / 2, height / 2, width, height).stroke(ink.edge, 2);

    if (bodies?.length !== 1) return; // in a match each tank has a mark of its own
    view.at(stage.mark, stage.mark.heading_deg, () => {
      view.circle(0, 0, 13).stroke(fade(ink.dim, 0.5), 1.5);
      view.path([-6, -4], [0, 6], [6, -4]).stroke(fade(ink.dim, 0.5), 1.5);
    });
  }
}
