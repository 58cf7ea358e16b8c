// Fits words into a space on the board.

import { svg } from "./dom.js";

const LONGEST_LABEL = 80;

const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));

/** How wide bold text is, in multiples of its size. @param {string} text */
function measure(text) {
  ruler.font = `700 100px ${getComputedStyle(document.body).fontFamily}`;
  return ruler.measureText(text).width / 100;
}

/** @param {string[]} words @param {number} width */
function wrap(words, width) {
  /** @type {string[]} */
  const lines = [];
  for (const word of words) {
    if (lines.length && measure(`${lines.at(-1)} ${word}`) <= width) lines.push(`${lines.pop()} ${word}`);
    else lines.push(word);
  }
  return lines;
}

/**
 * Centres text on at most `most` lines, shrinking it somewhat, and then cutting it, until it fits.
 * @param {string} text @param {Point} centre
 * @param {{width: number, size: number, least: number, most: number, className: string}} room `least` is the smallest size allowed.
 */
export function label(text, { x, y }, { width, size: largest, least, most, className }) {
  const words = text.slice(0, LONGEST_LABEL).split(/\s+/);
  let size = Math.max(largest, least);
  /** @param {string[]} lines */
  const fits = (lines) => lines.length <= most && lines.every((line) => measure(line) * size <= width);
  while (size > largest * 0.7 && size * 0.96 >= least && !fits(wrap(words, width / size))) size *= 0.96;
  const wrapped = wrap(words, width / size);
  const lines = [...wrapped.slice(0, most - 1), wrapped.slice(most - 1).join(" ")].filter(Boolean).map((line) => {
    let cut = line;
    while (cut.length > 2 && !fits([cut])) cut = `${[...cut].slice(0, -2).join("")}…`;
    return cut;
  });
  return lines.map((line, index) => svg("text",
    { class: className, x, y: y + (index - (lines.length - 1) / 2) * size * 1.06, "font-size": size.toFixed(1) }, line));
}
