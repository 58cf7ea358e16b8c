// Draws a decision's options as buttons.

import { capitalised, hotkey, html, put, tinted } from "./dom.js";
import { PASS, placeOf } from "./model.js";
import { icon, looksOf, token } from "./pieces.js";
import { withTip } from "./tip.js";
import { say } from "./words.js";

/** @typedef {{option: Option, isOffered: boolean, picks: number}} Slot */

const MOST_NUMBER_BUTTONS = 9;

/** @param {Option} option */
export const isAnswer = (option) => option.timing === "answer";

/** @param {Option[]} options */
const listed = (options) => options.filter(({ id }) => id !== PASS).sort((one, other) => Number(isAnswer(other)) - Number(isAnswer(one)));

/**
 * The buttons to draw. While several are picked from one list, each keeps the place that it began in.
 * @param {Model} model @returns {Slot[]}
 */
export function slotsOf(model) {
  const offered = listed(model.options);
  /** @param {Option} option */
  const key = (option) => {
    const card = model.cardOf(option);
    return card?.face ? JSON.stringify([placeOf(option)?.zone, card]) : option.id;
  };
  const isSameList = model.decision?.chosen.length && !model.decision.playing;
  const first = isSameList ? listed(model.scene.first_options) : [];
  const slots = first.map((option) => {
    const place = offered.findIndex((other) => key(other) === key(option));
    const picks = model.scene.picks.filter((pick) => key(pick) === key(option)).length;
    return { option: place < 0 ? option : offered.splice(place, 1)[0], isOffered: place >= 0, picks };
  });
  return [...slots, ...offered.map((option) => ({ option, isOffered: true, picks: 0 }))];
}

/** Where the thing that an option stands for is. @param {Model} model @param {Option} option */
function whereabouts(model, option) {
  const { refers_to: target } = option;
  if (target?.kind === "card") {
    const zone = model.zones.get(target.zone ?? "");
    const owner = zone?.owner?.kind === "player" ? `${model.name(zone.owner.seat)}: ` : "";
    return zone ? `${owner}${zone.label}` : "";
  }
  if (target?.kind !== "entry") return "";
  const track = model.tracks.find(({ squares }) => squares.includes(target.id));
  if (!track) return "";
  const place = track.squares.indexOf(target.id);
  return say("square {place}, after {name}", { place: place + 1, name: model.rules.entry(track.squares.at(place - 1) ?? target.id).name });
}

/** For each option, its card's marks, and whatever else tells it from others with its label. @param {Model} model @param {Option[]} options */
function distinctions(model, options) {
  const notes = options.map((option) => {
    const card = model.cardOf(option);
    // The engine puts labelled marks in brackets after the card's name.
    return card && !option.label.endsWith(")") ? [model.stateOf(card)].filter(Boolean) : [];
  });
  /** @type {((option: Option, twins: number[], index: number) => string)[]} */
  const tells = [(option) => whereabouts(model, option), (_, twins, index) => say("number {place}", { place: twins.indexOf(index) + 1 })];
  for (const tell of tells) {
    const keys = options.map((option, index) => JSON.stringify([option.label, notes[index]]));
    /** @type {Map<string, number[]>} */
    const alike = new Map();
    keys.forEach((key, index) => alike.get(key)?.push(index) ?? alike.set(key, [index]));
    for (const twins of [...alike.values()].filter(({ length }) => length > 1)) {
      const told = twins.map((index) => tell(options[index], twins, index));
      if (new Set(told).size > 1) twins.forEach((index, place) => notes[index].push(told[place]));
    }
  }
  return notes.map((each) => each.filter(Boolean).join(", "));
}

/** @param {Model} model @param {Slot} slot @param {{index: number, note: string, isBrief: boolean}} how */
function optionButton(model, { option, isOffered, picks }, { index, note, isBrief }) {
  const { refers_to: target } = option;
  /** @type {Looks} */
  const looks = looksOf(model, target) ?? { name: "" };
  const isRead = !(isBrief && option.text);
  const button = html("button", {
    class: ["option", option.timing === "anytime" && "anytime", picks && "picked"].filter(Boolean).join(" "),
    ...tinted(looks.tint), ...(isOffered ? model.choosing(option, { isRead }) : { disabled: true }),
    "aria-keyshortcuts": index < 9 && String(index + 1),
  },
  target?.kind === "player" ? token(target.seat) : icon(looks),
  html("span", { class: "option-words" },
    html("b", {}, capitalised(model.named(option.label))), note && html("small", { class: "which" }, note),
    !isBrief && option.text && html("small", {}, option.text)),
  index < 9 && hotkey(String(index + 1)),
  picks > 0 && html("span", { class: "tick", role: "img", "aria-label": say("picked") }, "✓".repeat(Math.min(picks, 3))));
  const hasMore = !isRead || model.describe(looks).filter(Boolean).length > 2;
  return hasMore ? withTip(button, (now) => now.describe({ ...looks, name: now.named(option.label), text: option.text })) : button;
}

/** A long run of numbers is one slider, which steps through just those on offer. @param {Model} model @param {Option[]} options */
function numberPicker(model, options) {
  const values = options.map(({ refers_to: target }) => (target?.kind === "number" ? target.value : 0));
  /** @returns {Option} */
  const current = () => options[slider.valueAsNumber];
  /** @param {Event} event */
  const confirm = (event) => model.press(current(), event, true);
  const show = () => {
    put(button, say("Choose {option}", { option: model.named(current().label) }));
    slider.setAttribute("aria-valuetext", current().label);
  };
  const slide = () => {
    typed.valueAsNumber = values[slider.valueAsNumber];
    show();
  };
  const type = () => {
    const gaps = values.map((value) => Math.abs(value - typed.valueAsNumber));
    slider.valueAsNumber = gaps.reduce((best, gap, index) => (gap < gaps[best] ? index : best), 0);
    show();
  };
  /** @param {KeyboardEvent} event */
  const keydown = (event) => event.key === "Enter" && !event.repeat && confirm(event);
  const slider = html("input", { type: "range", min: 0, max: options.length - 1, value: 0, "aria-label": say("Amount"), input: slide, keydown });
  const typed = html("input", {
    type: "number", min: values[0], max: values.at(-1), step: Math.abs(values[1] - values[0]), "aria-label": say("Exact amount"),
    input: type, change: slide, keydown,
  });
  const button = html("button", { class: "primary", click: confirm });
  slide();
  return html("div", { class: "numbers" }, slider, typed, button);
}

/** @param {Model} model @param {Slot[]} slots */
export function optionList(model, slots) {
  const options = slots.map(({ option }) => option);
  const isNumbers = options.length > MOST_NUMBER_BUTTONS && options.every((option) => option.refers_to?.kind === "number");
  if (isNumbers) return numberPicker(model, slots.filter(({ isOffered }) => isOffered).map(({ option }) => option));
  // Cards that lie on the table can be read there.
  const isOnTable = options.length > 3 && options.every(placeOf);
  const isBrief = options.length > 10 || isOnTable || options.every((option) => !option.text);
  const notes = distinctions(model, options);
  const isShort = options.every(({ label }) => label.length <= 3) && !notes.some(Boolean);
  return html("div", { class: `option-list${isBrief && options.length > 3 ? ` brief${isShort ? " short" : ""}` : ""}` },
    slots.map((slot, index) => optionButton(model, slot, { index, note: notes[index], isBrief })));
}
