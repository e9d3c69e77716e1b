import { $, element, setText } from "../dom.js";
import { clamp, fixed } from "../format.js";
import { teamColour } from "../palette.js";

// Scores is each tank's energy, wins and score.
export class Scores {
  draw({ game }) {
    const list = $("scores");
    const tanks = game?.tanks ?? [];
    $("score").hidden = tanks.length === 0;
    if (list.children.length !== tanks.length) list.replaceChildren(...tanks.map((_, index) => row(index)));
    tanks.forEach((tank, index) => {
      const item = list.children[index];
      const [name, wins, score, bar, energy] = item.children;
      item.classList.toggle("dead", !tank.alive);
      setText(name, tank.name);
      setText(wins, tank.firsts ? `${tank.firsts} won` : "");
      setText(score, fixed(tank.score));
      setText(energy, fixed(tank.energy));
      bar.style.setProperty("--energy", `${clamp(tank.energy, 0, 100)}%`);
    });
  }
}

function row(index) {
  const item = element("li", {}, ...["name", "wins", "score", "bar", "energy"].map((className) => element("span", { className })));
  item.style.setProperty("--team", teamColour(index));
  return item;
}
