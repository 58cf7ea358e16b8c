// Holds the table's page in a frame, scaled to keep its wide layout beside the editor.

import { html } from "../../browser/static/dom.js";
import { given } from "./widgets.js";

// The least room in which the table's three columns are comfortable.
const ROOM = { width: 1120, height: 700 };
// Below this scale its words are too small to read, and its layout for phones is better.
const LEAST_SCALE = 0.66;

export class TableFrame {
  /** @type {Listener | null} */
  #listener = null;
  /** @type {[string, unknown][]} */
  #waiting = [];
  #frame = html("iframe", { title: "The table" });
  #isInStudio = false;

  /** @param {HTMLElement} parent @param {Omit<FrameOwner, "listen">} owner */
  constructor(parent, owner) {
    /** @param {Listener} listener */
    const listen = (listener) => {
      this.#listener = listener;
      this.isInStudio = this.#isInStudio;
      for (const [event, data] of this.#waiting.splice(0)) listener.hear(event, data);
    };
    parent.append(Object.assign(this.#frame, { owner: { ...owner, listen }, srcdoc: given("frame") }));
    new ResizeObserver(([{ contentRect: { width, height } }]) => {
      const fit = Math.min(1, width / ROOM.width, Math.max(LEAST_SCALE, height / ROOM.height));
      if (width) this.#frame.style.setProperty("--scale", String(this.#isInStudio && fit >= LEAST_SCALE ? fit : 1));
    }).observe(parent);
  }

  /** @param {boolean} isInStudio */
  set isInStudio(isInStudio) {
    this.#isInStudio = isInStudio;
    this.#frame.contentDocument?.body?.classList.toggle("in-studio", isInStudio);
  }

  /** @param {string} event @param {unknown} data */
  tell(event, data) {
    if (this.#listener) this.#listener.hear(event, data);
    else this.#waiting.push([event, data]);
  }

  focus() {
    this.#frame.contentWindow?.focus();
  }
}
