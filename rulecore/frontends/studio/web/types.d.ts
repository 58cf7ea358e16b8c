// The shapes that the studio's modules share. tsc reads this file; no browser does.

// ---- Workers and hosts

/** Opens a line to a worker. `fail` is told why, if the worker goes. */
type Connect = (hear: (line: string) => void, fail: (reason: string) => void) => { send(line: string): void; close(): void };

interface Snapshot { entry: string; language: string | null; files: Map<string, string> }

interface Host {
  /** Where files are kept, in words. */
  place: string;
  isLocal: boolean;
  cores: number;
  storage: import("./storage.js").LocalStore;
  worker(isBackground: boolean): Connect;
  /** Every file, with no text where its version is the one `known`. */
  scan(known: Record<string, string>): Promise<Record<string, { version: string; text: string | null }>>;
  /** Gives the new version, or throws a Conflict unless `over` is the current one. No text removes the file. */
  write(name: string, text: string | null, over: string | null): Promise<string | null>;
  /** A published page, to copy the parts of. */
  blank(): Promise<Document>;
}

// ---- What Python puts in the page

interface LocalOpening { id: string; folder: string; cores: number; entry?: string; bundled?: string; language?: string | null }
interface Cover extends Heading { game: Heading; players: number[]; languages: string[]; language?: string | null }
interface Shared { entry: string; files: Record<string, string> }
interface Published extends Shared { heading: Cover | null }
interface GalleryEntry extends Heading { players: number[]; source?: string; beside?: Record<string, string> }
interface GalleryGame extends GalleryEntry { icons: string[]; variants: GalleryEntry[] }

// ---- What workers answer

interface Spot { file: string; line: number; offset?: number }
interface Stretch extends Spot { offset: number; end_line: number; end_offset: number }
interface Finding extends Stretch { severity: "error" | "warning"; message: string; hint?: string | null; code?: string; cause?: Stretch | null }
interface CheckReport { is_sound: boolean; problems: Finding[]; files: string[]; heading: Cover | null }
interface Rewrite { file: string; text: string }
interface Fix extends Rewrite { title: string; is_preferred: boolean }
interface Count extends Spot { name: string; label: string; times: number }
interface Section extends Spot { title: string; successes: number; steps: { text: string; count: number | null; example: string | null }[] }
interface Moment { applies: boolean; players: number; seed: string; moves: KeptGame["moves"]; seat: number | null; option: string | null; label: string | null }
interface Explanation { played: string; sections: Section[]; notes: string[] }
type ScenarioRun = import("../../../rpc.js").ScenarioResult & { rules: Section[] };
type ComparisonResult = import("../../../rpc.js").Comparison & { changes: import("../../../rpc.js").Headline[] };

// ---- The page's parts

interface Guest { name: string; is_bot: boolean; every_window?: boolean }
/** A move is a seat, an option, and whether that is a pass in a window. */
interface KeptGame { seats: Guest[]; seed: string; moves: [number, string, boolean][]; beat: number }
interface Estimate { games: number; value: number; low: number; high: number }
interface LineBadge extends Spot { key: string; draw(): HTMLElement }

interface Studio {
  project: import("./project.js").Project;
  /** A screen or a tab, as in layout.js. */
  show(what: string): void;
  open(entry: string, where?: string): void;
  reveal(spot: Spot, options?: { isFocused?: boolean }): Promise<void>;
  press(event: KeyboardEvent): void;
}

interface FrameOwner extends Connection {
  showOrigin(index: number): void;
  newGame(): void;
  edit(): void;
  press(event: KeyboardEvent): void;
}

/** What the Change tab is given. Its methods are those of menus.py. */
interface MenuHost {
  ask(method: string, params?: object): Promise<any>;
  /** Asks for an edit, and makes it in the editor. */
  rewrite(method: string, params?: object): Promise<void>;
  /** Called after each check while the tab is in sight, and when it comes into sight. */
  onChecked(listener: (state: { is_sound: boolean }) => void): void;
  reveal(spot: Spot): Promise<void>;
  notify(text: string): void;
}
