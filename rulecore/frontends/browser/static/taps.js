// Keeps a finger from making a move by accident.

import { byId, targetOf } from "./dom.js";
import { hideTip, showArmed } from "./tip.js";

// How long the two halves of a double tap can be apart.
const DOUBLE_TAP_MILLISECONDS = 500;
const DOUBLE_CLICK_MILLISECONDS = 700;
const CONTROLS = "main :is(button, a, [data-option])";

let isTouch = false;
let settledAt = 0;
let keysSettledAt = 0;
let pressedAt = -Infinity;
/** @type {{element: Element, ticket: string | null} | null} */
let armed = null;

export const isUsingTouch = () => isTouch;

/** Ignores presses for a moment, since they were meant for what was there before. */
export function settle({ milliseconds = DOUBLE_TAP_MILLISECONDS, keysToo = false } = {}) {
  settledAt = Math.max(settledAt, performance.now() + milliseconds);
  if (keysToo) keysSettledAt = settledAt;
  const until = settledAt;
  byId("table").ariaDisabled = "true";
  setTimeout(() => {
    if (settledAt !== until) return;
    [settledAt, keysSettledAt, byId("table").ariaDisabled] = [0, 0, null];
  }, until - performance.now());
}

/** Notes that a press has been acted on, so that its second half is not. @param {Event} event */
export function spend(event) {
  disarm();
  if (!(event instanceof MouseEvent && event.detail)) return;
  pressedAt = event.timeStamp;
  if (isTouch) hideTip();
  settle();
}

export function disarm() {
  armed?.element.classList.remove("armed");
  armed = null;
}

/**
 * Whether a press on a piece chooses it. On a touch screen the first tap only reads it.
 * @param {Event} event @param {Option} option @param {string | null} ticket
 */
export function confirms(event, option, ticket) {
  const element = /** @type {Element} */ (event.currentTarget);
  const isTap = isTouch && event instanceof MouseEvent && event.detail > 0;
  if (!isTap || (armed?.element === element && armed.ticket === ticket)) return true;
  event.stopPropagation();
  disarm();
  armed = { element, ticket };
  element.classList.add("armed");
  showArmed(element, option);
  return false;
}

export function watchTaps() {
  addEventListener("pointerdown", (event) => {
    isTouch = event.pointerType !== "mouse";
    if (!armed?.element.contains(targetOf(event))) disarm();
  }, true);
  addEventListener("click", (event) => {
    const isSecondClick = !isTouch && event.detail > 1 && event.timeStamp - pressedAt < DOUBLE_CLICK_MILLISECONDS;
    const isTooSoon = event.detail ? settledAt || isSecondClick : keysSettledAt;
    if (!isTooSoon || !targetOf(event).closest(CONTROLS)) return;
    event.preventDefault();
    event.stopPropagation();
  }, true);
}
