// The Change tab, where a game is changed with no code typed. Python writes the text for it.

import { html, put } from "../../../browser/static/dom.js";
import { Browser } from "./browser.js";
import { Builder } from "./builder.js";
import { messageOf } from "./fields.js";
import { keyOf } from "./focus.js";
import { sheet } from "./sheet.js";

/** @param {HTMLElement} element @param {MenuHost} studio */
export function mountMenus(element, studio) {
  const tab = new Tab(element, studio);
  studio.onChecked(() => tab.refresh());
}

/** @implements {MenuTab} */
class Tab {
  /** @param {HTMLElement} element @param {MenuHost} studio */
  constructor(element, studio) {
    this.element = element;
    this.studio = studio;
    this.file = "";
    /** @type {MenuContents | null} */
    this.contents = null;
    this.browser = new Browser(this);
    /** What lies over the browser, and where the user was in that. @type {MenuPage | null} */
    this.page = null;
    this.left = { scroll: 0, key: "" };
    this.isRefreshing = false;
    this.isStale = false;
    this.mistake = html("p", { class: "mistake", role: "status", hidden: true }, "The text has a mistake. Mend it or undo it, and you can go on from here.");
    this.body = html("div", {}, html("p", { class: "waiting" }, "Opening the box…"));
    put(element, html("div", { class: "menus", keydown: (event) => this.press(event) }, this.mistake, this.body));
  }

  /** Checks that come while one is being answered are answered together. */
  async refresh() {
    this.isStale = true;
    if (this.isRefreshing) return;
    this.isRefreshing = true;
    while (this.isStale) {
      this.isStale = false;
      try {
        await this.take(await this.studio.ask("contents"));
      } catch (error) {
        // A question that newer text has overtaken is asked again, so its failure is no news.
        if (!this.isStale) this.studio.notify(messageOf(error));
      }
    }
    this.isRefreshing = false;
  }

  /** @param {{file: string, contents: MenuContents | null}} answer */
  async take({ file, contents }) {
    if (file !== this.file) {
      Object.assign(this, { file, contents: null, page: null, browser: new Browser(this) });
      put(this.body, this.browser.element);
    }
    this.mistake.hidden = Boolean(contents);
    this.body.classList.toggle("outdated", !contents);
    this.body.hidden = !(contents ?? this.contents);
    if (!contents) return;
    const isFirst = !this.contents;
    this.contents = contents;
    await (this.page ?? this.browser).update(contents);
    if (isFirst) await this.resume(contents);
  }

  get draftKey() {
    return `rulecore draft ${location.pathname} ${this.contents?.game} ${this.file}`;
  }

  /** @param {MenuDraft} [draft] */
  keep(draft) {
    try {
      if (draft) sessionStorage.setItem(this.draftKey, JSON.stringify(draft));
      else sessionStorage.removeItem(this.draftKey);
    } catch {
      // Storage can be off or full, and building works without it.
    }
  }

  /** Opens what was half built when the page was last left. @param {MenuContents} contents */
  async resume({ sections }) {
    try {
      /** @type {MenuDraft | null} */
      const earlier = JSON.parse(sessionStorage.getItem(this.draftKey) ?? "null");
      if (!earlier) return;
      const section = earlier.owner ? sections.find((each) => each.id === earlier.owner) : undefined;
      const after = section?.things.find((each) => each.id === earlier.after);
      await this.open(new Builder(this, await this.studio.ask("form", { owner: earlier.owner }), section, { after, earlier }));
    } catch {
      // Its deck or type has gone from the text, or storage is off.
      this.keep();
    }
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    if (event.key === "Escape" && this.page && !this.page.keepsWork) this.close();
  }

  /** @param {MenuPage} page */
  async open(page) {
    if (!this.page) this.left = { scroll: this.element.scrollTop, key: keyOf(document.activeElement) ?? "" };
    this.page?.element.remove();
    this.page = page;
    this.browser.element.hidden = true;
    this.body.append(page.element);
    this.element.scrollTop = 0;
    /** @type {HTMLElement | null} */ (page.element.querySelector("[data-key=trigger].empty") ?? page.element.querySelector("h2"))?.focus({ preventScroll: true });
    try {
      if (this.contents) await page.update(this.contents);
    } catch (error) {
      this.studio.notify(messageOf(error));
    }
  }

  /** @param {string} id */
  openThing(id) {
    for (const section of this.contents?.sections ?? []) {
      const thing = section.sort !== "rules" && section.things.find((each) => each.id === id);
      if (thing) this.open(sheet(this, section, thing));
    }
  }

  /** @param {MenuSection} [section] @param {MenuThing} [after] */
  async build(section, after) {
    try {
      await this.open(new Builder(this, await this.studio.ask("form", { owner: section?.id, after: after?.id }), section, { after }));
    } catch (error) {
      this.studio.notify(messageOf(error));
    }
  }

  /** @param {MenuOrigin} origin @param {Spot | null} [place] @param {MenuSection} [section] */
  async reopen(origin, place, section) {
    try {
      const earlier = await this.studio.ask("reopen", { origin });
      await this.open(new Builder(this, await this.studio.ask("form", { owner: section?.id }), section, { earlier }));
    } catch (error) {
      this.studio.notify(messageOf(error));
      if (place) await this.studio.reveal(place);
    }
  }

  /** @param {string} [section] */
  close(section) {
    const { browser, contents, left } = this;
    if (!this.page) return;
    this.page.element.remove();
    this.page = null;
    this.keep();
    browser.element.hidden = false;
    if (contents) browser.update(contents);
    if (section !== undefined) browser.show(section);
    const earlier = left.key && browser.element.querySelector(left.key);
    /** @type {HTMLElement | null} */ (earlier || browser.nav.querySelector("[aria-pressed=true]"))?.focus({ preventScroll: true });
    this.element.scrollTop = section === undefined ? left.scroll : 0;
  }
}
