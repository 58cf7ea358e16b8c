// The little of Node that the example client uses, for type-checking it without @types/node.
interface Emitter {
  on(event: "error", listener: (error: Error) => void): this;
  on(event: "close", listener: () => void): this;
  on(event: "line", listener: (line: string) => void): this;
}
declare module "node:child_process" {
  export function spawn(
    command: string,
    args: string[],
    options: { stdio: ["pipe", "pipe", "inherit"] },
  ): Emitter & { stdin: Emitter & { write(text: string): void; end(): void }; stdout: Emitter };
}
declare module "node:readline" {
  export function createInterface(options: { input: Emitter }): Emitter;
}
declare const process: {
  argv: string[];
  env: Record<string, string | undefined>;
  exitCode?: number;
};
