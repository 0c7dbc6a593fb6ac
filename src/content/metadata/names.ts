// The name in a field or a line that names an author.

import { caption } from "../facts/title.ts";

const MAX_NAME_LENGTH = 100;
const MAX_AUTHORS = 10;
const MAX_NAME_WORDS = 10;

/** The words that come before an author's name. */
export const BY = String.raw`(?:(?:written|posted|published|words|story|article|text|authored|created) )?by|author(?:s|\(s\))?|von|par|por|door|autor(?:in|a)?|auteur`;
const OPENING = new RegExp(String.raw`^(?:(?:about|meet) the author|${BY})(?:\s*:\s*|\s+|$)`, "i");
/** Where the rest of a byline begins. */
const AFTER_NAME =
  /\s*(?:[|•·/@]|\s[-–—]\s|\s(?:on|in|am|le|el) |\b(?:last )?(?:updated|published|posted|(?:medically )?reviewed|edited|follow)\b|\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? \d|\s\d).*/i;
/** What a site shows where it knows no author. */
const NO_NAME =
  /^(?:admin(?:istrator)?|unknown|anonymous|none|null|undefined|user|guest|default|name|bio|profile|super user)$|^(?:view|see|read|more|all|about) |:\/\/|^www\.|\S@\S|[{}<>]|^\P{L}*$/iu;

/** From a field that holds nothing but a name. */
export function statedName(value: unknown): string | undefined {
  if (typeof value !== "string") return undefined;
  const name = caption(value).replace(/^(?:written |posted )?by:? /i, "");
  return name.length <= MAX_NAME_LENGTH && !NO_NAME.test(name) ? name : undefined;
}

/** From a line that may go on with a date and the like. */
export function nameInByline(line: string): string | undefined {
  const name = statedName(
    line
      .replace(OPENING, "")
      .replace(AFTER_NAME, "")
      .replace(/[\s,:;–—-]+$/, ""),
  );
  return name && name.split(" ").length <= MAX_NAME_WORDS && !/\p{Ll}{4}[.!?](?: |$)/u.test(name) ? name : undefined;
}

export function joinedNames(names: (string | undefined)[]): string | undefined {
  return [...new Set(names.filter(Boolean))].slice(0, MAX_AUTHORS).join(", ") || undefined;
}
