// The part of Pyodide that we use. Its own types need Node's, which clash with a browser's.

export function loadPyodide(options: {
  env?: Record<string, string>;
  indexURL?: string;
  lockFileContents?: object;
  createPyodideModule?: unknown;
}): Promise<{
  runPython(code: string): any;
  runPythonAsync(code: string): Promise<unknown>;
  mountNodeFS(path: string, hostPath: string): void;
  FS: { mkdirTree(path: string): void; writeFile(path: string, data: Uint8Array): void };
}>;
