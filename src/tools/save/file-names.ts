// The path that a URL would like to have, in names that every file system takes.

import { shortHash } from "../../base/hash-set.ts";
import { decoded } from "../../base/url-text.ts";

const MAX_NAME_BYTES = 100;
/** Leaves room for the folder's own path within the 260 characters of Windows. */
const MAX_FOLDERS_LENGTH = 100;
const PAGE_EXTENSION = /\.(?:x?html?|md|markdown|php|aspx?|jsp)$/i;
/** All but letters, digits and the signs that mean nothing to a file system, a shell or a Markdown link. */
const UNSAFE = /(?:[^\p{L}\p{N}\p{M}_.,+=@-]|\p{Default_Ignorable_Code_Point})+/gu;
/** https://learn.microsoft.com/windows/win32/fileio/naming-a-file */
const DEVICE = /^(con|prn|aux|nul|(?:com|lpt)[\d¹²³])(?=\.|$)/i;
/** Coding agents load a Markdown file with such a stem as their user's instructions. */
const ORDERS =
  /^(?:(?:agents?|claude|codebuddy|codex|copilot-instructions|crush|gemini|iflow|opencode|qwen|replit|skill|warp)(?:\.(?:local|override))?|.+\.(?:agent|chatmode|instructions|prompt))$/i;

export interface WishedPath {
  folders: string[];
  /** Without `.md`. */
  stem: string;
}

function shortEnough(name: string): string {
  if (Buffer.byteLength(name) <= MAX_NAME_BYTES) return name;
  const digest = shortHash(name).toString(36);
  const { read } = new TextEncoder().encodeInto(name, new Uint8Array(MAX_NAME_BYTES - digest.length - 1));
  return `${name.slice(0, read)}-${digest}`;
}

/** It is never hidden, never read as a flag, and never a device. */
function safeName(text: string): string {
  const name = text.normalize().replace(UNSAFE, "-");
  const trimmed = name.replace(/^[.-]+/, "").replace(/(?<![.-])[.-]+$/, "");
  return shortEnough(trimmed.replace(DEVICE, "$1_") || "_");
}

/** Two names with one key are the same file on some system. */
export function nameKey(name: string): string {
  return name.normalize("NFKC").toLowerCase().toUpperCase().normalize("NFD");
}

/** A stem under which no agent takes a site's text for instructions. */
export function harmlessStem(stem: string): string {
  return ORDERS.test(nameKey(stem)) ? `${stem}_` : stem;
}

function segmentsOf(pathname: string): string[] {
  return pathname.split("/").filter(Boolean).map(decoded);
}

/** `/docs/#/guide/install` is laid out like `/docs/guide/install`. */
function withRouteAsPath(url: string): string {
  return url.replace(/^([^?#]*\/)(?:index\.html?)?#!?\/(?!.*\.\.)/, "$1");
}

/** A directory's page is `index.md` only if other pages lie in it, or most sites would be folders of that one file. */
export function wishedPaths(urls: readonly string[]): WishedPath[] {
  const parsed = urls.map((url) => new URL(withRouteAsPath(url)));
  const parents = new Set<string>([""]);
  for (const { pathname } of parsed) {
    const segments = segmentsOf(pathname);
    for (let depth = 1; depth < segments.length; depth++) parents.add(segments.slice(0, depth).join("/"));
  }
  return parsed.map(({ pathname, search, hash }) => {
    const segments = segmentsOf(pathname);
    const name = parents.has(segments.join("/")) ? "index" : (segments.pop() as string).replace(PAGE_EXTENSION, "");
    let length = 0;
    const folders = segments.map(safeName).filter((folder) => {
      length += folder.length + 1;
      return length <= MAX_FOLDERS_LENGTH;
    });
    const stem = safeName([...segments.slice(folders.length), name].join("-") + decoded(search + hash));
    return { folders, stem: harmlessStem(stem) };
  });
}
