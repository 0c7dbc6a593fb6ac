// What became of each address that a reader asked for, so that none is asked for twice.

import type { ScoutError } from "../../base/errors.ts";
import { MAX_REDIRECTS } from "../../base/limits.ts";
import type { PageText } from "../../content/document.ts";
import { badRedirect } from "../../net/failures.ts";
import { leadsToLogin, loginError } from "../../urls/logins.ts";
import { tidied } from "../../urls/names.ts";
import type { PageRecord, Step } from "./record.ts";
import { outcomeOf, wasPutOff } from "./record.ts";

export interface Ending extends Pick<PageRecord, "outcome" | "error"> {
  /** The address redirects, and this is where that ends. */
  movedTo?: string;
  /** Of its main text, if that was read and is known. */
  digest?: number;
  /** As `likenessOf` gives it, for a page whose text was read. */
  likeness?: number;
}

/** The page may well be there, so whatever is kept of it stays. */
export function isUnread(ending: Ending | undefined): boolean {
  return ending?.error !== undefined && ending.outcome !== "missing" && ending.outcome !== "forbidden";
}

const BYTES_PER_ADDRESS = 300;
const LEAST_FOR_OUTAGE = 3;

export class OutcomeLog {
  /** The chains that were begun, which is what `max_pages` counts. */
  requested = 0;
  /** For each address its ending, or where it redirects to. */
  readonly #steps = new Map<string, Ending | string>();

  get bytes(): number {
    return BYTES_PER_ADDRESS * this.#steps.size;
  }

  note(step: Step, asked: string): void {
    if (step.url === asked && ("to" in step || step.outcome !== "forbidden")) this.requested++;
    if ("to" in step) return void this.#steps.set(tidied(step.url), tidied(step.to));
    if (wasPutOff(step)) return;
    const { outcome, facts, error = step.contentError } = step;
    // What a script would have shown is unknown, and an empty shell never changes.
    const isKnown = outcome === "ok" && !error && (!facts.signals.needsScripts || facts.signals.hasEmbeddedText);
    const text = outcome === "ok" ? (step.content as PageText | undefined) : undefined;
    const digest = isKnown ? text?.digest : undefined;
    const likeness = step.isPage ? text?.likeness : undefined;
    // A login is a page to whoever asks for it, so the verdict is on the address that led there.
    this.#steps.set(tidied(error?.details.blocked_by === "login" ? asked : step.url), {
      outcome,
      error,
      digest,
      likeness,
    });
  }

  /** For an answer that seemed `ok` by itself, and turns out not to be once the others are known. */
  overrule(url: string, error: ScoutError): void {
    this.#steps.set(url, { outcome: outcomeOf(error), error });
  }

  /** Those whose text was read. */
  *pages(): Generator<{ url: string; likeness: number }> {
    for (const [url, step] of this.#steps)
      if (typeof step !== "string" && step.likeness) yield { url, likeness: step.likeness };
  }

  /**
   * Whether every address was missing, or several gave one page between them. With nothing to compare with, that is no
   * proof of an outage, but it is reason to ask again soon.
   */
  get mayShowOutage(): boolean {
    const pages = new Set<number | string>();
    let answers = 0;
    for (const [url, step] of this.#steps) {
      if (typeof step === "string" || (step.outcome !== "ok" && step.outcome !== "missing")) continue;
      answers++;
      if (step.outcome === "ok") pages.add(step.digest ?? url);
      if (pages.size > 1) return false;
    }
    return answers >= (pages.size === 0 ? 1 : LEAST_FOR_OUTAGE);
  }

  /** The addresses that are blocked, or that lead to one that is. */
  blocked(): string[] {
    return [...this.#steps.keys().filter((url) => this.endingOf(url)?.outcome === "blocked")];
  }

  /** Undefined if the address was not asked for. A redirect that was not followed is taken to end well. */
  endingOf(url: string): Ending | undefined {
    let step = this.#steps.get(tidied(url));
    let movedTo: string | undefined;
    for (let hops = 0; typeof step === "string"; hops++) {
      if (hops === MAX_REDIRECTS) return { outcome: "failed", error: badRedirect("redirects in a loop") };
      movedTo = step;
      step = this.#steps.get(movedTo);
    }
    if (movedTo === undefined) return step;
    const error = !step && leadsToLogin(url, movedTo) ? loginError(url, movedTo) : undefined;
    return { outcome: outcomeOf(error), error, ...step, movedTo };
  }
}
