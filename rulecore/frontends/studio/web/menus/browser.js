// The game laid out to browse: its settings, board, cards, other entries and rules.

import { html, put, redraw, targetOf } from "../../../browser/static/dom.js";
import { button } from "../widgets.js";
import { Fields } from "./fields.js";
import { keepingFocus } from "./focus.js";
import { matches, pick } from "./picker.js";
import { remove } from "./removing.js";
import { aNoun, badge, boardIn, face } from "./things.js";

// No type or deck can have these ids.
const SETTINGS = ":settings";
const CHANGES = ":changes";
const MOST_PARTS = 8;
const MOST_DRAWN = 300;

/** @param {MenuField} setting */
const isChanged = (setting) => setting.was !== null || setting.can_put_back;

/** @implements {MenuPage} */
export class Browser {
  /** @param {MenuTab} tab */
  constructor(tab) {
    const { studio } = tab;
    this.tab = tab;
    /** @type {MenuContents | null} */
    this.contents = null;
    /** @type {string | null} */
    this.shown = null;
    this.heading = new Fields("heading", { change: (field, value) => studio.rewrite("describe", { field, value }) });
    this.settings = new Fields("settings", {
      change: (name, value) => studio.rewrite("change", { name, value }),
      putBack: (name) => studio.rewrite("put_back", { name }),
    });
    this.search = html("input", { type: "text", class: "search", placeholder: "Search the game…", "aria-label": "Search the game", autocomplete: "off", input: () => this.draw() });
    this.makers = html("span", { class: "together" });
    this.warnings = html("div", { class: "cautions" });
    this.nav = html("nav", { "aria-label": "Parts of the game" });
    this.about = html("p", { class: "muted about" });
    // A Board shows its own element whenever it draws, so that lies inside the one that is hidden.
    const drawing = html("div", { class: "board" });
    /** A small board has no room for names. @param {Event} event */
    const name = (event) => put(this.about, targetOf(event).closest(".square")?.getAttribute("aria-label") ?? this.invitation);
    this.invitation = "";
    this.board = html("div", { pointerover: name, pointerleave: name, focusin: name }, drawing);
    this.drawBoard = boardIn(drawing, (id) => tab.openThing(id));
    /** @type {MenuContents | null} */
    this.boardOf = null;
    this.things = html("div", { class: "groups" });
    this.element = html("div", { class: "browser" },
      this.heading.element, html("div", { class: "toolbar" }, this.makers, this.search), this.warnings,
      this.nav, this.about, this.settings.element, this.board, this.things);
  }

  /** @param {MenuContents} contents */
  update(contents) {
    this.contents = contents;
    this.heading.update(contents.heading);
    const [title, text] = this.heading.element.querySelectorAll("input, textarea");
    title.setAttribute("placeholder", "Name your house rule");
    text.setAttribute("placeholder", `Say in a line what it does to ${contents.game}`);
    const decks = contents.sections.filter((each) => each.sort === "deck");
    redraw(this.makers, decks.map((each) => [each.id, each.title]), () => [
      button("+ New rule", () => this.tab.build(), { class: "primary", "data-key": "new rule" }),
      decks.length > 0 && button("+ New card", (event) => this.newCard(/** @type {HTMLElement} */ (event.currentTarget)), { "data-key": "new card" }),
    ]);
    redraw(this.warnings, [contents.warnings, contents.stale], () => [
      contents.stale.map(({ origin, name, words }) => html("p", {}, html("b", {}, "Out of date: "), `“${name}” states a number that it no longer has. It should say “${words}” `,
        button("Update the words", () => this.tab.studio.rewrite("reword", { origin }), { class: "small" }))),
      contents.warnings.slice(0, 3).map((each) => html("p", {}, html("b", {}, "Worth a look: "), each)),
    ]);
    return this.draw();
  }

  /** @param {HTMLElement} anchor */
  async newCard(anchor) {
    const decks = this.contents?.sections.filter((each) => each.sort === "deck") ?? [];
    const choices = decks.map(({ id, title, about }) => ({ id, words: title, hint: about }));
    const id = decks.length > 1 ? await pick(anchor, "In which deck?", choices) : decks[0].id;
    if (id) await this.tab.build(decks.find((each) => each.id === id));
  }

  /** @param {string} id */
  show(id) {
    this.shown = id;
    this.search.value = "";
    this.draw();
  }

  async draw() {
    const { contents } = this;
    if (!contents) return;
    const query = this.search.value.trim();
    const parts = partsOf(contents);
    if (!parts.some((each) => each.id === this.shown)) this.shown = parts[0].id;
    const shown = query ? null : this.shown;
    const section = contents.sections.find((each) => each.id === shown);
    this.drawNav(parts, shown);

    const settings = contents.settings.filter((each) => (query ? matches(query, each.label) : shown === SETTINGS || (shown === CHANGES && isChanged(each))));
    /** @param {MenuThing} thing */
    const isWanted = (thing) => (query ? matches(query, `${thing.name} ${thing.id}`) : thing.mark);
    const hasBoard = Boolean(section?.is_board);
    // On the board, only what has been removed from it needs listing.
    const groups = section
      ? [{ ...section, things: section.things.filter((each) => !hasBoard || each.mark === "removed") }]
      : contents.sections.map((each) => ({ ...each, things: each.things.filter(isWanted) })).filter((each) => each.things.length && shown !== SETTINGS);
    const isEmpty = !settings.length && !groups.length;
    const nothing = query ? `Nothing is called “${query}”.` : "The settings, things and rules that you change are gathered here.";
    this.invitation = isEmpty ? nothing : aboutOf(section);
    put(this.about, this.invitation);
    this.settings.update(settings);
    this.board.hidden = !hasBoard;
    keepingFocus(this.things, () => redraw(this.things, [groups, shown], () => groups.map((each) => this.group(each, Boolean(section)))));
    if (section && hasBoard) await this.showBoard(contents, section);
  }

  /** @param {MenuContents} contents @param {MenuSection} section */
  async showBoard(contents, section) {
    if (this.boardOf === contents) return;
    const layout = await this.tab.studio.ask("board").catch(() => null);
    if (!layout || this.contents !== contents || this.shown !== section.id || this.search.value.trim()) return;
    this.boardOf = layout.displays.length ? contents : null;
    keepingFocus(this.board, () => this.drawBoard(layout, section.things));
    this.board.hidden = !layout.displays.length;
    if (this.board.hidden) redraw(this.things, section, () => this.group(section, true));
  }

  /** @param {ReturnType<typeof partsOf>} parts @param {string | null} shown */
  drawNav(parts, shown) {
    const tucked = parts.filter((each) => each.isMinor && each.id !== shown);
    const listed = parts.length > MOST_PARTS && tucked.length > 1 ? parts.filter((each) => !tucked.includes(each)) : parts;
    /** @param {MouseEvent} event */
    const more = async (event) => {
      const id = await pick(/** @type {HTMLElement} */ (event.currentTarget), "More of the game", tucked.map((each) => ({ id: each.id, words: each.title })));
      if (id) this.show(id);
    };
    keepingFocus(this.nav, () => redraw(this.nav, [parts, shown], () => [
      listed.map(({ id, title, changes }) => html("button", { type: "button", "data-key": `part ${id}`, "aria-pressed": String(id === shown), click: () => this.show(id) },
        title, changes > 0 && html("span", { class: "count", "aria-label": `${changes} changed` }, changes))),
      listed !== parts && button("More…", more, { "data-key": "more", "aria-haspopup": "dialog" }),
    ]));
  }

  /** @param {MenuSection} section @param {boolean} isWhole */
  group(section, isWhole) {
    const isRules = section.sort === "rules";
    const maker = isWhole && !section.is_board && html("li", {}, html("button", {
      type: "button", class: "maker", "data-key": `new ${section.id}`, click: () => this.tab.build(isRules ? undefined : section),
    }, html("b", { "aria-hidden": "true" }, "+"), `New ${section.noun}`));
    const things = section.things.slice(0, MOST_DRAWN);
    return html("section", { class: (isWhole || isRules) && "wide" }, !isWhole && html("h3", {}, section.title),
      html("ul", { class: isRules ? "rule-list" : "cards" }, maker, things.map((thing) => (isRules ? this.rule(thing) : this.piece(thing)))),
      things.length < section.things.length && html("p", { class: "muted" }, `These are the first ${MOST_DRAWN}. Search for the others by name.`));
  }

  /** @param {MenuThing} thing */
  putBack(thing) {
    return button("↩ Put back", () => this.tab.studio.rewrite("put_back", { name: thing.id }), { class: "small", "data-key": thing.id, "aria-label": `Put back: ${thing.name}` });
  }

  /** @param {MenuThing} thing */
  piece(thing) {
    if (thing.mark === "removed") return html("li", { class: "gone" }, face(thing), this.putBack(thing));
    return html("li", {}, html("button", { type: "button", class: "piece", "data-key": thing.id, click: () => this.tab.openThing(thing.id) }, face(thing)));
  }

  /** @param {MenuThing} thing */
  rule(thing) {
    const { studio } = this.tab;
    const { place, mark, origin } = thing;
    const notice = html("div", { class: "notice", role: "alert" });
    return html("li", { class: mark },
      html("div", {}, html("b", {}, thing.name), " ", badge(mark), thing.text && html("p", { class: "muted" }, thing.text)),
      html("span", { class: "together" }, mark === "removed" ? this.putBack(thing) : [
        place && button("See its text", () => studio.reveal(place), { class: "link" }),
        origin && button("Change", () => this.tab.reopen(origin, place), { class: "small", "data-key": `change ${thing.id}`, "aria-label": `Change: ${thing.name}` }),
        !thing.is_fixed && button("Remove", () => remove(studio, thing, notice), { class: "small", "data-key": thing.id, "aria-label": `Remove: ${thing.name}` }),
      ]), notice);
  }
}

/** @param {MenuContents} contents */
function partsOf({ sections, settings, is_variant: isVariant }) {
  const parts = sections.map(({ id, title, is_board: isBoard, is_minor: isMinor, things }) =>
    ({ id, title: isBoard ? "Board" : title, isBoard, isMinor: isMinor && !isBoard, changes: things.filter((each) => each.mark).length }));
  const plain = { isBoard: false, isMinor: false };
  const numbers = { id: SETTINGS, title: "Settings", changes: settings.filter(isChanged).length, ...plain };
  const changes = [numbers, ...parts].reduce((sum, each) => sum + each.changes, 0);
  return [
    ...parts.filter((each) => each.isBoard), ...(settings.length ? [numbers] : []),
    ...parts.filter((each) => !each.isBoard && !each.isMinor), ...parts.filter((each) => each.isMinor),
    ...(isVariant ? [{ id: CHANGES, title: "Your changes", changes, ...plain }] : []),
  ];
}

/** @param {MenuSection} [section] */
function aboutOf(section) {
  if (!section) return "";
  if (section.sort === "rules") return "A rule says: when this happens, if that is so, do this.";
  if (section.is_board) return `Pick ${aNoun(section)} to change it, or to add one after it.`;
  const count = section.things.reduce((sum, each) => sum + (each.mark === "removed" ? 0 : each.copies ?? 0), 0);
  return `${section.sort === "deck" ? `${count.toLocaleString("en")} in the deck. ` : ""}Pick ${aNoun(section)} to change it.`;
}
