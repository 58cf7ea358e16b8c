// The texts being edited, kept in step with the host's.
//
// Each change is noted in the browser at once as a draft, and written to the host soon after. A
// write names the version that it replaces, so a file that someone else has changed is never lost.

const WRITE_DELAY_MILLISECONDS = 300;
const SCAN_MILLISECONDS = 1500;
// As `is_file_name` in project.py.
const NAME = /^(?:[^\p{C}\p{Z}/\\:*?"<>|.](?:[^\p{C}\p{Z}/\\:*?"<>|]| ){0,99}(?:\/|$)){1,9}(?<=\.(?:rules|toml|csv|tsv|po))$/iu;

export const BUNDLED = "rulecore:";

/** @param {string} name */
export const isFileName = (name) => NAME.test(name);

/** @param {string} name */
export const baseName = (name) => name.replace(/^.*[/:]/, "");

/** With its last slash. @param {string} name */
export const folderOf = (name) => name.replace(/[^/]*$/, "");

export class Conflict extends Error {}

/**
 * @typedef {object} File
 * @property {string} text
 * @property {string | null} saved The text of `version`.
 * @property {string | null} version Null if the host does not have it.
 * @property {{text: string, version: string}} [theirs] What someone else wrote while this had unsaved changes.
 */

/** Fires `change` when a text does, and `status` when `trouble`, `isSaved` or the conflicts may have. */
export class Files extends EventTarget {
  /** @type {Map<string, File>} */
  #files = new Map();
  #host;
  #queue = Promise.resolve();
  /** @type {number | undefined} */
  #timer;
  #hasDrafts = true;
  trouble = "";

  /** @param {Host} host */
  constructor(host) {
    super();
    this.#host = host;
  }

  async load() {
    for (const [name, draft] of this.#host.storage.under("draft")) this.#files.set(name, { text: draft.text, saved: null, version: draft.version });
    await this.sync();
    setInterval(() => document.hidden || this.sync(), SCAN_MILLISECONDS);
    addEventListener("focus", () => this.sync());
    addEventListener("beforeunload", (event) => this.isSaved || this.#hasDrafts || event.preventDefault());
  }

  get texts() {
    return new Map([...this.#files].map(([name, { text }]) => [name, text]));
  }

  get isSaved() {
    return [...this.#files.values()].every(({ text, saved }) => text === saved);
  }

  get conflicts() {
    return [...this.#files].filter(([, file]) => file.theirs).map(([name]) => name);
  }

  /** @param {string} name */
  get(name) {
    return this.#files.get(name)?.text;
  }

  /** The name, with a number if that is needed to tell it from the others on any system. @param {string} name */
  freeName(name) {
    const taken = new Set([...this.#files.keys()].map((each) => each.toLowerCase()));
    let free = name;
    for (let number = 2; taken.has(free.toLowerCase()); number++) free = name.replace(/(?=\.\w+$)/, `-${number}`);
    return free;
  }

  /** @param {string} name @param {string} text */
  set(name, text) {
    const file = this.#files.get(name) ?? { text, saved: null, version: null };
    this.#files.set(name, Object.assign(file, { text }));
    this.#draft(name, file);
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.sync(), WRITE_DELAY_MILLISECONDS);
    this.#changed(name);
  }

  /** @param {string} name */
  remove(name) {
    return this.#inTurn(async () => {
      await this.#host.write(name, null, this.#files.get(name)?.version ?? null);
      this.#files.delete(name);
      this.#host.storage.set(`draft/${name}`, undefined);
      this.#changed(name);
    });
  }

  /** Ends a conflict. The version that loses is kept under another name, which is given. @param {string} name @param {boolean} isMineKept */
  settle(name, isMineKept) {
    const file = /** @type {Required<File>} */ (this.#files.get(name));
    const [winner, loser] = isMineKept ? [file.text, file.theirs.text] : [file.theirs.text, file.text];
    const spare = this.freeName(name.replace(/(?=\.\w+$)/, isMineKept ? "-theirs" : "-mine"));
    this.set(spare, loser);
    this.#files.set(name, { text: winner, saved: file.theirs.text, version: file.theirs.version });
    this.set(name, winner);
    return spare;
  }

  /** Reads what has changed at the host, and then writes what has changed here. */
  sync() {
    return this.#inTurn(async () => {
      await this.#read();
      for (const [name, file] of this.#files) {
        const { text } = file;
        if (text === file.saved || file.theirs) continue;
        Object.assign(file, { version: await this.#host.write(name, text, file.version), saved: text });
        this.#draft(name, file);
      }
    });
  }

  async #read() {
    const known = Object.fromEntries([...this.#files].map(([name, file]) => [name, (file.saved !== null && file.version) || ""]));
    const found = await this.#host.scan(known);
    for (const [name, { version, text }] of Object.entries(found)) {
      const file = this.#files.get(name);
      if (file?.version === version) Object.assign(file, { saved: file.saved ?? text, theirs: undefined });
      else if (text === null) continue;
      else if (file && file.text !== file.saved && file.text !== text) file.theirs = { text, version };
      else {
        this.#files.set(name, { text, saved: text, version });
        this.#host.storage.set(`draft/${name}`, undefined);
        this.#changed(name, Boolean(file));
      }
    }
    for (const [name, file] of this.#files) {
      if (Object.hasOwn(found, name) || file.text !== file.saved || !Object.hasOwn(known, name)) continue;
      this.#files.delete(name);
      this.#changed(name, true);
    }
  }

  /** @param {() => Promise<void>} work */
  #inTurn(work) {
    return (this.#queue = this.#queue.then(work).then(() => "", (error) => error.message).then((trouble) => {
      this.trouble = trouble;
      this.dispatchEvent(new Event("status"));
    }));
  }

  /** @param {string} name @param {File} file */
  #draft(name, { text, saved, version }) {
    this.#hasDrafts = this.#host.storage.set(`draft/${name}`, text === saved ? undefined : { text, version });
  }

  /** @param {string} name */
  #changed(name, isFromOutside = false) {
    this.dispatchEvent(new CustomEvent("change", { detail: { name, isFromOutside } }));
    this.dispatchEvent(new Event("status"));
  }
}
