// A place among a site's sitemaps or its links, and its form as a position.

import type { Position } from "../../urls/source.ts";

const IN_SITEMAPS = 0;
const AT_LINKS = 1;
const IN_LINKS = 2;

export interface SitePlace {
  /** What the sitemaps have listed so far, as `Listed` has it. */
  listed: number;
  /** Among the links, this is where the sitemaps ended. */
  sitemaps: Position | undefined;
  /** What became of the sitemap files. Only among the links. */
  account?: { read: number; failed: number; isComplete: boolean };
  links: Position | undefined;
  /** The sitemaps ended during the present call. No position holds this. */
  isOfThisCall: boolean;
}

export function sitemapsPosition(listed: number, sitemaps: Position): Position {
  return [IN_SITEMAPS, listed, ...sitemaps];
}

export function linksPosition({ listed, sitemaps = [], account, links }: Required<SitePlace>): Position {
  const { read, failed, isComplete } = account;
  return [links ? IN_LINKS : AT_LINKS, listed, read, failed, Number(isComplete), ...(links ?? [0, 0]), ...sitemaps];
}

export function placeOf([phase = IN_SITEMAPS, listed = 0, ...rest]: Position = []): SitePlace {
  const place: SitePlace = {
    listed,
    sitemaps: rest.length > 0 ? rest : undefined,
    links: undefined,
    isOfThisCall: false,
  };
  if (phase === IN_SITEMAPS) return place;
  const [read, failed, isComplete, row, digest, ...sitemaps] = rest;
  const links = phase === IN_LINKS ? [row, digest] : undefined;
  return { ...place, sitemaps, links, account: { read, failed, isComplete: isComplete > 0 } };
}
