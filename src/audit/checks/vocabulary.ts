// Whether elements have the names and namespaces by which a search engine knows them.

import type { DetailElement } from "../../sitemaps/parse/details.ts";
import { EXTENSIONS, followsProtocol, type Namespaces, prefixOf, SITEMAP_NAMESPACE } from "../namespaces.ts";
import type { Checks, FileSubject } from "../subjects.ts";
import { type Fault, quoted } from "./faults.ts";

function misplaced(name: string, namespace: string | undefined, wanted: string): string | undefined {
  if (namespace === wanted) return undefined;
  const found = namespace ? `is in ${quoted(namespace)}` : "has no namespace";
  const prefix = prefixOf(name);
  return `<${name}> ${found}; it needs xmlns${prefix && `:${prefix}`}="${wanted}"`;
}

function problemWithRoot({ file, namespaces: { rootName, ofRoot } }: FileSubject): string | undefined {
  const wanted = file.isIndex ? "sitemapindex" : "urlset";
  if (rootName.slice(rootName.indexOf(":") + 1) === wanted) return misplaced(rootName, ofRoot, SITEMAP_NAMESPACE);
  return `These entries need <${wanted}> as their root`;
}

function problemWithField(element: DetailElement, entry: DetailElement, namespaces: Namespaces): string | undefined {
  const { qualifiedName, name } = element;
  if (!qualifiedName.endsWith(name)) return `<${qualifiedName}> must be written <${name}>`;
  const namespace = namespaces.of(element, entry);
  // The root's own fault is reported once, and not again for all that inherit it.
  const isInherited = (namespace || "") === (namespaces.ofRoot || "");
  return isInherited ? undefined : misplaced(qualifiedName, namespace, SITEMAP_NAMESPACE);
}

/** An element inside an extension must have the extension's namespace, unless it is another vocabulary's own. */
function strayWithin(parents: DetailElement[], wanted: string, namespaces: Namespaces): Fault | undefined {
  for (const child of parents[0].children) {
    const { qualifiedName, name, line } = child;
    const namespace = namespaces.of(child, ...parents);
    if (namespace !== wanted) {
      const isKnown =
        !namespace ||
        namespace === namespaces.ofRoot ||
        EXTENSIONS.values().some((each) => each.namespace === namespace);
      const prefix = prefixOf(parents[0].qualifiedName);
      const remedy = prefix ? `must be written <${prefix}:${name}>` : `must be in ${wanted}`;
      if (isKnown) return { detail: `<${qualifiedName}> in <${parents[0].qualifiedName}> ${remedy}`, line };
    } else if (!qualifiedName.endsWith(name)) {
      return { detail: `<${qualifiedName}> must be written in lower case`, line };
    } else {
      const fault = strayWithin([child, ...parents], wanted, namespaces);
      if (fault) return fault;
    }
  }
  return undefined;
}

function faultOfChild(child: DetailElement, entry: DetailElement, namespaces: Namespaces): Fault | undefined {
  const { qualifiedName, name, line } = child;
  const namespace = namespaces.of(child, entry);
  const extension = EXTENSIONS.get(name);
  if (extension && namespaces.isExtension(child, entry)) {
    const detail = misplaced(qualifiedName, namespace, extension.namespace);
    return detail ? { detail, line } : strayWithin([child, entry], extension.namespace, namespaces);
  }
  const prefix = prefixOf(qualifiedName);
  const detail = `The prefix of <${qualifiedName}> is not declared by xmlns:${prefix}`;
  return prefix && !namespace ? { detail, line } : undefined;
}

export const wrongNamespace: Checks = {
  file(subject) {
    const detail = followsProtocol(subject.file) && problemWithRoot(subject);
    return detail ? { detail, line: subject.file.root?.line } : undefined;
  },
  layout({ layout: { entry, fields }, namespaces }) {
    if (!entry) return undefined;
    for (const own of [entry, ...fields]) {
      const detail = problemWithField(own, entry, namespaces);
      if (detail) return { detail, line: own.line };
    }
    return entry.children
      .values()
      .map((child) => faultOfChild(child, entry, namespaces))
      .find(Boolean);
  },
};
