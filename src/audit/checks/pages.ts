// Checks of the pages that sitemaps list.
import { originOf } from "../../base/urls.ts";
import type { Checks } from "../subjects.ts";

export const pageBroken: Checks = {
  page({ page, graph }) {
    const detail = page.traits?.isBehindLogin ? "It answers with a login" : graph.failureOf(page);
    return detail ? { detail } : undefined;
  },
};

export const pageSoft404: Checks = {
  page({ page, graph }) {
    const end = graph.endOf(page);
    const sign = end.traits?.notFoundBy;
    if (!sign) return undefined;
    return { detail: `It ${end === page ? "loads" : `redirects to ${graph.naming.shown(end.url)}`}, but ${sign}` };
  },
};

export const pageNoindex: Checks = {
  page: ({ page: { traits } }) => (traits?.noindexIn ? { detail: `${traits.noindexIn} says noindex` } : undefined),
};

export const pageRedirects: Checks = {
  page({ page, graph }) {
    const end = graph.endOf(page);
    if (end === page || graph.failureOf(page) || end.traits?.notFoundBy) return undefined;
    return { detail: `It redirects to ${graph.naming.shown(end.url)}` };
  },
};

export const pageNotCanonical: Checks = {
  page({ page, url, graph }) {
    if (page.traits?.notFoundBy) return undefined;
    // A folder or a staging server answers for every twin of the site's origin, but only one is canonical.
    const origins = [originOf(url), originOf(page.address)];
    const isOwn = (canonical: string): boolean =>
      graph.find(canonical) === page && origins.includes(originOf(canonical));
    const other = page.traits?.canonicals.find((canonical) => !isOwn(canonical));
    return other ? { detail: `Its canonical address is ${graph.naming.shown(other)}` } : undefined;
  },
};
