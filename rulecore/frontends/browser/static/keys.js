// Plays by keyboard. A key presses the button that shows it, so the two cannot disagree.

import { byId, targetOf } from "./dom.js";

/** @type {Record<string, number>} */
const STEPS = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 };

/** @param {string} selector @returns {HTMLElement[]} */
const all = (selector) => [.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(selector))];

/** @param {HTMLElement[]} stops @param {number} step */
function moveFocus(stops, step) {
  const place = stops.findIndex((stop) => stop === document.activeElement);
  stops.at(place < 0 ? Math.min(step, 0) : (place + step) % stops.length)?.focus();
}

/** @param {HTMLElement} target @param {string} key */
function buttonFor(target, key) {
  if (key !== "Enter") return all("[aria-keyshortcuts]").find((each) => each.getAttribute("aria-keyshortcuts") === key.toLowerCase());
  if (target.matches("a, button")) return null;
  // Enter on a piece that is being read must not make some other move.
  if (target.matches("[data-option]")) return target;
  return target === document.body || target === byId("action") ? all("#buttons .primary[data-option]")[0] : null;
}

/** @param {Record<string, () => unknown>} commands What the other keys do. */
export function watchKeys(commands) {
  addEventListener("keydown", (event) => {
    const { key } = event;
    const target = targetOf(event);
    if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
    // A key that is held down must not answer one decision after another.
    if (event.repeat && !key.startsWith("Arrow") && key !== "Tab" && !target.matches("input")) return event.preventDefault();
    if (target.matches("input") && !/^[phu]$/i.test(key)) return;
    const isInLog = Boolean(target.closest("#log"));
    if (isInLog && /^Arrow(Up|Down)/.test(key)) return;
    const button = buttonFor(target, key);
    if (Object.hasOwn(STEPS, key)) moveFocus(all(isInLog ? "#lines [tabindex]" : ":is(#options, #buttons) :is(button:enabled, input, a)"), STEPS[key]);
    else if (button) button.click();
    else if (Object.hasOwn(commands, key.toLowerCase())) commands[key.toLowerCase()]();
    else return;
    event.preventDefault();
  });
}

// Pointing at or focusing an option lights up what it stands for on the table, and the reverse.
export function linkOptions() {
  /** @param {Event} event */
  const light = (event) => {
    const option = targetOf(event).closest?.("[data-option]")?.getAttribute("data-option");
    for (const each of all("[data-option], .lit")) each.classList.toggle("lit", Boolean(option) && each.dataset.option === option);
  };
  for (const name of ["pointerover", "focusin"]) addEventListener(name, light);
}
