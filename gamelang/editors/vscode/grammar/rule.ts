// The shape of a TextMate rule, and the pieces that the rules' patterns share.

export interface Rule {
  name?: string;
  contentName?: string;
  include?: string;
  match?: string;
  begin?: string;
  end?: string;
  while?: string;
  captures?: Captures;
  beginCaptures?: Captures;
  endCaptures?: Captures;
  patterns?: Rule[];
}

export type Captures = Record<number, { name: string }>;

/** Keeps a pattern's backslashes. */
export const regex = String.raw;

export const CONTROL = "if else match for in while break continue return goto raise spawn despawn assert";
export const CONSTANTS = "true false null";
export const RESERVED = `${CONTROL} ${CONSTANTS} let var mut self is has`;

export const WORD_END = regex`(?!\p{XID_Continue})`;
export const NAME = regex`(?!${anyOf(RESERVED)})[\p{XID_Start}_]\p{XID_Continue}*+`;

/** Matches one of these words, whole. Spaces separate them. */
export function anyOf(words: string): string {
  return `(?:${words.replaceAll(" ", "|")})${WORD_END}`;
}

export function scope(name: string): string {
  return `${name}.gamelang`;
}

/** Gives scopes to a pattern's groups, in order. */
export function groups(...scopes: string[]): Captures {
  return Object.fromEntries(scopes.map((name, index) => [index + 1, { name: scope(name) }]));
}

export function token(match: string, name: string): Rule {
  return { match, name: scope(name) };
}

export function phrase(match: string, ...scopes: string[]): Rule {
  return { match, captures: groups(...scopes) };
}

export function include(name: string): Rule {
  return { include: `#${name}` };
}
