// Plays a whole game through `rulecore rpc`, with a bot in every seat, and prints what a spectator sees.
//
//   node docs/rpc-client.mjs [RULESET] [SEED]
//
// Set RULECORE if the `rulecore` command is not on the PATH.
// @ts-check
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

/** @typedef {import("../rulecore/rpc.js").Methods} Methods `rulecore rpc --types` prints these. */

/** @param {string} command */
function connect(command) {
  const server = spawn(command, ["rpc"], { stdio: ["pipe", "pipe", "inherit"] });
  // Requests are answered in order, so a queue is enough to match replies to them.
  /** @type {{resolve: (result: any) => void, reject: (error: Error) => void}[]} */
  const waiting = [];
  let lastId = 0;
  /** @type {Error | undefined} */
  let failure;
  /** @param {Error} error */
  const fail = (error) => {
    failure ??= error;
    for (const { reject } of waiting.splice(0)) reject(failure);
  };
  server.on("error", fail).on("close", () => fail(new Error("rulecore has stopped")));
  server.stdin.on("error", fail);
  createInterface({ input: server.stdout }).on("line", (line) => {
    const { result, error } = JSON.parse(line);
    const caller = waiting.shift();
    if (error) caller?.reject(Object.assign(new Error(error.message), error));
    else caller?.resolve(result);
  });
  /**
   * @template {keyof Methods} M
   * @param {M} method
   * @param {Methods[M]["params"]} params
   * @returns {Promise<Methods[M]["result"]>}
   */
  const call = (method, params) =>
    new Promise((resolve, reject) => {
      if (failure) return reject(failure);
      waiting.push({ resolve, reject });
      server.stdin.write(JSON.stringify({ jsonrpc: "2.0", id: ++lastId, method, params }) + "\n");
    });
  return { call, close: () => server.stdin.end() };
}

/**
 * A ruleset may be a stranger's, so its text must not drive the terminal.
 * @param {string} text
 */
const sanitize = (text) => text.replace(/\p{Cc}/gu, " ");

const [ruleset = "danger-game", seed = "1"] = process.argv.slice(2);
const { call, close } = connect(process.env.RULECORE ?? "rulecore");
try {
  const { rules } = await call("load", { ruleset });
  const { players } = await call("describe", { rules });
  const { bot } = await call("bot", { name: "random", seed });
  let { game, pending, outcome } = await call("new_game", { rules, players: players[0], seed });
  let since = 0;
  while (!outcome) {
    const { seat } = pending[0];
    const option = await call("pick", { bot, game, seat });
    ({ pending, outcome } = await call("choose", { game, seat, option }));
    const news = await call("log", { game, seat: null, since });
    since += news.length;
    for (const entry of news) console.log(sanitize(entry.text));
  }
  console.log(`${sanitize(outcome.reason)} Scores: ${outcome.scores.join(", ")}`);
} catch (error) {
  console.error(sanitize(error instanceof Error ? error.message : String(error)));
  process.exitCode = 1;
} finally {
  close();
}
