// Where the page reader gets its answers from.

import type { Call } from "../../base/call.ts";
import type { ScoutError } from "../../base/errors.ts";
import type { HtmlBody } from "../../content/facts/index.ts";
import type { PageSignals } from "../../content/facts/types.ts";
import type { Validators } from "../../net/http/cached-response.ts";
import type { Chain } from "../../net/redirects.ts";
import type { AgentRules } from "../../net/robots/rules.ts";
import type { PageRoom } from "./room.ts";

/** What is wanted of a page that only loads a viewer, such as Docsify or Swagger UI. By default its text and links. */
export interface Viewed {
  /** `source` is the file as it is. */
  text?: "none" | "source";
  links?: boolean;
}

/** What such a page shows. */
export interface Shown {
  file?: { bytes: Uint8Array; contentType: string | undefined };
  /** The pages that the viewer leads to, those of its menus included. */
  links: { url: string; label: string }[];
  /** Why there is no file. */
  error?: ScoutError;
  /** For whoever reads this page alone. */
  notice?: string;
}

/** Decides by the start of a text whether the rest is wanted. */
export type StartTest = (start: string) => boolean;

export interface FetchRequest {
  /** The redirects that led here, with their cookies. */
  chain: Chain;
  /** Such as `#/guide`, or "". It tells which page scripts are to draw, and is never sent. */
  route: string;
  /** From an earlier answer, so that the site may say that the page is unchanged. */
  validators?: Validators;
  /** Without it, a page that only loads a viewer is given as it is. */
  viewed?: Viewed;
  room?: PageRoom;
  /** Without it, every body is wanted. `contentType` is "" where the site names none. */
  wantsBody?(contentType: string): boolean | StartTest;
}

export interface PageBody {
  bytes: Uint8Array;
  /** Its end is missing. */
  isCut: boolean;
}

/** A success, a redirect, or a 304 that validators asked for. */
export interface Fetched {
  status: number;
  headers: Headers;
  redirect?: string;
  body?: PageBody;
  /** The body is what the route shows, and the routes in its links are pages too. */
  hasRoutes?: boolean;
  /** The page only loads a viewer, and `body` is the file that it shows. This is the page's own HTML. */
  viewer?: HtmlBody & Omit<Shown, "file">;
}

/** The answer of a page that may only load a viewer. */
export type ShellAnswer = Fetched & { body: PageBody };

/** A page of HTML as the site sent it, before its scripts have run. */
export interface Shell {
  /** With its route. */
  url: string;
  status: number;
  headers: Headers;
  bytes: Uint8Array;
  signals: PageSignals;
  chain: Chain;
}

/** What a browser says of the page that it drew. */
export interface DrawingVerdict {
  /** Scrolling brought more, and may again. */
  hasMore: boolean;
  /** It was scrolled and its "load more" pressed until nothing more came. */
  hasLoadedAll?: boolean;
  /** Why its text is not to be trusted. */
  error?: ScoutError;
  warning?: string;
}

export type Drawn = (DrawingVerdict & { page: Fetched }) | { redirect: string };

export interface Fetcher {
  /** Asks for one address, which has no fragment, and follows no redirect. Any failure is thrown. */
  fetch(url: string, request: FetchRequest, call: Call): Promise<Fetched>;
  /** Gives what a page's viewer shows, or the page itself if it has none. */
  view?(page: ShellAnswer, url: string, request: FetchRequest, call: Call): Promise<Fetched>;
  /** For one request. Whoever asks gives it up once the body has been dealt with. */
  roomFor?(call: Call): PageRoom;
  /** The rules of an origin's robots.txt, if it obeys them. */
  rulesOf?(origin: string, call: Call): Promise<AgentRules | undefined>;
  /** Where to ask for a URL, if not at its own address. */
  reroute?(url: string): string;
  /** Whether a page that says this of itself is one for `draw`. */
  wouldDraw?(signals: PageSignals): boolean;
  /** Runs a page's scripts. Throws if nothing could be drawn. */
  draw?(shell: Shell, call: Call): Promise<Drawn>;
  /** It draws every page of HTML. */
  readonly drawsAll?: boolean;
}
