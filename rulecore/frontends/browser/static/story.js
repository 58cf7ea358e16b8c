// Draws the log, and the stack of events that can still be answered.

import { html, redraw } from "./dom.js";
import { sentence } from "./pieces.js";

const MOST_LINES = 400;

export function extendLog(element, model, news) {
  if (!news.length) return;
  const wasAtEnd = element.scrollHeight - element.scrollTop - element.clientHeight < 40;
  for (const line of element.querySelectorAll(".new")) line.classList.remove("new");
  element.append(...news.map((entry, index) => {
    const isNew = index >= news.length - 4;
    return html("p", { class: isNew && "new" }, sentence(model, entry.parts));
  }));
  while (element.childElementCount > MOST_LINES) element.firstElementChild.remove();
  if (wasAtEnd) element.scrollTop = element.scrollHeight;
}

// The panels below the log come and go, and its last line should stay in sight.
export function pinLog(element) {
  let height = element.clientHeight;
  new ResizeObserver(() => {
    const slack = Math.max(0, height - element.clientHeight) + 40;
    if (element.scrollHeight - element.scrollTop - element.clientHeight < slack) element.scrollTop = element.scrollHeight;
    height = element.clientHeight;
  }).observe(element);
}

export function drawStack(element, model) {
  const { stack } = model.view;
  element.hidden = !stack.length;
  redraw(element, stack, () => [
    html("h2", { class: "label" }, stack.length > 1 ? "The stack: last in, first out" : "About to happen"),
    html("ol", {}, stack.map((entry, depth) => html("li", { "--depth": Math.min(depth, 6) }, sentence(model, entry.parts)))),
  ]);
}
