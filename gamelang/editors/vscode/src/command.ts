// Finds the `gamelang` command, and says what is wrong with it.

import { execFile } from "node:child_process";
import { homedir } from "node:os";
import * as path from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";

export const SETTING = "gamelang.path";

/** Windows looks for a command in the working folder first, so that must not be the workspace. */
export const WORKING_FOLDER = homedir();

const PATIENCE_MILLISECONDS = 20_000;

/** Gives a command that has a language server, or throws an error that is worded for the user. */
export async function findCommand(): Promise<string> {
  const setting = vscode.workspace.getConfiguration().get<unknown>(SETTING);
  const command = resolve((typeof setting === "string" && setting.trim()) || "gamelang");
  try {
    await promisify(execFile)(command, ["lsp", "--help"], { cwd: WORKING_FOLDER, timeout: PATIENCE_MILLISECONDS });
  } catch (cause) {
    const { code, message } = cause as NodeJS.ErrnoException;
    throw new Error(
      code === "ENOENT"
        ? `The command "${command}" was not found. Install GameLang, or set ${SETTING} to where it is.`
        : `"${command}" cannot run the language server. Update it, or change ${SETTING}. ${message.trim()}`,
      { cause },
    );
  }
  return command;
}

function resolve(command: string): string {
  if (/^~[/\\]/.test(command)) {
    return path.join(homedir(), command.slice(2));
  }
  if (path.isAbsolute(command) || path.basename(command) === command) {
    return command;
  }
  const folder = vscode.workspace.workspaceFolders?.[0];
  if (!folder || !vscode.workspace.isTrusted) {
    throw new Error(`${SETTING} is the relative path "${command}", which needs an open folder that you trust.`);
  }
  return path.resolve(folder.uri.fsPath, command);
}
