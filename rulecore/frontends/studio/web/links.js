// Rules in a link. They ride in its fragment, which a browser never sends to the host.

import { isFileName } from "./files.js";
import { digest } from "./storage.js";
import { toBase64 } from "./widgets.js";

const MARK = "#rules=";
// Twice what a ruleset may hold, and as many files. A short link could otherwise unpack to gigabytes.
const MOST_BYTES = 4_000_000;
const MOST_FILES = 500;

/** @param {string} address Where a published file is. @param {Shared} shared */
export async function linkTo(address, { entry, files }) {
  const packed = new Blob([JSON.stringify({ entry, files })]).stream().pipeThrough(new CompressionStream("deflate"));
  const text = toBase64(new Uint8Array(await new Response(packed).arrayBuffer()));
  return address.replace(/#.*/, "") + MARK + text.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** @param {string} packed */
async function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed.replaceAll("-", "+").replaceAll("_", "/")), (character) => character.charCodeAt(0));
  let size = 0;
  const bounded = new TransformStream({
    transform: (chunk, stream) => ((size += chunk.length) > MOST_BYTES ? stream.error() : stream.enqueue(chunk)),
  });
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(bounded)).json();
}

/**
 * Puts a link's rules in a folder of their own, so that they replace nothing. Gives their entry file.
 * @param {string} fragment @param {import("./files.js").Files} files @returns {Promise<string | null>}
 */
export async function receiveLink(fragment, files) {
  if (!fragment.startsWith(MARK)) return null;
  const shared = await unpack(fragment.slice(MARK.length)).catch(() => null);
  const folder = `link-${digest(fragment).slice(0, 6)}/`;
  const texts = Object.entries(Object(shared?.files));
  const isWhole = texts.some(([name]) => name === shared.entry) && texts.length <= MOST_FILES;
  if (!isWhole || !texts.every(([name, text]) => isFileName(folder + name) && typeof text === "string")) {
    throw new Error("The rules in this link cannot be read. Check that you have all of it.");
  }
  for (const [name, text] of texts) if (files.get(folder + name) === undefined) files.set(folder + name, text.replace(/\r\n?/g, "\n"));
  return folder + shared.entry;
}
