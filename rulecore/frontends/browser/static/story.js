// Draws the log, and the stack of events that can still be answered.

import { byId, html, put, redraw } from "./dom.js";
import { sentence } from "./pieces.js";

const MOST_LINES = 400;
const FRESH_LINES = 4;

export function extendLog(element, model, news) {
  if (!news.length) return;
  for (const line of element.querySelectorAll(".new")) line.classList.remove("new");
  element.append(...news.map((entry, index) =>
    html("p", { class: index >= news.length - FRESH_LINES && "new" }, sentence(model, entry.parts))));
  while (element.childElementCount > MOST_LINES) element.firstElementChild.remove();
  // A phone has the log out of sight, so its last lines are repeated by the decision.
  put(byId("latest"), [...element.children].slice(-2).map((line) => line.cloneNode(true)));
}

export function drawStack(element, model) {
  const { stack } = model.view;
  element.hidden = !stack.length;
  redraw(element, stack, () => [
    html("h2", { class: "label" }, stack.length > 1 ? "The stack: last in, first out" : "About to happen"),
    html("ol", {}, stack.map((entry, depth) => html("li", { "--depth": Math.min(depth, 6) }, sentence(model, entry.parts)))),
  ]);
}
