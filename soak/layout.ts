// What the generated site lists. Its lasting pages are numbered from 0; news, which comes and goes, from -1 down.
export interface Shape {
  files: number;
  urlsPerFile: number;
}

/** Every third file begins by repeating pages of the one before, so that duplicates must be known across files. */
const REPEATS = 10;
const MOST_NEWS = 2;

export const filePath = (file: number): string => `/maps/${file}.xml`;
export const pagePath = (page: number): string => `/catalogue/shelf-${page % 50}/a-thing-for-the-garden_${page}`;

/** Each edition after the first adds or drops news at the front and moves a page to the end, which shifts every file. */
export function pagesOf(file: number, { files, urlsPerFile }: Shape, edition: number): number[] {
  const [lasting, news, moved] = [files * urlsPerFile, edition % 3, edition % 2];
  const first = Math.max(file * urlsPerFile - (file % 3 === 0 ? REPEATS : 0), 0);
  const end = file === files - 1 ? lasting + news : (file + 1) * urlsPerFile;
  const pageAt = (place: number): number => (place < news ? -1 - place : (place - news + moved) % lasting);
  return Array.from({ length: end - first }, (_, i) => pageAt(first + i));
}

/** The URLs that one client has been given. */
export class Tally {
  count = 0;
  readonly #origin: string;
  readonly #seen: Uint8Array;

  constructor(origin: string, shape: Shape) {
    this.#origin = origin;
    this.#seen = new Uint8Array(MOST_NEWS + shape.files * shape.urlsPerFile);
  }

  /** Throws if the site never listed the URL, or if it has come before. */
  add(url: string): void {
    const page = Number(url.slice(url.lastIndexOf("_") + 1));
    if (url !== this.#origin + pagePath(page) || !(MOST_NEWS + page in this.#seen))
      throw new Error(`${url} is not on the site.`);
    if (this.#seen[MOST_NEWS + page]) throw new Error(`${url} came twice.`);
    this.#seen[MOST_NEWS + page] = 1;
    this.count++;
  }

  /** The first lasting page that has not come, or -1. */
  get firstLacking(): number {
    return this.#seen.subarray(MOST_NEWS).indexOf(0);
  }
}
