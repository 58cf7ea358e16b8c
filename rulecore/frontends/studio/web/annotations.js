// What the editor draws over the text: how often each rule fired, and the lines just changed or led to.

import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, WidgetType } from "@codemirror/view";

/** @typedef {import("@codemirror/view").DecorationSet} DecorationSet */

/** Decorations that follow edits until an effect replaces them. @param {(transaction: import("@codemirror/state").Transaction) => boolean} isCleared */
function layer(isCleared) {
  /** @type {import("@codemirror/state").StateEffectType<DecorationSet>} */
  const replace = StateEffect.define();
  const field = StateField.define({
    create: () => Decoration.none,
    update: (marks, transaction) =>
      transaction.effects.find((effect) => effect.is(replace))?.value ?? (isCleared(transaction) ? Decoration.none : marks.map(transaction.changes)),
    provide: (self) => EditorView.decorations.from(self),
  });
  return { replace, field };
}

const badges = layer(() => false);
const spotlight = layer((transaction) => transaction.docChanged || Boolean(transaction.selection));

export const annotations = [badges.field, spotlight.field];

class Badge extends WidgetType {
  /** @param {LineBadge} badge */
  constructor(badge) {
    super();
    this.badge = badge;
  }

  /** @param {Badge} other */
  eq(other) {
    return other.badge.key === this.badge.key;
  }

  toDOM() {
    return this.badge.draw();
  }
}

/** @param {import("@codemirror/state").Text} doc @param {LineBadge[]} list */
export const showBadges = (doc, list) => badges.replace.of(Decoration.set(
  list.filter(({ line }) => line <= doc.lines).map((badge) => Decoration.widget({ widget: new Badge(badge), side: -1, block: true }).range(doc.line(badge.line).from)), true));

/** @param {import("@codemirror/state").Text} doc @param {number} from @param {number} to */
export function lightLines(doc, from, to) {
  const [first, last] = [doc.lineAt(from).number, doc.lineAt(to).number];
  const lines = Array.from({ length: last - first + 1 }, (_, index) => doc.line(first + index));
  return spotlight.replace.of(Decoration.set(lines.filter(({ text }) => text).map((line) => Decoration.line({ class: "lit-line" }).range(line.from))));
}
