import { detached } from "../../base/url-text.ts";

/** The source of a case-insensitive expression for a segment that names a version: `1.8.4`, `v2-1`, `3.x`, `next`. */
export const VERSION =
  "(?:(?:v|version[-_]?)\\d{1,3}(?:[-._](?:\\d{1,3}|x))*|(?:r|(?:release|docs)[-_]v?)?\\d{1,4}(?:\\.(?:\\d{1,3}|x))+)" +
  "(?:[-.]?(?:alpha|beta|rc|pre|m|snapshot|incubating)[-.]?\\d*)?" +
  "|latest|stable|current|next|dev|devel|main|master|nightly|canary|unstable";

/** Whether a word that may name a preview is plain English here, as in "next steps" and "main features". */
export function isEverydayUse(word: string, following = "version"): boolean {
  return /^(?:next|main|master|dev)$/.test(word) && !/^(?:version|branch|release|doc)/.test(following);
}

const CURRENT = /^(latest|stable|current)$/;
/** The weights of old versions and previews are below this, whatever their language; all others are above. */
export const SUPERSEDED = 0.735;
const MOST_EDITIONS = 0xffff;
const MOST_WITH_PARENT = 10_000;

/** One version of a site's pages in one language. Either may be "". */
export interface Edition {
  /** The directory that holds the version. */
  parent: string;
  version: string;
  language: string;
  /** False while the version has only ended paths: `/releases/1.2` is a page of its own, not a copy of `/releases`. */
  hasPages: boolean;
}

/** Numbers a site's editions; 0 is that of pages with neither version nor language. */
export class Editions {
  readonly all: Edition[] = [{ parent: "", version: "", language: "", hasPages: true }];
  private readonly ids = new Map<string, number>();

  idOf(parent: string, version: string, language: string, hasPages: boolean): number {
    if (version === "" && language === "") return 0;
    const key = `${language}/${version}/${this.all.length < MOST_WITH_PARENT ? parent : ""}`;
    let id = this.ids.get(key);
    if (id === undefined) {
      if (this.all.length > MOST_EDITIONS) return 0;
      const edition = {
        parent: detached(parent),
        version: detached(version).toLowerCase(),
        language: detached(language),
      };
      id = this.all.push({ ...edition, hasPages }) - 1;
      this.ids.set(detached(key), id);
    }
    this.all[id].hasPages ||= hasPages;
    return id;
  }

  /** For each edition, a weight up to 1: current before numbered, newer before older, previews last; English first. */
  weights(): Float64Array {
    const ages = new Map<Edition, number>();
    const numbered = this.all.filter(({ version }) => /\d/.test(version));
    for (const siblings of Map.groupBy(numbered, ({ parent }) => parent).values()) {
      const newestFirst = [...new Set(siblings.map(({ version }) => sortable(version)))].sort().reverse();
      const places = new Map(newestFirst.map((version, place) => [version, place]));
      for (const edition of siblings) ages.set(edition, places.get(sortable(edition.version)) as number);
    }
    const weightOf = (edition: Edition): number =>
      versionWeight(edition, ages.get(edition)) * languageWeight(edition.language);
    return Float64Array.from(this.all, weightOf);
  }
}

function sortable(version: string): string {
  const numbers = version.replace(/^\D+/, "").replace(/\d+/g, (digits) => digits.padStart(8, "0"));
  return `${/[a-wyz]/.test(numbers) ? "preview" : "release"} ${numbers}`;
}

/** `age` counts the newer versions beside a numbered one. */
function versionWeight({ version, hasPages }: Edition, age: number | undefined): number {
  if (!hasPages) return 0.97 + 0.03 / (1 + (age ?? 0));
  // A page found only in an old version was moved or removed since.
  if (age !== undefined) return age === 0 ? 0.8 : 0.68 + 0.05 / age;
  if (version === "") return 1;
  return CURRENT.test(version) ? 0.99 : 0.67;
}

function languageWeight(language: string): number {
  if (language === "") return 1;
  if (language === "en" || language === "en-us") return 0.999;
  return language.startsWith("en") ? 0.99 : 0.92;
}
