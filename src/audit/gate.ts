import type { Finding } from "../schemas/audit.ts";

/** Whether findings of this kind give exit status 1. `failOn` holds further codes, or a severity. */
export function failsGate({ code, severity }: Pick<Finding, "code" | "severity">, failOn: string[] = []): boolean {
  return severity === "error" || failOn.includes(severity) || failOn.includes(code);
}
