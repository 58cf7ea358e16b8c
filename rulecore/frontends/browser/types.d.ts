// The shapes that the pages' modules share. tsc reads this file; no browser does.

// ---- What the engine gives

type Card = import("../../rpc.js").Card;
type Decision = import("../../rpc.js").Decision;
type Description = import("../../rpc.js").Description;
type Entry = import("../../rpc.js").Entry;
type Heading = import("../../rpc.js").Heading;
type Option = import("../../rpc.js").Option;
type Part = import("../../rpc.js").Part;
type Zone = import("../../rpc.js").Zone;
// The ruleset's checker has made sure that a value suits its display's role, or its event's field.
type Display = Omit<import("../../rpc.js").Display, "value"> & { value: any };
type LogEntry = Omit<import("../../rpc.js").LogEntry, "fields"> & { fields: Record<string, any> };
type View = Omit<import("../../rpc.js").View, "displays" | "stack"> & { displays: Display[]; stack: LogEntry[] };
interface Looks { name: string; id?: string; text?: string; icon?: string; tint?: string; fields?: Record<string, any> }

// ---- What the table sends, as table.py and streams.py build it

interface Scene {
  view: View;
  peeked: Record<string, string[]>;
  ticket: string | null;
  answer: string | null;
  picks: (Option & { ticket: string })[];
  first_options: Option[];
  clock: { seconds: number; start: number } | null;
  is_timed: boolean;
  is_holding: boolean;
  overtaken: string | null;
  reveal: LogEntry[];
  seats: { name: string; bot: boolean; here: boolean; is_overdue: boolean; has_stand_in: boolean; wants_rematch: boolean }[];
  every_window: boolean;
  beat: number;
  rematches: number;
  trouble: string;
  log: LogEntry[];
  log_start: number;
}

/** As words.py builds it. A message has parts for each plural form; a hole is its name and any choices. */
interface Words {
  language: string;
  messages: Record<string, (string | string[])[][]>;
  plurals: number[];
  separator: string;
  and: string;
  players: string[];
  alert: string;
}

interface Listener {
  hear(event: string, data: any): void;
  /** How much the page has been shown, so that a new connection need not repeat it. */
  progress(): { rematches: number; logged: number };
}

/** How a seat's page reaches its table. A refusal is an error whose message is for the player. */
interface Connection {
  listen(listener: Listener): void;
  perform(verb: string, body: object): Promise<unknown>;
  arrived?(model: Model): void;
}

/** Asks something of the table. The verbs are those of actions.py. */
type Act = (verb: string, body: object, event?: Event) => Promise<void>;

// ---- Drawing

type Model = import("./static/model.js").Model;
type Attributes = Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>;
interface Reading { label: string; type: string; value: any; text: string }
interface Piece { card: Card; option?: Option; isPicked?: boolean; isPeeked?: boolean }
/** `cells` is a list of values, or the id of one zone. */
interface Row { label: string; type: string; cells: any[] | string }
interface Track { name: string; squares: string[]; tint?: string; anchor?: string }
interface Point { x: number; y: number }
interface Extent { width: number; height: number }
interface Place extends Point, Extent { inward: number[]; path: string; isMain?: boolean }
interface Disc extends Point { radius: number }
interface Ring extends Disc { angle: number; thickness: number; track: Track; gate?: Place }

// ---- The start page

interface Offer extends Heading { players: number[] }
interface Menu {
  games: (Offer & { variants: Offer[]; languages: string[] })[];
  words: Words;
  first: { game: string; variants: string[]; settings: Record<string, string>; language: string };
  bot: string;
  public_url: string | null;
}
interface PreviewSetting { name: string; label: string; type: string; value: unknown; choices: [string, string][] }
interface Preview { counts: number[]; players: number; settings: PreviewSetting[] }
interface Problem {
  message: string;
  hint?: string | null;
  place?: string | null;
  excerpt?: { before: string; marked: string; after: string } | null;
  variants?: string[];
  setting?: string | null;
}
interface Link { seat: number | null; name: string; path: string }
interface RememberedTable { title: string; when: number; links: Link[] }
interface TableSummary {
  is_damaged?: boolean;
  title?: string;
  variants?: string[];
  progress?: string;
  is_over?: boolean;
  names?: string[];
  played?: number | null;
}
