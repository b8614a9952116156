// Runs `gamelang lsp` for as long as the window is open.

import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

import { SETTING, WORKING_FOLDER, findCommand } from "./command.ts";

let client: LanguageClient | undefined;
/** Starts and stops wait for each other, so that there are never two servers. */
let pending = Promise.resolve();

export function activate(context: vscode.ExtensionContext): Promise<void> {
  const outputChannel = vscode.window.createOutputChannel("GameLang");
  const watcher = vscode.workspace.createFileSystemWatcher("**/*.[gG][lL]");
  const restart = (): Promise<void> =>
    enqueue(async () => {
      await stop();
      await start(outputChannel, watcher);
    });
  context.subscriptions.push(
    outputChannel,
    watcher,
    vscode.commands.registerCommand("gamelang.restart", restart),
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration(SETTING)) {
        await restart();
      }
    }),
  );
  return restart();
}

export function deactivate(): Promise<void> {
  return enqueue(stop);
}

function enqueue(step: () => Promise<void>): Promise<void> {
  pending = pending.then(step).catch((error: unknown) => void report(error));
  return pending;
}

async function start(outputChannel: vscode.OutputChannel, fileEvents: vscode.FileSystemWatcher): Promise<void> {
  const env = vscode.workspace.isTrusted ? process.env : { ...process.env, GAMELANG_UNTRUSTED: "1" };
  client = new LanguageClient(
    "gamelang",
    "GameLang",
    { command: await findCommand(), args: ["lsp"], options: { cwd: WORKING_FOLDER, env } },
    { documentSelector: [{ scheme: "file", language: "gamelang" }], synchronize: { fileEvents }, outputChannel },
  );
  await client.start();
}

async function stop(): Promise<void> {
  const last = client;
  client = undefined;
  if (last?.isRunning()) {
    // The client ends a server that does not answer, and logs that. The next must still start.
    await last.dispose().catch(() => undefined);
  }
}

async function report(error: unknown): Promise<void> {
  const message = error instanceof Error ? error.message : String(error);
  if (await vscode.window.showErrorMessage(message, "Open Settings")) {
    await vscode.commands.executeCommand("workbench.action.openSettings", SETTING);
  }
}
