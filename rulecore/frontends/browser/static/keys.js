// Plays by keyboard. A key presses the button that shows it, so the two cannot disagree.

import { byId } from "./dom.js";

function moveFocus(step) {
  const stops = [...byId("action").querySelectorAll("button, input, a")];
  const place = stops.indexOf(document.activeElement);
  stops.at(place < 0 ? Math.min(step, 0) : (place + step) % stops.length)?.focus();
}

// `commands` are what the other keys do.
export function watchKeys(commands) {
  addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
    // A key that is held down must not answer one decision after another.
    if (event.repeat && !key.startsWith("Arrow") && key !== "Tab" && !target.matches("input")) return event.preventDefault();
    if (target.matches("input") && !/^[ph]$/i.test(key)) return;
    const step = target.id !== "log" && { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[key];
    const isAdrift = key === "Enter" && !target.matches("a, button");
    const button = isAdrift ? document.querySelector("#buttons .primary[data-option]") : [...document.querySelectorAll("[aria-keyshortcuts]")]
      .find((each) => each.getAttribute("aria-keyshortcuts") === key.toLowerCase());
    if (step) moveFocus(step);
    else if (button) button.click();
    else if (Object.hasOwn(commands, key.toLowerCase())) commands[key.toLowerCase()]();
    else return;
    event.preventDefault();
  });
}

// Pointing at or focusing an option lights up what it stands for on the table, and the reverse.
export function linkOptions() {
  const light = ({ target }) => {
    const option = target.closest?.("[data-option]")?.dataset.option;
    for (const each of document.querySelectorAll("[data-option], .lit")) {
      each.classList.toggle("lit", option !== undefined && each.dataset.option === option);
    }
  };
  for (const event of ["pointerover", "focusin"]) addEventListener(event, light);
}
