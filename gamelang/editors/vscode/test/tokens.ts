// Runs the built grammars through the tokenizer that VS Code uses.

import { readFileSync } from "node:fs";
import * as oniguruma from "vscode-oniguruma";
import * as textmate from "vscode-textmate";

import manifest from "../package.json";

export const REPOSITORY = "../../..";

export interface Token {
  text: string;
  line: number;
  /** From the outermost to the innermost. */
  scopes: string[];
}

const { grammars } = manifest.contributes;

const registry = new textmate.Registry({
  onigLib: oniguruma
    .loadWASM(readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")))
    .then(() => oniguruma),
  getInjections: (target) => grammars.filter((it) => it.injectTo?.includes(target)).map((it) => it.scopeName),
  loadGrammar: (scopeName) => {
    const path = grammars.find((it) => it.scopeName === scopeName)?.path;
    // Markdown's own grammar comes with VS Code. An empty one is enough to inject into.
    const json = path ? readFileSync(path, "utf8") : JSON.stringify({ scopeName, patterns: [] });
    return Promise.resolve(textmate.parseRawGrammar(json, "grammar.json"));
  },
});

/** Gives the tokens that are not blank, and whether all that was opened is closed at the end. */
export async function tokenize(
  source: string,
  scopeName = "source.gamelang",
): Promise<{ tokens: Token[]; isClosed: boolean }> {
  const grammar = await registry.loadGrammar(scopeName);
  if (!grammar) {
    throw new Error(`there is no grammar for ${scopeName}`);
  }
  const tokens: Token[] = [];
  let stack = textmate.INITIAL;
  for (const [index, line] of source.split(/\r?\n/).entries()) {
    const result = grammar.tokenizeLine(line, stack);
    stack = result.ruleStack;
    for (const { startIndex, endIndex, scopes } of result.tokens) {
      tokens.push({ text: line.slice(startIndex, endIndex), line: index + 1, scopes });
    }
  }
  return { tokens: tokens.filter((it) => it.text.trim()), isClosed: stack.depth === 1 };
}

export function isKeyword({ scopes }: Token): boolean {
  return /^(keyword|storage|constant\.language|variable\.language)\./.test(scopes.at(-1) ?? "");
}
