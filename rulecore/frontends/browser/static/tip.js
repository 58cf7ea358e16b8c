// Says what a thing is when it is pointed at, tapped or focused.

import { byId, capitalised, html, put } from "./dom.js";

const tips = new WeakMap();
let subject = null;

// `describe` gives a name and lines of text. It is called late, so that it tells of the present.
export function withTip(element, describe) {
  tips.set(element, describe);
  return element;
}

function show(target) {
  const tip = byId("tip");
  subject = target;
  while (subject && !tips.has(subject)) subject = subject.parentElement;
  tip.hidden = !subject;
  if (!subject) return;
  const [name, ...lines] = tips.get(subject)();
  put(tip, html("strong", {}, capitalised(name)), lines.filter(Boolean).map((line) => html("p", {}, line)));
  const box = subject.getBoundingClientRect();
  // Beside the decision, if there is room, so as not to cover the question.
  const beside = subject.closest("#action") ? byId("action").getBoundingClientRect().left - tip.offsetWidth - 8 : -1;
  const left = beside > 0 ? beside : box.left + (box.width - tip.offsetWidth) / 2;
  const above = box.top - tip.offsetHeight + (beside > 0 ? box.height : -8);
  tip.style.left = `${Math.max(8, Math.min(left, innerWidth - tip.offsetWidth - 8))}px`;
  tip.style.top = `${above >= 8 ? above : box.bottom + 8}px`;
}

export function watchForTips() {
  for (const event of ["pointerover", "focusin"]) addEventListener(event, ({ target }) => show(target));
  addEventListener("keydown", ({ key }) => key === "Escape" && show(null));
  addEventListener("touchmove", () => show(null), { passive: true });
}

export function dropStaleTip() {
  if (subject && !subject.isConnected) show(null);
}
