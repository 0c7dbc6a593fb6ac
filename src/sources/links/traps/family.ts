import type { Lead } from "../lead.ts";
import { Allowance } from "./allowance.ts";
import { Probe } from "./probe.ts";
import { isDated } from "./shapes.ts";

const FAMILY_REQUESTS = 60;
/** New text of fewer letters may be no more than a quote of the day. */
const LITTLE_TEXT = 300;
/** The name of a month or a day, in any language, is no news. */
const DATE_TEXT = 30;
/** When to ask whether a family's new text is real: after so many pages with little of it, or so long a chain. */
const DOUBT = { thinPages: 25, dates: 8, thinChain: 10, chain: 100 };
const MIN_LIST = 10;
const DRY_RUN = 15;

/** The addresses of one shape, such as `/calendar?…` or `/item/…`. */
export class Family {
  readonly shape: string;
  readonly allowance: Allowance;
  readonly isDated: boolean;
  /** What a probe has shown to change from one request to the next, in letters and with a margin. */
  measuredNoise = 0;
  readonly #template: string;
  #sample: string;
  #size = 0;
  /** Its addresses differ only in their numbers. */
  #isCounted: boolean;
  #thinPages = 0;
  #staleFeeders = 0;
  #isProbed = false;
  #hasEnd = false;

  constructor(shape: string, url: string, template: string) {
    this.shape = shape;
    this.isDated = isDated(url);

    this.allowance = new Allowance(this.isDated ? "a calendar" : "pages with no new text", FAMILY_REQUESTS);
    this.#sample = url;
    this.#template = template;
    this.#isCounted = template.includes("#") && !template.includes("~");
  }

  add(url: string, template: string): void {
    this.#size++;
    this.#sample = url;
    this.#isCounted &&= template === this.#template;
  }

  noteFeeder(isFresh: boolean): void {
    this.#staleFeeders = isFresh ? 0 : this.#staleFeeders + 1;
  }

  /** Its pages go on giving leads, but have had nothing new to say for some time. */
  get hasRunDry(): boolean {
    return this.#staleFeeders >= DRY_RUN;
  }

  /** Behind a redirect, an absent number cannot be told from a page. */
  noteRedirect(): void {
    this.#isCounted = false;
  }

  /** So many new letters mean nothing here. */
  get noise(): number {
    return Math.max(this.measuredNoise, this.isDated ? DATE_TEXT : 0);
  }

  /** It is a numbered list that is known to end, so its pages are read however alike they are. */
  get isBoundedList(): boolean {
    return this.#hasEnd && this.#isCounted;
  }

  get mayBeList(): boolean {
    return this.#isCounted && !this.isDated && this.#size >= MIN_LIST;
  }

  /** Notes a page that gave new leads, and tells whether the family has gone on so long that a probe is due. */
  isDoubtfulAfter({ chainLength }: Lead, newLetters: number): boolean {
    if (newLetters <= this.noise) return false;
    if (newLetters < LITTLE_TEXT || this.isDated) this.#thinPages++;
    const isSelfFeeding = chainLength >= (this.mayBeList ? DOUBT.thinChain : 1);
    return (
      chainLength >= DOUBT.chain || (isSelfFeeding && this.#thinPages >= (this.isDated ? DOUBT.dates : DOUBT.thinPages))
    );
  }

  /** A family is probed only once. */
  probe(): Probe | undefined {
    if (this.#isProbed) return undefined;
    this.#isProbed = true;
    return new Probe(this.shape, this.#sample, this.#isCounted);
  }

  learn({ hasEnd, noise }: Probe): void {
    this.#hasEnd = hasEnd;
    if (noise > 0) this.measuredNoise = Math.max(2 * noise, LITTLE_TEXT);
  }
}
