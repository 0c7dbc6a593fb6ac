// Presents the walk as a source of steps: files, their rows, and failures. It is kept between calls.
import type { Call } from "../../base/call.ts";
import { counted } from "../../base/counted.ts";
import { ScoutError } from "../../base/errors.ts";
import type { RequestContext } from "../../net/http/request-context.ts";
import { robotsUnavailable } from "../../net/robots/robots-txt.ts";
import type { Coverage } from "../../schemas/meta.ts";
import type { Position, Site, Source } from "../../urls/source.ts";
import { type Access, accessTo } from "./access.ts";
import { type Bookmark, bookmarkAt, knowsAllFlawed, newBookmark, positionOf, rowsOfFlawed } from "./bookmark.ts";
import { startNextPass } from "./change-watch.ts";
import { type FileOutcome, type FileSource, isMiss, withRetries } from "./files.ts";
import { explainAbsence, refusalOf, WalkLog, withAddress } from "./log.ts";
import { WalkMemory } from "./memory.ts";
import { Pass, type WalkStep } from "./pass.ts";
import type { SitemapServices, WalkPlan } from "./plan.ts";
import { RobotsDirectory } from "./robots-directory.ts";
import { findRoots, pathOfSeed, type Roots } from "./roots.ts";
import type { FailureEvent, FileEvent } from "./walk.ts";

/** Cuts each file that failed or was truncated before to the rows that were returned then. */
function truncatedAsBefore(files: FileSource, goal: Bookmark): FileSource {
  const source = withRetries(files);
  return {
    release: source.release,
    async open(url, options): Promise<FileOutcome> {
      const outcome = await source.open(url, options);
      const given = rowsOfFlawed(goal, url);
      if (outcome.kind !== "file" || given === undefined || outcome.file.rows < given) return outcome;
      const nestedRows = outcome.file.nestedRows.filter((row) => row < given);
      return { ...outcome, file: { ...outcome.file, rows: given, nestedRows, isCut: false } };
    },
  };
}

/** A plan that lets a process see the site as a listing's earlier pages saw it. */
function replayPlan(plan: WalkPlan, goal: Bookmark): WalkPlan {
  return {
    ...plan,
    allowsAbsence: true,
    interestIn: (child) => (rowsOfFlawed(goal, child.url) === 0 ? "nothing" : (plan.interestIn?.(child) ?? "rows")),
    files: (context, site) => truncatedAsBefore(plan.files?.(context, site) ?? site, goal),
  };
}

function errorIn(event: FileEvent | FailureEvent): ScoutError | undefined {
  if (event.kind === "failure") return event.error;
  if (!event.file.isCut) return undefined;
  return new ScoutError("UPSTREAM_ERROR", "The file is now cut short.", { reason: "cut_short" });
}

/** Throws if a file that was complete before now has a transient failure, so that the caller can retry the cursor. */
function checkReplayed(step: WalkStep, goal: Bookmark): void {
  if ((step.kind !== "file" && step.kind !== "failure") || step.child.certainty !== "declared") return;
  const error = errorIn(step);
  if (!error || isMiss(error) || !knowsAllFlawed(goal)) return;
  const { code, marked, details } = withAddress({ url: step.child.url, error });
  throw new ScoutError(
    code,
    `${marked} Earlier pages came from it: use the cursor again later, or start again.`,
    details,
  );
}

function inexactWarning({ onChange }: WalkPlan): string {
  const [between, remedy] = onChange ? ["pages", "Start again without the cursor"] : ["calls", "Call again"];
  return `The sitemaps changed between ${between}, so entries may be missing or repeated. ${remedy} for an exact answer.`;
}

/** Throws if robots.txt has become unavailable. Going on would silently lose the sitemaps that it declared before. */
function checkRootsAreWhole({ robots, seedFailure }: Roots, { lacksRobots }: Bookmark): void {
  if (robots?.isUnavailable && seedFailure && !lacksRobots) throw robotsUnavailable(robots, "Repeat this call later.");
}

/** What lasts for one call. */
interface CallState extends Access {
  roots?: Promise<Roots>;
  robots: RobotsDirectory;
}

export class SitemapSource implements Source<WalkStep> {
  readonly #services: SitemapServices;
  readonly #plan: WalkPlan;
  readonly #memory: WalkMemory;
  /** Weak, so that a kept source does not retain the files that a finished call had open. */
  readonly #calls = new WeakMap<Call, CallState>();
  #log = new WalkLog(newBookmark(Date.now()));

  constructor(services: SitemapServices, plan: WalkPlan, memory = new WalkMemory()) {
    this.#services = services;
    this.#plan = plan;
    this.#memory = memory;
  }

  get bytes(): number {
    return this.#memory.bytes;
  }

  /** Whether the outermost file that the last call was in is an index. */
  get startsInIndex(): boolean {
    return this.#log.startsInIndex;
  }

  /** What the last call read and missed. */
  get outcomes(): Pick<WalkLog, "rootsRead" | "fileDates" | "missing" | "failedGuesses"> {
    return this.#log;
  }

  coverage(): Coverage {
    return this.#log.coverage;
  }

  #stateOf(call: Call): CallState {
    return this.#calls.get(call) ?? this.#newState(call);
  }

  #newState(call: Call): CallState {
    const { startedAt, pass, distrustsCache } = this.#log.bookmark;
    const revalidate = pass > 0 ? distrustsCache : (this.#plan.refresh ?? false);
    // A download that an earlier call left running at its deadline would hide the change that a later pass looks for.
    const freshness = { since: startedAt, revalidate, isStrict: pass > 0 || this.#plan.isStrict };
    const access = accessTo(this.#services, this.#plan, call, freshness);
    const state = { ...access, robots: new RobotsDirectory(access.context, this.#memory, () => this.roots(call)) };
    this.#calls.set(call, state);
    return state;
  }

  context(call: Call): RequestContext<SitemapServices> {
    return this.#stateOf(call).context;
  }

  roots(call: Call): Promise<Roots> {
    const state = this.#stateOf(call);
    state.roots ??= this.#memory.roots ? Promise.resolve(this.#memory.roots) : this.#findRoots(state, call);
    return state.roots;
  }

  async #findRoots({ context, files }: Access, call: Call): Promise<Roots> {
    const roots = await call.wait(findRoots(this.#plan, context, files));
    for (const origin of roots.origins) this.#memory.origins.add(origin);
    // Without robots.txt the list may be short, so the next call asks again.
    if (!roots.robots?.isUnavailable) this.#memory.roots = roots;
    return roots;
  }

  async site(call: Call): Promise<Site> {
    const roots = await this.roots(call);
    const { robots } = this.#stateOf(call);
    return {
      origins: roots.origins,
      robots: roots.robots,
      path: pathOfSeed(this.#plan.target.url, roots),
      robotsOf: (origin) => robots.of(origin),
    };
  }

  async *batches(call: Call, from?: Position, room = (): number => Infinity): AsyncGenerator<WalkStep> {
    const plan = this.#plan;
    const memory = this.#memory;
    const bookmark = from ? bookmarkAt(from) : newBookmark(call.startedAt);
    const flawsBefore = bookmark.failed + bookmark.cut;
    const log = new WalkLog(bookmark);
    this.#log = log;
    try {
      for (let state = from ? this.#newState(call) : this.#stateOf(call); ; state = this.#newState(call)) {
        const roots = await this.roots(call);
        if (!from && bookmark.pass === 0) log.noteRoots(roots, plan.target.url, call);
        else checkRootsAreWhole(roots, bookmark);
        yield* new Pass({ ...state, plan, call, memory, log, roots, room }).steps();
        if (!startNextPass(bookmark, plan)) break;
        memory.roots = undefined;
        // Put the new pass's start in the cursor at once, so that a download which outlasts this call still counts for
        // it.
        yield { kind: "restart", length: 0, isRecheck: true, positionAt: () => positionOf(bookmark) };
      }
    } catch (error) {
      throw this.#services.scheduler.causeOf(error, new URL(plan.target.url, "file:").host);
    } finally {
      if (bookmark.isInexact) call.warn(inexactWarning(plan));
      if (flawsBefore > 0) {
        call.warn(
          `Earlier pages named ${counted(flawsBefore, "failed or cut sitemap file")}; what was missing then still is. Start again to try anew.`,
        );
      }
    }
    if (!plan.allowsAbsence) await this.explainAbsence(call);
  }

  async *replay(call: Call, from: Position | undefined, upTo: Position): AsyncGenerator<WalkStep> {
    const goal = bookmarkAt(upTo);
    const twin = new SitemapSource(this.#services, replayPlan(this.#plan, goal), this.#memory);
    this.#log = new WalkLog(goal);
    for await (const step of twin.batches(call, from ?? positionOf(newBookmark(goal.startedAt)))) {
      checkReplayed(step, goal);
      yield step;
    }
  }

  /** After the walk: throws if no sitemap could be read, and warns if the site has none. */
  async explainAbsence(call: Call): Promise<void> {
    explainAbsence(this.#log, await this.roots(call), call);
  }

  /** After the walk: the error of a site that cannot be reached, or that refuses or fails every request. */
  refusal(roots: Roots): ScoutError | undefined {
    return refusalOf(this.#log, roots);
  }
}
