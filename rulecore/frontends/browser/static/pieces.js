// The things in the box: tokens, dice, chips and cards.

import { capitalised, html, svg, tinted } from "./dom.js";
import { itemType } from "./model.js";
import { withTip } from "./tip.js";

const SEAT_TINTS = ["#ffd23f", "#5fd8f5", "#ff8fc0", "#f7f4ec", "#a6e65a", "#c3a2ff", "#ffa35c", "#79e6c0"];

export const seatTint = (seat) => ({ "--seat": SEAT_TINTS[seat % SEAT_TINTS.length] });

// A seat is always its number as well as its colour.
export const token = (seat) => html("span", { class: "token", "aria-hidden": "true", ...seatTint(seat) }, seat + 1);

export const person = (model, seat) =>
  html("span", { class: "person", ...seatTint(seat) }, token(seat), html("bdi", {}, model.name(seat)));

export const icon = (looks) => looks.icon && html("span", { class: "icon", "aria-hidden": "true" }, shortIcon(looks));

// Counted in whole characters as people see them, so that a joined emoji stays in one piece.
export function shortIcon({ icon: text }) {
  const characters = Intl.Segmenter ? [...new Intl.Segmenter().segment(text)].map((each) => each.segment) : [...text];
  return characters.slice(0, 2).join("");
}

const PIPS = [[4], [0, 8], [0, 4, 8], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

// A die, 100 units wide and centred on the origin.
export function die(value) {
  const pips = PIPS[value - 1]?.map((at) =>
    svg("circle", { cx: (at % 3) * 26 - 26, cy: Math.floor(at / 3) * 26 - 26, r: 9.5 }));
  return svg("g", { class: "die" },
    svg("rect", { class: "die-edge", x: -50, y: -44, width: 100, height: 100, rx: 20 }),
    svg("rect", { x: -50, y: -50, width: 100, height: 100, rx: 20 }),
    pips ?? svg("text", { "font-size": Math.min(56, 140 / String(value).length) }, String(value)));
}

export const dice = (values) =>
  html("span", { class: "dice", role: "img", "aria-label": `Dice: ${values.join(", ")}` },
    values.map((value) => svg("svg", { viewBox: "-54 -54 108 114" }, die(value))));

export function chip(model, looks, count = 1) {
  const initial = model.rules.initial(looks);
  const dots = !looks.icon && tinted(looks.tint)["--tint"] && Array(Math.min(count, 5)).fill();
  const element = html("span", { class: "chip", ...tinted(looks.tint) },
    dots ? html("span", { class: "dots" }, dots.map(() => html("i"))) : icon(looks),
    html("span", { class: "chip-name" }, looks.name), initial && html("span", { class: "initial" }, initial),
    (count > 1 || dots) && html("b", {}, `×${count}`));
  return withTip(element, () => [looks.name, looks.text]);
}

const faceValue = (card) => (typeof card.fields?.value === "number" ? String(card.fields.value) : "");

function cardNotes(card) {
  const notes = Object.entries(card.state ?? {}).filter(([, value]) => value && typeof value !== "object");
  return notes.map(([name, value]) => name.replaceAll("_", " ") + (value === true ? "" : ` ${value}`)).join(", ");
}

// `size` is "full", with the card's text; "tile", with its picture; or "strip", one line.
export function card(model, { card: face, option, isPicked, isPeeked }, size = "full") {
  const classes = ["card", size, !face.face && "back", isPicked && "picked", option?.timing];
  const common = { class: classes.filter(Boolean).join(" "), ...model.choosing(option) };
  const notes = (isPicked && "✓ picked") || (isPeeked && "👁 peeked") || (option?.timing === "answer" && "answers this") || cardNotes(face);
  const note = notes && html("span", { class: "card-note" }, notes);
  if (!face.face) {
    return html("div", { ...common, role: "img", "aria-label": face.name, ...tinted(model.rules.backTint(face.deck)) },
      html("span", { class: "emblem" }, "?"), note);
  }
  const number = faceValue(face);
  const element = html("div", { ...common, "data-face": face.face, ...tinted(face.tint) },
    html("span", { class: "card-name" }, face.name),
    html("span", { class: "card-art" }, number && html("b", { class: face.name.includes(number) && "said" }, number), icon(face) || (!number && size !== "strip" && html("b", {}, [...face.name][0]))),
    size === "full" && html("span", { class: "card-text" }, face.text),
    note);
  return withTip(element, () => [face.name, face.text]);
}

export const zoneCards = (model, zone, size) => model.cardsIn(zone).map((each) => card(model, each, size));

function counted(values) {
  const counts = new Map();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts];
}

// Any value of a display, as the pieces that it stands for. Gives null if it is just words.
export function pieces(model, { type, value }, size = "strip") {
  const kind = itemType(type);
  const values = [value].flat(Infinity).filter((each) => each !== null);
  if (kind === "player") return values.map((seat) => person(model, seat));
  if (kind === "card") return values.map((each) => card(model, { card: each }, size));
  if (kind === "zone") return values.map((id) => zoneCards(model, model.zones.get(id), size));
  const known = kind === "face" ? model.rules.faces : model.rules.isEntry(kind) && model.rules.entries;
  return known ? counted(values).map(([id, count]) => chip(model, known.get(id), count)) : null;
}

export function fact(model, reading, size) {
  if (reading.value === true) return html("span", { class: "chip flag" }, `✓ ${reading.label}`);
  const things = pieces(model, reading, size);
  return html("div", { class: things ? "fact things" : "fact" },
    html("span", { class: "label" }, reading.label), things ?? html("b", {}, model.named(reading.text)));
}

// A sentence from the engine, with its players and cards picked out.
export function sentence(model, parts) {
  return parts.map(({ text, refers_to: target }, index) => {
    if (target?.kind === "player") return person(model, target.seat);
    const looks = target?.card?.face ? target.card : target?.kind === "entry" && model.rules.entries.get(target.id);
    if (looks) return withTip(html("b", {}, icon(looks), text), () => [looks.name, looks.text]);
    return model.named(index ? text : capitalised(text));
  });
}

export const shownCards = (parts) => parts.map((part) => part.refers_to?.card).filter((each) => each?.face);
