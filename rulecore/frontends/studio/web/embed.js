// rulecore in a Web Worker, with the methods of `rulecore rpc`. `rulecore rpc --web FOLDER` writes
// this module, bundled, as rulecore.js.

import { Client } from "./client.js";
import { loadPack, webWorker } from "./runtime.js";

/** @type {typeof import("./rulecore.js").start} */
export async function start(pack = new URL("rulecore.pack", import.meta.url)) {
  const client = new Client(webWorker(loadPack(pack), "rpc"));
  await client.call("version");
  return { call: (method, params) => client.call(method, params), close: () => client.close() };
}
