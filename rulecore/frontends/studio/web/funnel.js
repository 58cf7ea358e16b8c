// Draws how a difference and its 95% interval have moved as the games came in.

import { svg } from "../../browser/static/dom.js";

const [WIDTH, HEIGHT] = [300, 96];
// The first intervals are so wide that they would flatten the rest, so they run off the chart.
const SETTLED_SHARE = 0.15;

/** @param {Estimate[]} history @param {number} wanted The games that the whole width stands for. @param {string} label */
export function funnel(history, wanted, label) {
  const last = history.at(-1);
  if (!last) return svg("svg", { class: "funnel", viewBox: `0 0 ${WIDTH} ${HEIGHT}` });
  const settled = history.filter(({ games }) => games >= last.games * SETTLED_SHARE);
  const [top, bottom] = [Math.max(0, ...settled.map(({ high }) => high)), Math.min(0, ...settled.map(({ low }) => low))];
  const span = top - bottom || 1;
  /** @param {number} value */
  const y = (value) => (top === bottom ? HEIGHT / 2 : 8 + ((top - value) / span) * (HEIGHT - 16));
  /** @param {number} games */
  const x = (games) => (games / wanted) * (WIDTH - 8);
  /** @param {"low" | "value" | "high"} key */
  const points = (key) => history.map((each) => `${x(each.games).toFixed(1)},${y(each[key]).toFixed(1)}`);
  return svg("svg", { class: "funnel", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": label },
    svg("polygon", { points: [...points("high"), ...points("low").reverse()].join(" ") }),
    svg("line", { class: "zero", x1: 0, x2: WIDTH, y1: y(0), y2: y(0) }),
    svg("polyline", { points: points("value").join(" ") }),
    svg("line", { class: "interval", x1: x(last.games), x2: x(last.games), y1: y(last.low), y2: y(last.high) }),
    svg("circle", { cx: x(last.games), cy: y(last.value), r: 3.5 }));
}
