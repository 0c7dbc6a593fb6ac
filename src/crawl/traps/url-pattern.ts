import type { PageNovelty } from "./new-text.ts";
import { Probe } from "./probe.ts";
import { RequestBudget } from "./request-budget.ts";
import { isDated, lettersOf, mayBeCalendar } from "./shapes.ts";

const PATTERN_REQUESTS = 60;
/** New text of fewer letters may be no more than a quote of the day. */
const LITTLE_TEXT = 300;
/** On a dated page, this many new letters may be only the name of a month or a day. */
const DATE_TEXT = 30;
/** After this many links from pages whose new text may be noise, a probe checks whether it is. */
const MAX_THIN_LINKS = 100;
const MAX_CALENDAR_LINKS = 40;
const MIN_LIST = 10;
const MAX_STALE_RUN = 15;

/** The addresses of one shape, such as `/calendar?…` or `/item/…`. */
export class UrlPattern {
  readonly shape: string;
  readonly budget: RequestBudget;
  readonly isDated: boolean;
  /** How many letters change from one request to the next, as measured by a probe, with a margin. */
  measuredNoise = 0;
  readonly #template: string;
  #sample: string;
  #size = 0;
  /** Whether the pattern's addresses differ only in their numbers. */
  #isNumbered: boolean;
  #thinLinks = 0;
  #calendarLinks = 0;
  #staleFeeders = 0;
  #isProbed = false;
  #hasEnd = false;

  constructor(shape: string, url: string, template: string) {
    this.shape = shape;
    this.isDated = isDated(url);
    this.budget = new RequestBudget(this.isDated ? "a calendar" : "pages with no new text", PATTERN_REQUESTS);
    this.#sample = url;
    this.#template = template;
    this.#isNumbered = template.includes("#") && !template.includes("~");
  }

  add(url: string, template: string): void {
    this.#size++;
    this.#sample = url;
    this.#isNumbered &&= template === this.#template;
  }

  /** Records a page of this pattern that linked to more pages. */
  noteFeeder(isFresh: boolean): void {
    this.#staleFeeders = isFresh ? 0 : this.#staleFeeders + 1;
  }

  /** Whether many pages in a row have linked to more of this pattern without having new text. */
  get hasGoneStale(): boolean {
    return this.#staleFeeders >= MAX_STALE_RUN;
  }

  /** If the pattern's addresses redirect, a probe cannot tell a missing number from a real page. */
  noteRedirect(): void {
    this.#isNumbered = false;
  }

  /** A page of this pattern needs more new letters than this to count as fresh. */
  get noise(): number {
    return Math.max(this.measuredNoise, this.isDated ? DATE_TEXT : 0);
  }

  /** Whether this is a numbered list that is known to end. Its pages are then read however alike they are. */
  get isBoundedList(): boolean {
    return this.#hasEnd && this.#isNumbered;
  }

  get mayBeList(): boolean {
    return this.#isNumbered && !this.isDated && this.#size >= MIN_LIST;
  }

  /** Records a fresh page that another page of this pattern led to. `shapes` are those of its new links. */
  noteFreshFeeder(url: string, { letters, hasNewTitle }: PageNovelty, shapes: string[]): void {
    const ownLetters = lettersOf(this.shape);
    const related = shapes.filter((shape) => lettersOf(shape) === ownLetters).length;
    const isThin = letters < LITTLE_TEXT && !hasNewTitle && related === shapes.length;
    // Each month of a calendar links to all its days, so they all count.
    this.#thinLinks = isThin ? this.#thinLinks + (this.isDated ? related : 1) : 0;
    if (this.isDated && mayBeCalendar(url)) this.#calendarLinks += related;
  }

  get needsProbe(): boolean {
    return this.#thinLinks >= MAX_THIN_LINKS || this.#calendarLinks >= MAX_CALENDAR_LINKS;
  }

  /** A pattern is probed only once. */
  probe(): Probe | undefined {
    if (this.#isProbed) return undefined;
    this.#isProbed = true;
    return new Probe(this.shape, this.#sample, this.#isNumbered);
  }

  learn({ hasEnd, noise }: Probe): void {
    this.#hasEnd = hasEnd;
    if (noise > 0) this.measuredNoise = Math.max(2 * noise, LITTLE_TEXT);
  }
}
