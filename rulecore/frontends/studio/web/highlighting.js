// Colours and indents rules. The colours come from the TextMate grammar that other editors use.

import { indentService } from "@codemirror/language";
import { RangeSetBuilder } from "@codemirror/state";
import { Decoration, ViewPlugin } from "@codemirror/view";

/** @typedef {{match?: string, begin?: string, end?: string, name?: string, include?: string, captures?: Record<string, {name: string}>, patterns?: Pattern[]}} Pattern */
/** @typedef {Pattern & {repository: Record<string, Pattern>}} Grammar */

const LONGEST_LINE = 2000;
const OPENS_BLOCK = /^(?:(?:replace +)?(?:game|variant|rule|procedure|card|action|event|change|scenario|type|deck)\b| +(?:if|else|for|while|effect|cost|option|until|rule)\b)/;

/** @type {Map<string, RegExp>} */
const compiled = new Map();

/** @param {string} source @param {string} line @param {number} from */
function search(source, line, from) {
  const expression = compiled.get(source) ?? new RegExp(source, "dg");
  compiled.set(source, expression);
  expression.lastIndex = from;
  return expression.exec(line);
}

/** The scope of each character of a line. No construct of the language spans lines. @param {Grammar} grammar @param {string} text */
export function scopesOf(grammar, text) {
  // The grammar's \w takes in every letter, and JavaScript's only those of ASCII.
  const line = text.slice(0, LONGEST_LINE).replace(/(?!\w)\p{L}/gu, (letter) => "q".repeat(letter.length));
  /** @type {string[]} */
  const scopes = Array(line.length).fill("");
  /** @param {Pattern} pattern @returns {Pattern[]} */
  const flat = (pattern) => (pattern.include ? flat(grammar.repository[pattern.include.slice(1)]) : pattern.match || pattern.begin ? [pattern] : (pattern.patterns ?? []).flatMap(flat));
  /** @param {Pattern} outer @param {number} at @returns {number} */
  const scan = (outer, at) => {
    const patterns = [...outer.end ? [{ match: outer.end, name: outer.name }] : [], ...(outer.patterns ?? []).flatMap(flat)];
    for (;;) {
      const matches = patterns.map((pattern) => search(pattern.match ?? pattern.begin ?? "", line, at));
      const start = Math.min(...matches.map((match) => match?.index ?? Infinity));
      const first = matches.findIndex((match) => match?.index === start);
      const match = matches[first];
      if (!match) return line.length;
      /** @type {Pattern} */
      const pattern = patterns[first];
      scopes.fill((outer.end && outer.name) || "", at, start).fill(pattern.name ?? "", start, (at = start + match[0].length));
      for (const [group, { name }] of Object.entries(pattern.captures ?? {})) scopes.fill(name, ...match.indices?.[Number(group)] ?? [0, 0]);
      if (outer.end && first === 0) return at;
      if (pattern.begin) at = scan(pattern, at);
    }
  };
  scan(grammar, 0);
  return scopes;
}

/** @param {Grammar} grammar @param {import("@codemirror/view").EditorView} view */
function decorate(grammar, view) {
  /** @type {RangeSetBuilder<Decoration>} */
  const marks = new RangeSetBuilder();
  const { doc } = view.state;
  for (let number = doc.lineAt(view.viewport.from).number; number <= doc.lineAt(view.viewport.to).number; number++) {
    const { from, text } = doc.line(number);
    const scopes = scopesOf(grammar, text);
    // A line that wraps goes on further in than it began, so that the blocks can still be seen.
    marks.add(from, from, Decoration.line({ attributes: { style: `--hang: ${Math.min(text.length - text.trimStart().length, 16) + 4}ch` } }));
    for (let start = 0, end = 1; start < scopes.length; end++) {
      if (scopes[end] === scopes[start]) continue;
      if (scopes[start]) marks.add(from + start, from + end, Decoration.mark({ class: scopes[start].split(".").slice(0, 3).map((part) => `is-${part}`).join(" ") }));
      start = end;
    }
  }
  return marks.finish();
}

/** @param {Grammar} grammar */
export const highlighting = (grammar) => [
  ViewPlugin.define((view) => ({
    marks: decorate(grammar, view),
    /** @param {import("@codemirror/view").ViewUpdate} update */
    update(update) {
      if (update.docChanged || update.viewportChanged) this.marks = decorate(grammar, update.view);
    },
  }), { decorations: (plugin) => plugin.marks }),
  indentService.of((context, position) => {
    const { text } = context.lineAt(position, -1);
    return text.length - text.trimStart().length + (OPENS_BLOCK.test(text) ? 2 : 0);
  }),
];
