// Plays a whole game through `rulecore rpc`, with a bot in every seat, and prints what a spectator sees.
//
//   node docs/rpc-client.mjs [RULESET] [SEED]
//
// Set RULECORE if the `rulecore` command is not on the PATH.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

function connect(command) {
  const server = spawn(command, ["rpc"], { stdio: ["pipe", "pipe", "inherit"] });
  // Requests are answered in order, so a queue is enough to match replies to them.
  const waiting = [];
  let lastId = 0;
  let failure;
  const fail = (error) => {
    failure ??= error;
    for (const { reject } of waiting.splice(0)) reject(failure);
  };
  server.on("error", fail).on("close", () => fail(new Error("rulecore has stopped")));
  server.stdin.on("error", fail);
  createInterface({ input: server.stdout }).on("line", (line) => {
    const { result, error } = JSON.parse(line);
    const { resolve, reject } = waiting.shift();
    if (error) reject(Object.assign(new Error(error.message), error));
    else resolve(result);
  });
  const call = (method, params) =>
    new Promise((resolve, reject) => {
      if (failure) return reject(failure);
      waiting.push({ resolve, reject });
      server.stdin.write(JSON.stringify({ jsonrpc: "2.0", id: ++lastId, method, params }) + "\n");
    });
  return { call, close: () => server.stdin.end() };
}

// A ruleset may be a stranger's, so its text must not drive the terminal.
const inert = (text) => text.replace(/\p{Cc}/gu, " ");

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
    for (const entry of news) console.log(inert(entry.text));
  }
  console.log(`${inert(outcome.reason)} Scores: ${outcome.scores.join(", ")}`);
} catch (error) {
  console.error(inert(error.message));
  process.exitCode = 1;
} finally {
  close();
}
