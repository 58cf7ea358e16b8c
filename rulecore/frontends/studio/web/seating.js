// The form that starts a game: how many play, and which of them are people.

import { html, put } from "../../browser/static/dom.js";
import { token } from "../../browser/static/pieces.js";
import { field, select } from "./widgets.js";

const USUAL_PLAYERS = 3;
const BOT_NAMES = ["Ada", "Bruno", "Cleo", "Dagur", "Edda", "Finn", "Gréta", "Hugo", "Iris", "Jón", "Kata"];

/** @param {number} seat @returns {Guest} */
export const botAt = (seat) => ({ name: BOT_NAMES[(seat + BOT_NAMES.length - 1) % BOT_NAMES.length], is_bot: true });

/** One person, and bots in the other seats. @param {number} players @param {number} own @returns {Guest[]} */
export const againstBots = (players, own = 0) => Array.from({ length: players }, (_, seat) => (seat === own ? { name: "Me", is_bot: false } : botAt(seat)));

/** @param {number[]} counts */
export const usualCount = (counts) => counts.find((count) => count >= USUAL_PLAYERS) ?? counts.at(-1) ?? 2;

/** Gives the controls, and a way to read them. @param {number[]} counts @param {Guest[]} [earlier] */
export function seatingForm(counts, earlier) {
  const seats = (earlier && counts.includes(earlier.length) ? earlier : againstBots(usualCount(counts))).map((each) => ({ ...each }));
  const rows = html("div", { class: "seats" });
  const count = select(counts.map((each) => [each, String(each)]), seats.length, { change: () => draw() });

  function draw() {
    put(rows, Array.from({ length: Number(count.value) }, (_, seat) => {
      const guest = (seats[seat] ??= botAt(seat));
      return html("div", {}, token(seat),
        html("input", { type: "text", value: guest.name, maxlength: 24, "aria-label": `Name of player ${seat + 1}`, input: (event) => (guest.name = event.target.value) }),
        select([["person", "A person"], ["bot", "A bot"]], guest.is_bot ? "bot" : "person",
          { "aria-label": `Who plays seat ${seat + 1}`, change: (event) => (guest.is_bot = event.target.value === "bot") }));
    }));
  }

  draw();
  return {
    controls: [counts.length > 1 && field("Players", count), rows, html("p", { class: "muted" }, "Several people take turns on this one screen.")],
    read: () => seats.slice(0, Number(count.value)),
  };
}
