// Draws a condition or a deed as a sentence, in which every part can be pressed and chosen again.

import { capitalised, html } from "../../../browser/static/dom.js";
import { pick } from "./picker.js";

const YOU = "me";
const TYPED = ["number", "text"];

export class Sentences {
  /**
   * `changed` is given the key of the part that was chosen, or nothing for typing.
   * @param {MenuPhrases} menus @param {(key?: string) => void} changed
   */
  constructor(menus, changed) {
    this.menus = menus;
    this.changed = changed;
  }

  /** The same phrase, with each slot that is empty or no longer fits as it starts. @param {MenuNode} node @returns {MenuNode} */
  filled({ id, parts, typed }) {
    const { phrases, options } = this.menus;
    const fitting = phrases[id].slots.map(({ type, first }, place) =>
      (options[type].includes(parts[place]?.id) ? this.filled(parts[place]) : structuredClone(first)));
    return { id, parts: fitting, typed: typed ?? (id === "number" ? "1" : "") };
  }

  /** The first way of testing a value, against something other than itself. @param {MenuNode} subject @param {MenuNode} [earlier] */
  testOf(subject, earlier) {
    const { phrases, tests, options } = this.menus;
    const ways = tests[phrases[subject.id].type];
    const test = this.filled(earlier && ways.includes(earlier.id) ? { ...earlier, parts: [subject, ...earlier.parts.slice(1)] } : { id: ways[0], parts: [subject] });
    const other = test.parts[1]?.id === subject.id && options[phrases[test.id].slots[1].type].find((id) => id !== subject.id && !phrases[id].is_late);
    if (other) test.parts[1] = this.filled({ id: other, parts: [] });
    return test;
  }

  /** Words and the places of slots, in turn. "You" has verbs and a possessive of its own. @param {MenuNode} node */
  pieces({ id, parts }) {
    const { words, yours } = this.menus.phrases[id];
    const pieces = (parts[0]?.id === YOU ? yours : words).split(/\{(\d+)\}/);
    return pieces.map((piece, index) => {
      const isYours = (/** @type {number} */ at) => at % 2 === 1 && parts[Number(pieces[at])].id === YOU && pieces[at + 1].startsWith("'s");
      if (index % 2) return { place: Number(piece), words: isYours(index) ? "your" : "" };
      return { place: -1, words: isYours(index - 1) ? piece.slice(2) : piece };
    });
  }

  /** In a list of choices, what is to be typed shows as a gap. @param {MenuNode} node @returns {string} */
  words(node) {
    return this.pieces(node).map(({ place, words }) => {
      const part = node.parts[place];
      return words || (part ? TYPED.includes(part.id) ? "…" : this.words(part) : "");
    }).join("");
  }

  /** @param {MenuNode} node @returns {MenuChoice} */
  choice(node) {
    return { ...this.menus.phrases[node.id], id: node.id, words: this.words(node) };
  }

  /** @param {HTMLElement} anchor @param {string} title @param {MenuNode[]} nodes @param {string} [current] */
  async choose(anchor, title, nodes, current) {
    const id = await pick(anchor, title, nodes.map((node) => this.choice(node)), { current });
    return nodes.find((node) => node.id === id);
  }

  /** The ways of testing a value. What a player has can also be compared with what the others have. @param {MenuNode} test */
  waysOf(test) {
    const { phrases, tests } = this.menus;
    const [subject] = test.parts;
    const compared = (tests.player ?? []).filter((id) => phrases[id].about === subject.id);
    return [...tests[phrases[subject.id].type].map((id) => this.filled({ ...test, id })), ...compared.map((id) => this.filled({ id, parts: subject.parts }))];
  }

  /** It lists values, and a search also finds whole conditions on them. @param {HTMLElement} anchor @param {MenuNode} [test] */
  async chooseTest(anchor, test) {
    const { phrases } = this.menus;
    const subjects = this.menus.subjects.map((id) => this.filled({ id, parts: [] }));
    const whole = subjects.flatMap((subject) => this.waysOf(this.testOf(subject)).filter(({ id, parts }) => (phrases[id].about ? phrases[id].about === subject.id : parts.length < 2 && phrases[subject.id].type !== "bool")));
    const choices = [...subjects.map((node) => this.choice(node)), ...whole.map((node, place) => ({ ...this.choice(node), id: `#${place}`, group: phrases[node.id].group || "Whole conditions", isTucked: true }))];
    const id = await pick(anchor, "It depends on…", choices, { current: test?.parts[0].id });
    const subject = subjects.find((node) => node.id === id);
    return subject ? this.testOf(subject, test) : whole.find((_, place) => id === `#${place}`);
  }

  /** @param {HTMLElement} anchor @param {string} [current] */
  chooseDeed(anchor, current) {
    return this.choose(anchor, "What happens?", this.menus.deeds.map((id) => this.filled({ id, parts: [] })), current);
  }

  /** @param {MenuNode} test @param {string} key */
  test(test, key) {
    const way = this.chooser(test, key, (anchor) => this.choose(anchor, "How is it tested?", this.waysOf(test), test.id));
    const subject = this.chooser(test, `${key} 0`, (anchor) => this.chooseTest(anchor, test));
    return this.phrase(test, key, way, { isEarly: true, first: subject });
  }

  /** @param {MenuNode} deed @param {string} key */
  deed(deed, key) {
    const { hint, slots } = this.menus.phrases[deed.id];
    // Parts that stand outside the sentence are explained by the game's own comments.
    const notes = slots.some((each) => each.label) && [hint, ...slots.map((each) => each.hint && `${capitalised(each.label)}: ${each.hint}`)].filter(Boolean);
    return [
      this.phrase(deed, key, this.chooser(deed, key, (anchor) => this.chooseDeed(anchor, deed.id)), { isEarly: false }),
      notes && notes.map((note) => html("small", { class: "muted aside" }, note)),
    ];
  }

  /** A listener that puts what is chosen in the node's place. @param {MenuNode} node @param {string} key @param {(anchor: HTMLElement) => Promise<MenuNode | undefined>} ask */
  chooser(node, key, ask) {
    return async (/** @type {Event} */ event) => {
      const chosen = await ask(/** @type {HTMLElement} */ (event.currentTarget));
      if (!chosen) return;
      Object.assign(node, chosen);
      this.changed(key);
    };
  }

  /**
   * A value in a slot. One that is chosen in its place takes it in, as "twice" takes a number.
   * @param {MenuNode} node @param {MenuSlot} slot @param {string} key @param {{isEarly: boolean, words?: string, click?: (event: Event) => unknown}} options @returns {HTMLElement}
   */
  value(node, slot, key, { isEarly, words, click }) {
    const { phrases, options } = this.menus;
    const others = () => options[slot.type].filter((id) => !(isEarly && phrases[id].is_late))
      .map((id) => (id === node.id ? node : this.filled({ id, parts: phrases[id].slots[0]?.type === slot.type ? [{ ...node }] : [] })));
    const choose = click ?? this.chooser(node, key, (anchor) => this.choose(anchor, "Choose", others(), node.id));
    const attributes = { type: "button", "aria-haspopup": "dialog", click: choose };
    if (TYPED.includes(node.id)) {
      const box = html("input", { type: "text", value: node.typed, "data-key": key, inputmode: node.id === "number" && "numeric", "aria-label": slot.label || node.id, autocomplete: "off", input: () => {
        node.typed = box.value;
        this.changed();
      } });
      return html("span", { class: `typed ${node.id}` }, box, node.id === "number" && html("button", { ...attributes, "aria-label": "Use something else than a typed number" }));
    }
    const { icon } = phrases[node.id];
    if (!node.parts.length) return html("button", { ...attributes, class: "pill", "data-key": key }, icon && `${icon} `, words || this.words(node));
    return html("span", { class: "nested" }, this.phrase(node, key, choose, { isEarly }));
  }

  /** @param {MenuNode} node @param {string} key @param {(event: Event) => unknown} click @param {{isEarly: boolean, first?: (event: Event) => unknown}} options */
  phrase(node, key, click, { isEarly, first }) {
    const { slots } = this.menus.phrases[node.id];
    const pieces = this.pieces(node).filter(({ place, words }) => place >= 0 || words.trim());
    const main = pieces.find(({ place }) => place < 0);
    /** @param {number} place @param {string} [words] */
    const part = (place, words) => this.value(node.parts[place], slots[place], `${key} ${place}`, { isEarly, words, click: place ? undefined : first });
    return [
      pieces.map((piece) => (piece.place >= 0 ? part(piece.place, piece.words) : html("button", {
        type: "button", class: first && piece === main ? "pill relation" : "words", "aria-haspopup": "dialog", click, "data-key": piece === main && key, tabindex: piece !== main && -1,
      }, piece.words.replace(/^: /, "").trim()))),
      slots.map(({ label }, place) => label && html("span", { class: "extra" }, html("span", { class: "muted" }, `${label}:`), part(place))),
    ];
  }
}
