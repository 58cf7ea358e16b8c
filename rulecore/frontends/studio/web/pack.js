// Run by Node at build time: has Pyodide itself write the pack. See packing.py.

const { process } = /** @type {any} */ (globalThis);
const [pyodideUrl, staging] = process.argv.slice(2);
/** @type {import("pyodide")} */
const { loadPyodide } = await import(pyodideUrl);
const python = await loadPyodide({
  // Bytecode is a third smaller with no docstrings and no columns.
  env: { PYTHONOPTIMIZE: "2", PYTHONNODEBUGRANGES: "1", PYTHONPYCACHEPREFIX: "/tmp/bytecode" },
});
python.mountNodeFS("/staging", staging);
await python.runPythonAsync(`
import sys
sys.path.insert(0, "/staging/site")
sys.dont_write_bytecode = False
from rulecore.frontends.studio.packing import pack
pack("/staging")
`).catch((error) => {
  // Node would print all of Pyodide's source with it.
  console.error(error.message);
  process.exit(1);
});

export {};
