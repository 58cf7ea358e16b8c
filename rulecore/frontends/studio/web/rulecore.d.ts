import type { Methods } from "../../../rpc.js";

export type * from "../../../rpc.js";

export interface Rulecore {
  /** Calls are answered in order. A refusal is an Error with the reply's `code` and `data`. */
  call<M extends keyof Methods>(method: M, params: Methods[M]["params"]): Promise<Methods[M]["result"]>;
  /** Stops the worker at once, and rejects the calls that are waiting. */
  close(): void;
}

/** Starts a worker. `pack` is where `rulecore.pack` is served, by default beside this module. */
export function start(pack?: string | URL): Promise<Rulecore>;
