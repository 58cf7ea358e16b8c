// The speeds at which bots can play, which both pages offer.

import { html, redraw } from "./dom.js";
import { say } from "./words.js";

/** @param {Element} select */
export function offerBeats(select, chosen = 0.8) {
  /** @type {[number, string][]} */
  const beats = [[1.4, say("slowly")], [0.8, say("steadily")], [0.35, say("briskly")], [0, say("at once")]];
  if (!beats.some(([value]) => value === chosen)) beats.push([chosen, say("every {seconds} seconds", { seconds: String(chosen) })]);
  redraw(select, [chosen, beats], () => beats.map(([value, name]) => html("option", { value, selected: value === chosen }, name)));
}
