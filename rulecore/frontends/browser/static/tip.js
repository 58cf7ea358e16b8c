// Says what a thing is when it is pointed at, tapped or focused.

import { byId, capitalised, html, put, targetOf } from "./dom.js";
import { say } from "./words.js";

/** @typedef {(model: Model) => (string | false | undefined)[]} Describe */

/** @type {WeakMap<Element, Describe>} */
const tips = new WeakMap();
/** @type {Element | null} */
let subject = null;
/** @type {() => Model} */
let currentModel;

/**
 * `describe` gives a name and lines of text. It is called late, so that it tells of the present.
 * @template {HTMLElement | SVGElement} E @param {E} element @param {Describe} describe
 */
export function withTip(element, describe) {
  tips.set(element, describe);
  if (!element.hasAttribute("tabindex")) element.tabIndex = 0;
  return element;
}

/** @param {Element | null} element @param {ReturnType<Describe>} [words] @param {string} [advice] */
function open(element, [name, ...lines] = [], advice = "") {
  const tip = byId("tip");
  subject = element;
  tip.hidden = !element;
  if (!element) return;
  put(tip, html("strong", {}, capitalised(name || "")), lines.filter(Boolean).map((line) => html("p", {}, line)),
    advice && html("p", { class: "advice" }, advice));
  const box = element.getBoundingClientRect();
  // Beside the decision, if there is room, so as not to cover the question.
  const beside = element.closest("#action") ? byId("action").getBoundingClientRect().left - tip.offsetWidth - 8 : -1;
  const left = beside > 0 ? beside : box.left + (box.width - tip.offsetWidth) / 2;
  const above = box.top - tip.offsetHeight + (beside > 0 ? box.height : -8);
  tip.style.left = `${Math.max(8, Math.min(left, innerWidth - tip.offsetWidth - 8))}px`;
  tip.style.top = `${above >= 8 ? above : box.bottom + 8}px`;
}

/** @param {Element | null} element */
function showNearest(element) {
  while (element && !tips.has(element)) element = element.parentElement;
  open(element, element ? tips.get(element)?.(currentModel()) : []);
}

/** Reads out a piece that one more tap will choose. @param {Element} element @param {Option} option */
export function showArmed(element, option) {
  const model = currentModel();
  open(element, tips.get(element)?.(model) ?? [model.named(option.label), option.text], say("Tap again to choose this."));
}

export const hideTip = () => open(null);

/** @param {() => Model} getModel */
export function watchForTips(getModel) {
  currentModel = getModel;
  for (const name of ["pointerover", "focusin"]) addEventListener(name, (event) => showNearest(targetOf(event)));
  addEventListener("keydown", ({ key }) => key === "Escape" && hideTip());
  addEventListener("touchmove", hideTip, { passive: true });
}

export function dropStaleTip() {
  if (subject && !subject.isConnected) hideTip();
}
