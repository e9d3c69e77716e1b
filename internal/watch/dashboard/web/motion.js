import { clamp, radians, shortest } from "./format.js";

const bulletSpeed = (power) => 20 - 3 * power;

function advanced(thing, distance) {
  const heading = radians(thing.heading_deg);
  return { ...thing, x_units: thing.x_units + distance * Math.sin(heading), y_units: thing.y_units + distance * Math.cos(heading) };
}

// Motion smooths a game that has about five ticks a second. It carries things on from the last tick, because blending
// two ticks would show everything a tick late.
export class Motion {
  #tick;
  #tickAt = 0;
  #time = -Infinity;
  #tanks = [];

  // follow returns the tanks and bullets to draw. Each tank has its index, and its body if it has one.
  follow({ time_s, stage, game, bodies = [] }) {
    const playing = game && !game.over;
    if (game?.tick !== this.#tick) [this.#tick, this.#tickAt] = [game?.tick, time_s];
    const ticks = playing ? clamp((time_s - this.#tickAt) / stage.tick_s, 0, 1) || 0 : 0;
    // A recording that is paused shows its angles as they are.
    const lag = time_s > this.#time ? Math.exp((-3 * (time_s - this.#time)) / stage.tick_s) : 0;

    const tanks = (game?.tanks ?? []).map((tank, index) => {
      const shown = { ...advanced(tank, tank.alive ? ticks * tank.speed_units_per_tick : 0), index, playing };
      for (const angle of this.#tanks[index] ? ["heading_deg", "gun_deg"] : []) {
        shown[angle] += lag * shortest(this.#tanks[index][angle] - shown[angle]);
      }
      return shown;
    });
    for (const body of bodies) {
      const { tank: index, measured } = body;
      // Between games a chassis is wherever it has been put or driven.
      if (!playing || !tanks[index]) {
        tanks[index] = { name: tanks[index]?.name, ...measured, gun_deg: measured.heading_deg, alive: true, index };
      }
      tanks[index].body = body;
    }
    [this.#tanks, this.#time] = [tanks, time_s];
    const bullets = playing ? (game.bullets ?? []).map((bullet) => advanced(bullet, ticks * bulletSpeed(bullet.power))) : [];
    return { tanks: tanks.filter((tank) => tank.playing || tank.body || tank.alive), bullets };
  }
}
