// One pushed scene, with the look-ups that drawing it needs.

import { capitalised } from "./dom.js";
import { confirms } from "./taps.js";
import { alertLabel, say, withNames } from "./words.js";

export const PASS = "pass";
// A public zone with more cards than this is drawn as a pile.
const MOST_SPREAD_OUT = 13;

/** @param {unknown} value */
const isBare = (value) =>
  value === null || value === undefined || value === false || value === "" || (Array.isArray(value) && !value.length);

/** @param {string} type */
export const itemType = (type) => type.replace(/^(list of )+/, "");

/** @param {Display} display */
const isAlert = (display) => !display.per && display.label === alertLabel();

/**
 * By tint, the first letters of the entry that names that colour: just enough to tell them apart.
 * @param {Entry[]} entries
 */
function colourInitials(entries) {
  const plain = entries.filter(({ tint, icon }) => tint && !icon);
  // A type that has longer names too is not one of colours, as a board's tracks are not.
  const wordy = new Set(plain.filter(({ name }) => !/^\p{L}+$/u.test(name)).map(({ type }) => type));
  const colours = plain.filter(({ type }) => !wordy.has(type));
  const names = new Map(colours.reverse().map(({ tint, name }) => [tint, [...name]]));
  /** @param {number} length */
  const cut = (length) => new Map([...names].map(([tint, name]) => [tint, capitalised(name.slice(0, length).join(""))]));
  return [1, 2].map(cut).find((initials) => new Set(initials.values()).size === names.size) ?? cut(3);
}

export class Rules {
  /** @param {Description} described */
  constructor(described) {
    this.title = described.title;
    this.text = described.text;
    this.variants = described.variants;
    this.types = described.types;
    this.decks = described.decks;
    const entries = Object.values(described.types).flat();
    this.entries = new Map(entries.map((entry) => [entry.id, entry]));
    this.faces = new Map(described.decks.flatMap((deck) => deck.cards).map((card) => [card.face, card]));
    this.initials = colourInitials(entries);
    // How to play, beginning with the goal.
    this.guide = this.isEntry("guide") ? this.types.guide : [];
    this.goal = this.guide[0]?.text || this.text;
  }

  /** @param {string} id */
  entry(id) {
    return /** @type {Entry} */ (this.entries.get(id));
  }

  /** What says an entry's colour to those who cannot see it. One with no icon is known by its name. @param {Looks} looks */
  initial({ icon, tint = "" }) {
    return icon && this.initials.get(tint);
  }

  /** A back may take the deck's tint only if every face has it, or it would give the face away. @param {string} name */
  backTint(name) {
    const tints = new Set(this.decks.find((deck) => deck.name === name)?.cards.map((card) => card.tint));
    return tints.size === 1 ? [...tints][0] : "";
  }

  /** @param {string} type */
  isEntry(type) {
    return Object.hasOwn(this.types, type);
  }
}

export class Model {
  /** @param {Rules} rules @param {Scene} scene @param {Act} act */
  constructor(rules, scene, act) {
    this.rules = rules;
    this.scene = scene;
    this.act = act;
    this.view = scene.view;
    this.seat = /** @type {number | null} */ (scene.view.seat);
    this.seats = scene.seats.map((_, seat) => seat);
    this.zones = new Map(this.view.zones.map((zone) => [zone.id, zone]));
    this.decision = this.view.decision;
    this.options = this.decision?.options ?? [];
    // Words that the ruleset wants everyone to notice now.
    this.alert = (!this.view.outcome && this.view.displays.filter(isAlert).map((each) => this.reading(each)?.text).find(Boolean)) || "";
  }

  /** @param {string} id */
  zone(id) {
    return /** @type {Zone} */ (this.zones.get(id));
  }

  /** @param {(string | null)[]} names */
  role(...names) {
    return this.view.displays.filter((display) => names.includes(display.role) && !isAlert(display));
  }

  /**
   * The displays with no role, less those that a score already shows.
   * Hints with nothing to be drawn on count as well, so that nothing declared is lost.
   * @param {"player" | null} per
   */
  plain(per) {
    const taken = this.role("score").map((display) => display.label);
    const strays = [
      ...(this.role("track", "row", "grid").length ? [] : ["pawn", "mark"]),
      ...(this.role("score").length ? [] : ["goal"]),
    ];
    return this.role(null, ...strays).filter((display) => (display.per === "player") === (per === "player") && !taken.includes(display.label));
  }

  /**
   * A display's value for one owner, or null if there is nothing to draw, as when it is secret.
   * @param {Display} display @param {string | number} [owner] @returns {Reading | null}
   */
  reading(display, owner = "") {
    /** @param {any} all */
    const pick = (all) => (display.per ? Object.hasOwn(all ?? {}, owner) && all[owner] : all);
    const value = pick(display.value);
    return isBare(value) ? null : { label: display.label, type: display.type, value, text: pick(display.text) };
  }

  /** @param {Display[]} displays @param {string | number} owner */
  readings(displays, owner) {
    return displays.flatMap((display) => this.reading(display, owner) ?? []);
  }

  /** @param {string} id */
  marks(id) {
    return this.readings(this.role("mark"), id);
  }

  /**
   * A thing's name and text, and how things stand with it and with the entries that its fields name.
   * @param {Looks} looks
   */
  describe({ id, name, text, fields = {} }) {
    const ids = [id, ...Object.values(fields)].filter((each) => this.rules.entries.has(each));
    const standing = id ? this.pawnsOn(id).map((seat) => this.name(seat)) : [];
    return [
      name, text, ...new Set(ids.flatMap((each) => this.marks(each)).map((mark) => `${mark.label}: ${this.named(mark.text)}`)),
      standing.length > 0 && say("Here now: {names}", { names: standing.join(", ") }),
    ];
  }

  /** A card's marks in words, such as "Tired, Wounds: 2". @param {Card} card */
  stateOf(card) {
    return this.named((card.marks ?? []).join(", "));
  }

  /** @param {string} id */
  pawnsOn(id) {
    return this.role("pawn").flatMap((display) => this.seats.filter((seat) => display.value?.[seat] === id));
  }

  /** @param {number} seat */
  name(seat) {
    return this.scene.seats[seat].name;
  }

  /** The engine calls the players by number. This puts their names in. @param {string} text */
  named(text) {
    return withNames(text, this.scene.seats.map(({ name }) => name));
  }

  /** @returns {number | null} */
  get turn() {
    if (this.view.outcome) return null;
    const waiting = this.view.waiting_for;
    return this.role("turn")[0]?.value ?? (waiting.length === 1 ? waiting[0] : null);
  }

  /** @param {number | null} seat */
  zonesOf(seat) {
    return this.looseZones.filter(({ owner }) => owner?.kind === "player" && owner.seat === seat);
  }

  /** Whether a zone is drawn as a pile: it is discards, nobody can see into it, or it is public and long. @param {Zone} zone */
  isPiled(zone) {
    if (this.optionsIn(zone).length) return false;
    if (zone.name.endsWith(".discards")) return true;
    if (zone.seen_by.length === this.seats.length) return zone.cards.length > MOST_SPREAD_OUT;
    return !zone.seen_by.length && !zone.cards.some((card) => card.face || this.stateOf(card));
  }

  /** Whether a player's cards lie face up in the middle, as they do where nothing else needs the room. @param {Zone} zone */
  isInMiddle(zone) {
    const hasRoom = this.seats.length === 2 && !this.role("track", "row", "grid").length;
    return hasRoom && zone.seen_by.length === 2 && !zone.name.endsWith(".discards") && zone.cards.length <= MOST_SPREAD_OUT;
  }

  /** @returns {Row[]} */
  get rows() {
    return this.role("row", "grid").flatMap((display) =>
      (display.role === "grid" ? display.value ?? [] : [display.value ?? []]).map((/** @type {any} */ cells) => ({
        label: display.role === "row" ? display.label : "",
        type: itemType(display.type),
        cells,
      })));
  }

  // The zones that no row has placed.
  get looseZones() {
    const placed = new Set(this.rows.filter((row) => row.type === "zone").flatMap((row) => row.cells));
    return this.view.zones.filter((zone) => !placed.has(zone.id));
  }

  /** @returns {Track[]} */
  get tracks() {
    const anchors = Object.assign({}, ...this.role("anchor").map((display) => display.value));
    return this.role("track").flatMap((display) => {
      if (!display.per) return [{ name: display.label, squares: display.value }];
      return Object.entries(display.value ?? {}).map(([id, squares]) => {
        const { name, tint } = this.rules.entry(id);
        return { name, tint, squares, anchor: anchors[id] };
      });
    }).map((track) => ({ ...track, squares: (track.squares ?? []).filter(Boolean) }))
      .filter((track) => track.squares.length);
  }

  // ---- Which option a thing on the table stands for

  /** @param {"entry" | "zone" | "player"} kind @param {string | number} key An id or a seat. */
  optionFor(kind, key) {
    return this.options.find(({ refers_to: target }) =>
      target?.kind === kind && ("seat" in target ? target.seat : target.id) === key);
  }

  /** @param {Zone} zone */
  optionsIn(zone) {
    return this.options.filter((option) => placeOf(option)?.zone === zone.id);
  }

  /** The card that an option stands for, with its marks. @param {Option} option */
  cardOf(option) {
    const place = placeOf(option);
    const lying = this.zones.get(place?.zone ?? "")?.cards[place?.index ?? -1];
    return lying && lying.face === place?.card.face ? lying : place?.card;
  }

  /** Each card of a zone, with its option and whether it is among the picks so far. @param {Zone} zone @returns {Piece[]} */
  cardsIn(zone) {
    const here = this.optionsIn(zone);
    const picked = this.scene.picks.map(placeOf).filter((place) => place?.zone === zone.id).map((place) => place?.index);
    const peeked = Object.hasOwn(this.scene.peeked, zone.id) ? this.scene.peeked[zone.id] : [];
    return zone.cards.map((card, index) => {
      const exact = here.find((option) => placeOf(option)?.index === index);
      const isPicked = !exact && picked.includes(index);
      // Cards that are alike share one option.
      const alike = card.face && !isPicked ? here.find((option) => JSON.stringify(this.cardOf(option)) === JSON.stringify(card)) : undefined;
      return { card, option: exact ?? alike, isPicked, isPeeked: peeked.includes(card.face ?? "") };
    });
  }

  /**
   * The attributes that make a piece a way to choose its option.
   * @param {Option | null | undefined} option @param {{isRead?: boolean}} [how] Whether all its text is on show already.
   * @returns {Attributes}
   */
  choosing(option, { isRead = false } = {}) {
    if (!option) return {};
    return { "data-option": option.id, click: (event) => this.press(option, event, isRead) };
  }

  /** @param {Option} option @param {Event} event */
  press(option, event, isRead = false) {
    const { ticket } = this.scene;
    if (isRead || confirms(event, option, ticket)) this.act("choose", { ticket, option: option.id }, event);
  }
}

/** @param {Option} option */
export const placeOf = ({ refers_to: target }) => (target?.kind === "card" ? target : null);
