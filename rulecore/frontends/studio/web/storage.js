// What the browser keeps for one folder or one published file. Storage can be off or full.

/** A short name for a text. It need not resist forgery. @param {string} text */
export function digest(text) {
  let hash = 0xcbf29ce484222325n;
  for (const character of text) hash = BigInt.asUintN(64, (hash ^ BigInt(character.charCodeAt(0))) * 0x100000001b3n);
  return hash.toString(36);
}

export class LocalStore {
  #prefix;

  /** @param {string} id */
  constructor(id) {
    this.#prefix = `rulecore studio/${id}/`;
  }

  /** @param {string} key @returns {any} */
  get(key) {
    try {
      return JSON.parse(localStorage.getItem(this.#prefix + key) ?? "null");
    } catch {
      return null;
    }
  }

  /** Gives whether it was kept. `undefined` removes the key. @param {string} key @param {unknown} value */
  set(key, value) {
    try {
      if (value === undefined) localStorage.removeItem(this.#prefix + key);
      else localStorage.setItem(this.#prefix + key, JSON.stringify(value));
      return true;
    } catch {
      return false;
    }
  }

  /** The values whose keys start with `group/`, by the rest of their keys. @param {string} group @returns {[string, any][]} */
  under(group) {
    const start = `${this.#prefix}${group}/`;
    try {
      const names = Object.keys(localStorage).filter((key) => key.startsWith(start)).map((key) => key.slice(start.length));
      return names.map((name) => [name, this.get(`${group}/${name}`)]);
    } catch {
      return [];
    }
  }
}
