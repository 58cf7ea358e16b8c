// Draws the log, the latest reveal, and the stack of events that can still be answered.

import { byId, html, put, redraw } from "./dom.js";
import { card, sentence, shownCards } from "./pieces.js";
import { say } from "./words.js";

const FRESH_LINES = 4;

/** @param {HTMLElement} element @param {Model} model */
export function extendLog(element, model) {
  const { log: news, log_start: start } = model.scene;
  if (!start) put(element);
  if (start && !news.length) return;
  for (const line of element.querySelectorAll(".new")) line.classList.remove("new");
  for (const [index, entry] of news.entries()) {
    // The names in the log are read with the arrow keys, since they are too many for Tab.
    element.append(html("p", { class: index >= news.length - FRESH_LINES && "new" }, sentence(model, entry.parts, -1)));
  }
  // A phone has the log out of sight, so its last lines are repeated by the decision.
  const last = element.lastElementChild;
  put(byId("latest"), [last?.previousElementSibling, last].map((line) => line?.cloneNode(true)));
}

/** Cards that were shown stay on the table until the seat has seen them, or moves again. @param {HTMLElement} element @param {Model} model */
export function drawReveal(element, model) {
  const { reveal } = model.scene;
  element.hidden = !reveal.length;
  const isNew = redraw(element, reveal, () => [
    html("div", { class: "shown" }, reveal.map(({ parts }) =>
      html("div", {}, html("div", { class: "cards" }, shownCards(parts).map((each) => card(model, { card: each }, "tile"))), html("p", {}, sentence(model, parts, -1))))),
    model.seat !== null && html("button", { class: "quiet", "aria-keyshortcuts": "d", click: (event) => model.act("seen", {}, event) }, say("Done")),
  ]);
  if (isNew && reveal.length) element.scrollIntoView({ block: "nearest" });
}

/** @param {HTMLElement} element @param {Model} model */
export function drawStack(element, model) {
  const { stack } = model.view;
  element.hidden = !stack.length;
  redraw(element, stack, () => [
    html("h2", { class: "label" }, stack.length > 1 ? say("The stack: last in, first out") : say("About to happen")),
    html("ol", {}, stack.map((entry, depth) => html("li", { "--depth": Math.min(depth, 6) }, sentence(model, entry.parts)))),
  ]);
}
