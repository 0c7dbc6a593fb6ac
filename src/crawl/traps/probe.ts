// Asks a site for a page that no real list has, to tell a long list from an endless one, and news from noise.

import { tidied } from "../../urls/names.ts";
import type { PageRecord, Step } from "../page/record.ts";
import { isBotCheck } from "../page/record.ts";
import { TextMemory } from "./new-text.ts";
import { inYear, isDated, pathAndQueryOf, templateOf } from "./shapes.ts";

/** The most that one probe makes. */
export const PROBE_REQUESTS = 2;
const FAR_NUMBER = 987_654_321;
const FAR_YEAR = 2089;
/** A parameter that no site knows, so that no cache answers in its place. */
const IDLE_PARAMETER = "_=1";

type Load = (url: string) => Promise<Step>;

/** The address with its last number replaced. */
function numbered(url: string, number: number): string {
  const address = pathAndQueryOf(url);
  return url.slice(0, -address.length) + address.replace(/\d+(?=\D*$)/, String(number));
}

function again(url: string): string {
  return `${url}${url.includes("?") ? "&" : "?"}${IDLE_PARAMETER}`;
}

export class Probe {
  readonly shape: string;
  /** Two addresses whose pages have no reason to differ. */
  readonly urls: [string, string];
  /** The numbers come to an end. */
  hasEnd = false;
  /** The letters by which the two pages differ all the same. */
  noise = 0;
  /** It has met pages that no real list has. Only then does it count towards the cap. */
  hasMetTrap = false;
  readonly #isNumbered: boolean;

  /** `isNumbered` says that the shape's addresses differ only in their numbers. */
  constructor(shape: string, sample: string, isNumbered: boolean) {
    this.shape = shape;
    this.#isNumbered = isNumbered && !isDated(sample);
    const far = (step: number): string => inYear(sample, FAR_YEAR + step) ?? numbered(sample, FAR_NUMBER + step);
    if (this.#isNumbered) this.urls = [far(0), again(far(0))];
    else if (isDated(sample)) this.urls = [far(0), far(1)];
    else this.urls = [again(sample), again(again(sample))];
  }

  async run(load: Load): Promise<void> {
    const first = await this.#pageAt(this.urls[0], load);
    this.hasEnd = this.#isNumbered && first !== "failed" && (first === "absent" || !this.#leadsOn(first));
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
    return step.outcome === "ok" ? step : step.outcome === "failed" || isBotCheck(step) ? "failed" : "absent";
  }

  /** Whether the far page links to others of its kind, but for itself and the one before it. */
  #leadsOn({ facts: { links } }: PageRecord): boolean {
    const [far] = this.urls;
    const [template, before] = [templateOf(far), numbered(far, FAR_NUMBER - 1)];
    return links
      .map(({ url }) => tidied(url))
      .some((url) => url !== far && url !== before && templateOf(url) === template);
  }
}
