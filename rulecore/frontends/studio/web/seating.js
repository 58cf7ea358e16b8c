// The form that starts a game: how many play, and which of them are people.

import { html, put } from "../../browser/static/dom.js";
import { token } from "../../browser/static/pieces.js";
import { languageName } from "../../browser/static/words.js";
import { field, select } from "./widgets.js";

const USUAL_PLAYERS = 3;
const BOT_NAMES = ["Ada", "Bruno", "Cleo", "Dagur", "Edda", "Finn", "Gréta", "Hugo", "Iris", "Jón", "Kata"];

/** @param {number} seat @returns {Guest} */
export const botAt = (seat) => ({ name: BOT_NAMES[(seat + BOT_NAMES.length - 1) % BOT_NAMES.length], is_bot: true });

/** One person, and bots in the other seats. @param {number} players @param {number} own @returns {Guest[]} */
export const againstBots = (players, own = 0) => Array.from({ length: players }, (_, seat) => (seat === own ? { name: "Sam", is_bot: false } : botAt(seat)));

/** @param {number[]} counts */
export const usualCount = (counts) => counts.find((count) => count >= USUAL_PLAYERS) ?? counts.at(-1) ?? 2;

/** Gives the controls, and a way to read them. @param {import("./project.js").Project} project @param {Guest[] | null} earlier */
export function seatingForm(project, earlier) {
  const { players: counts = [2], languages = [] } = project.heading ?? {};
  const language = select([["", "As written"], ...languages.map((code) => /** @type {[string, string]} */ ([code, languageName(code)]))],
    project.language ?? "", { change: (event) => project.speak(event.target.value) });
  const seats = (earlier && counts.includes(earlier.length) ? earlier : againstBots(usualCount(counts))).map((each) => ({ ...each }));
  const rows = html("div", { class: "seats" });
  const count = select(counts.map((each) => [each, String(each)]), seats.length, { change: () => draw() });

  function draw() {
    put(rows, Array.from({ length: Number(count.value) }, (_, seat) => {
      const guest = (seats[seat] ??= botAt(seat));
      return html("div", {}, token(seat),
        html("input", { type: "text", value: guest.name, placeholder: `Player ${seat + 1}`, maxlength: 24, "aria-label": `Name of player ${seat + 1}`, input: (event) => (guest.name = event.target.value) }),
        select([["person", "A person"], ["bot", "A bot"]], guest.is_bot ? "bot" : "person",
          { "aria-label": `Who plays seat ${seat + 1}`, change: (event) => (guest.is_bot = event.target.value === "bot") }));
    }));
  }

  draw();
  return {
    controls: [
      html("div", { class: "controls" }, counts.length > 1 && field("Players", count), languages.length > 0 && field("Language", language)),
      rows, html("p", { class: "muted" }, "If several people play, they pass this screen round."),
    ],
    read: () => seats.slice(0, Number(count.value)),
  };
}
