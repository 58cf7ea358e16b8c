// Draws cards, entries and the board with the table's own code, outside any game.

import { Board } from "../../../browser/static/board.js";
import { capitalised, html } from "../../../browser/static/dom.js";
import { Model, Rules } from "../../../browser/static/model.js";
import { card } from "../../../browser/static/pieces.js";

/** @type {Record<MenuMark, string>} */
const MARKS = { "": "", added: "New", changed: "Changed", removed: "Removed" };
const NO_GAME = /** @type {any} */ ({ choosing: () => ({}), stateOf: () => "" });

/** @param {MenuMark} mark */
export const badge = (mark) => mark && html("span", { class: `mark-tag ${mark}` }, MARKS[mark]);

/** Entries are drawn as cards too. @param {MenuThing} thing */
export function face({ id, name, text, icon, tint, value, copies, mark }) {
  const drawn = card(NO_GAME, /** @type {any} */ ({ card: { face: id, name: capitalised(name), text, icon, tint, fields: { value } } }));
  drawn.removeAttribute("tabindex");
  return html("span", { class: `face ${mark}`, "data-copies": copies && Math.min(copies, 3) }, drawn, badge(mark),
    copies !== undefined && copies !== 1 && html("span", { class: "copies" }, `×${copies}`));
}

/** @param {MenuSection} section */
export const aNoun = ({ noun }) => `${/^[aeiou]/.test(noun) ? "an" : "a"} ${noun}`;

/**
 * Gives a function that draws the board in the element. Every square can be pressed.
 * @param {HTMLElement} element @param {(id: string) => void} open
 */
export function boardIn(element, open) {
  const board = new Board(element);
  /** @param {{described: any, displays: any[]}} layout @param {MenuThing[]} things */
  return ({ described, displays }, things) => {
    const scene = /** @type {any} */ ({ seats: [], view: { seat: null, zones: [], displays } });
    const marks = new Map(things.map((each) => [each.id, each.mark]));
    const model = Object.assign(new Model(new Rules(described), scene, async () => {}), {
      // The option's id becomes `data-option`, by which the styles mark a square.
      optionFor: (/** @type {string} */ _, /** @type {string} */ id) => /** @type {any} */ ({ id: marks.get(id) || "usual", label: id }),
      press: (/** @type {{label: string}} */ option) => open(option.label),
    });
    // The board is painted afresh only when its tracks differ, so they carry the squares' looks.
    const looks = JSON.stringify(things);
    const { tracks } = model;
    Object.defineProperty(model, "tracks", { value: tracks.map((track) => ({ ...track, looks })) });
    board.draw(model, 0);
  };
}
