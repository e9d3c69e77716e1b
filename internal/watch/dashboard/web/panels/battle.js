import { $, element } from "../dom.js";
import { order } from "./switches.js";

// A browser's own drop-down list takes every key and the next click, so the tank could not be stopped while one is
// open. controls.css makes the list a part of the page. Where the browser cannot do that, it gets no drop-down at all.
function keepInPage(list) {
  if (!CSS.supports("appearance", "base-select")) list.size = 3;
  return list;
}

// BattleForm chooses a bot and its opponents, and starts a game.
export class BattleForm {
  #opponents = [];

  constructor(connection) {
    keepInPage($("bot"));
    $("battle").onsubmit = (submit) => {
      submit.preventDefault();
      const against = [...$("opponents").querySelectorAll("select")].map((choice) => choice.value);
      order(connection, { cmd: "start", bot: $("bot").value, against, rounds: $("rounds").valueAsNumber });
    };
  }

  about({ bots = [], opponents = [] }) {
    $("battle").hidden = bots.length === 0;
    const all = [...bots, ...opponents];
    if (String(all) === String(this.#opponents)) return; // the choices outlast an outage
    this.#opponents = all;
    $("bot").replaceChildren(...this.#options(bots, "bubonic"));
    $("opponents").replaceChildren(this.#opponent("Against", "+", "Add an opponent", () => this.#addOpponent()));
  }

  link() {
    $("start").disabled = true;
  }

  take({ state }) {
    $("start").disabled = !state?.armed || state.mode === "run";
    $("start").title = state?.armed ? "" : "Arm the tank first";
  }

  #options(names, usual) {
    const chosen = names.includes(usual) ? usual : names[0];
    return names.map((name) => element("option", { value: name, selected: name === chosen }, name));
  }

  #opponent(label, sign, meaning, onclick) {
    return element("div", { className: "row" },
      element("span", {}, label),
      keepInPage(element("select", { ariaLabel: "Opponent" }, ...this.#options(this.#opponents, "randommovement"))),
      element("button", { type: "button", className: "small", ariaLabel: meaning, title: meaning, onclick }, sign));
  }

  #addOpponent() {
    const row = this.#opponent("and", "−", "Remove this opponent", () => row.remove());
    $("opponents").append(row);
  }
}
