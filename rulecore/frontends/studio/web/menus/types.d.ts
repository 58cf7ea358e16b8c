// The Change tab's shapes. Those that come from Python are described in api/analysis/menus/shapes.py.

type MenuMark = "" | "added" | "changed" | "removed";
type MenuTiming = "after" | "before" | "forbids";

interface MenuOrigin { name: string; turn?: number }
interface MenuLooks { id: string; name: string; icon: string; tint: string }
interface MenuControl { kind: "number" | "text" | "bool" | "choice" | "list" | "fixed"; is_optional: boolean; choices?: MenuLooks[]; item?: MenuControl }
interface MenuField { name: string; label: string; control: MenuControl; value: any; note: string; was: string | null; can_put_back: boolean }
interface MenuThing extends MenuLooks { text: string; mark: MenuMark; copies?: number; value?: number; place?: Spot; origin?: MenuOrigin; is_fixed?: boolean }
interface MenuSection { id: string; sort: "deck" | "type" | "rules"; title: string; noun: string; about: string; is_minor: boolean; is_board: boolean; things: MenuThing[] }
interface MenuContents { game: string; is_variant: boolean; heading: MenuField[]; settings: MenuField[]; sections: MenuSection[]; warnings: string[]; stale: { origin: MenuOrigin; name: string; words: string }[] }
interface MenuDetails { fields: MenuField[]; place: Spot | null; can_put_back: boolean; can_remove: boolean; can_reopen: boolean }

interface MenuTrigger { id: string; words: string; hint: string; group: string; timings: MenuTiming[] }
interface MenuForm { fields: MenuField[]; ways: { id: string; words: string }[]; triggers: MenuTrigger[] }
interface MenuNode { id: string; parts: MenuNode[]; typed?: string }
interface MenuSlot { type: string; label: string; hint: string; first: MenuNode }
interface MenuWording { words: string; yours: string; hint: string; icon: string; group: string; type: string; slots: MenuSlot[]; is_late: boolean; about: string }
interface MenuPhrases { phrases: Record<string, MenuWording>; options: Record<string, string[]>; subjects: string[]; tests: Record<string, string[]>; deeds: string[] }
interface MenuDraft {
  origin?: MenuOrigin;
  owner: string;
  after: string;
  fields: Record<string, any>;
  way: string;
  trigger: string;
  timing: MenuTiming;
  needs_all: boolean;
  tests: MenuNode[];
  deeds: MenuNode[];
}

// ---- The tab's own

/** One line of a picker. One that `isTucked` shows only in a search. */
interface MenuChoice { id: string; words: string; hint?: string; icon?: string; group?: string; isTucked?: boolean }

/** A control on the page. `set` is never called while its user is typing. */
interface MenuInput { element: HTMLElement; get(): any; set(value: any): void }

/** What fills the tab. `update` is called with the contents after each sound check. */
interface MenuPage { element: HTMLElement; update(contents: MenuContents): unknown; keepsWork?: boolean }

interface MenuTab {
  studio: MenuHost;
  /** Opens a card or an entry, by its id. */
  openThing(id: string): void;
  /** With no section, it builds a rule. */
  build(section?: MenuSection, after?: MenuThing): Promise<void>;
  /** Opens what was built before. If the menus cannot say it, its `place` in the text is shown. */
  reopen(origin: MenuOrigin, place?: Spot | null, section?: MenuSection): Promise<void>;
  /** Keeps a half-built draft over a reload. With none, it forgets it. */
  keep(draft?: MenuDraft): void;
  /** Goes back to browsing, and to that section if one is named. */
  close(section?: string): void;
}
