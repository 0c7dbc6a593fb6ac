// The list of codes in docs/audit-codes.md.
import { RULES } from "../../src/audit/rules.ts";

export function auditCodes(): string {
  const rows = RULES.map(({ code, severity, message, fix }) => `| \`${code}\` | ${severity} | ${message} | ${fix} |`);
  return ["| Code | Severity | Meaning | Fix |", "|---|---|---|---|", ...rows].join("\n");
}
