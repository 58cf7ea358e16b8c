// Builds elements. Rulesets and names come from strangers, so strings only ever become text nodes.

import { conjunction } from "./words.js";

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id */
export const inputById = (id) => /** @type {HTMLInputElement} */ (byId(id));

/** @param {string} id */
export const dialogById = (id) => /** @type {HTMLDialogElement} */ (byId(id));

/** @param {Event} event */
export const targetOf = (event) => /** @type {HTMLElement} */ (event.target);

/** @template {HTMLElement | SVGElement} E @param {E} element @param {Attributes} attributes @param {unknown[]} children */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === null || value === undefined || value === false) continue;
    if (name.startsWith("--")) element.style.setProperty(name, String(value));
    else if (typeof value === "function") element.addEventListener(name, value);
    else element.setAttribute(name, value === true ? "" : String(value));
  }
  element.append(...present(children));
  return element;
}

/** @param {any[]} children @returns {(Node | string)[]} */
const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

/**
 * An attribute that is a function is a listener, and one that starts with -- is a CSS variable.
 * @template {keyof HTMLElementTagNameMap} Tag @param {Tag} tag @param {Attributes} attributes @param {unknown[]} children
 */
export const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

/** @param {string} tag @param {Attributes} attributes @param {unknown[]} children */
export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @param {Element} parent @param {unknown[]} children */
export const put = (parent, ...children) => parent.replaceChildren(...present(children));

let drawn = new WeakMap();

/** Has every region drawn afresh, as it must be when the rules are new. */
export function forgetDrawn() {
  drawn = new WeakMap();
}

/**
 * Leaves a region alone while what it shows is the same, which keeps focus, scroll and animation.
 * @param {Element} parent @param {unknown} facts @param {() => unknown} draw
 */
export function redraw(parent, facts, draw) {
  const signature = JSON.stringify(facts);
  if (drawn.get(parent) === signature) return false;
  drawn.set(parent, signature);
  put(parent, draw());
  return true;
}

/**
 * CSS variables for a tint and for ink that can be read on it. Only a plain hex colour gets through.
 * @returns {Attributes}
 */
export function tinted(tint = "") {
  if (!/^#([0-9a-f]{3}|[0-9a-f]{6})$/i.test(tint)) return {};
  const digits = tint.length === 4 ? tint.replace(/\w/g, "$&$&") : tint;
  const [red, green, blue] = [1, 3, 5].map((at) => (parseInt(digits.slice(at, at + 2), 16) / 255) ** 2.2);
  const isLight = 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.24;
  return { "--tint": tint, "--on-tint": isLight ? "#1d1a14" : "#ffffff" };
}

/** @param {string} text */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** Puts commas and "and" between things. @template T @param {T[]} things */
export const inWords = (things) =>
  things.flatMap((thing, index) => (index ? [index === things.length - 1 ? ` ${conjunction()} ` : ", ", thing] : [thing]));

/** @param {string} key */
export const hotkey = (key) => html("kbd", { "aria-hidden": "true" }, key);

export const canHover = () => matchMedia("(hover: hover)").matches;

export const prefersStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;
