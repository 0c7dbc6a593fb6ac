// The ISO 639-1 languages that sites are commonly translated into. Codes that mostly mean something else in a path,
// such as "ml", "my" and "to", are left out.
const CODES =
  "af|ar|az|bg|bn|bs|ca|cs|cy|da|de|el|en|es|et|eu|fa|fi|fr|ga|gl|gu|he|hi|hr|hu|hy|id|is|it|ja|ka|kk|km|kn|ko|lt|lv|" +
  "mk|mn|mr|ms|nb|ne|nl|nn|no|pl|pt|ro|ru|sk|sl|sq|sr|sv|sw|ta|te|th|tl|tr|uk|ur|uz|vi|zh";

/** The source of a case-insensitive expression for tags such as `de`, `pt_BR`, `es-419` and `zh-Hans-CN`. */
export const LANGUAGE_TAG = `(?:${CODES})(?:[-_](?:hans|hant|latn|cyrl))?(?:[-_](?:[a-z]{2}|419))?`;

/** Codes that are also words, places or departments: /no/, /uk/, /hr/, /it/. */
const DOUBTFUL =
  /^(?:af|ar|az|bg|bs|ca|cs|da|et|eu|ga|gl|he|hi|hr|id|is|it|km|mn|mr|ms|ne|nn|no|pl|pt|sl|sq|sr|sw|ta|te|tl|uk|ur|vi)$|^(?:no|is|hi|he|id)-/;

const DIRECTORY = `/(${LANGUAGE_TAG})(?=[/?#]|$)`;
const IN_PATH = new RegExp(`${DIRECTORY}(?:${DIRECTORY})?|/[^/?#]*${DIRECTORY}`, "iy");
const IN_HOST = new RegExp(`^(${LANGUAGE_TAG})\\.[^.]+\\.[^.]`, "i");
const IN_QUERY = new RegExp(`[?&](?:hl|lang|language|locale)=(${LANGUAGE_TAG})(?:[&#]|$)`, "i");

function normalTag(tag: string | undefined): string {
  return tag ? tag.toLowerCase().replaceAll("_", "-") : "";
}

/** Whether a tag, as the functions here give it, means a language wherever it stands. */
export function isPlainlyLanguage(tag: string): boolean {
  return !DOUBTFUL.test(tag);
}

/** What a two-letter language is called in English, and in itself. */
export function namesOfLanguage(code: string): string[] {
  return ["en", code].map((locale) => new Intl.DisplayNames(locale, { type: "language" }).of(code) ?? code);
}

/** The language that one of a URL's first two segments names, and where that segment lies, with its slash. */
export function languageInPath(
  url: string,
  pathStart: number,
): { code: string; start: number; end: number } | undefined {
  IN_PATH.lastIndex = pathStart;
  const match = IN_PATH.exec(url);
  if (!match) return undefined;
  const [whole, first, afterFirst, second = afterFirst] = match;
  // Of two, the second wins because of /ca/en/, but not in /en/hr/.
  const isFirst = !second || (first && isPlainlyLanguage(normalTag(first)) && !isPlainlyLanguage(normalTag(second)));
  const tag = isFirst ? first : second;
  const end = pathStart + (isFirst ? first.length + 1 : whole.length);
  return { code: normalTag(tag), start: end - tag.length - 1, end };
}

/** The language that a URL's query names; else "". */
export function languageInQuery(url: string): string {
  return url.includes("?") ? normalTag(IN_QUERY.exec(url)?.[1]) : "";
}

/** The language that a host such as `de.example.org` names; else "". */
export function languageInHost(host: string): string {
  return normalTag(IN_HOST.exec(host)?.[1]);
}
