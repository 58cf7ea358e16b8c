// One card or entry, opened to change.

import { capitalised, html, put, redraw } from "../../../browser/static/dom.js";
import { shortIcon } from "../../../browser/static/pieces.js";
import { button } from "../widgets.js";
import { Fields } from "./fields.js";
import { keepingFocus } from "./focus.js";
import { remove } from "./removing.js";
import { aNoun, face } from "./things.js";

export const LOOKS = ["name", "text", "icon", "tint"];

/** What decides play comes before how it looks. @param {MenuField[]} fields */
export const playFirst = (fields) => fields.toSorted((one, other) => Number(LOOKS.includes(one.name)) - Number(LOOKS.includes(other.name)));

/** @param {MenuTab} tab @param {string} title */
export const pageHeading = (tab, title) => html("header", {},
  button("← Back", () => tab.close(), { class: "small", "aria-keyshortcuts": "Escape" }), html("h2", { tabindex: -1 }, title));

/** @param {MenuTab} tab @param {MenuSection} section @param {MenuThing} opened @returns {MenuPage} */
export function sheet(tab, section, opened) {
  const { studio } = tab;
  const name = opened.id;
  const fields = new Fields("form", {
    change: (field, value) => studio.rewrite("change", { name, field, value }),
    putBack: (field) => studio.rewrite("put_back", { name, field }),
  });
  const heading = pageHeading(tab, capitalised(opened.name));
  const picture = html("div", { class: "picture" }, face(opened));
  const actions = html("div", { class: "sheet-actions" });
  const related = html("p", { class: "together related" });
  const notice = html("div", { class: "notice", role: "alert" });
  const element = html("div", { class: "page" }, heading,
    html("div", { class: "beside" }, html("aside", {}, picture, actions), html("div", {}, notice, related, fields.element)));

  /** @param {MenuContents} contents */
  async function update(contents) {
    const things = contents.sections.flatMap((each) => (each.sort === "rules" ? [] : each.things)).filter((each) => each.mark !== "removed");
    const thing = things.find((each) => each.id === name);
    if (!thing) return tab.close();
    /** @type {MenuDetails} */
    const details = await studio.ask("details", { name });
    const { place, can_put_back: canPutBack, can_remove: canRemove, can_reopen: canReopen } = details;
    // A shop's price is its item's, so what a thing is made of is one press away.
    const parts = details.fields.flatMap(({ label, control, value }) =>
      things.filter((each) => each.icon && control.kind === "choice" && value === each.id).map((each) => ({ ...each, label })));
    put(/** @type {Element} */ (heading.lastElementChild), capitalised(thing.name));
    redraw(picture, thing, () => face(thing));
    fields.update(playFirst(details.fields));
    keepingFocus(actions, () => redraw(actions, [place, canPutBack, canRemove, canReopen], () => [
      canReopen && button("Change what it does", () => tab.reopen({ name }, place, section), { "data-key": "reopen" }),
      section.sort === "type" && button(`+ Add ${aNoun(section)} after it`, () => tab.build(section, thing), { "data-key": "add" }),
      canPutBack && button("↩ Put it all back", () => studio.rewrite("put_back", { name }), { "data-key": "put back" }),
      canRemove && button("Remove it", () => remove(studio, thing, notice, () => tab.close()), { "data-key": "remove" }),
      place && button("See its text", () => studio.reveal(place), { class: "link", "data-key": "text" }),
    ]));
    keepingFocus(related, () => redraw(related, parts, () => parts.map((part) =>
      button(`Open its ${part.label.toLowerCase()}: ${shortIcon(part)} ${part.name} →`, () => tab.openThing(part.id), { class: "small", "data-key": part.id }))));
  }

  return { element, update };
}
