import { decoded } from "../../base/url-text.ts";
import { pathEndOf, pathStartOf } from "../../base/urls.ts";
import { LANGUAGE_TAG } from "../../rank/words/languages.ts";

const NEARLY_ALL = 0.8;
const EXTENSION = /\.[a-z][a-z\d]{1,4}$/i;
const LANGUAGE = new RegExp(`^${LANGUAGE_TAG}$`, "i");

/** Placeholders in order of precedence. Some apply only after another. */
const KINDS: { name: string; shape: RegExp; after?: string }[] = [
  { name: "{year}", shape: /^(?:19|20)\d\d$/ },
  { name: "{month}", shape: /^(?:0?[1-9]|1[0-2])$/, after: "{year}" },
  { name: "{day}", shape: /^(?:0?[1-9]|[12]\d|3[01])$/, after: "{month}" },
  { name: "{date}", shape: /^(?:19|20)\d\d-\d\d-\d\d$/ },
  { name: "{id}", shape: /^(?:\d+|(?=.*\d)(?:[\da-fA-F-]{12,}|[\dA-Z]{6,}))$/ },
  { name: "{version}", shape: /^(?:v\d+|v?\d+(?:\.(?:\d+|x))+\S*|latest|stable|current|next)$/ },
  { name: "{lang}", shape: LANGUAGE },
];

/**
 * The commonest shape of a sample of URLs, such as `/blog/{year}/{slug}`. The first `fixed` segments are common to all
 * the URLs, and are kept as written.
 */
export function commonestTemplate(urls: readonly string[], fixed: number): string {
  const parsed = urls.map((url) => {
    const path = url.slice(pathStartOf(url), pathEndOf(url));
    const segments = path.replace(/\/$/, "").split("/").slice(1).map(decoded);
    return { segments, slash: path.endsWith("/") ? "/" : "", query: queryShape(url) };
  });
  // A section's own front page says nothing about the pages in it.
  const inner = parsed.filter(({ segments, query }) => segments.length > fixed || query !== "");
  const typical = commonest(inner.length > 0 ? inner : parsed, ({ segments }) => segments.length);
  const parts: string[] = [];
  for (const [depth] of typical[0].segments.entries()) {
    const values = typical.map(({ segments }) => segments[depth]);
    const isLast = depth === typical[0].segments.length - 1;
    parts.push(depth < fixed ? commonest(values, String)[0] : placeholder(values, parts.at(-1), isLast));
  }
  const { slash, query } = commonest(typical, (url) => url.slash + url.query)[0];
  return `/${parts.join("/")}${parts.length > 0 ? slash : ""}${query}`;
}

function placeholder(values: string[], previous: string | undefined, isLast: boolean): string {
  const nearlyAll = (some: unknown[]): boolean => some.length >= values.length * NEARLY_ALL;
  const same = commonest(values, String);
  const extensions = commonest(values, (value) => (isLast ? extensionOf(value) : ""));
  const extension = isLast && nearlyAll(extensions) ? extensionOf(extensions[0]) : "";
  const names = values.map((value) => (extension ? value.replace(EXTENSION, "") : value));
  const kind = KINDS.find(
    ({ shape, after }) => (!after || after === previous) && nearlyAll(names.filter((name) => shape.test(name))),
  );
  if (kind) return kind.name + extension;
  if (nearlyAll(same) && (same.length > 1 || !isLast)) return same[0];
  return isLast ? `{slug}${extension}` : "{name}";
}

function extensionOf(name: string): string {
  return EXTENSION.exec(name)?.[0] ?? "";
}

function queryShape(url: string): string {
  const rest = url.slice(pathEndOf(url));
  if (rest.startsWith("#")) return `${rest.slice(0, 2)}{route}`;
  return rest.replace(/=[^&]*/g, "={value}").replace(/^\?[^=]+$/, "?{value}");
}

/** The largest group of items with one key. */
function commonest<T>(items: readonly T[], keyOf: (item: T) => string | number): T[] {
  return [...Map.groupBy(items, keyOf).values()].reduce((most, group) => (group.length > most.length ? group : most));
}
