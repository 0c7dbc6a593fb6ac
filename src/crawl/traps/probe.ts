// A probe requests a page far beyond any real list. That tells a long list from an endless one, and new text from text
// that changes on every request.

import { tidied } from "../../urls/names.ts";
import { isBotCheck, type PageRecord, type Step } from "../page/record.ts";
import { TextMemory } from "./new-text.ts";
import { inYear, isDated, pathAndQueryOf, templateOf } from "./shapes.ts";

/** The most requests that one probe makes. */
export const PROBE_REQUESTS = 2;
const FAR_NUMBER = 987_654_321;
const FAR_YEAR = 2089;
/** A parameter that no site uses, added so that a cache cannot answer. */
const CACHE_BUSTER = "_=1";

type Load = (url: string) => Promise<Step>;

/** The address with its last number replaced. */
function numbered(url: string, number: number): string {
  const address = pathAndQueryOf(url);
  return url.slice(0, -address.length) + address.replace(/\d+(?=\D*$)/, String(number));
}

function withCacheBuster(url: string): string {
  return `${url}${url.includes("?") ? "&" : "?"}${CACHE_BUSTER}`;
}

export class Probe {
  readonly shape: string;
  /** Two addresses whose pages have no reason to differ. */
  readonly urls: [string, string];
  /** Whether the numbered list has an end. */
  hasEnd = false;
  /** How many letters differ between the two pages nevertheless. */
  noise = 0;
  /** Whether the probe found pages that no real list has. Only then do its requests count towards `max_pages`. */
  hasMetTrap = false;
  readonly #isNumbered: boolean;

  /** `isNumbered` says that the shape's addresses differ only in their numbers. */
  constructor(shape: string, sample: string, isNumbered: boolean) {
    this.shape = shape;
    this.#isNumbered = isNumbered && !isDated(sample);
    const far = (step: number): string => inYear(sample, FAR_YEAR + step) ?? numbered(sample, FAR_NUMBER + step);
    if (this.#isNumbered) this.urls = [far(0), withCacheBuster(far(0))];
    else if (isDated(sample)) this.urls = [far(0), far(1)];
    else this.urls = [withCacheBuster(sample), withCacheBuster(withCacheBuster(sample))];
  }

  async run(load: Load): Promise<void> {
    const first = await this.#pageAt(this.urls[0], load);
    this.hasEnd = this.#isNumbered && first !== "failed" && (first === "absent" || !this.#linksFurther(first));
    if (this.hasEnd || typeof first === "string") return;
    this.hasMetTrap = this.#isNumbered;
    const second = await this.#pageAt(this.urls[1], load);
    if (typeof second === "string") return;
    const memory = new TextMemory();
    memory.noveltyOf(first.text());
    this.noise = memory.noveltyOf(second.text()).letters;
    this.hasMetTrap ||= this.noise > 0;
  }

  async #pageAt(url: string, load: Load): Promise<PageRecord | "absent" | "failed"> {
    const step = await load(url);
    if ("to" in step) return "absent";
    if (step.error?.code === "RATE_LIMITED") throw step.error;
    if (step.outcome === "ok") return step;
    return step.outcome === "failed" || isBotCheck(step) ? "failed" : "absent";
  }

  /** Whether the far page links to others of its template, apart from itself and the one before it. */
  #linksFurther({ facts: { links } }: PageRecord): boolean {
    const [far] = this.urls;
    const template = templateOf(far);
    const before = numbered(far, FAR_NUMBER - 1);
    return links
      .map(({ url }) => tidied(url))
      .some((url) => url !== far && url !== before && templateOf(url) === template);
  }
}
