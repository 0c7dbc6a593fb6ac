// Chooses where an audit gets its sitemaps and its pages: from a live site, a file or a folder.

import { statSync } from "node:fs";
import type { Call } from "../base/call.ts";
import { originOf } from "../base/urls.ts";
import type { BrowserServices } from "../crawl/page/browser-fetcher.ts";
import { sharingWith } from "../crawl/page/http-fetcher.ts";
import { DEFAULT_MAX_PAGES } from "../schemas/crawl.ts";
import { LocalFiles, STANDARD_INPUT } from "../sitemaps/walk/local-files.ts";
import type { SitemapServices, WalkPlan } from "../sitemaps/walk/plan.ts";
import { SitemapSource } from "../sitemaps/walk/source.ts";
import type { AuditPlan } from "./auditor.ts";
import { FolderFiles } from "./folder/files.ts";
import { FolderAudit } from "./folder/folder-audit.ts";
import { mountOf } from "./folder/mount.ts";
import { planForFolder } from "./folder/sitemaps.ts";
import { StaticSite } from "./folder/static-site.ts";
import { CrawlAudit } from "./pages/crawl-audit.ts";
import { LiveSite } from "./pages/live-site.ts";
import { SampleAudit } from "./pages/sample-audit.ts";
import type { AuditRequest } from "./request.ts";
import { AuditScope } from "./scope.ts";

export type AuditServices = SitemapServices & BrowserServices;

type Sources = Pick<AuditPlan, "source" | "scope" | "pages">;

const WALK = { level: "strict", refresh: true, allowsAbsence: true } as const;

function ofLiveSite(request: AuditRequest, services: AuditServices): Sources {
  const { target, standsFor, sampled, checksLinks, maxPages = DEFAULT_MAX_PAGES } = request;
  const scope = new AuditScope(target.url, false, standsFor && originOf(standsFor));
  const { reroute } = scope;
  const source = new SitemapSource(services, { ...WALK, target, discovers: true, reroute });
  const site = new LiveSite(services, { ...sharingWith(source), reroute }, scope.standsFor);
  if (checksLinks)
    return { source, scope, pages: new CrawlAudit(target.url, site, services, { ...request, maxPages }) };
  return { source, scope, pages: sampled > 0 ? new SampleAudit(sampled, site, services, request.exclude) : undefined };
}

function ofFile(
  { target, standsFor, sampled, checksLinks }: AuditRequest,
  services: AuditServices,
  call: Call,
): Sources {
  if (sampled > 0 || checksLinks) {
    call.markIncomplete(
      "No pages were checked, as the audit of a file makes no request. Give the build's folder, or the site's URL.",
    );
  }
  const plan: WalkPlan = { ...WALK, target, files: (context) => new LocalFiles(target.url, context, WALK.level) };
  return {
    source: new SitemapSource(services, plan),
    scope: new AuditScope(target.url, true, standsFor && originOf(standsFor)),
  };
}

async function ofFolder(request: AuditRequest, services: AuditServices, call: Call): Promise<Sources> {
  const { target, standsFor } = request;
  const files = new FolderFiles(target.url);
  const mount = await mountOf(files, standsFor, services, call);
  return {
    source: new SitemapSource(services, planForFolder(files, WALK.level, mount)),
    scope: new AuditScope(target.url, true, standsFor && originOf(standsFor), mount.origin),
    pages: new FolderAudit(new StaticSite(files, mount, standsFor), services, request),
  };
}

export async function sourcesFor(request: AuditRequest, services: AuditServices, call: Call): Promise<Sources> {
  const { target, isLocal } = request;
  if (!isLocal) return ofLiveSite(request, services);
  const isFolder = target.url !== STANDARD_INPUT && statSync(target.url).isDirectory();
  return isFolder ? ofFolder(request, services, call) : ofFile(request, services, call);
}
