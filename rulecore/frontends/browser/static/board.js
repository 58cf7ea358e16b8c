// Draws tracks, and moves the pawns along them.

import { capitalised, prefersStillness, redraw, svg, targetOf, tinted } from "./dom.js";
import { layOut } from "./geometry.js";
import { label } from "./labels.js";
import { itemType } from "./model.js";
import { die, seatTint, shortIcon } from "./pieces.js";
import { withTip } from "./tip.js";
import { say } from "./words.js";

const PAWN = "M-21 24Q-21 8-9 0A17 17 0 1 1 9 0Q21 8 21 24Q0 32-21 24Z";
const LONGEST_WALK = 18;
const PHONE = "(max-width: 900px)";
// In pixels, with a little to spare.
const SMALLEST_TEXT = 11.1;
const MARK_TEXT = 18;
const PAWN_TEXT = 23;

/** @param {Point} point */
const at = ({ x, y }) => `translate(${x.toFixed(1)} ${y.toFixed(1)})`;

export class Board {
  /** @param {HTMLElement} element */
  constructor(element) {
    this.element = element;
    /** @type {Drawing | undefined} */
    this.drawing = undefined;
    this.again = () => {};
    new ResizeObserver(() => this.again()).observe(element);
    element.addEventListener("keydown", (event) => this.drawing?.onKey(event));
  }

  /** @param {Model} model @param {number} rolls */
  draw(model, rolls) {
    this.again = () => this.draw(model, rolls);
    const { tracks } = model;
    this.element.hidden = !tracks.length;
    const room = { width: this.element.clientWidth, height: this.element.clientHeight };
    if (this.element.hidden || !room.width || !room.height) return;
    redraw(this.element, [tracks, room], () => (this.drawing = new Drawing(model, tracks, room)).paint());
    this.drawing?.update(model, rolls);
    this.element.classList.toggle("choosing", Boolean(this.element.querySelector("[data-option]")));
  }

  focus() {
    this.drawing?.focus();
  }
}

// The board as it is laid out for one size of room.
class Drawing {
  /** @param {Model} model @param {Track[]} tracks @param {Extent} room */
  constructor(model, tracks, room) {
    this.model = model;
    this.tracks = tracks;
    const plan = (this.plan = layOut(tracks, room));
    const scale = Math.min(room.width / (plan.width + 28), room.height / (plan.height + 34));
    // The smallest text that may be drawn, in the board's own units.
    this.least = matchMedia(PHONE).matches ? SMALLEST_TEXT / scale : 0;
    this.squares = new Map([...plan.places].map(([id, place]) => [id, this.square(id, place)]));
    this.hub = svg("g");
    this.marks = svg("g", { class: "marks" });
    this.pawnLayer = svg("g", { class: "pawns" });
    /** @type {Map<string, {square: string, element: SVGElement}>} */
    this.pawns = new Map();
  }

  /** @param {Model} model @param {number} rolls */
  update(model, rolls) {
    this.model = model;
    this.light();
    this.drawMarks();
    this.drawHub(rolls);
    this.movePawns();
  }

  /** @param {string} id */
  place(id) {
    return /** @type {Place} */ (this.plan.places.get(id));
  }

  paint() {
    const { plan } = this;
    const { inner } = plan;
    const [first] = this.squares.values();
    first.tabIndex = 0;
    return svg("svg", { viewBox: `-14 -14 ${plan.width + 28} ${plan.height + 34}`, role: "group", "aria-label": say("Board"), "--least": `${this.least}px` },
      svg("rect", { class: "board-edge", x: -12, y: -4, width: plan.width + 24, height: plan.height + 24, rx: 24 }),
      svg("rect", { class: "board-face", x: -12, y: -12, width: plan.width + 24, height: plan.height + 24, rx: 24 }),
      plan.isFramed && svg("rect", {
        class: "board-middle", x: inner.left + 3, y: inner.top + 3, width: inner.right - inner.left - 6, height: inner.bottom - inner.top - 6, rx: 10,
      }),
      plan.rings.map((ring) => ring.gate && svg("path",
        { class: "road", d: `M${ring.gate.x} ${ring.gate.y}L${ring.x} ${ring.y}`, ...tinted(ring.track.tint) })),
      plan.rings.map((ring) => this.ring(ring)),
      [...this.squares.values()],
      plan.rings.map((ring) => this.pointer(ring, ring.angle, ring.radius - ring.thickness / 2, ring.thickness / 70)),
      this.heading(),
      this.hub, this.marks, this.pawnLayer);
  }

  /** @param {Ring} ring */
  ring(ring) {
    const hole = ring.radius - ring.thickness;
    return svg("g", { class: "ring", ...tinted(ring.track.tint) },
      svg("circle", { class: "ring-shadow", cx: ring.x, cy: ring.y + 7, r: ring.radius + 7 }),
      svg("circle", { class: "ring-rim", cx: ring.x, cy: ring.y, r: ring.radius + 7 }),
      svg("circle", { class: "ring-hole", cx: ring.x, cy: ring.y, r: hole - 3 }),
      label(capitalised(ring.track.name), ring, { width: hole * 1.7, size: hole * 0.33, least: this.least, most: 3, className: "ring-name" }));
  }

  /**
   * Shows where a ring begins, and which way round it goes.
   * @param {Point} ring @param {number} angle @param {number} distance @param {number} scale
   */
  pointer(ring, angle, distance, scale) {
    const place = { x: ring.x + distance * Math.cos(angle), y: ring.y + distance * Math.sin(angle) };
    return this.arrowhead(place, angle + Math.PI / 2, scale);
  }

  heading() {
    const [first, second] = this.tracks[0].squares.map((id) => this.place(id));
    if (!second) return null;
    if (!this.plan.isFramed) {
      const centre = { x: this.plan.width / 2, y: this.plan.height / 2 };
      return this.pointer(centre, Math.PI / this.tracks[0].squares.length - Math.PI / 2, centre.y - first.y, 1.6);
    }
    const share = first.width / (first.width + second.width);
    const place = { x: first.x + (second.x - first.x) * share, y: first.y + (second.y - first.y) * share };
    return this.arrowhead(place, Math.atan2(second.y - first.y, second.x - first.x), 1);
  }

  /** @param {Point} place @param {number} angle @param {number} scale */
  arrowhead(place, angle, scale) {
    const transform = `${at(place)} rotate(${(angle * 180) / Math.PI}) scale(${scale})`;
    return svg("path", { class: "arrowhead", d: "M-4-15L13 0L-4 15Z", transform });
  }

  /** @param {string} id @param {Place} place */
  square(id, place) {
    const entry = this.model.rules.entry(id);
    const size = Math.min(place.width, place.height);
    const nameSize = Math.max(17.5, size * 0.16);
    const hasName = !entry.icon || (place.isMain && this.plan.isRoomy && nameSize >= this.least);
    const picture = { x: place.x, y: place.y - (hasName ? place.height * 0.18 : 0) };
    const words = { x: place.x, y: place.y + (entry.icon ? place.height * 0.275 : 0) };
    const radius = size * (hasName ? 0.255 : 0.38);
    const initial = place.isMain && this.model.rules.initial(entry);
    const corner = { x: place.x - place.width / 2 + 8, y: place.y - place.height / 2 + Math.max(15, this.least * 0.6) };
    const element = svg("g", {
      class: "square", role: "img", tabindex: -1, "data-square": id, ...tinted(entry.tint),
      click: (event) => this.choose(id, event),
    },
    svg("path", { d: place.path }),
    entry.icon && [
      svg("circle", { cx: picture.x, cy: picture.y, r: radius }),
      svg("text", { class: "square-icon", ...picture, "font-size": Math.max(radius * 1.22, this.least) }, shortIcon(entry)),
    ],
    initial && svg("text", { class: "initial", ...corner }, initial),
    hasName && label(entry.name, words, { width: place.width - 13, size: nameSize, least: this.least, most: entry.icon ? 2 : 3, className: "square-name" }));
    return withTip(element, (now) => now.describe(entry));
  }

  /** @param {string} id @param {Event} event */
  choose(id, event) {
    const option = this.model.optionFor("entry", id);
    if (option) this.model.press(option, event);
  }

  light() {
    for (const [id, element] of this.squares) {
      const option = this.model.optionFor("entry", id);
      if (option) element.dataset.option = option.id;
      else delete element.dataset.option;
      element.setAttribute("role", option ? "button" : "img");
      element.setAttribute("aria-label", this.model.describe(this.model.rules.entry(id)).filter(Boolean).join(". "));
    }
  }

  drawMarks() {
    const marked = [...this.plan.places].map(([id, place]) => ({ place, marks: this.model.marks(id) })).filter(({ marks }) => marks.length);
    redraw(this.marks, marked, () => marked.map(({ place, marks }) => {
      const badges = marks.flatMap((mark) => this.badges(mark));
      const step = Math.min(25, (place.height - 20) / badges.length);
      return badges.map(({ text, style }, index) => {
        // Where a seat's number would be too small to read, its colour stands alone and the tip names it.
        const isDot = style && this.least > MARK_TEXT;
        const scale = isDot ? 1 : Math.max(1, this.least / MARK_TEXT);
        const width = Math.max(25, [...text].length * 11 + 8);
        const centre = { x: place.x + (place.width - width * scale) / 2 - 3, y: place.y - place.height / 2 + (16 + index * step) * scale };
        return svg("g", { transform: `${at(centre)} scale(${scale})`, ...style },
          svg("rect", { x: -width / 2, y: -12.5, width, height: 25, rx: 12.5 }), !isDot && svg("text", { "font-size": MARK_TEXT }, text));
      });
    }));
  }

  /** @param {Reading} mark @returns {{text: string, style?: Attributes}[]} */
  badges({ type, value, text, label: name }) {
    const kind = itemType(type);
    if (kind === "player") return [value].flat(Infinity).map((seat) => ({ text: String(seat + 1), style: seatTint(seat) }));
    const entry = this.model.rules.isEntry(kind) ? this.model.rules.entries.get(value) : undefined;
    return [{ text: entry?.icon ? shortIcon(entry) : [...(value === true ? name : text)].slice(0, 8).join("") }];
  }

  /** @param {number} rolls */
  drawHub(rolls) {
    const { hub } = this.plan;
    const { model } = this;
    const values = model.role("dice").flatMap((display) => display.value ?? []).slice(0, 12);
    redraw(this.hub, [values, rolls], () => {
      const across = values.length > 3 ? Math.ceil(Math.sqrt(values.length)) : values.length;
      const pitch = (hub.radius * 1.62) / Math.max(2, across);
      const lines = Math.ceil(values.length / across);
      return svg("g", { class: "hub", transform: at(hub), role: "img", "aria-label": values.length ? say("Dice: {faces}", { faces: values.join(", ") }) : model.rules.title },
        svg("circle", { r: hub.radius }), svg("circle", { class: "hub-line", r: hub.radius * 0.93 }),
        !values.length && label(model.rules.title, { x: 0, y: 0 }, { width: hub.radius * 1.7, size: hub.radius * 0.34, least: this.least, most: 3, className: "hub-name" }),
        values.map((value, index) => {
          const place = { x: ((index % across) - (across - 1) / 2) * pitch, y: (Math.floor(index / across) - (lines - 1) / 2) * pitch };
          const tilt = ((value * 7 + index * 13 + rolls * 5) % 25) - 12;
          return svg("g", { transform: `${at(place)} rotate(${tilt}) scale(${pitch / 122})` }, die(value));
        }));
    });
  }

  movePawns() {
    const { model } = this;
    const standing = model.role("pawn").flatMap((display) =>
      model.seats.map((seat) => ({ key: `${display.name} ${seat}`, square: display.value?.[seat], seat })));
    for (const pawn of standing) {
      const before = this.pawns.get(pawn.key);
      const element = before?.element ?? this.pawn(pawn.seat);
      this.pawns.set(pawn.key, { ...pawn, element });
      element.classList.toggle("on-turn", pawn.seat === model.turn);
      element.dataset.at = pawn.square;
      element.style.display = this.plan.places.has(pawn.square) ? "" : "none";
      if (!this.plan.places.has(pawn.square)) continue;
      const crowd = standing.filter((other) => other.square === pawn.square);
      const from = element.style.transform;
      element.style.transform = this.stance(pawn.square, crowd.indexOf(pawn), crowd.length);
      if (from && before && before.square !== pawn.square && !prefersStillness()) this.walk(element, from, before.square, pawn.square);
    }
  }

  /** @param {number} seat */
  pawn(seat) {
    const element = svg("g", { class: "pawn", "data-seat": seat, "aria-hidden": "true", ...seatTint(seat) },
      svg("ellipse", { cy: 26, rx: 27, ry: 10 }), svg("path", { d: PAWN }), svg("text", { y: -14, "font-size": PAWN_TEXT }, seat + 1));
    this.pawnLayer.append(element);
    return element;
  }

  /**
   * Pawns stand towards the inner edge, so that the square can still be read.
   * @param {string} square
   */
  stance(square, index = 0, crowd = 1) {
    const { x, y, width, height, inward } = this.place(square);
    const across = Math.min(crowd, 3);
    const scale = Math.max((this.plan.isRoomy ? 1.3 : 1.5) * (crowd > 2 ? 0.85 : 1), this.least / PAWN_TEXT);
    const dx = ((index % across) - (across - 1) / 2) * 34 * scale + inward[0] * width * 0.46;
    const dy = (Math.floor(index / across) - (Math.ceil(crowd / across) - 1) / 2) * 40 * scale + inward[1] * height * 0.56;
    return `translate(${(x + dx).toFixed(1)}px, ${(y + dy - 4).toFixed(1)}px) scale(${scale})`;
  }

  /**
   * The squares passed on the way, if the move looks like a walk along one track.
   * @param {string} from @param {string} to
   */
  between(from, to) {
    const track = this.tracks.find(({ squares }) => squares.includes(to) && squares.includes(from))
      ?? this.tracks.find(({ squares, anchor }) => (anchor === from || anchor === to) && (squares.includes(to) || squares.includes(from)));
    if (!track) return [];
    const loop = track.squares.includes(from) && track.squares.includes(to) ? track.squares : [track.anchor ?? from, ...track.squares];
    const start = loop.indexOf(from);
    const ahead = (loop.indexOf(to) - start + loop.length) % loop.length;
    const steps = ahead <= LONGEST_WALK ? ahead : ahead - loop.length;
    if (steps < -LONGEST_WALK / 3) return [];
    return Array.from({ length: Math.abs(steps) - 1 }, (_, step) => loop[(start + Math.sign(steps) * (step + 1) + loop.length) % loop.length]);
  }

  /** @param {SVGElement} element @param {string} start @param {string} from @param {string} to */
  walk(element, start, from, to) {
    const stops = [start, ...this.between(from, to).map((square) => this.stance(square)), element.style.transform];
    this.pawnLayer.append(element);
    const duration = Math.min(250 + stops.length * 85, Math.max(300, this.model.scene.beat * 1300));
    element.animate(stops.map((transform) => ({ transform, easing: "ease-in-out" })), duration);
  }

  focus() {
    const own = this.model.role("pawn")[0]?.value?.[this.model.seat ?? 0];
    (this.squares.get(own) ?? this.squares.values().next().value)?.focus();
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const id = targetOf(event).dataset.square ?? "";
    const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    if (step) {
      const ids = [...this.squares.keys()];
      this.squares.get(ids[(ids.indexOf(id) + step + ids.length) % ids.length])?.focus();
    } else if (event.key !== "Enter" && event.key !== " ") return;
    else if (!event.repeat) this.choose(id, event);
    event.preventDefault();
    event.stopPropagation();
  }
}
