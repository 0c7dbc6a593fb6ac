// Checks of the URLs that files list. https://www.sitemaps.org/protocol.html#locdef

import { originOf, siteOf } from "../../base/urls.ts";
import type { Refusal } from "../../net/robots/rules.ts";
import type { LocFault } from "../../sitemaps/parse/file.ts";
import type { Entry } from "../entry-reader.ts";
import { followsProtocol } from "../namespaces.ts";
import type { Checks } from "../subjects.ts";
import { absoluteUrlOf, commonestOf, unencodedIn } from "../values.ts";
import { type Fault, nameOfPlace, quoted } from "./faults.ts";
import { markupFaults } from "./markup.ts";

const URL_LENGTH_LIMIT = 2048;

function faultsOfReader({ count, examples }: LocFault, describe: (written: string) => string): Fault[] {
  const faults = examples.map(({ written, line }) => ({ detail: describe(written), line, url: written || undefined }));
  const others = count - examples.length;
  const rest = {
    detail: `${others} later entries have the same fault, and are shown once these are mended`,
    count: others,
  };
  return others > 0 ? [...faults, rest] : faults;
}

export const missingLoc: Checks = {
  // A feed's items need no link.
  file: ({ file }) =>
    followsProtocol(file) ? faultsOfReader(file.locFaults.missing, () => "This entry has no location") : undefined,
  layout({ layout: { entry, fields }, file }) {
    // In broken XML, it is anyone's guess which element holds which.
    if (!entry || file.xmlFault) return undefined;
    const locs = fields.filter(({ name }) => name === "loc").length;
    return locs === 1 ? undefined : { detail: `This entry has ${locs} <loc> elements`, line: entry.line };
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

function describeRefusal({ line, rule }: Refusal): string {
  return `Line ${line} of robots.txt forbids it: ${rule}`;
}

/** The fields that name a file for Google to fetch. */
const MEDIA_FIELDS = new Set(["loc", "thumbnail_loc", "content_loc", "player_loc"]);

/** The page and those of its media that are on its own host, whose robots.txt is known. */
function blockedIn({ url, layout, host: { origin, robots } }: Entry): Fault[] | undefined {
  if (!robots) return undefined;
  const own = robots.page.refusal(url);
  let faults: Fault[] | undefined = own && [{ detail: describeRefusal(own) }];
  for (const extension of layout.extensions) {
    for (const field of extension.children) {
      const media = MEDIA_FIELDS.has(field.name) && absoluteUrlOf(field.text);
      if (!media) continue;
      const isImage = extension.name === "image" || field.name === "thumbnail_loc";
      const refusal = (isImage ? robots.image : robots.video).refusal(media);
      if (!refusal || siteOf(originOf(media)) !== siteOf(origin)) continue;
      faults ??= [];
      faults.push({ detail: describeRefusal(refusal), url: field.text, line: field.line });
    }
  }
  return faults;
}

export const blockedByRobots: Checks = {
  file: ({ refusal }) => refusal && { detail: describeRefusal(refusal) },
  entry: blockedIn,
};

export const duplicateUrl: Checks = {
  entry: ({ earlier }) => earlier && { detail: `It is also listed at ${nameOfPlace(earlier)}` },
};

/** The origin of a location without a scheme is the reader's guess, and invalid_url reports it. */
function isOriginGuessed({ layout }: Entry): boolean {
  return layout.fields.some(({ name, text }) => name === "loc" && !/^https?:/i.test(text));
}

export const wrongHost: Checks = {
  entry: ({ host, file }) =>
    host.isWrong && file.format !== "llms" ? { detail: `${host.origin} is a development address` } : undefined,
  markup: ({ graph }) => markupFaults(graph, "wrong_host"),
  *site({ standsFor, wronglyDeclared, inventory: { origins } }) {
    for (const place of wronglyDeclared)
      yield { ...place, detail: "This sitemap is declared on a development address" };
    if (!standsFor || origins.size === 0 || origins.has(standsFor)) return;
    yield { detail: `No URL is on ${standsFor}; most are on ${commonestOf(origins)}` };
  },
};

export const otherHost: Checks = {
  entry(entry) {
    const { host, facts, file } = entry;
    if (host.isWrong || facts.origins.includes(host.origin)) return undefined;
    // Feeds and llms.txt link where they like.
    if ((!followsProtocol(file) && file.format !== "text") || isOriginGuessed(entry)) return undefined;
    return { detail: `It is not on ${facts.origins.join(" or ")}` };
  },
};
