// Lets a process that missed a listing's earlier pages see the site as they saw it.
import { ScoutError } from "../../base/errors.ts";
import { type Bookmark, knowsAllFlawed, rowsOfFlawed } from "./bookmark.ts";
import { type FileOutcome, type FileSource, isMiss, withRetries } from "./files.ts";
import { withAddress } from "./ledger.ts";
import type { WalkStep } from "./pass.ts";
import type { WalkPlan } from "./plan.ts";

/** Of a file that failed or was cut short then, only as much as came then. */
function asTheyCame(files: FileSource, goal: Bookmark): FileSource {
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

export function replayPlan(plan: WalkPlan, goal: Bookmark): WalkPlan {
  return {
    ...plan,
    allowsAbsence: true,
    interestIn: (child) => (rowsOfFlawed(goal, child.url) === 0 ? "nothing" : (plan.interestIn?.(child) ?? "rows")),
    files: (context, site) => asTheyCame(plan.files?.(context, site) ?? site, goal),
  };
}

/** Throws if a file that was whole then has a fault that may pass, since the cursor can be used again. */
export function checkReplayed(step: WalkStep, goal: Bookmark): void {
  if ((step.kind !== "file" && step.kind !== "failure") || step.child.certainty !== "declared") return;
  const cut = new ScoutError("UPSTREAM_ERROR", "The file is now cut short.", { reason: "cut_short" });
  const error = step.kind === "failure" ? step.error : step.file.isCut ? cut : undefined;
  if (!error || isMiss(error) || !knowsAllFlawed(goal)) return;
  const { code, message, details } = withAddress({ url: step.child.url, error });
  throw new ScoutError(
    code,
    `${message} Earlier pages came from it: use the cursor again later, or start again.`,
    details,
  );
}
