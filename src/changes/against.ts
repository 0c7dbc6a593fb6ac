// Compares a site with another, or with a sitemap, by path and query. Nothing is stored.

import { Call } from "../base/call.ts";
import { counted } from "../base/counted.ts";
import { ScoutError } from "../base/errors.ts";
import { HashSet, hashOf } from "../base/hash-set.ts";
import { originRewriter, pathStartOf, shortened } from "../base/urls.ts";
import type { TextServices } from "../crawl/indexing/request.ts";
import type { Coverage } from "../schemas/meta.ts";
import { FOUND, type SnapshotTable, STAMPED, UrlNumbers } from "../store/snapshots/table.ts";
import { withPlainEscapes } from "../urls/names.ts";
import { Scope } from "../urls/scope.ts";
import { adviceOnDates, adviceOnText } from "./advice.ts";
import { compare, type Pairing, type SiteState } from "./compare.ts";
import { eachId } from "./each-id.ts";
import type { ChangesRequest, FoundChanges } from "./request.ts";
import { MemoryTexts } from "./scan-texts.ts";
import { type Settled, settle } from "./settle.ts";
import { type ScanPlan, SiteScan } from "./site-scan.ts";

export type OtherSide = Pick<ScanPlan, "target" | "localFile" | "reroute">;

const SITEMAP_FILE = /\.(?:xml|txt|gz|rss|atom)$/i;

class TwoScans {
  texts = new MemoryTexts();
  /** The other side, then the site. Kept only while one of them has more to read. */
  scans: SiteScan[] = [];

  get bytes(): number {
    return this.scans.reduce(
      (sum, { bytes, discovery }) => sum + bytes + discovery.seen.numbers.bytes + this.texts.bytes / 2,
      0,
    );
  }
}

function isFile({ target, localFile }: OtherSide): boolean {
  return localFile !== undefined || SITEMAP_FILE.test(target.url);
}

function comparablePath(url: string): string {
  return withPlainEscapes(url.slice(pathStartOf(url)));
}

/** Where one directory holds the other, only the inner one is compared. */
function commonScope(scans: SiteScan[]): Scope | undefined {
  const [outer, inner] = scans
    .map(({ discovery }) => (discovery.scope ? comparablePath(discovery.scope.directory) : "/"))
    .sort();
  return inner !== outer && inner.startsWith(outer) ? new Scope(`http://any${inner}`) : undefined;
}

/** Numbers a side's paths. A URL whose path came before, or lies outside the scope, is taken off the table. */
async function pathsOf(
  table: SnapshotTable,
  scope: Scope | undefined,
  call: Call,
): Promise<{ paths: HashSet; ids: number[] }> {
  const paths = new HashSet();
  const ids: number[] = [];
  await eachId(table, call, (id) => {
    const url = table.numbers.urlOf(id);
    if ((!scope || scope.has(scope.respelled(url))) && paths.add(...hashOf(comparablePath(url)))) ids.push(id);
    else table.found[id] = FOUND.nowhere;
  });
  return { paths, ids };
}

async function pairByPath(
  old: SnapshotTable,
  now: SnapshotTable,
  scope: Scope | undefined,
  call: Call,
): Promise<Pairing> {
  const before = await pathsOf(old, scope, call);
  const after = await pathsOf(now, scope, call);
  const placeOf = (id: number, { numbers }: SnapshotTable, paths: HashSet): number =>
    paths.idOf(...hashOf(comparablePath(numbers.urlOf(id))));
  return {
    earlierOf: (id) => before.ids[placeOf(id, now, before.paths)] ?? -1,
    isRemoved: (id) => placeOf(id, old, after.paths) < 0,
  };
}

/** A build's date says nothing about a page when it is compared with another site's, so it is left out. */
function stateOf({ table }: Settled, hasText: boolean): SiteState {
  for (let id = 0; id < table.moments.length; id++) if (table.moments[id] === STAMPED) table.moments[id] = Number.NaN;
  return { table, facts: { hasText, followsLinks: true } };
}

function summed(one: Coverage, other: Coverage): Coverage {
  const counts = Object.keys({ ...one, ...other }).filter((name) =>
    /^(?:sitemaps|pages)_/.test(name),
  ) as "pages_read"[];
  const missing = [...(one.missing ?? []), ...(other.missing ?? [])];
  const sums = Object.fromEntries(counts.map((name) => [name, (one[name] ?? 0) + (other[name] ?? 0)]));
  return { ...one, ...sums, complete: one.complete && other.complete, ...(missing.length > 0 && { missing }) };
}

function isWhole(scan: SiteScan, { met }: Settled): boolean {
  const { failedFiles } = scan.discovery;
  return scan.absences.hasReadAll && failedFiles.size === 0 && met > 0;
}

async function readSide(scan: SiteScan, { url }: OtherSide["target"], call: Call): Promise<void> {
  await scan.carryOn(call).catch((cause) => {
    const { code, marked, details } = ScoutError.from(cause);
    throw marked.includes(shortened(url)) ? cause : new ScoutError(code, `${shortened(url)}: ${marked}`, details);
  });
}

async function compareSides(
  session: TwoScans,
  request: ChangesRequest,
  sides: OtherSide[],
  call: Call,
): Promise<FoundChanges> {
  const { scans, texts } = session;
  const { content, passes } = request;
  const otherIsRead = readSide(scans[0], sides[0].target, call);
  // Only a file's URLs tell which site it is of, and `rerouteToStaging` needs to know that.
  if (isFile(sides[0])) await otherIsRead;
  await Promise.all([otherIsRead, readSide(scans[1], sides[1].target, call)]);
  const untimed = new Call({ signal: call.signal });
  const settled = await Promise.all(scans.map((scan) => settle(scan, undefined, passes, untimed)));
  const [before, after] = settled.map((side) => stateOf(side, content));
  const pairing = await pairByPath(before.table, after.table, commonScope(scans), untimed);
  const readAt = scans.map((scan, i) => scan.discovery.scope?.directory ?? sides[i].target.url);
  const comparison = await compare({ before, after, pairing, passes, texts, readAt }, untimed);
  for (const [i, doubtful] of (["added", "removed"] as const).entries()) {
    if (isWhole(scans[i], settled[i]) || comparison[doubtful].length === 0) continue;
    const count = counted(comparison[doubtful].splice(0).length, "URL");
    call.markIncomplete(
      `${shortened(sides[i].target.url)} was not read whole, so ${count} that it seems to lack cannot count as ${doubtful}. Mend what failed, and compare again.`,
    );
  }
  for (const [i, { met }] of settled.entries()) {
    const place = shortened(readAt[i]);
    if (met === 0)
      call.markIncomplete(`No URL was found for ${place}, so there is nothing to compare. Check the address.`);
  }
  const hasStamp = settled.some(({ stamp }) => stamp);
  const leastDated = settled[0].undated > settled[1].undated ? settled[0] : settled[1];
  for (const warning of content ? adviceOnText(comparison) : adviceOnDates(leastDated, hasStamp, comparison))
    if (warning) call.warn(warning);
  const coverage = summed(scans[1].coverage(), scans[0].coverage());
  const { source } = scans[1].discovery;
  return {
    snapshot: null,
    baseline: null,
    comparison,
    coverage: { ...coverage, complete: coverage.complete && !call.isIncomplete },
    site: (later) => source.site(later),
  };
}

/** A staging site's robots.txt and index may name the live site's sitemaps, which would then be compared with themselves. */
function rerouteToStaging(session: TwoScans, live: OtherSide, staging: OtherSide): (url: string) => string {
  return (url) => {
    const listed = isFile(live) ? session.scans[0]?.discovery.seen.numbers : undefined;
    return originRewriter(listed?.size ? listed.urlOf(0) : live.target.url, staging.target.url)(url);
  };
}

export function compareAgainst(
  services: TextServices,
  request: ChangesRequest,
  other: OtherSide,
  call: Call,
): Promise<FoundChanges> {
  const resume = (kept: TwoScans | undefined): TwoScans => kept ?? new TwoScans();
  return services.sessions.use(request.key, call, resume, async (session) => {
    const reroute = isFile(request) ? undefined : rerouteToStaging(session, other, request);
    const sides = [other, { target: request.target, localFile: request.localFile, reroute }];
    const memory = request.content ? session.texts : undefined;
    const open = ({ target, localFile, reroute }: OtherSide): SiteScan =>
      new SiteScan(
        services,
        {
          ...request,
          target,
          localFile,
          reroute,
          memory,
          ignoresHosts: true,
          mustBeOneFile: SITEMAP_FILE.test(target.url),
        },
        new UrlNumbers(),
      );
    if (session.scans.length === 0) session.scans = sides.map(open);
    try {
      return await compareSides(session, request, sides, call);
    } finally {
      if (!session.scans.some((scan) => scan.canGoOn)) Object.assign(session, new TwoScans());
    }
  });
}
