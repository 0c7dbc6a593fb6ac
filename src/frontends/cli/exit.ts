import type { ErrorRecord } from "../../base/errors.ts";
import { NAME } from "../../base/product.ts";

export const EXIT = { complete: 0, failed: 1, usage: 2, incomplete: 3 } as const;

export function exitStatusOf({ details: { reason } }: ErrorRecord): number {
  return reason === "usage" || reason === "bad_argument" || reason === "bad_url" ? EXIT.usage : EXIT.failed;
}

export function withHelpHint(message: string, command?: unknown): string {
  return `${message} See ${NAME}${command ? ` ${command}` : ""} --help.`;
}
