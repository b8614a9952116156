// The two grammars that the extension contributes.

import { code } from "./code.ts";
import { declarations } from "./declarations.ts";
import { include, regex, scope, type Rule } from "./rule.ts";
import { text } from "./text.ts";

export const gamelang = {
  name: "GameLang",
  scopeName: "source.gamelang",
  patterns: [include("declarations")],
  repository: { ...text, ...code, ...declarations },
};

const CLOSING_FENCE = regex`(^|\G)\s*(\3(?:${"`"}*|~*))\s*$`;

const fencedBlock: Rule = {
  name: "markup.fenced_code.block.markdown",
  begin: regex`(^|\G)(\s*)(${"`"}{3,}|~{3,})\s*((?i:gl|gamelang)(?:[\s,][^${"`"}]*)?)$`,
  end: CLOSING_FENCE,
  beginCaptures: {
    3: { name: "punctuation.definition.markdown" },
    4: { name: "fenced_code.block.language.markdown" },
  },
  endCaptures: { 2: { name: "punctuation.definition.markdown" } },
  patterns: [
    {
      // `while` leaves the code at the fence, whatever is still open in it.
      begin: regex`(^|\G)(?=.)`,
      while: regex`(^|\G)(?!\s*(?:${"`"}{3,}|~{3,})\s*$)`,
      contentName: scope("meta.embedded.block"),
      patterns: [{ include: gamelang.scopeName }],
    },
  ],
};

export const fence = {
  scopeName: "markdown.gamelang.fence",
  injectionSelector: "L:text.html.markdown - markup.fenced_code - meta.embedded",
  patterns: [fencedBlock],
};
