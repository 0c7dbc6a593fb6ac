import type { Call } from "../../base/call.ts";
import { addressOf } from "../../base/urls.ts";
import type { ConvertedPage, PageSource } from "../../content/convert.ts";
import type { PageConverter } from "../../content/converter.ts";
import { blockedError } from "../../net/http/blocked.ts";
import { type DownloadedPage, PageDownloader, type PageOutcome } from "../../net/http/pages.ts";
import { type HttpServices, RequestContext } from "../../net/http/request-context.ts";
import type { Target } from "../../net/target.ts";

const BYTES_PER_PLACE = 200;
const COPIES_IN_CONVERSION = 2;

export interface PageServices extends HttpServices {
  converter: PageConverter;
}

export interface FetchRequest extends Pick<PageSource, "form" | "isWhole"> {
  target: Target;
  obeysRobots: boolean;
  isLaterPiece?: boolean;
  /** Even where the server has Markdown of its own. */
  prefersHtml?: boolean;
}

export type ReadPage = ConvertedPage & { url: string };

function convert(
  { cache, converter }: PageServices,
  call: Call,
  got: DownloadedPage,
  request: FetchRequest,
): Promise<ConvertedPage> {
  const { url, bytes, contentType } = got;
  const { form, isWhole = false } = request;
  const key = `converted ${form} ${isWhole} ${Bun.hash(bytes)} ${contentType} ${url}`;
  return cache.derive(key, call.signal, async (signal) => {
    const wants = { anchors: true, linkPlaces: true };
    const page = await converter.convert({ bytes, contentType, url, form, isWhole, wants }, signal);
    const places = page.links.length + page.headings.length + page.sections.size + (page.facts?.anchors.size ?? 0);
    return { value: page, bytes: 2 * page.content.length + BYTES_PER_PLACE * places };
  });
}

/** The whole page in the form asked for. It is downloaded and converted once for all its pieces. */
export async function readPage(services: PageServices, call: Call, request: FetchRequest): Promise<ReadPage> {
  const { target, form, obeysRobots, isLaterPiece, prefersHtml } = request;
  services.converter.warmUp();
  const freshness = { since: call.startedAt, revalidate: false };
  const context = new RequestContext(services, call, { credentials: target.credentials, freshness });
  // A server's own Markdown has no navigation, and is not the raw page that people mean.
  const prefers = prefersHtml || form === "raw" || form === "links" ? "html" : "markdown";
  const downloader = new PageDownloader(context, { prefers, obeysRobots, isLaterPiece, usesCache: true });
  // Pages queue for the converter, so other large downloads wait until this one is through.
  using lease = services.scheduler.files.hold(0, call);
  let { url } = target;
  let after: PageOutcome | undefined;
  while (true) {
    const got: PageOutcome = await call.wait(downloader.download(url, { after })).catch((error: unknown) => {
      throw services.scheduler.causeOf(error, new URL(url).host);
    });
    if (got.kind === "failed") throw got.error;
    if (got.kind !== "page") throw new Error(`a page came as ${got.kind}, which was not asked for`);
    lease.resize(COPIES_IN_CONVERSION * got.bytes.length);
    const page = await call.wait(convert(services, call, got, request));
    const { blocker, redirectsTo } = page.facts?.signals ?? {};
    const blocked = blockedError(got, blocker);
    if (blocked) throw blocked;
    if (!redirectsTo) {
      const cut = got.isCut ? ["The page arrived cut short, so its end is missing. Try again later."] : [];
      return { ...page, url: got.url, warnings: [...cut, ...page.warnings] };
    }
    [url, after] = [addressOf(redirectsTo), got];
  }
}
