// Messages name settings by their flags. A program that uses the library knows them as options.
import { type ErrorRecord, ScoutError } from "../../base/errors.ts";
import type { Options } from "./api.ts";

const OPTIONS: Record<string, keyof Options> = {
  "allow-host": "allowedHosts",
  "allow-private": "allowPrivate",
  concurrency: "concurrency",
  header: "headers",
  "ignore-robots-txt": "ignoreRobots",
  "proxy-url": "proxies",
  store: "store",
  "store-limit": "storeLimitMb",
  timeout: "timeoutMs",
  "user-agent": "userAgent",
};

export function withOptionNames(message: string): string {
  return message
    .replace(/(?<=\s)--allow-host ([^\s,]+)/g, '--allow-host: ["$1"]')
    .replace(/(?<=[\s(])--([a-z][a-z-]*)/g, (flag, name) =>
      Object.hasOwn(OPTIONS, name) ? `the option ${OPTIONS[name]}` : flag,
    );
}

export function libraryError({ code, message, details }: ErrorRecord): ScoutError {
  return new ScoutError(code, withOptionNames(message), details);
}
