// The things in the box: tokens, dice, chips and cards.

import { capitalised, html, inWords, svg, tinted } from "./dom.js";
import { itemType } from "./model.js";
import { withTip } from "./tip.js";
import { playerName, say } from "./words.js";

/** @typedef {"full" | "tile" | "strip" | "mini"} Size */

const SEAT_TINTS = ["#ffd23f", "#5fd8f5", "#ff8fc0", "#f7f4ec", "#a6e65a", "#c3a2ff", "#ffa35c", "#79e6c0", "#ff7b72", "#8fb0ff", "#d6bd8c", "#b9c2c9"];

/** @param {number} seat */
export const seatTint = (seat) => ({ "--seat": SEAT_TINTS[seat % SEAT_TINTS.length] });

/** A seat is always its number as well as its colour. @param {number} seat */
export const token = (seat) => html("span", { class: "token", "aria-hidden": "true", ...seatTint(seat) }, seat + 1);

/** @param {Model} model @param {number} seat */
export const person = (model, seat, name = model.name(seat)) =>
  html("span", { class: "person", ...seatTint(seat) }, token(seat), html("bdi", {}, name));

/** @param {Model} model @param {number[]} seats */
export const people = (model, seats) => inWords(seats.map((seat) => person(model, seat)));

/** @param {Looks} looks */
export const icon = (looks) => looks.icon && html("span", { class: "icon", "aria-hidden": "true" }, shortIcon(looks));

/** Counted in whole characters as people see them, so that a joined emoji stays in one piece. @param {Looks} looks */
export function shortIcon({ icon: text = "" }) {
  const characters = Intl.Segmenter ? [...new Intl.Segmenter().segment(text)].map((each) => each.segment) : [...text];
  return characters.slice(0, 2).join("");
}

const PIPS = [[4], [0, 8], [0, 4, 8], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

/** A die, 100 units wide and centred on the origin. @param {number} value */
export function die(value) {
  const pips = PIPS[value - 1]?.map((at) =>
    svg("circle", { cx: (at % 3) * 26 - 26, cy: Math.floor(at / 3) * 26 - 26, r: 9.5 }));
  return svg("g", { class: "die" },
    svg("rect", { class: "die-edge", x: -50, y: -44, width: 100, height: 100, rx: 20 }),
    svg("rect", { x: -50, y: -50, width: 100, height: 100, rx: 20 }),
    pips ?? svg("text", { "font-size": Math.min(56, 140 / String(value).length) }, String(value)));
}

/** @param {number[]} values */
export const dice = (values) =>
  html("span", { class: "dice", role: "img", "aria-label": say("Dice: {faces}", { faces: values.join(", ") }) },
    values.map((value) => svg("svg", { viewBox: "-54 -54 108 114" }, die(value))));

/** @param {Model} model @param {Looks} looks */
export function chip(model, looks, count = 1) {
  const initial = model.rules.initial(looks);
  const dots = !looks.icon && tinted(looks.tint)["--tint"] && Array(Math.min(count, 5)).fill(0);
  const element = html("span", { class: "chip", ...tinted(looks.tint) },
    dots ? html("span", { class: "dots" }, dots.map(() => html("i"))) : icon(looks),
    html("span", { class: "chip-name" }, looks.name), initial && html("span", { class: "initial" }, initial),
    (count > 1 || dots) && html("b", {}, `×${count}`));
  return withTip(element, (now) => now.describe(looks));
}

/** What stands for the picture of a card that has none: a name as short as "10♦", or else its initial. @param {string} name */
const monogram = (name) => ([...name].length > 3 ? [...name][0] : name);

/**
 * A card is "full", with its text; a "tile", with its picture; a "strip" of one line; or a "mini" back.
 * @param {Model} model @param {Piece} piece @param {Size} size
 */
export function card(model, { card: face, option, isPicked, isPeeked }, size = "full") {
  const classes = ["card", size, !face.face && "back", isPicked && "picked", option?.timing];
  const common = { class: classes.filter(Boolean).join(" "), role: option && "button", ...model.choosing(option) };
  const status = (isPicked && `✓ ${say("picked")}`) || (isPeeked && `👁 ${say("peeked")}`) || (option?.timing === "answer" && say("answers this"));
  const state = model.stateOf(face);
  const notes = [status && html("span", { class: "card-note" }, status), state && html("span", { class: "card-state" }, state)];
  if (face.face === null) {
    const back = html("div", { ...common, role: common.role ?? "img", "aria-label": [face.name, state].filter(Boolean).join(": "), ...tinted(model.rules.backTint(face.deck)) },
      html("span", { class: "emblem" }, "?"), notes);
    return size === "mini" ? back : withTip(back, () => [face.name, say("You have not seen its face."), capitalised(state)]);
  }
  const number = typeof face.fields.value === "number" ? String(face.fields.value) : "";
  const element = html("div", { ...common, "data-face": face.face, ...tinted(face.tint) },
    html("span", { class: "card-name" }, face.name),
    html("span", { class: "card-art" }, number && html("b", { class: face.name.includes(number) && "said" }, number), icon(face) || (!number && size !== "strip" && html("b", {}, monogram(face.name)))),
    size === "full" && html("span", { class: "card-text" }, face.text),
    notes);
  return withTip(element, (now) => [...now.describe(face), capitalised(state)]);
}

/** @param {Model} model @param {Zone} zone @param {Size} size */
export const zoneCards = (model, zone, size) => model.cardsIn(zone).map((each) => card(model, each, size));

/** @template T @param {T[]} values @returns {[T, number][]} */
function counted(values) {
  const counts = new Map();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts];
}

/**
 * Any value of a display, as the pieces that it stands for. Gives null if it is just words.
 * @param {Model} model @param {{type: string, value: any}} reading @param {Size} size
 */
export function pieces(model, { type, value }, size = "strip") {
  const kind = itemType(type);
  const values = [value].flat(Infinity).filter((each) => each !== null);
  if (kind === "player") return values.map((seat) => person(model, seat));
  if (kind === "card") return values.map((each) => card(model, { card: each }, size));
  if (kind === "zone") return values.map((id) => zoneCards(model, model.zone(id), size));
  const known = kind === "face" ? model.rules.faces : model.rules.isEntry(kind) && model.rules.entries;
  return known ? counted(values).map(([id, count]) => chip(model, known.get(id) ?? { name: id }, count)) : null;
}

/** @param {Model} model @param {Reading} reading @param {Size} [size] */
export function fact(model, reading, size) {
  if (reading.value === true) return html("span", { class: "chip flag" }, `✓ ${reading.label}`);
  const things = pieces(model, reading, size);
  return html("div", { class: things ? "fact things" : "fact" },
    html("span", { class: "label" }, reading.label), things ?? html("b", {}, model.named(reading.text)));
}

/** How to draw what a part or an option points at, if it is a card or an entry. @param {Model} model @param {Part["refers_to"]} target */
export function looksOf(model, target) {
  if (target?.kind === "card") return target.card.face === null ? undefined : target.card;
  if (target?.kind === "face") return model.rules.faces.get(target.id);
  return target?.kind === "entry" ? model.rules.entries.get(target.id) : undefined;
}

/**
 * A sentence from the engine, with its players and cards picked out.
 * @param {Model} model @param {Part[]} parts @param {number} tabindex
 */
export function sentence(model, parts, tabindex = 0) {
  return parts.map(({ text, refers_to: target }, index) => {
    if (target?.kind === "player") return person(model, target.seat, model.name(target.seat) === playerName(target.seat) ? text : undefined);
    const looks = looksOf(model, target);
    if (looks) return withTip(html("b", { tabindex }, icon(looks), text), (now) => now.describe(looks));
    return model.named(index ? text : capitalised(text));
  });
}

/** @param {Part[]} parts */
export const shownCards = (parts) =>
  parts.flatMap(({ refers_to: target }) => (target?.kind === "card" && target.card.face ? [target.card] : []));
