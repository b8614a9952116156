// Declarations and the members of machines. Their words are keywords only here.

import { CLAUSES } from "./code.ts";
import { NAME, anyOf, groups, include, phrase, regex, type Rule } from "./rule.ts";

const KEYWORD = "storage.type";
const MODIFIER = "storage.modifier";
const TYPE = "entity.name.type";
const FUNCTION = "entity.name.function";

const clauseOnItsOwnLine = phrase(regex`^\s*(${anyOf(CLAUSES)})\s*(?=${NAME}|[0-9(])`, "keyword.control");
const stateSet: Rule = { begin: regex`\.\s*\{`, end: regex`\}`, patterns: [include("token")] };

/** The inside of braces. The rule around it takes the `}`, and so ends with it. */
function body(contents: string): Rule {
  return { begin: regex`\{`, end: regex`(?=\})`, patterns: [include(contents)] };
}

/** A declaration whose head may go on over lines, up to the braces that hold `contents`. */
function headed(contents: string, begin: string, ...scopes: string[]): Rule {
  return {
    begin,
    beginCaptures: groups(...scopes),
    end: regex`\}`,
    patterns: [clauseOnItsOwnLine, stateSet, body(contents), include("expression")],
  };
}

const topLevel: Rule[] = [
  headed(
    "block",
    regex`(?:(render|startup)\s+)?(?:(entity)\s+)?(system)\s+(${NAME})`,
    MODIFIER,
    MODIFIER,
    KEYWORD,
    FUNCTION,
  ),
  headed("block", regex`(on)\s+(?:(${anyOf("despawn cleanup")})|(${NAME}))`, KEYWORD, "keyword.control", TYPE),
  headed("block", regex`(script)\s+(${NAME})`, KEYWORD, FUNCTION),
  headed("block", regex`(archetype)\s+(${NAME})`, KEYWORD, TYPE),
  headed("members", regex`(machine)\s+(?:(component|type)\s+)?(${NAME})`, KEYWORD, KEYWORD, TYPE),
  headed("members", regex`(extend)\s+(?=${NAME})`, KEYWORD),
  headed("declarations", regex`(context)\s+(?=${NAME})`, KEYWORD),
  headed("declarations", regex`(${anyOf("in")})\s*`, "keyword.control"),
  {
    begin: regex`(test)\s*(?=")`,
    beginCaptures: groups(KEYWORD),
    end: regex`(?!\G)`,
    patterns: [include("plainString")],
  },
  {
    begin: regex`(use)(?:\s+(${NAME})|\s*(?="))`,
    beginCaptures: groups("keyword.control.import", "entity.name.namespace"),
    end: "(?=;)|$",
    patterns: [
      include("plainString"),
      phrase(regex`(as)\s+(${NAME})`, "keyword.control.import", "entity.name.namespace"),
      include("token"),
    ],
  },
  phrase(regex`(pub)\s+(?=${NAME})`, MODIFIER),
  phrase(regex`(test)\s+(?=${anyOf("fn")})`, MODIFIER),
  phrase(regex`(settings)(?=\s*(?:\{|$|/[/*]))`, KEYWORD),
  phrase(regex`(const)\s+(${NAME})`, KEYWORD, "variable.other.constant"),
  phrase(
    regex`(event|button|axis|fullaxis|direction|vector|repeat)\s+(${NAME})(?=\s*=)`,
    KEYWORD,
    "variable.other.constant",
  ),
  phrase(regex`(extern)\s+(?:(pure)\s+)?(?=${NAME})`, MODIFIER, MODIFIER),
  phrase(regex`(switch)\s+(?=component\s)`, MODIFIER),
  phrase(regex`(component)\s+(trait)\s+(${NAME})`, KEYWORD, KEYWORD, TYPE),
  phrase(regex`(struct|enum|resource|component|event|type)\s+(${NAME})`, KEYWORD, TYPE),
  // Those of a `repeat`, which has no braces to end its head.
  clauseOnItsOwnLine,
  phrase(regex`^\s*(then|within)\s+(?!for\s)`, "keyword.control"),
  include("expression"),
];

const members: Rule[] = [
  {
    begin: regex`(${NAME})(?=\s*:)`,
    beginCaptures: groups("variable.other.property"),
    end: "(?=[,}])|$",
    patterns: [include("expression")],
  },
  phrase(
    regex`(?:(default|stack)\s+)?(?:(default|stack)\s+)?(state)\s+(?:(machine)\s+)?(${NAME})`,
    MODIFIER,
    MODIFIER,
    KEYWORD,
    KEYWORD,
    TYPE,
  ),
  phrase(regex`(run)\s+(${NAME})`, "keyword.control", "variable.other"),
  phrase(regex`(->)\s*(?!${anyOf("back")})(${NAME})`, "keyword.operator.arrow", TYPE),
  {
    begin: regex`(?<!\.)(${anyOf("enter exit suspend resume update script when after every event")})\s*`,
    beginCaptures: groups("keyword.control"),
    end: regex`\}|(?=->)`,
    patterns: [body("block"), include("expression")],
  },
  // All other braces here are a state's.
  { begin: regex`\{`, end: regex`\}`, patterns: [include("members")] },
  include("expression"),
];

export const declarations: Record<string, Rule> = {
  declarations: { patterns: topLevel },
  members: { patterns: members },
};
