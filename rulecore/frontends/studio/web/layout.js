// Which screen and tab are in sight, and the divider between the editor and the tabs.

import { byId, targetOf } from "../../browser/static/dom.js";

const TABS = ["text", "change", "play", "check", "compare"];
const NARROW = matchMedia("(max-width: 900px)");

/** Fires `change`. On a narrow screen the editor is a tab too, called `text`. */
export class Layout extends EventTarget {
  /** @type {"home" | "studio" | "table"} */
  screen = "home";
  tab = "change";
  #storage;

  /** @param {import("./storage.js").LocalStore} storage */
  constructor(storage) {
    super();
    this.#storage = storage;
    this.tab = storage.get("tab") ?? this.tab;
    for (const tab of TABS) byId(`tab-${tab}`).addEventListener("click", () => this.show(tab));
    byId("tabs").addEventListener("keydown", (event) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      const tabs = TABS.slice(NARROW.matches ? 0 : 1);
      if (!step || !targetOf(event).role) return;
      this.show(tabs.at((tabs.indexOf(this.tab) + step) % tabs.length) ?? this.tab);
      byId(`tab-${this.tab}`).focus();
    });
    NARROW.addEventListener("change", () => this.show(this.screen));
    this.#watchDivider();
  }

  /** @param {string} tab */
  isShown(tab) {
    return this.screen === "table" ? tab === "play" : this.screen === "studio" && tab === this.tab;
  }

  /** @param {string} what A screen, or one of the studio's tabs. */
  show(what) {
    const isEditorBeside = !NARROW.matches;
    if (what === "home" || what === "studio" || what === "table") this.screen = what;
    else [this.screen, this.tab] = ["studio", what === "text" && isEditorBeside ? this.tab : what];
    if (this.screen === "table") this.tab = "play";
    if (this.tab === "text" && isEditorBeside) this.tab = "change";
    this.#storage.set("tab", this.tab);
    Object.assign(document.body.dataset, { screen: this.screen, tab: this.tab });
    byId("home").hidden = this.screen !== "home";
    byId("studio").hidden = this.screen === "home";
    for (const tab of TABS) {
      Object.assign(byId(`tab-${tab}`), { ariaSelected: String(tab === this.tab), tabIndex: tab === this.tab ? 0 : -1 });
      if (tab !== "text") byId(tab).hidden = tab !== this.tab;
    }
    this.dispatchEvent(new Event("change"));
  }

  /** The tab that Alt and a digit ask for. @param {KeyboardEvent} event */
  tabFor(event) {
    return event.altKey && !event.ctrlKey && this.screen === "studio" && /^Digit[0-4]$/.test(event.code) ? TABS[Number(event.code.at(-1))] : null;
  }

  #watchDivider() {
    const divider = byId("divider");
    /** @param {number} percent */
    const place = (percent) => {
      divider.ariaValueNow = String(Math.round(Math.max(20, Math.min(70, percent))));
      byId("studio").style.setProperty("--split", `${divider.ariaValueNow}%`);
      this.#storage.set("split", Number(divider.ariaValueNow));
    };
    place(this.#storage.get("split") ?? 36);
    divider.addEventListener("pointerdown", (event) => divider.setPointerCapture(event.pointerId));
    divider.addEventListener("pointermove", (event) => divider.hasPointerCapture(event.pointerId) && place((100 * event.clientX) / innerWidth));
    divider.addEventListener("keydown", (event) => place(Number(divider.ariaValueNow) + ({ ArrowLeft: -2, ArrowRight: 2 }[event.key] ?? 0)));
  }
}
