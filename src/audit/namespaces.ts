// Which vocabulary an element belongs to.
import type { DetailElement } from "../sitemaps/parse/details.ts";
import type { SitemapFile } from "../sitemaps/parse/file.ts";

export const SITEMAP_NAMESPACE = "http://www.sitemaps.org/schemas/sitemap/0.9";

/** Google's extensions, by the name of their outermost element. */
export const EXTENSIONS = new Map([
  ["image", { prefix: "image", namespace: "http://www.google.com/schemas/sitemap-image/1.1" }],
  ["video", { prefix: "video", namespace: "http://www.google.com/schemas/sitemap-video/1.1" }],
  ["news", { prefix: "news", namespace: "http://www.google.com/schemas/sitemap-news/0.9" }],
  ["link", { prefix: "xhtml", namespace: "http://www.w3.org/1999/xhtml" }],
]);

const FIELDS = new Set(["loc", "lastmod", "changefreq", "priority"]);

export function followsProtocol({ format }: SitemapFile): boolean {
  return format === "urlset" || format === "sitemapindex";
}

export function prefixOf(qualifiedName: string): string {
  return qualifiedName.slice(0, Math.max(qualifiedName.indexOf(":"), 0));
}

/** The namespaces that a file's root declares. */
export class Namespaces {
  /** As written, with any prefix. */
  readonly rootName: string;
  readonly ofRoot: string | undefined;
  readonly followsProtocol: boolean;
  readonly #declared = new Map<string, string>();

  constructor(file: SitemapFile) {
    this.followsProtocol = followsProtocol(file);
    const tag = file.root?.tag ?? "";
    for (const [, prefix = "", , namespace] of tag.matchAll(/\sxmlns(?::([^\s=]+))?\s*=\s*(["'])(.*?)\2/gs)) {
      this.#declared.set(prefix, namespace);
    }
    this.rootName = tag.split(/[\s/]/)[0];
    this.ofRoot = this.#declared.get(prefixOf(this.rootName));
  }

  /** The namespace of an element, given those around it from the inside out. */
  of(element: DetailElement, ...around: DetailElement[]): string | undefined {
    const prefix = prefixOf(element.qualifiedName);
    const attribute = prefix ? `xmlns:${prefix.toLowerCase()}` : "xmlns";
    const declaring = [element, ...around].find(({ attributes }) => attributes.has(attribute));
    return declaring?.attributes.get(attribute) ?? this.#declared.get(prefix);
  }

  /** Whether an entry's child is meant as one of the protocol's own fields. */
  isField(child: DetailElement, entry: DetailElement): boolean {
    if (!FIELDS.has(child.name)) return false;
    const prefix = prefixOf(child.qualifiedName);
    return !prefix || prefix === prefixOf(entry.qualifiedName) || this.of(child, entry) === SITEMAP_NAMESPACE;
  }

  /** Whether an entry's child is meant as one of Google's extensions, and is not another vocabulary's namesake. */
  isExtension(element: DetailElement, entry: DetailElement): boolean {
    const extension = EXTENSIONS.get(element.name);
    if (!extension || (element.name === "link" && !element.attributes.has("hreflang"))) return false;
    if (prefixOf(element.qualifiedName) === extension.prefix) return true;
    const namespace = this.of(element, entry);
    return !namespace || namespace === this.ofRoot || /google\.com\/schemas|w3\.org\/.*xhtml/.test(namespace);
  }
}
