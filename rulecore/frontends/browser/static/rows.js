// Draws the rows and grids in the middle of the table.

import { capitalised, html, redraw, tinted } from "./dom.js";
import { itemType } from "./model.js";
import { card, icon, pieces, token } from "./pieces.js";
import { withTip } from "./tip.js";

/** @param {Model} model @param {Reading} reading */
function mark(model, reading) {
  if (itemType(reading.type) === "player") return [reading.value].flat(Infinity).map(token);
  return pieces(model, reading) ?? html("b", { class: "mark" }, reading.value === true ? reading.label : model.named(reading.text));
}

/** @param {Model} model @param {string} id @param {boolean} isGrid */
function entryCell(model, id, isGrid) {
  const entry = model.rules.entry(id);
  const option = model.optionFor("entry", id);
  const element = html("div", { class: isGrid ? "cell" : "place", role: option && "button", ...tinted(entry.tint), ...model.choosing(option) },
    html("span", { class: "cell-name" }, icon(entry), capitalised(entry.name)),
    html("span", { class: "cell-marks" }, model.marks(id).map((each) => mark(model, each)), model.pawnsOn(id).map(token)));
  return isGrid && !entry.text ? element : withTip(element, (now) => now.describe(entry));
}

/** @param {Model} model @param {string} id @param {"strip" | "tile"} size */
function zoneCell(model, id, size) {
  const zone = model.zone(id);
  const option = model.optionFor("zone", id) ?? (zone.owner?.kind === "entry" ? model.optionFor("entry", zone.owner.id) : null);
  const isPile = isPileCell(model, id);
  const cards = model.cardsIn(zone).slice(isPile ? -1 : 0).map((each) => card(model, each, isPile ? "tile" : size));
  return html("div", { class: `slot of-${isPile ? "tile" : size}s`, role: option ? "button" : "group", "aria-label": zone.label, ...model.choosing(option) },
    cards, isPile && html("span", { class: "count" }, zone.cards.length));
}

/** @param {Model} model @param {string} id */
const isPileCell = (model, id) => model.zone(id).cards.length > 1 && model.isPiled(model.zone(id));

/** Remembered so that a row keeps its height as its zones empty. @type {Map<number, number>} */
const depths = new Map();

/** @param {Model} model @param {Row} row @param {number} number */
function cells(model, row, number) {
  if (!Array.isArray(row.cells)) {
    if (isPileCell(model, row.cells)) return [zoneCell(model, row.cells, "tile")];
    return model.cardsIn(model.zone(row.cells)).map((each) => html("div", { class: "slot of-tiles" }, card(model, each, "tile")));
  }
  const spread = row.type === "zone" ? row.cells.filter((id) => id && !isPileCell(model, id)) : [];
  const depth = Math.max(depths.get(number) ?? 1, ...spread.map((id) => model.zone(id).cards.length));
  depths.set(number, depth);
  return row.cells.map((value) => {
    if (value === null) return html("div");
    if (row.type === "zone") return zoneCell(model, value, depth > 1 ? "strip" : "tile");
    if (row.type === "card") return html("div", { class: "slot of-tiles" }, card(model, { card: value }, "tile"));
    if (model.rules.isEntry(row.type)) return entryCell(model, value, !row.label);
    return html("div", { class: "cell" }, pieces(model, { type: row.type, value }) ?? html("b", { class: "mark" }, typeof value === "object" ? Object.values(value).join(", ") : model.named(String(value))));
  });
}

/** @param {HTMLElement} element @param {Model} model */
export function drawRows(element, model) {
  const { rows, view, scene } = model;
  element.hidden = !rows.length;
  element.style.setProperty("--lines", String(rows.length));
  redraw(element, [rows, view.zones, scene.peeked, model.role("mark", "pawn"), scene.ticket, scene.picks], () => {
    const lines = rows.map((row, number) => cells(model, row, number));
    const isGrid = rows.every((row) => !row.label);
    const heights = rows.map((row, number) => (row.label && model.rules.isEntry(row.type) ? 1 : Math.max(2, depths.get(number) ?? 1)));
    return html("div", {
      class: isGrid ? "rows grid" : "rows",
      "--columns": Math.max(1, ...lines.map((line) => line.length)),
      "--heights": heights.map((height) => `minmax(0, ${height}fr)`).join(" "),
    }, rows.map((row, number) => html("div", { class: "line", role: "group", "aria-label": row.label || null, "--depth": depths.get(number) },
      !isGrid && html("span", { class: "label" }, row.label), lines[number])));
  });
}
