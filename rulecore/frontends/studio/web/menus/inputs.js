// The controls that values are entered with. Each calls `done` when its user has settled on one.

import { html, put, tinted } from "../../../browser/static/dom.js";
import { pick } from "./picker.js";

const STEP_PAUSE_MILLISECONDS = 400;
const ICONS = "⭐ 💰 🎁 🎲 🃏 🏆 👑 💎 🍀 🔥 ⚡ 💣 💀 👻 😈 😇 🤝 ✋ 🛡️ ⚔️ 🎯 🔮 🧲 🔑 ⏳ 🔄 🚀 🚗 🚲 ⛵ 🏠 🏦 🏥 🚓 🎉 🎵 🍕 ☕ 🐉 🦊 🌙 ☀️ 🌊 🌋 ❄️ 🌈 ❤️ ❓".split(" ");

/** @typedef {{name: string, label: string, done: () => void}} Purpose */

/** @param {MenuControl} control @param {Purpose} purpose @returns {MenuInput} */
export function inputFor(control, purpose) {
  if (control.kind === "text") return purpose.name === "tint" ? tint(purpose) : purpose.name === "icon" ? icon(purpose) : text(purpose);
  return { number, bool, choice, list, fixed }[control.kind](purpose, control);
}

/** @param {HTMLInputElement | HTMLTextAreaElement} box @param {HTMLElement} element @returns {MenuInput} */
const typed = (box, element = box) => ({ element, get: () => box.value, set: (value) => void (box.value = value ?? "") });

/** @param {Purpose} purpose */
function text({ name, label, done }) {
  if (name !== "text") return typed(html("input", { type: "text", "aria-label": label, autocomplete: "off", change: done }));
  /** @param {KeyboardEvent} event */
  const keydown = (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    done();
  };
  return typed(html("textarea", { rows: 2, "aria-label": label, change: done, keydown }));
}

/** @param {Purpose} purpose */
function icon({ label, done }) {
  const box = html("input", { type: "text", class: "short", "aria-label": label, autocomplete: "off", change: done });
  const choose = html("button", { type: "button", class: "small", "aria-haspopup": "dialog", click: async () => {
    const chosen = await pick(choose, "Choose an icon", ICONS.map((each) => ({ id: each, words: each })), { isGrid: true });
    if (!chosen) return;
    box.value = chosen;
    done();
  } }, "Choose…");
  return typed(box, html("span", { class: "together" }, box, choose));
}

/** @param {Purpose} purpose @returns {MenuInput} */
function tint({ label, done }) {
  let value = "";
  const well = html("input", { type: "color", "aria-label": label, change: () => {
    set(well.value);
    done();
  } });
  /** @param {string | null} colour */
  function set(colour) {
    value = colour ?? "";
    const isColour = Boolean(tinted(value)["--tint"]);
    well.value = isColour ? value.replace(/^#(.)(.)(.)$/, "#$1$1$2$2$3$3") : "#7d6f57";
    well.classList.toggle("unset", !isColour);
  }
  return { element: well, get: () => value, set };
}

/** A round number moves by a round step: 50,000 by 5,000, and 25 by 1. @param {number} value */
function stepFor(value) {
  const size = 10 ** Math.max(0, String(Math.abs(value)).length - 2);
  return size >= 10 && value % size === 0 ? size : 1;
}

/** @param {Purpose} purpose @returns {MenuInput} */
function number({ label, done }) {
  /** @type {number | undefined} */
  let timer;
  /** @param {number} way */
  function step(way) {
    const value = Number(box.value.replace(/[^-\d]/g, "")) || 0;
    box.value = (value + way * stepFor(value)).toLocaleString("en");
    box.dispatchEvent(new Event("input", { bubbles: true }));
    clearTimeout(timer);
    timer = setTimeout(done, STEP_PAUSE_MILLISECONDS);
  }
  /** @param {KeyboardEvent} event */
  function keydown(event) {
    const way = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (!way) return;
    event.preventDefault();
    step(way);
  }
  const box = html("input", { type: "text", inputmode: "numeric", "aria-label": label, autocomplete: "off", change: done, keydown });
  const element = html("span", { class: "stepper" },
    html("button", { type: "button", tabindex: -1, "aria-label": "Less", click: () => step(-1) }, "−"), box,
    html("button", { type: "button", tabindex: -1, "aria-label": "More", click: () => step(1) }, "+"));
  return { element, get: () => box.value, set: (value) => void (box.value = value?.toLocaleString("en") ?? "") };
}

/** @param {Purpose} purpose @param {MenuControl} control @returns {MenuInput} */
function bool(purpose, control) {
  const choices = [["true", "Yes"], ["false", "No"]].map(([id, name]) => ({ id, name, icon: "", tint: "" }));
  const { element, get, set } = choice(purpose, { ...control, choices });
  return { element, get: () => get() && get() === "true", set: (value) => set(value === null ? null : String(value)) };
}

/** @param {Purpose} purpose @param {MenuControl} control @returns {MenuInput} */
function choice({ label, done }, { choices = [], is_optional: isOptional }) {
  const names = choices.map((each) => each.name);
  /** Things of one name are told apart by their ids. @param {MenuLooks} looks */
  const words = ({ id, name, icon }) => `${icon} ${name}${names.indexOf(name) === names.lastIndexOf(name) ? "" : ` (${id.replaceAll("_", " ")})`}`.trim();
  const element = html("select", { "aria-label": label, change: done },
    isOptional && html("option", { value: "" }, "—"), choices.map((each) => html("option", { value: each.id }, words(each))));
  return { element, get: () => element.value || null, set: (value) => void (element.value = value ?? "") };
}

/** @param {Purpose} purpose @param {MenuControl} control @returns {MenuInput} */
function list({ label, done }, { item, is_optional: isOptional }) {
  const control = /** @type {MenuControl} */ (item);
  /** @type {MenuInput[]} */
  let items = [];
  const row = html("span", { class: "together" });
  const get = () => (isOptional && !items.length ? null : items.map((each) => each.get()));
  /** @param {any[] | null} values */
  function set(values) {
    if (items.length !== (values ?? []).length) {
      items = (values ?? []).map((_, place) => inputFor(control, { name: "", label: `${label} ${place + 1}`, done }));
      put(row, items.map((each) => each.element));
    }
    items.forEach((each, place) => each.set(values?.[place]));
  }
  /** @param {string} sign @param {string} words @param {(values: any[]) => any[]} resized */
  const resizer = (sign, words, resized) => html("button", { type: "button", class: "small", "aria-label": `${label}: ${words}`, title: words, click: () => {
    set(resized(get() ?? []));
    done();
  } }, sign);
  const another = () => items.at(-1)?.get() ?? control.choices?.[0]?.id ?? (control.kind === "number" ? 0 : "");
  const element = html("span", { class: "together several" }, row,
    resizer("−", "Drop the last", (values) => values.slice(0, -1)), resizer("+", "Add one", (values) => [...values, another()]));
  return { element, get, set };
}

/** @returns {MenuInput} */
function fixed() {
  const element = html("span", { class: "muted" });
  return { element, get: () => null, set: (value) => put(element, value ?? "Set this in the text.") };
}
