// Turns what an address answered into what the store keeps of it, and back.

import { ScoutError } from "../../base/errors.ts";
import type { PageText } from "../../content/document.ts";
import { documentOf } from "../../content/document.ts";
import type { PageSignals } from "../../content/facts/types.ts";
import { factsWith } from "../../content/facts/types.ts";
import type { AddressUpdate, StoredAddress, StoredPageAnswer } from "../../store/pages/rows.ts";
import { withoutAnchor } from "../../urls/names.ts";
import type { Recalled } from "./reader.ts";
import type { PageRecord, Step } from "./record.ts";
import { distinctLinksOf, NO_ANSWER } from "./record.ts";

export function answerFrom({ answer, text, fingerprint }: StoredAddress): Recalled<PageText>["answer"] {
  if (answer.kind === "redirect") return { status: 301, url: answer.to };
  if (answer.kind === "gone") {
    const { code, message, details } = answer.error;
    return { ...NO_ANSWER, status: details.status, error: new ScoutError(code, message, details) };
  }
  const { title, canonical, needsScripts = false, hasRoutes, isNoindex, isLogin, isAsset, validators, digest } = answer;
  const { details } = answer;
  const followed = details?.links === undefined ? undefined : new Set(answer.links.split("\n"));
  const links = (details?.links ?? answer.links)
    .split("\n")
    .filter(Boolean)
    .map((url) => ({ url, element: "a", isNofollow: followed?.has(url) === false, label: "", line: 0 }));
  const signals: Partial<PageSignals> = {
    ...details?.signals,
    title,
    needsScripts,
    searchIndex: answer.searchIndex,
    hasRoutes,
    hasMore: answer.hasMore,
    canonicals: canonical ? [canonical] : [],
    noindexBy: isNoindex ? "meta" : undefined,
    blocker: isLogin ? "login" : undefined,
  };
  return {
    status: 200,
    isPage: !isAsset,
    isHtml: false,
    rendered: answer.rendered,
    facts: { ...factsWith(signals, links), outsideProse: answer.outsideProse, metadata: details?.metadata },
    content: text,
    fingerprint,
    validators,
    bodyDigest: digest,
    bytes: (text?.bytes.length ?? 0) + answer.links.length,
    text: () => (text ? documentOf(text).content : ""),
  };
}

function answerOf({
  facts: { links, signals, outsideProse },
  isPage,
  validators,
  bodyDigest,
  rendered,
}: PageRecord): StoredPageAnswer {
  const followed = signals.isNofollow ? [] : links.filter((link) => !link.isNofollow);
  return {
    kind: "page",
    title: signals.title,
    links: [...new Set(followed.map((link) => withoutAnchor(link.url)))].join("\n"),
    canonical: signals.canonicals[0],
    needsScripts: signals.needsScripts,
    rendered,
    hasMore: signals.hasMore || undefined,
    hasRoutes: signals.hasRoutes,
    isNoindex: signals.noindexBy !== undefined,
    isLogin: signals.blocker === "login",
    outsideProse: outsideProse?.length ? outsideProse : undefined,
    searchIndex: signals.searchIndex,
    isAsset: !isPage,
    validators,
    digest: bodyDigest,
  };
}

function withDetails(answer: StoredPageAnswer, page: PageRecord): StoredPageAnswer {
  const { metadata = { jsonLd: [] }, signals } = page.facts;
  const { documentTitle, heading, language } = signals;
  const links = distinctLinksOf(page).join("\n");
  const details = {
    metadata,
    signals: { documentTitle, heading, language },
    links: links === answer.links ? undefined : links,
  };
  return { ...answer, details };
}

/** What each outcome does to the stored page. */
export function updateFor(url: string, step: Step<PageText>, forRecords: boolean | undefined): AddressUpdate {
  const checkedAt = Date.now();
  if ("to" in step) return { url, checkedAt, answer: { kind: "redirect", to: withoutAnchor(step.to) } };
  const { outcome, error, content: text, contentError, fingerprint } = step;
  if (outcome === "failed" || outcome === "blocked" || contentError) return { url, isDue: true };
  if (error) return { url, checkedAt, answer: { kind: "gone", error: error.toRecord() } };
  // An answer that has not changed keeps its details, whoever has checked it.
  const answer = forRecords || step.facts.metadata ? withDetails(answerOf(step), step) : answerOf(step);
  return { url, checkedAt, answer, text, fingerprint };
}
