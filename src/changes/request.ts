import type { Call } from "../base/call.ts";
import type { ChangesAnswer } from "../schemas/changes.ts";
import type { Coverage } from "../schemas/meta.ts";
import type { Site } from "../urls/source.ts";
import type { Comparison } from "./compare.ts";
import type { ScanPlan } from "./site-scan.ts";

export interface ChangesRequest extends Omit<ScanPlan, "shelf" | "ignoresHosts" | "mustBeOneFile"> {
  /** Names the question. A call with the same key carries on a scan that met the deadline. */
  key: string;
  content: boolean;
  name: string;
  since?: string;
}

export interface FoundChanges extends Pick<ChangesAnswer, "snapshot" | "baseline"> {
  /** Absent where there is nothing to compare with. */
  comparison?: Comparison;
  coverage: Coverage;
  /** Makes the snapshot the baseline of the next call. */
  deliver?(call: Call): Promise<void>;
  site?(call: Call): Promise<Site>;
}
