// Comments, strings and numbers.

import { WORD_END, groups, include, regex, scope, token, type Rule } from "./rule.ts";

const DIGITS = "[0-9][0-9_]*";

// As in the compiler, a line end closes a string and all that is open in it.
const string: Rule = {
  name: scope("string.quoted.double"),
  begin: '(")',
  end: '(")|$',
  beginCaptures: groups("punctuation.definition.string.begin"),
  endCaptures: groups("punctuation.definition.string.end"),
};

const lines: Rule = { ...string, name: scope("string.quoted.triple"), begin: '(""")', end: '("{3,})' };

const interpolation: Rule = {
  // Themes give `meta.embedded` the colour of code again.
  name: scope("meta.embedded.line"),
  begin: regex`(\{)`,
  end: regex`(\})|$`,
  beginCaptures: groups("punctuation.section.embedded.begin"),
  endCaptures: groups("punctuation.section.embedded.end"),
  patterns: [token(regex`:[0-9]*(?:\.[0-9]+)?(?=\})`, "constant.other.placeholder"), include("interpolated")],
};

export const text: Record<string, Rule> = {
  comment: {
    patterns: [
      token("///(?!/).*", "comment.line.documentation"),
      token("//.*", "comment.line.double-slash"),
      include("blockComment"),
    ],
  },
  blockComment: {
    name: scope("comment.block"),
    begin: regex`/\*`,
    end: regex`\*/`,
    patterns: [include("blockComment")],
  },
  escape: {
    patterns: [token(regex`\\[nt"\\{}]`, "constant.character.escape"), token(regex`\\.`, "invalid.illegal.escape")],
  },
  string: { patterns: [lines, string].map((it) => ({ ...it, patterns: [include("escape"), interpolation] })) },
  plainString: { patterns: [lines, string].map((it) => ({ ...it, patterns: [include("escape")] })) },
  interpolated: {
    patterns: [{ begin: regex`\{`, end: regex`\}|$`, patterns: [include("interpolated")] }, include("token")],
  },
  number: {
    patterns: [
      token(`0[xX][0-9a-fA-F_]+${WORD_END}`, "constant.numeric.hex"),
      token(regex`${DIGITS}(?:\.${DIGITS})?(?:[eE][+-]?${DIGITS})?f?${WORD_END}`, "constant.numeric.decimal"),
      token(regex`[0-9]\p{XID_Continue}*`, "invalid.illegal.number"),
    ],
  },
};
