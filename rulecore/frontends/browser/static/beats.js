// The speeds at which bots can play, which both pages offer.

import { html, redraw } from "./dom.js";

/** @type {[number, string][]} */
const BEATS = [[1.4, "slowly"], [0.8, "steadily"], [0.35, "briskly"], [0, "at once"]];

/** @param {Element} select */
export function offerBeats(select, chosen = 0.8) {
  const beats = BEATS.some(([value]) => value === chosen) ? BEATS : [...BEATS, [chosen, `every ${chosen} seconds`]];
  redraw(select, chosen, () => beats.map(([value, name]) => html("option", { value, selected: value === chosen }, name)));
}
