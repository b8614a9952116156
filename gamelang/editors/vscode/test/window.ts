// Loads the bundled client beside a stand-in for the parts of VS Code that its start-up reaches.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath, pathToFileURL } from "node:url";
import { compileFunction } from "node:vm";

import manifest from "../package.json";

type Listener = (...values: unknown[]) => unknown;

interface Extension {
  activate(context: { subscriptions: unknown[] }): Promise<void>;
  deactivate(): Promise<void>;
}

/** Answers to every call, property and `new`, for the API that no test looks at. */
function anything(): unknown {
  const proxy: object = new Proxy(function () {}, {
    get: (target, key): unknown =>
      key in target || key === "then" || typeof key === "symbol" ? Reflect.get(target, key) : anything(),
    apply: anything,
    construct: (target, values, subclass) =>
      (subclass === proxy ? anything() : Reflect.construct(target, values, subclass)) as object,
  });
  return proxy;
}

function partly(known: object): unknown {
  return new Proxy(known, { get: (target, key): unknown => (key in target ? Reflect.get(target, key) : anything()) });
}

function uri(path: string): object {
  return { scheme: "file", fsPath: path, toString: () => pathToFileURL(path).href };
}

export class Window {
  readonly errors: string[] = [];
  readonly commands = new Map<string, Listener>();
  readonly watched: string[] = [];
  /** The path and the messages of the first file that gets diagnostics. */
  readonly diagnostics: Promise<[string, string[]]>;
  readonly extension: Extension;
  setting: unknown;

  constructor(folder: string, isTrusted: boolean, open: Record<string, string> = {}) {
    let publish: (found: [string, string[]]) => void;
    this.diagnostics = new Promise((resolve) => (publish = resolve));
    const vscode = partly({
      version: manifest.engines.vscode.slice(1),
      env: { appName: "test", language: "en" },
      Uri: { file: uri, parse: (text: string) => uri(fileURLToPath(text)) },
      CancellationTokenSource: class {
        token = { isCancellationRequested: false };
        cancel = anything();
      },
      Diagnostic: class {
        constructor(
          readonly range: unknown,
          readonly message: string,
        ) {}
      },
      commands: partly({ registerCommand: (name: string, run: Listener) => this.commands.set(name, run) }),
      window: partly({
        visibleTextEditors: [],
        tabGroups: partly({ all: [] }),
        showErrorMessage: (message: string) => Promise.resolve(void this.errors.push(message)),
      }),
      languages: partly({
        match: (selector: { language: string }[], document: { languageId: string }) =>
          Number(selector.some((it) => it.language === document.languageId)),
        createDiagnosticCollection: () =>
          partly({
            set: (file: { fsPath: string }, found: { message: string }[]) => {
              publish([file.fsPath, found.map((it) => it.message)]);
            },
          }),
      }),
      workspace: partly({
        isTrusted,
        workspaceFolders: [{ name: "game", uri: uri(folder) }],
        textDocuments: Object.entries(open).map(([path, text]) => ({
          uri: uri(path),
          languageId: "gamelang",
          version: 1,
          getText: () => text,
        })),
        getConfiguration: () => ({
          get: (key: string, otherwise: unknown) => (key === "gamelang.path" ? this.setting : otherwise),
        }),
        createFileSystemWatcher: (pattern: string) => (this.watched.push(pattern), anything()),
      }),
    });
    this.extension = load(vscode);
  }

  activate(setting: unknown): Promise<void> {
    this.setting = setting;
    return this.extension.activate({ subscriptions: [] });
  }
}

function load(vscode: unknown): Extension {
  const module = { exports: {} };
  const run = compileFunction(readFileSync(manifest.main, "utf8"), ["module", "exports", "require"]) as Listener;
  const builtIn: (name: string) => unknown = createRequire(__filename);
  run(module, module.exports, (name: string) => (name === "vscode" ? vscode : builtIn(name)));
  return module.exports as Extension;
}
