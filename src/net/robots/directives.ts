// Splits robots.txt into its directives.

export type DirectiveField = "user-agent" | "allow" | "disallow" | "crawl-delay" | "sitemap";

export interface Directive {
  field: DirectiveField;
  value: string;
  /** The line as written, without its comment. */
  text: string;
  /** From 1. */
  line: number;
}

const SPELLINGS: Readonly<Record<DirectiveField, RegExp>> = {
  disallow: /^(?:dis{1,2}[ -]?al{1,3}[oa]w|diasllow|disllow|dissollow)[a-z]*/i,
  allow: /^al{1,3}ow[a-z]*/i,
  "user-agent": /^user[ _-]?agent[a-z]*/i,
  "crawl-delay": /^crawl[ _-]?delay/i,
  sitemap: /^site[ _-]?map[a-z]*/i,
};
const FIELDS = Object.keys(SPELLINGS) as DirectiveField[];

/** A byte order mark: whole, read as Latin-1, or cut short. */
const BYTE_ORDER_MARK = /^(?:\uFEFF|\u00EF\u00BB?\u00BF?|\uFFFD)+/;
const TAG = /<[^<>]*>/;
/** Where Googlebot cuts a line, far beyond the length of any working URL. */
const LONGEST_LINE = 16_663;

/** Yields the directives (RFC 9309, 2.2), and tolerates common misspellings. */
export function* readDirectives(file: string): Generator<Directive> {
  const text = file.replace(BYTE_ORDER_MARK, "");
  const isHtml = /^\s*</.test(text);
  let line = 0;
  for (const written of text.split(/\r\n?|\n/)) {
    line++;
    if (written === "") continue;
    // Some sites wrap their rules in HTML. But most HTML served as robots.txt has no rules, and its prose must not
    // count.
    for (const part of isHtml ? written.split(TAG) : [written]) {
      const directive = readLine(part.split("#", 1)[0].trim(), line, isHtml);
      if (directive) yield directive;
    }
  }
}

function readLine(written: string, line: number, isHtml: boolean): Directive | undefined {
  const field = written === "" ? undefined : FIELDS.find((name) => SPELLINGS[name].test(written));
  if (!field) return undefined;
  // A truncated sitemap URL would be useless.
  const text = field === "sitemap" ? written : written.slice(0, LONGEST_LINE);
  const rest = text.replace(SPELLINGS[field], "");
  const trimmed = rest.trimStart();
  const hasColon = trimmed.startsWith(":");
  const value = hasColon ? trimmed.slice(1).trimStart() : trimmed;
  const isTwoWords = trimmed !== rest && !/\s/.test(value);
  if (!hasColon && (isHtml || !isTwoWords)) return undefined;
  const couldBeProse = field === "sitemap" && (isHtml || !hasColon);
  if (couldBeProse && !/^(?:https?:)?\/\S+$/i.test(value)) return undefined;
  return { field, value, text, line };
}
