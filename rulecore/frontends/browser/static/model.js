// One pushed scene, with the look-ups that drawing it needs.

import { capitalised } from "./dom.js";

const isBare = (value) =>
  value === null || value === false || value === "" || (Array.isArray(value) && !value.length);

export const itemType = (type) => type.replace(/^(list of )+/, "");

// By tint, the first letters of the entry that names that colour: just enough to tell them apart.
function colourInitials(entries) {
  const colours = entries.filter(({ tint, icon, name }) => tint && !icon && /^\p{L}+$/u.test(name));
  const names = new Map(colours.reverse().map(({ tint, name }) => [tint, [...name]]));
  const cut = (length) => new Map([...names].map(([tint, name]) => [tint, capitalised(name.slice(0, length).join(""))]));
  return [1, 2].map(cut).find((initials) => new Set(initials.values()).size === names.size) ?? cut(3);
}

export class Rules {
  constructor(described) {
    Object.assign(this, described);
    const entries = Object.values(described.types).flat();
    this.entries = new Map(entries.map((entry) => [entry.id, entry]));
    this.faces = new Map(described.decks.flatMap((deck) => deck.cards).map((card) => [card.face, card]));
    this.initials = colourInitials(entries);
  }

  // What says an entry's colour to those who cannot see it. One with no icon is known by its name.
  initial({ icon, tint }) {
    return icon && this.initials.get(tint);
  }

  deck(name) {
    return this.decks.find((deck) => deck.name === name);
  }

  // A back may take the deck's tint only if every face has it, or it would give the face away.
  backTint(name) {
    const tints = new Set(this.deck(name).cards.map((card) => card.tint));
    return tints.size === 1 ? [...tints][0] : "";
  }

  isEntry(type) {
    return Object.hasOwn(this.types, type);
  }
}

export class Model {
  constructor(rules, scene, act) {
    Object.assign(this, { rules, scene, act, view: scene.view, seat: scene.view.seat });
    this.zones = new Map(this.view.zones.map((zone) => [zone.id, zone]));
    this.decision = this.view.decision;
    this.options = this.decision?.options ?? [];
  }

  role(...names) {
    return this.view.displays.filter((display) => names.includes(display.role));
  }

  // The displays with no role, less those that a score already shows.
  // Hints with nothing to be drawn on count as well, so that nothing declared is lost.
  plain(per) {
    const taken = this.role("score").map((display) => display.label);
    const strays = [
      ...(this.role("track", "row", "grid").length ? [] : ["pawn", "mark"]),
      ...(this.role("score").length ? [] : ["goal"]),
    ];
    const isOwn = (display) => (display.per === "player") === (per === "player");
    return this.role(null, ...strays).filter((display) => isOwn(display) && !taken.includes(display.label));
  }

  // A display's value for one owner, or null if there is nothing to draw.
  reading(display, owner) {
    const pick = (all) => (display.per ? all[owner] : all);
    if (display.per && !Object.hasOwn(display.value, owner)) return null;
    const value = pick(display.value);
    return isBare(value) ? null : { label: display.label, type: display.type, value, text: pick(display.text) };
  }

  marks(id) {
    return this.role("mark").map((display) => this.reading(display, id)).filter(Boolean);
  }

  pawnsOn(id) {
    return this.role("pawn").flatMap((display) =>
      display.value.flatMap((place, seat) => (place === id ? [seat] : [])));
  }

  name(seat) {
    return this.scene.seats[seat].name;
  }

  // The engine calls the players by number. This puts their names in.
  named(text) {
    return text.replace(/\bPlayer (\d+)\b/g, (whole, number) => this.scene.seats[number - 1]?.name ?? whole);
  }

  get turn() {
    if (this.view.outcome) return null;
    const waiting = this.view.waiting_for;
    return this.role("turn")[0]?.value ?? (waiting.length === 1 ? waiting[0] : null);
  }

  zonesOf(seat) {
    return this.looseZones.filter(({ owner }) => owner?.kind === "player" && owner.seat === seat);
  }

  get rows() {
    return this.role("row", "grid").flatMap((display) =>
      (display.role === "grid" ? display.value ?? [] : [display.value ?? []]).map((cells) => ({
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

  // ---- Which option a thing on the table stands for

  optionFor(kind, key, value) {
    return this.options.find(({ refers_to: target }) => target?.kind === kind && target[key] === value);
  }

  entryOption(id) {
    return this.optionFor("entry", "id", id);
  }

  // Each card of a zone, with its option and whether it is among the picks so far.
  cardsIn(zone) {
    const here = this.options.filter((option) => option.refers_to?.zone === zone.id);
    const picks = here.length ? [...this.decision.chosen] : [];
    const peeked = Object.hasOwn(this.scene.peeked, zone.id) ? this.scene.peeked[zone.id] : [];
    return zone.cards.map((card, index) => {
      const exact = here.find((option) => option.refers_to.index === index);
      const pick = exact || !card.face ? -1 : picks.indexOf(card.name);
      if (pick >= 0) picks.splice(pick, 1);
      // Cards that are alike share one option.
      const alike = card.face && pick < 0 && here.find((option) => option.refers_to.card.face === card.face);
      return { card, option: exact ?? (alike || null), isPicked: pick >= 0, isPeeked: peeked.includes(card.face) };
    });
  }

  // The attributes that make a piece a way to choose its option. The keyboard uses the list instead.
  choosing(option) {
    if (!option) return {};
    return { "data-option": option.id, click: (event) => this.act.choose(this.scene.ticket, option.id, event) };
  }
}
