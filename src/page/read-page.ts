import type { Call } from "../base/call.ts";
import { type HttpServices, Visit } from "../http/visit.ts";
import type { Target } from "../net/target.ts";
import type { ConvertedPage, PageSource } from "./convert/index.ts";
import type { PageConverter } from "./converter.ts";
import { PageDownloader, type PageOptions } from "./download.ts";

export interface PageServices extends HttpServices {
  converter: PageConverter;
}

export interface PageRequest extends Omit<PageOptions, "prefers"> {
  target: Target;
  form: PageSource["form"];
}

/** The whole page in the form asked for. It is downloaded and converted once for all its pieces. */
export async function readPage(
  services: PageServices,
  call: Call,
  request: PageRequest,
): Promise<ConvertedPage & { url: string }> {
  const { target, form } = request;
  services.converter.warmUp();
  const visit = new Visit(services, call, {
    credentials: target.credentials,
    freshness: { since: call.startedAt, revalidate: false },
  });
  // A server's own Markdown has no navigation, and is not the raw page that people mean.
  const downloader = new PageDownloader(visit, { ...request, prefers: form === "markdown" ? "markdown" : "html" });
  const { url, bytes, contentType, isCut } = await call
    .wait(downloader.download(target.url))
    .catch((error: unknown) => {
      throw services.scheduler.causeOf(error, new URL(target.url).host);
    });
  if (isCut) call.warn("The page arrived cut short, so its end is missing. Try again later.");
  const key = `converted ${form} ${Bun.hash(bytes)} ${contentType} ${url}`;
  const converting = services.cache.derive(key, call.signal, async (signal) => {
    const value = await services.converter.convert({ bytes, contentType, url, form }, signal);
    return { value, bytes: 2 * value.content.length };
  });
  const page = await call.wait(converting);
  for (const warning of page.warnings) call.warn(warning);
  return { ...page, url };
}

function splitsCharacter(text: string, index: number): boolean {
  return index > 0 && (text.codePointAt(index - 1) ?? 0) > 0xffff;
}

/** Up to `length` UTF-16 units from `start`, never splitting a character, and never empty before the end. */
export function pieceOf(text: string, start: number, length: number): { content: string; next: number | null } {
  const from = splitsCharacter(text, start) ? start - 1 : start;
  let to = Math.min(start + length, text.length);
  if (splitsCharacter(text, to)) to += to - 1 > from ? -1 : 1;
  return { content: text.slice(from, to), next: to < text.length ? to : null };
}
