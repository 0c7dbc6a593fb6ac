// Decides whether what a person typed is a file, a folder or a host.

import { existsSync, statSync } from "node:fs";
import { type HostAndPort, portOf } from "../../net/addresses.ts";
import { parseTarget } from "../../net/target.ts";
import { isLocalFile } from "../../sitemaps/walk/local-files.ts";
import { usageError } from "../../tools/settings.ts";
import { COMMANDS } from "../../tools/table.ts";
import { type Command, type Context, targetArgumentOf } from "../../tools/tool.ts";

/** Text that is clearly a path, and would otherwise be looked up as a domain. */
const PATH_LIKE =
  /^(?:[./~\\]|[a-z]:\\|[\w-]+(?:\.(?:xml|txt|csv|tsv|gz|rss|atom))+$|(?!localhost\/)[\w-]+\/.*\.(?:xml|txt|csv|tsv|gz|rss|atom)$)/i;

/**
 * The usual output folders of site generators. If a failed build left none, the name must not be looked up as a host.
 */
const BUILD_FOLDER = /^(?:\.[/\\])?(?:dist|build|public|_?site|out|output|docs|www)(?:[/\\]|$)/;

/** A path whose last part has no extension. */
const FOLDER_LIKE = /^(?:\.{1,2}|~)?\/(?!\/)(?:.*\/)?[^./]*$/;

/** A command trusts the one host and port that the person typed, even if it is private. */
function typedHost(target: string, readsFiles: boolean | undefined): HostAndPort {
  // A name with a dot may be a domain, even if a folder has the same name.
  if (/^(?!localhost)(?:\.{0,2}\/)*[\w/-]+$/.test(target) && existsSync(target) && statSync(target).isDirectory()) {
    const folderCommands = COMMANDS.flatMap(({ command }) => (command.readsFolders ? command.name : []));
    const instead = readsFiles ? `the sitemap file in it, like ${target.replace(/\/$/, "")}/sitemap.xml` : "a URL";
    throw usageError(`${target} is a folder. Give ${instead}. A folder can be given to: ${folderCommands.join(", ")}.`);
  }
  if (readsFiles && !target.startsWith("//") && PATH_LIKE.test(target))
    throw usageError(`There is no file ${target}. Give a sitemap file or a URL.`);
  const url = new URL(parseTarget(target).url);
  return { hostname: url.hostname, port: portOf(url) };
}

interface TypedTargets extends Pick<Context, "localFile" | "otherFiles"> {
  /** The target's own host comes first. */
  hosts: HostAndPort[];
}

/** Sorts what was typed into files on disk and hosts to trust. */
export function typedTargets(record: Command, args: Record<string, unknown>): TypedTargets {
  const { name, takesSites, readsFiles, readsFolders, otherTargets = [] } = record.command;
  const typed: TypedTargets = { hosts: [] };
  const target = args[targetArgumentOf(record) ?? ""];
  if (typeof target === "string") {
    const isFolder = readsFolders && existsSync(target) && statSync(target).isDirectory();
    if (isFolder || (readsFiles && isLocalFile(target))) typed.localFile = target;
    else if (readsFolders && (BUILD_FOLDER.test(target) || FOLDER_LIKE.test(target)))
      throw usageError(`There is no file or folder ${target}. Build the site first, or give a URL.`);
    else if (target === "-")
      throw usageError(
        `${name} reads no file.${takesSites ? " For sites on standard input, use --sites -." : " Give a URL."}`,
      );
    else typed.hosts.push(typedHost(target, readsFiles));
  }
  for (const argument of otherTargets) {
    const other = args[argument];
    if (typeof other !== "string") continue;
    if (isLocalFile(other)) typed.otherFiles = { ...typed.otherFiles, [argument]: other };
    else typed.hosts.push(typedHost(other, true));
  }
  return typed;
}

/** A site as it was written, without its credentials. */
export function shownSite(site: string): string {
  return site.replace(/^((?:[a-z]+:)?\/\/)?[^/]*@/i, "$1");
}
