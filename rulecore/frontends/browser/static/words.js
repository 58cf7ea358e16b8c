// The pages' own words, in the table's language. What the language lacks stays in English.

const ATTRIBUTES = ["aria-label", "title"];
// Chromium has no data for these languages, and would name them in English.
const OWN_NAMES = new Map([["is", "Íslenska"]]);

/** @type {Words} */
let words = { language: "en", messages: {}, plurals: [], separator: ",", and: "and", players: ["Player {}"], alert: "Alert" };

// The words that the page's HTML came with, noted before anything else is drawn among them.
/** @type {[Node, string][]} */
const written = [];
for (const element of document.querySelectorAll("body *:not(kbd, code, script, style, noscript)")) {
  const texts = [...element.childNodes].filter((node) => node.nodeType === Node.TEXT_NODE);
  for (const node of [...texts, ...ATTRIBUTES.map((name) => element.getAttributeNode(name))]) {
    if (node?.nodeValue?.trim()) written.push([node, node.nodeValue]);
  }
}

/** @param {Words} given */
export function useWords(given) {
  words = given;
  document.documentElement.lang = words.language;
  for (const [node, english] of written) node.nodeValue = english.replace(english.trim(), () => say(english.trim()));
}

export const language = () => words.language;
export const conjunction = () => words.and;
export const alertLabel = () => words.alert;

/** What a language calls itself. @param {string} code */
export function languageName(code) {
  const tag = code.replace("_", "-");
  try {
    const name = OWN_NAMES.get(tag) ?? new Intl.DisplayNames([tag], { type: "language" }).of(tag) ?? code;
    return name.charAt(0).toUpperCase() + name.slice(1);
  } catch {
    return code;
  }
}

/** @param {number} value */
export const number = (value) => value.toLocaleString("en").replaceAll(",", () => words.separator);

/** @template T @param {T[]} choices @param {unknown} count */
function agreeing(choices, count) {
  const size = typeof count === "number" ? Math.abs(count) : 1;
  return choices[Math.min(words.plurals[size < 200 ? size : 100 + (size % 100)] ?? 1, choices.length - 1)];
}

/**
 * A sentence in stretches, for holes that hold more than words. The hole `count` picks the plural form.
 * @param {string} english @param {Record<string, unknown>} holes
 */
export function arrange(english, holes) {
  const parts = Object.hasOwn(words.messages, english)
    ? agreeing(words.messages[english], holes.count)
    : english.split(/\{(\w+)\}/).map((part, index) => (index % 2 ? [part] : part));
  return parts.map((part) => {
    if (typeof part === "string") return part;
    const [name, ...choices] = part;
    const value = Object.hasOwn(holes, name) ? holes[name] : `{${name}}`;
    if (choices.length) return agreeing(choices, value);
    return typeof value === "number" ? number(value) : value;
  });
}

/** @param {string} english @param {Record<string, string | number>} holes */
export const say = (english, holes = {}) => arrange(english, holes).join("");

/** @param {string} one @param {string} many @param {Record<string, string | number>} holes */
export const sayCounted = (one, many, holes) => say(holes.count === 1 && !Object.hasOwn(words.messages, many) ? one : many, holes);

/** @param {number} seat */
export const playerName = (seat) => words.players[0].replace("{}", String(seat + 1));

/** Puts people's names where the engine has called them by number. @param {string} text @param {string[]} names */
export function withNames(text, names) {
  const escaped = words.players.filter((each) => /\p{L}/u.test(each) && each.split("{}").length === 2)
    .map((each) => each.split("{}").map((side) => side.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")).join("\\d+"));
  if (!escaped.length) return text;
  return text.replace(new RegExp(`(?<![\\p{L}\\d])(?:${escaped.join("|")})(?![\\p{L}\\d])`, "gu"), (whole) => {
    const seat = Number(/\d+/.exec(whole)) - 1;
    // Someone who goes by their number keeps the form that the sentence gave it.
    return names[seat] === undefined || names[seat] === playerName(seat) ? whole : names[seat];
  });
}
