// Builds elements. Rulesets and names come from strangers, so strings only ever become text nodes.

export const byId = (id) => document.getElementById(id);

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === null || value === undefined || value === false) continue;
    if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (typeof value === "function") element.addEventListener(name, value);
    else element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...present(children));
  return element;
}

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

// An attribute that is a function is a listener, and one that starts with -- is a CSS variable.
export const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const put = (parent, ...children) => parent.replaceChildren(...present(children));

const drawn = new WeakMap();

// Leaves a region alone while what it shows is the same, which keeps focus, scroll and animation.
export function redraw(parent, facts, draw) {
  const signature = JSON.stringify(facts);
  if (drawn.get(parent) === signature) return false;
  drawn.set(parent, signature);
  put(parent, draw());
  return true;
}

// CSS variables for a tint and for ink that can be read on it. Only a plain hex colour gets through.
export function tinted(tint) {
  if (!/^#([0-9a-f]{3}|[0-9a-f]{6})$/i.test(tint ?? "")) return {};
  const digits = tint.length === 4 ? tint.replace(/\w/g, "$&$&") : tint;
  const [red, green, blue] = [1, 3, 5].map((at) => (parseInt(digits.substr(at, 2), 16) / 255) ** 2.2);
  const isLight = 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.24;
  return { "--tint": tint, "--on-tint": isLight ? "#1d1a14" : "#ffffff" };
}

export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const prefersStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;
