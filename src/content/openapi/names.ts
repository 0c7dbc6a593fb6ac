// The names by which people and viewers ask for one operation.

import { decoded } from "../../base/url-text.ts";
import type { Heading } from "../types.ts";

const TITLE = /^((?:GET|PUT|POST|DELETE|OPTIONS|HEAD|PATCH|TRACE|QUERY) \S+)(?: – (.*))?$/;
const HOW_TO = /^\s*how (?:to|(?:do|can) (?:i|you|we)) /i;

export function titleOfOperation(method: string, path: string, summary: string): string {
  return summary ? `${method} ${path} – ${summary}` : `${method} ${path}`;
}

function wordsOf(text: string): string {
  return (
    text
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join(" ") ?? ""
  );
}

/** Its anchor, its method and path, and its summary. Any other heading has none. */
function namesOf({ title, anchor }: Heading): string[] {
  const [, address, summary = ""] = TITLE.exec(title) ?? [];
  return address && anchor ? [anchor, address, summary].map(wordsOf).filter(Boolean) : [];
}

/** The anchor of the only operation that has just this name. */
function operationNamed(headings: Heading[], name: string): string | undefined {
  const words = wordsOf(name);
  const named = headings.filter((heading) => namesOf(heading).includes(words));
  return named.length === 1 ? named[0].anchor : undefined;
}

/** The operation that would take a request such as `GET /pets/7`. As in OpenAPI, a literal path comes before a template. */
function operationTaking(headings: Heading[], request: string): string | undefined {
  const segments = request.trim().split("?")[0].toLowerCase().split("/");
  const takers = headings.flatMap(({ title, anchor }) => {
    const own = TITLE.exec(title)?.[1].toLowerCase().split("/") ?? [];
    const fits = own.length === segments.length && own.every((each, i) => each === segments[i] || each[0] === "{");
    return fits ? { anchor, templates: own.filter((each) => each[0] === "{").length } : [];
  });
  return takers.sort((a, b) => a.templates - b.templates).at(0)?.anchor;
}

/** The anchor of the operation that a query asks for as a whole: by a name, by a request, or as "how to" its summary. */
export function operationAskedFor(headings: Heading[], query: string): string | undefined {
  return operationNamed(headings, query.replace(HOW_TO, "")) ?? operationTaking(headings, query);
}

/**
 * The anchor of what a viewer's link leads to. That is an operation, as in `#/pets/addPet`, `#tag/pets/operation/addPet`
 * and `#tag/pets/post/pets`, or another section, as in `#tag/pets`, `#section/Limits` and `#model/Pet`.
 */
export function anchorLinkedBy(headings: Heading[], fragment: string): string | undefined {
  const parts = decoded(fragment).split("/").slice(-20);
  const operation = parts
    .keys()
    .map((first) => operationNamed(headings, parts.slice(first).join("/")))
    .find(Boolean);
  if (operation || parts.length < 2 || !headings.some(({ title }) => TITLE.test(title))) return operation;
  const name = wordsOf(parts.at(-1) as string);
  const named = headings.filter(({ title }) => wordsOf(title) === name);
  // A tag and a schema often share a name, and the schemas come last.
  return named.at(/model|schema/.test(parts.at(-2) as string) ? -1 : 0)?.anchor;
}
