// Draws tracks, and moves the pawns along them.

import { capitalised, prefersStillness, redraw, svg, tinted } from "./dom.js";
import { layOut } from "./geometry.js";
import { itemType } from "./model.js";
import { die, seatTint, shortIcon } from "./pieces.js";
import { withTip } from "./tip.js";

const PAWN = "M-21 24Q-21 8-9 0A17 17 0 1 1 9 0Q21 8 21 24Q0 32-21 24Z";
const LONGEST_WALK = 18;
const LONGEST_LABEL = 80;

const at = ({ x, y }) => `translate(${x.toFixed(1)} ${y.toFixed(1)})`;

function tracksOf(model) {
  const anchors = Object.assign({}, ...model.role("anchor").map((display) => display.value));
  return model.role("track").flatMap((display) => {
    if (!display.per) return [{ name: display.label, squares: display.value }];
    return Object.entries(display.value).map(([id, squares]) => {
      const { name, tint } = model.rules.entries.get(id);
      return { name, tint, squares, anchor: anchors[id] };
    });
  }).map((track) => ({ ...track, squares: (track.squares ?? []).filter(Boolean) }))
    .filter((track) => track.squares.length);
}

const ruler = document.createElement("canvas").getContext("2d");

// How wide bold text is, in multiples of its size.
function measure(text) {
  ruler.font = `700 100px ${getComputedStyle(document.body).fontFamily}`;
  return ruler.measureText(text).width / 100;
}

function wrap(words, width) {
  const lines = [];
  for (const word of words) {
    if (lines.length && measure(`${lines.at(-1)} ${word}`) <= width) lines.push(`${lines.pop()} ${word}`);
    else lines.push(word);
  }
  return lines;
}

// Centres text on at most `most` lines, shrinking it somewhat, and then cutting it, until it fits.
function label(text, { x, y }, width, largest, most, className) {
  const words = text.slice(0, LONGEST_LABEL).split(/\s+/);
  const fits = (lines, size) => lines.length <= most && lines.every((line) => measure(line) * size <= width);
  let size = largest;
  while (size > largest * 0.7 && !fits(wrap(words, width / size), size)) size *= 0.96;
  const wrapped = wrap(words, width / size);
  const lines = [...wrapped.slice(0, most - 1), wrapped.slice(most - 1).join(" ")].filter(Boolean).map((line) => {
    let cut = line;
    while (cut.length > 2 && !fits([cut], size)) cut = `${[...cut].slice(0, -2).join("")}…`;
    return cut;
  });
  return lines.map((line, index) => svg("text",
    { class: className, x, y: y + (index - (lines.length - 1) / 2) * size * 1.06, "font-size": size.toFixed(1) }, line));
}

export class Board {
  constructor(element) {
    this.element = element;
    this.pawns = new Map();
    new ResizeObserver(() => this.model && this.draw(this.model)).observe(element);
    element.addEventListener("keydown", (event) => this.onKey(event));
  }

  draw(model, rolls = this.rolls) {
    Object.assign(this, { model, rolls, tracks: tracksOf(model) });
    this.element.hidden = !this.tracks.length;
    const room = { width: this.element.clientWidth, height: this.element.clientHeight };
    if (this.element.hidden || !room.width || !room.height) return;
    redraw(this.element, [this.tracks, room], () => this.paint(room));
    this.light();
    this.drawMarks();
    this.drawHub();
    this.movePawns();
  }

  paint(room) {
    const plan = (this.plan = layOut(this.tracks, room));
    this.squares = new Map([...plan.places].map(([id, place]) => [id, this.square(id, place)]));
    this.squares.values().next().value.setAttribute("tabindex", 0);
    [this.hub, this.marks, this.pawnLayer] = [svg("g"), svg("g", { class: "marks" }), svg("g", { class: "pawns" })];
    this.pawns.clear();
    const { inner } = plan;
    return svg("svg", { viewBox: `-14 -14 ${plan.width + 28} ${plan.height + 34}`, role: "group", "aria-label": "Board" },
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

  ring(ring) {
    const hole = ring.radius - ring.thickness;
    return svg("g", { class: "ring", ...tinted(ring.track.tint) },
      svg("circle", { class: "ring-shadow", cx: ring.x, cy: ring.y + 7, r: ring.radius + 7 }),
      svg("circle", { class: "ring-rim", cx: ring.x, cy: ring.y, r: ring.radius + 7 }),
      svg("circle", { class: "ring-hole", cx: ring.x, cy: ring.y, r: hole - 3 }),
      label(capitalised(ring.track.name), ring, hole * 1.55, hole * 0.33, 3, "ring-name"));
  }

  // Shows where a ring begins, and which way round it goes.
  pointer(ring, angle, distance, scale) {
    const place = { x: ring.x + distance * Math.cos(angle), y: ring.y + distance * Math.sin(angle) };
    return this.arrowhead(place, angle + Math.PI / 2, scale);
  }

  heading() {
    const [first, second] = this.tracks[0].squares.map((id) => this.plan.places.get(id));
    if (!second) return null;
    if (!this.plan.isFramed) {
      const centre = { x: this.plan.width / 2, y: this.plan.height / 2 };
      return this.pointer(centre, Math.PI / this.tracks[0].squares.length - Math.PI / 2, centre.y - first.y, 1.6);
    }
    const share = first.width / (first.width + second.width);
    const place = { x: first.x + (second.x - first.x) * share, y: first.y + (second.y - first.y) * share };
    return this.arrowhead(place, Math.atan2(second.y - first.y, second.x - first.x), 1);
  }

  arrowhead(place, angle, scale) {
    const transform = `${at(place)} rotate(${(angle * 180) / Math.PI}) scale(${scale})`;
    return svg("path", { class: "arrowhead", d: "M-4-15L13 0L-4 15Z", transform });
  }

  square(id, place) {
    const entry = this.model.rules.entries.get(id);
    const size = Math.min(place.width, place.height);
    const hasName = !entry.icon || (place.isMain && this.plan.isRoomy);
    const picture = { x: place.x, y: place.y - (hasName ? place.height * 0.18 : 0) };
    const words = { x: place.x, y: place.y + (entry.icon ? place.height * 0.275 : 0) };
    const radius = size * (hasName ? 0.255 : 0.38);
    const initial = place.isMain && this.model.rules.initial(entry);
    const corner = { x: place.x - place.width / 2 + 8, y: place.y - place.height / 2 + 15 };
    const element = svg("g", {
      class: "square", role: "img", tabindex: -1, "data-square": id, ...tinted(entry.tint),
      click: (event) => this.choose(id, event),
    },
    svg("path", { d: place.path }),
    entry.icon && [
      svg("circle", { cx: picture.x, cy: picture.y, r: radius }),
      svg("text", { class: "square-icon", ...picture, "font-size": radius * 1.22 }, shortIcon(entry)),
    ],
    initial && svg("text", { class: "initial", ...corner }, initial),
    hasName && label(entry.name, words, place.width - 13, Math.max(17.5, size * 0.16), entry.icon ? 2 : 3, "square-name"));
    return withTip(element, () => this.describe(id));
  }

  describe(id) {
    const { model } = this;
    const { name, text } = model.rules.entries.get(id);
    const standing = model.pawnsOn(id).map((seat) => model.name(seat));
    return [name, text, ...model.marks(id).map((mark) => `${mark.label}: ${model.named(mark.text)}`),
      standing.length ? `Here now: ${standing.join(", ")}` : ""];
  }

  choose(id, event) {
    const option = this.model.entryOption(id);
    if (option) this.model.act.choose(this.model.scene.ticket, option.id, event);
  }

  light() {
    let isChoosing = false;
    for (const [id, element] of this.squares) {
      const option = this.model.entryOption(id);
      isChoosing ||= Boolean(option);
      if (option) element.dataset.option = option.id;
      else delete element.dataset.option;
      element.setAttribute("role", option ? "button" : "img");
      element.setAttribute("aria-label", this.describe(id).filter(Boolean).join(". "));
    }
    this.element.classList.toggle("choosing", isChoosing);
  }

  drawMarks() {
    const marked = [...this.plan.places].map(([id, place]) => [place, this.model.marks(id)]).filter(([, marks]) => marks.length);
    redraw(this.marks, marked, () => marked.map(([place, marks]) => {
      const badges = marks.flatMap((mark) => this.badges(mark));
      const step = Math.min(25, (place.height - 20) / badges.length);
      return badges.map(({ text, style }, index) => {
        const width = Math.max(25, [...text].length * 11 + 8);
        return svg("g", { transform: at({ x: place.x + (place.width - width) / 2 - 3, y: place.y - place.height / 2 + 16 + index * step }), ...style },
          svg("rect", { x: -width / 2, y: -12.5, width, height: 25, rx: 12.5 }), svg("text", {}, text));
      });
    }));
  }

  badges({ type, value, text, label: name }) {
    const kind = itemType(type);
    if (kind === "player") return [value].flat(Infinity).map((seat) => ({ text: String(seat + 1), style: seatTint(seat) }));
    const entry = this.model.rules.isEntry(kind) && this.model.rules.entries.get(value);
    return [{ text: entry?.icon ? shortIcon(entry) : [...(value === true ? name : text)].slice(0, 8).join("") }];
  }

  drawHub() {
    const { hub } = this.plan;
    const { model } = this;
    const values = model.role("dice").flatMap((display) => display.value ?? []).slice(0, 12);
    redraw(this.hub, [values, this.rolls], () => {
      const across = values.length > 3 ? Math.ceil(Math.sqrt(values.length)) : values.length;
      const pitch = (hub.radius * 1.62) / Math.max(2, across);
      const lines = Math.ceil(values.length / across);
      return svg("g", { class: "hub", transform: at(hub), role: "img", "aria-label": values.length ? `Dice: ${values.join(", ")}` : model.rules.title },
        svg("circle", { r: hub.radius }), svg("circle", { class: "hub-line", r: hub.radius * 0.93 }),
        !values.length && label(model.rules.title, { x: 0, y: 0 }, hub.radius * 1.5, hub.radius * 0.34, 3, "hub-name"),
        values.map((value, index) => {
          const place = { x: ((index % across) - (across - 1) / 2) * pitch, y: (Math.floor(index / across) - (lines - 1) / 2) * pitch };
          const tilt = ((value * 7 + index * 13 + this.rolls * 5) % 25) - 12;
          return svg("g", { transform: `${at(place)} rotate(${tilt}) scale(${pitch / 122})` }, die(value));
        }));
    });
  }

  movePawns() {
    const { model } = this;
    const standing = model.role("pawn").flatMap((display) =>
      display.value.map((square, seat) => ({ key: `${display.name} ${seat}`, square, seat })));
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
      if (from && before.square !== pawn.square && !prefersStillness()) this.walk(element, from, before.square, pawn.square);
    }
  }

  pawn(seat) {
    const element = svg("g", { class: "pawn", "data-seat": seat, "aria-hidden": "true", ...seatTint(seat) },
      svg("ellipse", { cy: 26, rx: 27, ry: 10 }), svg("path", { d: PAWN }), svg("text", { y: -14 }, seat + 1));
    this.pawnLayer.append(element);
    return element;
  }

  // Pawns stand towards the inner edge, so that the square can still be read.
  stance(square, index = 0, crowd = 1) {
    const { x, y, width, height, inward } = this.plan.places.get(square);
    const across = Math.min(crowd, 3);
    const scale = (this.plan.isRoomy ? 1.3 : 1.5) * (crowd > 2 ? 0.85 : 1);
    const dx = ((index % across) - (across - 1) / 2) * 34 * scale + inward[0] * width * 0.46;
    const dy = (Math.floor(index / across) - (Math.ceil(crowd / across) - 1) / 2) * 40 * scale + inward[1] * height * 0.56;
    return `translate(${(x + dx).toFixed(1)}px, ${(y + dy - 4).toFixed(1)}px) scale(${scale})`;
  }

  // The squares passed on the way, if the move looks like a walk along one track.
  between(from, to) {
    const track = this.tracks.find(({ squares }) => squares.includes(to) && squares.includes(from))
      ?? this.tracks.find(({ squares, anchor }) => [from, to].includes(anchor) && (squares.includes(to) || squares.includes(from)));
    if (!track) return [];
    const loop = track.squares.includes(from) && track.squares.includes(to) ? track.squares : [track.anchor, ...track.squares];
    const start = loop.indexOf(from);
    const ahead = (loop.indexOf(to) - start + loop.length) % loop.length;
    const steps = ahead <= LONGEST_WALK ? ahead : ahead - loop.length;
    if (steps < -LONGEST_WALK / 3) return [];
    return Array.from({ length: Math.abs(steps) - 1 }, (_, step) => loop.at((start + Math.sign(steps) * (step + 1)) % loop.length));
  }

  walk(element, start, from, to) {
    const stops = [start, ...this.between(from, to).map((square) => this.stance(square)), element.style.transform];
    this.pawnLayer.append(element);
    const duration = Math.min(250 + stops.length * 85, Math.max(300, this.model.scene.beat * 1300));
    element.animate(stops.map((transform) => ({ transform, easing: "ease-in-out" })), duration);
  }

  focus() {
    const own = this.model.role("pawn")[0]?.value[this.model.seat];
    (this.squares?.get(own) ?? this.squares?.values().next().value)?.focus();
  }

  onKey(event) {
    const id = event.target.dataset.square;
    const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    if (step) {
      const ids = [...this.squares.keys()];
      this.squares.get(ids.at((ids.indexOf(id) + step) % ids.length)).focus();
    } else if (event.key === "Enter" || event.key === " ") this.choose(id, event);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }
}
