// Checks of whole files and of how they hang together. https://www.sitemaps.org/protocol.html

import { ScoutError } from "../../base/errors.ts";
import { PROTOCOL_MAX_BYTES } from "../../sitemaps/parse/well-formed.ts";
import type { CheckResult, Checks, Mention } from "../subjects.ts";
import { causeOf } from "./faults.ts";

const MAX_ENTRIES = 50_000;
const MAX_NEWS = 1000;
/** Failures that another rule reports. */
const NAMED_FAILURES = new Set<unknown>(["not_a_sitemap", "too_large", "too_deep"]);

function failureFor(reason: string, { outcome }: Mention): CheckResult {
  return outcome instanceof ScoutError && outcome.details.reason === reason ? { detail: causeOf(outcome) } : undefined;
}

export const noSitemap: Checks = {
  site({ hasSitemap, forbiddenGuesses, calledMissing }) {
    if (hasSitemap) return undefined;
    if (calledMissing)
      return { url: calledMissing, detail: `${calledMissing} is a sitemap, but it is served with status 404` };
    const others = forbiddenGuesses > 0 ? `it forbids looking in ${forbiddenGuesses} of` : "none is in";
    return { detail: `robots.txt declares no sitemap, and ${others} the usual places` };
  },
};

export const noUrls: Checks = {
  site: ({ sitemaps, hasSitemap, isWhole, inventory }) =>
    hasSitemap && sitemaps > 0 && isWhole && inventory.register.listed === 0
      ? { detail: "No sitemap has a usable URL of a page" }
      : undefined,
};

/** A fault of our own is a warning and an incomplete answer, and no finding against the site. */
export const unreachable: Checks = {
  mention: ({ outcome }) =>
    outcome instanceof ScoutError && outcome.code !== "INTERNAL_ERROR" && !NAMED_FAILURES.has(outcome.details.reason)
      ? { detail: causeOf(outcome) }
      : undefined,
  file: ({ file }) => (file.isCut && !file.root ? { detail: "The file breaks off before its end" } : undefined),
};

export const notASitemap: Checks = { mention: (mention) => failureFor("not_a_sitemap", mention) };

export const malformedXml: Checks = {
  file({ file: { xmlFault } }) {
    if (!xmlFault) return undefined;
    const { message, excerpt, line, column } = xmlFault;
    return { detail: excerpt ? `${message}, near: ${excerpt}` : message, line, column };
  },
};

export const tooManyUrls: Checks = {
  file: ({ file }) =>
    file.rows > MAX_ENTRIES && file.format !== "llms" ? { detail: `It has ${file.rows} entries` } : undefined,
  entry: ({ newsNumber }) =>
    newsNumber === MAX_NEWS + 1 ? { detail: `This is the file's news entry number ${newsNumber}` } : undefined,
};

export const fileTooLarge: Checks = {
  file: ({ file: { size } }) =>
    size > PROTOCOL_MAX_BYTES ? { detail: `It has ${size} bytes, and the limit is ${PROTOCOL_MAX_BYTES}` } : undefined,
  mention: (mention) => failureFor("too_large", mention),
};

export const nestedIndex: Checks = {
  mention(mention) {
    const { child, outcome } = mention;
    if (!child.parent) return undefined;
    if (outcome === "index" && child.certainty === "declared") return { detail: "This child is an index itself" };
    if (child.certainty === "suspect" && (outcome === "index" || outcome === "pages")) {
      return { detail: "This sitemap is listed as a page, so search engines will not read it" };
    }
    return failureFor("too_deep", mention);
  },
};

export const indexCycle: Checks = {
  mention: ({ child, outcome }) =>
    outcome === "cycle" && child.certainty === "declared"
      ? { detail: "This child is the index itself, or one that leads to it" }
      : undefined,
};

export const notInRobots: Checks = {
  file: ({ undeclaredRoot }) =>
    undeclaredRoot ? { sitemap: undeclaredRoot, detail: "No Sitemap line in robots.txt leads here" } : undefined,
};

export const emptySitemap: Checks = {
  file({ file: { rows, locFaults, isCut, root } }) {
    const entries = rows + locFaults.missing.count + locFaults.unusable.count;
    return entries === 0 && !isCut ? { detail: "It has no entries", line: root?.line } : undefined;
  },
};
