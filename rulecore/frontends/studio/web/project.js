// The ruleset that is open, and what is known of it. Every part of the page draws from this.

import { Engine } from "./engine.js";

const TYPING_MILLISECONDS = 60;

/**
 * Fires `open` for another ruleset, `edit` at each change, `checked` when `report` is that of the
 * current texts, and `found` when `problems` has changed.
 */
export class Project extends EventTarget {
  entry = "";
  /** @type {string | null} */
  language = null;
  /** Counts the changes, so that an answer about older texts can be told. */
  revision = 0;
  /** @type {CheckReport | null} */
  report = null;
  /** The last heading that could be read. @type {Cover | null} */
  heading = null;
  /** What playing has found wrong, by who found it. @type {Map<string, Finding[]>} */
  #findings = new Map();
  #checked = -1;
  #isChecking = false;
  #isEditing = false;
  /** @type {number | undefined} */
  #timer;

  /** @param {Host} host @param {import("./files.js").Files} files */
  constructor(host, files) {
    super();
    this.host = host;
    this.files = files;
    this.analyst = new Engine(host.worker(false), () => this.snapshot());
    files.addEventListener("change", () => this.#changed());
  }

  /** @returns {Snapshot} */
  snapshot() {
    const isOffered = this.heading?.languages.includes(this.language ?? "") ?? true;
    return { entry: this.entry, language: isOffered ? this.language : null, files: this.files.texts };
  }

  /** @param {string} entry @param {Cover | null} heading @param {string | null} [language] Until another is chosen. */
  open(entry, heading, language) {
    [this.entry, this.heading, this.report] = [entry, heading, null];
    this.language = this.host.storage.get(`language/${entry}`) ?? language ?? null;
    this.#findings.clear();
    this.dispatchEvent(new Event("open"));
    this.#changed();
  }

  /** @param {string} language Empty for the rules' own. */
  speak(language) {
    this.host.storage.set(`language/${this.entry}`, (this.language = language));
    this.#changed();
  }

  /** Nothing is checked before this, so that someone who only plays needs one worker. */
  beginEditing() {
    this.#isEditing = true;
    this.#check();
  }

  get isCurrent() {
    return this.#checked === this.revision;
  }

  get isSound() {
    return this.isCurrent && Boolean(this.report?.is_sound);
  }

  get problems() {
    return [...this.report?.problems ?? [], ...[...this.#findings.values()].flat()];
  }

  /** @param {string} finder @param {Finding[]} findings */
  note(finder, findings) {
    this.#findings.set(finder, findings);
    this.dispatchEvent(new Event("found"));
  }

  /** Waits until the current texts have been checked. */
  async settled() {
    if (!this.isCurrent) await new Promise((resolve) => this.addEventListener("checked", resolve, { once: true }));
  }

  /** @param {string} event @param {() => unknown} listener */
  on(event, listener) {
    this.addEventListener(event, listener);
  }

  #changed() {
    this.revision++;
    this.dispatchEvent(new Event("edit"));
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#check(), TYPING_MILLISECONDS);
  }

  async #check() {
    if (this.#isChecking || this.isCurrent || !this.#isEditing || !this.entry) return;
    const { revision } = this;
    this.#isChecking = true;
    /** @type {CheckReport} */
    const report = await this.analyst.ask("editor.check").catch((error) => this.#unchecked(error));
    this.#isChecking = false;
    if (revision !== this.revision) return void this.#check();
    [this.report, this.heading, this.#checked] = [report, report.heading ?? this.heading, revision];
    this.#findings.clear();
    this.dispatchEvent(new Event("checked"));
    this.dispatchEvent(new Event("found"));
  }

  /** @param {Error} error @returns {CheckReport} */
  #unchecked({ message }) {
    const place = { file: this.entry, line: 1, offset: 0, end_line: 1, end_offset: 0 };
    return { is_sound: false, files: [this.entry], heading: null, problems: [{ ...place, severity: "error", message: `The rules could not be checked. ${message}` }] };
  }
}
