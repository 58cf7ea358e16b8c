// A Web Worker that runs rulecore under Pyodide. Its first message has the pack's files, and says
// whether to be the studio's worker or the RPC server. All later ones, both ways, are lines of JSON.

import { loadPyodide } from "pyodide";
// @ts-expect-error Pyodide ships no types for this module.
import createPyodideModule from "pyodide/pyodide.asm.mjs";
// @ts-expect-error esbuild takes one key from a JSON file, which Node cannot.
import { info } from "pyodide/pyodide-lock.json";

// Pyodide asks for its files by address. None is ever fetched.
const HOME = "https://pack.invalid/";

const SERVICES = {
  studio: `
from rulecore.frontends.studio.worker import Worker
lambda write: Worker("/project", write).answer`,
  rpc: `
from rulecore.frontends.rpc.protocol import answerer
answerer`,
};

/** @param {Map<string, Uint8Array<ArrayBuffer>>} files @param {keyof SERVICES} service @returns {Promise<(line: string) => unknown>} */
async function boot(files, service) {
  self.fetch = async (address) =>
    new Response(files.get(String(address).slice(HOME.length)), { headers: { "Content-Type": "application/wasm" } });
  const python = await loadPyodide({
    indexURL: HOME,
    createPyodideModule,
    lockFileContents: { info, packages: {} },
  });
  for (const [path, bytes] of files) {
    if (!path.startsWith("/")) continue;
    python.FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    python.FS.writeFile(path, bytes);
  }
  files.clear();
  python.runPython("import sys; sys.path.insert(0, '/site')");
  return python.runPython(SERVICES[service])((/** @type {string} */ line) => postMessage(line));
}

/** @type {ReturnType<typeof boot> | undefined} */
let booting;

addEventListener("message", async ({ data }) => {
  try {
    if (booting) await (await booting)(data);
    else await (booting = boot(data.files, data.service));
  } catch (error) {
    // Python answers its own errors, so this one has ended the interpreter.
    postMessage({ failure: String(error) });
  }
});
