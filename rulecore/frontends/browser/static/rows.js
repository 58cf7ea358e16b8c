// Draws the rows and grids in the middle of the table.

import { capitalised, html, redraw, tinted } from "./dom.js";
import { itemType } from "./model.js";
import { card, icon, pieces, token } from "./pieces.js";
import { withTip } from "./tip.js";

function mark(model, reading) {
  if (itemType(reading.type) === "player") return [reading.value].flat(Infinity).map(token);
  return pieces(model, reading) ?? html("b", { class: "mark" }, reading.value === true ? reading.label : model.named(reading.text));
}

function entryCell(model, id, isGrid) {
  const entry = model.rules.entries.get(id);
  const marks = model.marks(id);
  const element = html("div", { class: isGrid ? "cell" : "place", ...tinted(entry.tint), ...model.choosing(model.entryOption(id)) },
    html("span", { class: "cell-name" }, icon(entry), capitalised(entry.name)),
    html("span", { class: "cell-marks" }, marks.map((each) => mark(model, each)), model.pawnsOn(id).map(token)));
  const lines = [entry.text, ...marks.map((each) => `${each.label}: ${model.named(each.text)}`)];
  return isGrid && !entry.text ? element : withTip(element, () => [entry.name, ...lines]);
}

function zoneCell(model, id, size) {
  const zone = model.zones.get(id);
  const option = model.optionFor("zone", "id", id) ?? (zone.owner?.kind === "entry" ? model.entryOption(zone.owner.id) : null);
  const cards = model.cardsIn(zone).map((each) => card(model, each, size));
  return html("div", { class: `slot of-${size}s`, role: "group", "aria-label": zone.label, ...model.choosing(option) }, cards);
}

// Remembered so that a row keeps its height as its zones empty.
const depths = new Map();

function cells(model, row, number) {
  if (!Array.isArray(row.cells)) {
    return model.cardsIn(model.zones.get(row.cells)).map((each) => html("div", { class: "slot of-tiles" }, card(model, each, "tile")));
  }
  const lengths = row.type === "zone" ? row.cells.map((id) => model.zones.get(id)?.cards.length ?? 0) : [];
  depths.set(number, Math.max(depths.get(number) ?? 1, ...lengths));
  return row.cells.map((value) => {
    if (value === null) return html("div");
    if (row.type === "zone") return zoneCell(model, value, depths.get(number) > 1 ? "strip" : "tile");
    if (row.type === "card") return html("div", { class: "slot of-tiles" }, card(model, { card: value }, "tile"));
    if (model.rules.isEntry(row.type)) return entryCell(model, value, !row.label);
    return html("div", { class: "cell" }, pieces(model, { type: row.type, value }) ?? html("b", { class: "mark" }, typeof value === "object" ? Object.values(value).join(", ") : String(value)));
  });
}

export function drawRows(element, model) {
  const { rows, view, scene } = model;
  element.hidden = !rows.length;
  redraw(element, [rows, view.zones, scene.peeked, model.role("mark", "pawn"), scene.ticket], () => {
    const lines = rows.map((row, number) => cells(model, row, number));
    const isGrid = rows.every((row) => !row.label);
    const height = (row, number) => (row.label && model.rules.isEntry(row.type) ? 0.5 : Math.max(1, (depths.get(number) ?? 1) * 0.5));
    return html("div", {
      class: isGrid ? "rows grid" : "rows",
      "--columns": Math.max(1, ...lines.map((line) => line.length)),
      "--lines": rows.length,
      "--heights": rows.map((row, number) => `minmax(0, ${height(row, number) * 2}fr)`).join(" "),
    }, rows.map((row, number) => html("div", { class: "line", role: "group", "aria-label": row.label || null, "--depth": depths.get(number) },
      !isGrid && html("span", { class: "label" }, row.label), lines[number])));
  });
}
