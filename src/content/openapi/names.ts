// The names by which people and viewers ask for one operation.

import { decoded } from "../../base/url-text.ts";
import type { Heading } from "../types.ts";

const TITLE = /^((?:GET|PUT|POST|DELETE|OPTIONS|HEAD|PATCH|TRACE|QUERY) \S+)(?: – (.*))?$/;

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
export function operationNamed(headings: Heading[], name: string): string | undefined {
  const words = wordsOf(name);
  const named = headings.filter((heading) => namesOf(heading).includes(words));
  return named.length === 1 ? named[0].anchor : undefined;
}

/** Viewers put a tag before the name, as in `#/pets/addPet`, `#tag/pets/operation/addPet` and `#tag/pets/post/pets`. */
export function operationLinkedBy(headings: Heading[], fragment: string): string | undefined {
  const parts = decoded(fragment).split("/").slice(-20);
  return parts
    .keys()
    .map((first) => operationNamed(headings, parts.slice(first).join("/")))
    .find(Boolean);
}
