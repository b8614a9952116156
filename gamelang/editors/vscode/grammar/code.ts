// Statements and expressions.
//
// Two operands never stand side by side, so a word that follows one is a keyword. A rule for a word
// that is no operand takes the spaces after it, which is how `return to` differs from `Hit to`.

import { CONSTANTS, CONTROL, NAME, WORD_END, anyOf, include, phrase, regex, token, type Rule } from "./rule.ts";

export const CLAUSES = "after before every raises adds removes extends";

const AFTER_OPERAND = regex`(?:(?<=\p{XID_Continue})\s+|(?<=[)\]}"]|[\p{XID_Continue})\]]!)\s*)`;
const NO_FIELD = regex`(?!\s*:)`;

// Without the space, the brace may be a string's.
const STATEMENT_START = regex`(?:^\s*|(?<=[{;]|=>)\s+)`;
// At the end of a head, a name stands before the block.
const NOT_IN_HEAD = regex`(?<!(?:\b(?:if|while|in|when|is|has)|[.<&|!]|[=!]=|[^=]>)\s*)`;

const keywords: Rule[] = [
  phrase(regex`${AFTER_OPERAND}(${anyOf("seconds ticks")})${NO_FIELD}`, "keyword.other.unit"),
  phrase(regex`${AFTER_OPERAND}(${anyOf(`to from over ${CLAUSES}`)})${NO_FIELD}\s*`, "keyword.control"),
  phrase(regex`${AFTER_OPERAND}(${anyOf("held then within")})${NO_FIELD}\s*`, "keyword.control"),
  phrase(regex`^\s*(over)\s+(?=${NAME}|[0-9])`, "keyword.control"),
  phrase(regex`(->)\s*(${anyOf("back")})`, "keyword.operator.arrow", "keyword.control"),
  phrase(regex`(wait)\s+(${anyOf("until event")})\s*`, "keyword.control", "keyword.control"),
  phrase(regex`(wait)\s+(?=${NAME}|[0-9]|self\b)`, "keyword.control"),
  phrase(
    regex`${STATEMENT_START}(wait)(?=\s*(?:$|[;}]|//)|\s*[(-].*\b(?:seconds|ticks)\s*(?:$|[;}]|//))`,
    "keyword.control",
  ),
  phrase(regex`(?=[drt])${NOT_IN_HEAD}(defer|do|race|together)(?=\s*\{)`, "keyword.control"),
  phrase(regex`(hurry)\s+(?=${anyOf("if")})`, "keyword.control"),
  phrase(regex`(start)\s+(?=(?:${NAME}|self)\s*(?:[(.\[]|::))`, "keyword.control"),
  phrase(regex`(add|remove)\s+(?=${NAME})`, "keyword.control"),
  phrase(regex`(new)\s+(?=${NAME})`, "keyword.operator.new"),
  phrase(regex`(fn)\s+(${NAME})`, "storage.type", "entity.name.function"),
  phrase(regex`(${anyOf("let var")})\s*(${NAME})?`, "storage.type", "variable.other"),
  phrase(regex`(${anyOf("mut")})\s*`, "storage.modifier"),
  phrase(regex`(${anyOf("is has")})\s*`, "keyword.operator.expression"),
  phrase(regex`(break|continue)\s+(${NAME})`, "keyword.control", "entity.name.label"),
  phrase(regex`(${anyOf(CONTROL)})\s*`, "keyword.control"),
  token(anyOf(CONSTANTS), "constant.language"),
  token(anyOf("self"), "variable.language.self"),
];

// Without types to go by, these follow the naming convention.
const names: Rule[] = [
  token(regex`${NAME}(?=\s*::)`, "entity.name.namespace"),
  token(anyOf("Int Long Float Double Boolean String IVec2 IVec3 Vec2 Vec3 Quat List Map Set Entity"), "support.type"),
  token(regex`(?:(?<=[:+])|(?<=[:+]\s))${anyOf("Ordered Key Number Blend")}(?=\s*[\],+])`, "support.type"),
  token(regex`\p{Lu}[\p{Lu}0-9_]+${WORD_END}`, "variable.other.constant"),
  token(regex`\p{Lu}\p{XID_Continue}*`, "entity.name.type"),
  token(regex`${NAME}(?=\()`, "entity.name.function"),
  token(regex`(?<=\.)(?<!\.\.)${NAME}`, "variable.other.property"),
  token(NAME, "variable.other"),
];

const symbols: Rule[] = [
  token("->|=>", "keyword.operator.arrow"),
  token(regex`\.\.=?`, "keyword.operator.range"),
  token(regex`\??\.|::`, "punctuation.accessor"),
  token(regex`&&|\|\||\?\??|<<|>>|[-+*/%&|^!=<>]=?`, "keyword.operator"),
  token("[,:;]", "punctuation.separator"),
];

export const code: Record<string, Rule> = {
  token: { patterns: [include("comment"), include("string"), include("number"), ...keywords, ...names, ...symbols] },
  attribute: phrase(regex`(@${NAME})\s*`, "entity.name.function.decorator"),
  expression: {
    patterns: [
      include("attribute"),
      // A `}` also ends these, so that a bracket left open spoils only its own block.
      {
        begin: regex`\(`,
        end: regex`\)|(?=\})`,
        patterns: [token(regex`${NAME}(?=\s*(?::(?!:)|=(?!=)))`, "variable.parameter"), include("expression")],
      },
      { begin: regex`\[`, end: regex`\]|(?=\})`, patterns: [include("expression")] },
      { begin: regex`\{`, end: regex`\}`, patterns: [include("block")] },
      include("token"),
    ],
  },
  block: {
    patterns: [
      token(regex`${NAME}(?=\s*:\s*${anyOf("while for")})`, "entity.name.label"),
      token(regex`${NAME}(?=\s*:(?!:))`, "variable.other.property"),
      include("expression"),
    ],
  },
};
