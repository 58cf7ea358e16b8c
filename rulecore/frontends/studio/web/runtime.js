// Starts Python in Web Workers, from the pack that packing.py writes.

const NEWLINE = 10;

/** @param {string | URL} address @returns {Promise<Map<string, Uint8Array>>} */
export async function loadPack(address) {
  const response = await fetch(address);
  if (!response.ok || !response.body) throw new Error(`rulecore's pack is not at ${address}`);
  const whole = new Uint8Array(await new Response(response.body.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer());
  let end = whole.indexOf(NEWLINE) + 1;
  /** @type {[string, number][]} */
  const index = JSON.parse(new TextDecoder().decode(whole.subarray(0, end)));
  return new Map(index.map(([path, size]) => [path, whole.subarray(end, (end += size))]));
}

/** @param {Promise<Map<string, Uint8Array>>} pack @param {"studio" | "rpc"} service @returns {Connect} */
export const webWorker = (pack, service) => (hear, fail) => {
  const starting = pack.then((files) => {
    // A page opened from a file cannot start a module worker from a `blob:` address.
    const worker = new Worker(`data:text/javascript;base64,${btoa(new TextDecoder().decode(files.get("worker.js")))}`, { type: "module" });
    worker.addEventListener("message", ({ data }) => (typeof data === "string" ? hear(data) : fail(data.failure)));
    worker.addEventListener("error", (event) => fail(event.message ?? "this browser cannot start it"));
    worker.postMessage({ files, service });
    return worker;
  });
  /** @param {(worker: Worker) => void} use */
  const whenStarted = (use) => void starting.then(use, (error) => fail(error.message));
  return { send: (line) => whenStarted((worker) => worker.postMessage(line)), close: () => whenStarted((worker) => worker.terminate()) };
};
