// One of the studio's workers. It is started when first asked, and given the page's files as they change.

import { Client } from "./client.js";

export class Engine {
  /** @type {Client | null} */
  #client = null;
  /** The texts that the worker has. @type {Map<string, string>} */
  #sent = new Map();
  #sentChoice = "";
  /** When each unanswered call was made. @type {Set<{since: number}>} */
  #calls = new Set();
  #hasAnswered = false;
  #connect;
  #project;
  #notified;

  /** @param {Connect} connect @param {() => Snapshot} project @param {(event: string, data: any) => void} [notified] */
  constructor(connect, project, notified) {
    this.#connect = connect;
    this.#project = project;
    this.#notified = notified;
  }

  /** Has the worker start now, so that it is ready when wanted. */
  start() {
    if (this.#client && !this.#client.failure) return this.#client;
    [this.#sent, this.#sentChoice, this.#hasAnswered] = [new Map(), "", false];
    return (this.#client = new Client(this.#connect, this.#notified));
  }

  /** @param {string} method @param {object} [params] @returns {Promise<any>} */
  async ask(method, params) {
    const call = { since: performance.now() };
    this.#calls.add(call);
    try {
      return await this.start().call(method, params, { project: this.#news() });
    } finally {
      this.#calls.delete(call);
      this.#hasAnswered = true;
    }
  }

  /** Ends work that has run for longer than this. A new worker costs more than a short wait would. */
  interrupt(milliseconds = 0) {
    const isStuck = [...this.#calls].some(({ since }) => performance.now() - since >= milliseconds);
    if (isStuck && this.#hasAnswered) this.close();
  }

  close() {
    this.#client?.close("It was stopped.");
  }

  #news() {
    const { entry, language, files } = this.#project();
    const names = new Set([...this.#sent.keys(), ...files.keys()]);
    const changed = [...names].filter((name) => this.#sent.get(name) !== files.get(name));
    const choice = JSON.stringify([entry, language]);
    if (!changed.length && choice === this.#sentChoice) return undefined;
    [this.#sent, this.#sentChoice] = [files, choice];
    return { entry, language, files: Object.fromEntries(changed.map((name) => [name, files.get(name) ?? null])) };
  }
}
