// Spares a newcomer two traps in the editor: a Tab that never leaves it, and a phone's curly quotes.

import { indentLess, indentMore } from "@codemirror/commands";
import { Prec } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";

/** Tab indents only once the editor has been clicked or typed in. Until then it is passing through. */
function tabs() {
  let isInUse = false;
  return [
    EditorView.domEventObservers({
      blur: () => void (isInUse = false),
      click: () => void (isInUse = true),
      keydown: ({ key }) => void (isInUse ||= !["Tab", "Shift", "Alt"].includes(key)),
    }),
    keymap.of([{ key: "Tab", run: (view) => isInUse && indentMore(view), shift: (view) => isInUse && indentLess(view) }]),
  ];
}

/** A curly quote that opens or closes a text is made straight. One inside a text is left. */
const straightQuotes = Prec.high(EditorView.inputHandler.of((view, from, to, typed) => {
  if (!/^[“”„]$/.test(typed)) return false;
  const line = view.state.doc.lineAt(from);
  const before = line.text.slice(0, from - line.from).replace(/"(?:[^"\\]|\\.)*"/g, "");
  const isOutside = !/["#]/.test(before);
  const isClosing = typed === "”" && view.state.sliceDoc(to, to + 1) === '"' && !/[“„][^”]*$/.test(before);
  if (isOutside || isClosing) view.dispatch({ changes: { from, to, insert: isOutside ? '""' : "" }, selection: { anchor: from + 1 }, userEvent: "input.type" });
  return isOutside || isClosing;
}));

/** @param {boolean} isRules */
export const typing = (isRules) => [tabs(), isRules ? straightQuotes : []];
