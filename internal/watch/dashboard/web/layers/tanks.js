import { ink, teamColour } from "../palette.js";

const dark = "#070b12";

// Tanks is each tank at the game's size, 36 units square.
export class Tanks {
  draw(view, { tanks }) {
    for (const tank of tanks) {
      view.pen.globalAlpha = tank.alive && (tank.playing || tank.body) ? 1 : 0.3;
      drawTank(view, tank, tank.alive ? teamColour(tank.index) : ink.dim);
    }
  }
}

export function drawTank(view, tank, colour) {
  view.at(tank, tank.heading_deg, () => {
    for (const side of [-13.5, 13.5]) {
      view.box(side, 0, 9, 36, 3).fill("#3b4a63");
      for (let y = -13.5; y < 18; y += 5.4) view.box(side, y, 9, 1.3).fill(dark);
    }
    view.path([-11, -15], [11, -15], [11, 10], [5, 17], [-5, 17], [-11, 10]).fill(colour);
  });
  view.at(tank, tank.gun_deg, () => {
    view.box(0, 15, 6, 27, 1.5).fill(dark);
    view.circle(0, 0, 8.5).fill(dark);
    view.box(0, 15, 3.4, 25, 1).fill(ink.text);
    view.circle(0, 0, 6.8).fill(ink.text);
  });
  view.at(tank, tank.radar_deg ?? tank.gun_deg, () => view.path([-4.5, 3], [0, -3], [4.5, 3], [0, 1]).fill(dark));
}
