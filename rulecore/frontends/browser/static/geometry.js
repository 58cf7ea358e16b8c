// Lays any number of tracks out to fill a box: the first round the edge, and the rest as rings inside.

const PITCH = 100;
const GAP = 26;
const FEWEST_FOR_A_FRAME = 12;

/** @param {number[]} numbers */
const rounded = (numbers) => numbers.map((number) => number.toFixed(1)).join(" ");

/** @param {number} x @param {number} y @param {number} width @param {number} height @param {number[]} inward */
function box(x, y, width, height, inward) {
  const [left, top, right, bottom, r] = [x + 2.5, y + 2.5, x + width - 2.5, y + height - 2.5, 9];
  /** @param {number[]} to */
  const corner = (...to) => `Q${rounded(to)}`;
  const path = `M${rounded([left + r, top])}H${right - r}${corner(right, top, right, top + r)}V${bottom - r}`
    + `${corner(right, bottom, right - r, bottom)}H${left + r}${corner(left, bottom, left, bottom - r)}`
    + `V${top + r}${corner(left, top, left + r, top)}Z`;
  return { x: x + width / 2, y: y + height / 2, width, height, inward, path };
}

/**
 * Clockwise from the top left corner, with the sides that make the squares largest.
 * @param {number} count @param {Extent} room @param {number} depth
 */
function frame(count, room, depth) {
  const half = Math.ceil((count - 4) / 2);
  /** @param {number} across */
  const fit = (across) =>
    Math.min(room.width / (across * PITCH + 2 * depth), room.height / ((half - across) * PITCH + 2 * depth));
  let across = Math.ceil(half / 2);
  for (let other = Math.ceil(half / 3); other <= (2 * half) / 3; other++) if (fit(other) > fit(across)) across = other;
  const down = half - across;
  const scale = fit(across);
  const wide = Math.min(room.width / scale - 2 * depth, across * PITCH * 1.3);
  const tall = Math.min(room.height / scale - 2 * depth, down * PITCH * 1.3);
  const below = count - 4 - across - 2 * down;
  /** @param {number} amount @param {(index: number) => Place} place */
  const side = (amount, place) => Array.from({ length: amount }, (_, index) => place(index));
  const [right, bottom, step] = [depth + wide, depth + tall, tall / down];
  const squares = [
    box(0, 0, depth, depth, [0.2, 0.3]),
    ...side(across, (i) => box(depth + (i * wide) / across, 0, wide / across, depth, [0, 1])),
    box(right, 0, depth, depth, [-0.2, 0.3]),
    ...side(down, (i) => box(right, depth + i * step, depth, step, [-1, 0])),
    box(right, bottom, depth, depth, [-0.2, -0.3]),
    ...side(below, (i) => box(right - ((i + 1) * wide) / below, bottom, wide / below, depth, [0, -1])),
    box(0, bottom, depth, depth, [0.2, -0.3]),
    ...side(down, (i) => box(0, bottom - (i + 1) * step, depth, step, [1, 0])),
  ];
  return { squares, scale, width: right + depth, height: bottom + depth, inner: { left: depth, top: depth, right, bottom } };
}

/**
 * Clockwise from the angle `from`, as the sectors of a band.
 * @param {number} count @param {Disc} disc @param {number} from @param {number} thickness
 */
function ring(count, { x, y, radius }, from, thickness) {
  const [inner, middle, sweep] = [radius - thickness, radius - thickness / 2, (2 * Math.PI) / count];
  /** @param {number} distance @param {number} angle */
  const at = (distance, angle) => [x + distance * Math.cos(angle), y + distance * Math.sin(angle)];
  return Array.from({ length: count }, (_, index) => {
    const [start, end] = [from + index * sweep, from + (index + 0.9999) * sweep];
    /** @param {number} distance @param {number} clockwise @param {number} angle */
    const arc = (distance, clockwise, angle) =>
      `A${distance} ${distance} 0 ${Number(count === 1)} ${clockwise} ${rounded(at(distance, angle))}`;
    const [cx, cy] = at(middle, start + sweep / 2);
    const size = Math.min(thickness, middle * sweep);
    const path = `M${rounded(at(radius, start))}${arc(radius, 1, end)}L${rounded(at(inner, end))}${arc(inner, 0, start)}Z`;
    return { x: cx, y: cy, width: size, height: size, inward: [0, 0], path };
  });
}

/** @param {number} count @param {Extent} room */
function circle(count, room) {
  const [radius, thickness] = [400, 150];
  const squares = ring(count, { x: radius, y: radius, radius }, -Math.PI / 2 - Math.PI / count, thickness)
    .map((square) => ({ ...square, inward: [1 - square.x / radius, 1 - square.y / radius] }));
  const reach = (radius - thickness) * 0.8;
  const inner = { left: radius - reach, top: radius - reach, right: radius + reach, bottom: radius + reach };
  return { squares, scale: Math.min(room.width, room.height) / (2 * radius), width: 2 * radius, height: 2 * radius, inner };
}

/**
 * Draws discs towards where they belong while pushing them apart. Gives null if they do not fit.
 * @param {(Point & {weight: number, share: number})[]} wishes @param {{left: number, top: number, right: number, bottom: number}} inner @param {number} radius
 */
function settle(wishes, inner, radius) {
  const discs = wishes.map((wish, index) => ({ ...wish, radius: radius * wish.share, x: wish.x + index, y: wish.y - index }));
  /** @param {number} value @param {number} low @param {number} high */
  const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
  let overlap = 0;
  for (let step = 0; step < 160; step++) {
    const pull = step < 100 ? 0.04 : 0;
    overlap = 0;
    discs.forEach((disc, index) => {
      disc.x += (wishes[index].x - disc.x) * pull * disc.weight;
      disc.y += (wishes[index].y - disc.y) * pull * disc.weight;
      for (const other of discs.slice(0, index)) {
        const distance = Math.hypot(disc.x - other.x, disc.y - other.y) || 1;
        const excess = Math.max(0, disc.radius + other.radius + GAP - distance);
        overlap = Math.max(overlap, excess);
        const [dx, dy] = [disc.x - other.x, disc.y - other.y].map((part) => (part * excess) / distance / 2);
        [disc.x, disc.y, other.x, other.y] = [disc.x + dx, disc.y + dy, other.x - dx, other.y - dy];
      }
    });
    for (const disc of discs) {
      const margin = disc.radius + 1.3 * GAP;
      disc.x = clamp(disc.x, inner.left + margin, inner.right - margin);
      disc.y = clamp(disc.y, inner.top + margin, inner.bottom - margin);
    }
  }
  return overlap < GAP / 4 || radius < 40 ? discs : null;
}

/**
 * Gives the size, a place for each square, the rings and a free hub.
 * @param {Track[]} tracks @param {Extent} room
 */
export function layOut([main, ...others], room) {
  const count = main.squares.length;
  const isRoomy = count < FEWEST_FOR_A_FRAME || frame(count, room, 122).scale > 0.44;
  const outer = count < FEWEST_FOR_A_FRAME ? circle(count, room) : frame(count, room, isRoomy ? 122 : 104);
  /** @type {Map<string, Place>} */
  const places = new Map(main.squares.map((id, index) => [id, { ...outer.squares[index], isMain: true }]));
  const { inner } = outer;
  const centre = { x: outer.width / 2, y: outer.height / 2 };
  const wishes = others.map((track, index) => {
    const angle = (2 * Math.PI * index) / others.length;
    const { x, y } = places.get(track.anchor ?? "") ?? { x: centre.x * (1 + Math.cos(angle) / 2), y: centre.y * (1 + Math.sin(angle) / 2) };
    return { x, y, weight: 1, share: Math.min(1.3, Math.max(0.82, Math.sqrt(track.squares.length / 10))) };
  });
  let radius = Math.min(215, (Math.min(inner.right - inner.left, inner.bottom - inner.top) / 2 - 1.3 * GAP) / 1.3);
  let discs;
  while (!(discs = settle([{ ...centre, weight: 2, share: others.length ? 0.74 : 1.2 }, ...wishes], inner, radius))) radius *= 0.95;
  const [hub, ...inside] = discs;
  const rings = inside.map((disc, index) => {
    const track = others[index];
    const gate = places.get(track.anchor ?? "");
    const angle = gate ? Math.atan2(gate.y - disc.y, gate.x - disc.x) : -Math.PI / 2;
    const thickness = disc.radius * 0.46;
    ring(track.squares.length, disc, angle, thickness).forEach((place, at) => {
      if (!places.has(track.squares[at])) places.set(track.squares[at], place);
    });
    return { ...disc, angle, thickness, track, gate };
  });
  return { ...outer, places, rings, hub, isRoomy, isFramed: count >= FEWEST_FOR_A_FRAME };
}
