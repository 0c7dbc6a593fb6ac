// Checks of the URLs that files list. https://www.sitemaps.org/protocol.html#locdef
import type { Place } from "../../answers/audit.ts";
import { originOf } from "../../base/urls.ts";
import type { Refusal } from "../../robots/rules.ts";
import type { LocFault } from "../../sitemap/file.ts";
import { followsProtocol } from "../namespaces.ts";
import type { Checks, Fault, Verdict } from "../subjects.ts";
import { quoted, unencodedIn } from "../values.ts";
import { standingFor } from "./faults.ts";

const URL_LENGTH_LIMIT = 2048;

function faultsOfReader({ count, examples }: LocFault, describe: (written: string) => string): Fault[] {
  const faults = examples.map(({ written, line }) => ({ detail: describe(written), line, url: written || undefined }));
  return standingFor(count, faults);
}

export function nameOfPlace({ sitemap, line }: Place): string {
  return line ? `${sitemap}:${line}` : sitemap;
}

export const missingLoc: Checks = {
  // A feed's items need no link.
  file: ({ file }) =>
    followsProtocol(file) ? faultsOfReader(file.locFaults.missing, () => "This entry has no location") : undefined,
  entry({ element, fields, file }) {
    // In broken XML, it is anyone's guess which element holds which.
    if (!element || file.xmlFault) return undefined;
    const locs = fields.filter(({ name }) => name === "loc").length;
    return locs === 1 ? undefined : { detail: `This entry has ${locs} <loc> elements`, line: element.line };
  },
};

export const invalidUrl: Checks = {
  file({ file: { format, locFaults, strayLines } }) {
    // These formats allow relative links.
    if (format === "llms" || format === "atom") return undefined;
    const describe = (written: string): string =>
      /^https?:\/\//i.test(written)
        ? "This is not one clean URL: look for a bad host, credentials, line breaks or invisible characters"
        : "This is not an absolute http(s) URL";
    return [locFaults.unusable, locFaults.mended, strayLines].flatMap((each) =>
      each ? faultsOfReader(each, describe) : [],
    );
  },
  entry({ loc, file }) {
    if (file.format === "llms") return undefined;
    if (loc.length >= URL_LENGTH_LIMIT) return { detail: `It has ${loc.length} characters` };
    const character = unencodedIn(loc);
    return character ? { detail: `${quoted(character)} must be written ${encodeURIComponent(character)}` } : undefined;
  },
};

function blocked({ refusal }: { refusal?: Refusal }): Verdict {
  return refusal && { detail: `Line ${refusal.line} of robots.txt forbids it: ${refusal.rule}` };
}

export const blockedByRobots: Checks = { file: blocked, entry: blocked };

export const duplicateUrl: Checks = {
  entry: ({ earlier }) => earlier && { detail: `It is also listed at ${nameOfPlace(earlier)}` },
};

export const otherHost: Checks = {
  entry({ url, origins, file, fields }) {
    // Feeds and llms.txt link where they like.
    if (!followsProtocol(file) && file.format !== "text") return undefined;
    if (origins.includes(originOf(url))) return undefined;
    // The origin of a location without a scheme is the reader's guess, and invalid_url reports it.
    const isGuess = fields.some(({ name, text }) => name === "loc" && !/^https?:/i.test(text));
    return isGuess ? undefined : { detail: `It is not on ${origins.join(" or ")}` };
  },
};
