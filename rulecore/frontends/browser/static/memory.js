// What this browser remembers. Storage can be off or full, and the pages must work without it.

const TABLES = "rulecore tables";
const BROWSER = "rulecore browser";

export const randomId = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

/** @param {string} key */
function read(key) {
  try {
    return JSON.parse(localStorage.getItem(key) ?? "null");
  } catch {
    return null;
  }
}

/** @template T @param {string} key @param {T} value */
function write(key, value) {
  try {
    localStorage.setItem(key, JSON.stringify(value));
  } catch {
    // The links are on the host's console too.
  }
  return value;
}

/** @returns {string} */
export const browserId = () => read(BROWSER) ?? write(BROWSER, randomId());

/** The newest first. @returns {RememberedTable[]} */
export const rememberedTables = () => read(TABLES) ?? [];

/** A table that is known by any of its links is left as it is. @param {string} title @param {Link[]} links */
export function rememberTable(title, links) {
  const tables = rememberedTables();
  const isKnown = tables.some((table) => table.links.some(({ path }) => path === links[0].path));
  if (!isKnown) write(TABLES, [{ title, when: Date.now(), links }, ...tables]);
}

/** @param {RememberedTable} table */
export function forgetTable({ links }) {
  write(TABLES, rememberedTables().filter((other) => other.links[0].path !== links[0].path));
}
