// Runs `rulecore lsp` for rule files and tables. All features come from the server.

import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { promisify } from "node:util";
import { commands, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

/** @type {LanguageClient | undefined} */
let client;
// Starts and stops wait for each other, so that there is never a second server.
let latest = Promise.resolve();

/** @param {import("vscode").ExtensionContext} context */
export function activate(context) {
  const outputChannel = window.createOutputChannel("rulecore", { log: true });
  const restart = () => (latest = latest.then(stop).then(() => start(outputChannel)));
  context.subscriptions.push(
    outputChannel,
    commands.registerCommand("rulecore.restart", restart),
    workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("rulecore") && restart()),
  );
  return restart();
}

export function deactivate() {
  return latest.then(stop);
}

async function stop() {
  await client?.dispose().catch(() => {});
  client = undefined;
}

/** @param {import("vscode").LogOutputChannel} outputChannel */
async function start(outputChannel) {
  const command = workspace.getConfiguration("rulecore").get("path", "") || "rulecore";
  // Windows looks for a program in the working folder first, so that must not be a stranger's.
  const options = { cwd: homedir() };
  try {
    // With its input closed, the server ends at once, or says what it lacks.
    const trial = promisify(execFile)(command, ["lsp"], { ...options, timeout: 60_000 });
    trial.child.stdin?.end();
    await trial;
    const documentSelector = [
      { scheme: "file", language: "rulecore" },
      { scheme: "untitled", language: "rulecore" },
      { scheme: "file", pattern: "**/*.{toml,csv,tsv}" },
    ];
    client = new LanguageClient("rulecore", { command, args: ["lsp"], options }, { documentSelector, outputChannel });
    await client.start();
  } catch (error) {
    void explain(command, /** @type {Error & {code?: string, stderr?: string}} */ (error));
  }
}

/**
 * @param {string} command
 * @param {Error & {code?: string, stderr?: string}} error
 */
async function explain(command, error) {
  const cause =
    error.code === "ENOENT"
      ? `there is no program "${command}". Install rulecore, or set rulecore.path`
      : error.stderr?.trim().split("\n").at(-1) || error.message;
  if (await window.showErrorMessage(`Rules are not being checked: ${cause}`, "Open Settings")) {
    await commands.executeCommand("workbench.action.openSettings", "rulecore.path");
  }
}
