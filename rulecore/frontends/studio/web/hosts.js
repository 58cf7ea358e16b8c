// The two places where the page runs: behind `rulecore studio`, and alone as a published file.

import { byId } from "../../browser/static/dom.js";
import { Conflict } from "./files.js";
import { loadPack, webWorker } from "./runtime.js";
import { LocalStore, digest } from "./storage.js";

// Each worker of a published file holds a Python of its own, of about 100 MB.
const MOST_WEB_WORKERS = 12;

/** @param {string} path @param {object} body */
async function post(path, body) {
  const response = await fetch(path, { method: "POST", body: JSON.stringify(body) }).catch(() => null);
  if (!response || response.status === 404) throw new Error("The studio's server has stopped.");
  if (response.ok) return response;
  const { error } = await response.json();
  throw response.status === 409 ? new Conflict(error) : new Error(error);
}

/** @param {boolean} isBackground @returns {Connect} */
const localWorker = (isBackground) => (hear, fail) => {
  const socket = new WebSocket(`ws://${location.host}${location.pathname}worker${isBackground ? "?background" : ""}`);
  const opening = new Promise((resolve) => socket.addEventListener("open", resolve));
  socket.addEventListener("message", ({ data }) => hear(data));
  socket.addEventListener("close", () => fail("its server cannot be reached"));
  return { send: (line) => void opening.then(() => socket.send(line)), close: () => socket.close() };
};

/** @param {LocalOpening} opening @returns {Host} */
export const localHost = ({ id, folder, cores }) => ({
  place: folder,
  isLocal: true,
  cores,
  storage: new LocalStore(id),
  worker: localWorker,
  scan: async (known) => (await post("scan", known)).json(),
  write: async (name, text, over) => (await post("write", { name, text, over })).json(),
  blank: async () => new DOMParser().parseFromString(await (await post("blank", {})).text(), "text/html"),
});

/**
 * Edits are kept in the browser, over the files that were published. A file's version is its text.
 * @param {Published} project @returns {Host}
 */
export function publishedHost(project) {
  const storage = new LocalStore(digest(JSON.stringify([project.entry, project.files])));
  // The pack is at the end of the page, so that the rest can be shown before it has arrived.
  const arrived = new Promise((resolve) => (document.readyState === "loading" ? addEventListener("DOMContentLoaded", resolve) : resolve(null)));
  const pack = arrived.then(() => loadPack(`data:application/gzip;base64,${byId("pack").textContent}`));
  /** @returns {Map<string, string | null>} */
  const texts = () => new Map([...Object.entries(project.files), ...storage.under("file")]);
  return {
    place: "this browser",
    isLocal: false,
    cores: Math.min(navigator.hardwareConcurrency || 2, MOST_WEB_WORKERS),
    storage,
    worker: () => webWorker(pack, "studio"),
    scan: async () => Object.fromEntries([...texts()].flatMap(([name, text]) => (text === null ? [] : [[name, { version: text, text }]]))),
    async write(name, text, over) {
      const before = texts().get(name) ?? null;
      if (before !== null && before !== over) throw new Conflict(`${name} has been changed in another tab`);
      if (!storage.set(`file/${name}`, text)) throw new Error("This browser's storage is full or switched off.");
      return text;
    },
    blank: async () => arrived.then(() => document),
  };
}
