// Keeps the keyboard's place while a region is drawn again.

/** A selector for whatever takes this control's place in a new drawing. @param {Element | null} element */
export function keyOf(element) {
  const name = ["data-key", "data-square"].find((each) => element?.hasAttribute(each));
  return name && `[${name}="${CSS.escape(element?.getAttribute(name) ?? "")}"]`;
}

/** @param {HTMLElement} region @param {() => unknown} draw */
export function keepingFocus(region, draw) {
  const key = region.contains(document.activeElement) && keyOf(document.activeElement);
  draw();
  if (key) /** @type {HTMLElement | null} */ (region.querySelector(key))?.focus({ preventScroll: true });
}
