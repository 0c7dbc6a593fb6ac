/** What a caller asks for beside the signals. Each part costs time. */
export interface Wants {
  links?: boolean;
  /** The labels of the links. */
  labels?: boolean;
  /** The lines on which links stand. */
  lines?: boolean;
  /** What the page loads, and `markup`. */
  resources?: boolean;
  anchors?: boolean;
  /** Only where the main content is read too. */
  metadata?: boolean;
}

export interface PageLink {
  /** An absolute http or https address, with its fragment. */
  url: string;
  /** The name of the element that holds it. */
  element: string;
  /** By its own `rel`; the page may say so of all its links. */
  isNofollow: boolean;
  label: string;
  line: number;
}

/** A `file` is a font, a recording or the like, and never a page. An `object` may be one. */
export type ResourceRole = "script" | "style" | "image" | "file" | "object" | "frame" | "canonical" | "alternate";

export interface Resource extends Pick<PageLink, "url" | "label" | "line"> {
  role: ResourceRole;
  /** It would be asked for over http, even from an https page. */
  isInsecure: boolean;
}

export interface InvalidAddress extends Pick<PageLink, "label" | "line"> {
  /** As it is written. */
  href: string;
  problem: string;
}

/** What only the audit judges. */
export interface MarkupFacts {
  invalidAddresses: InvalidAddress[];
  /** The blocks of JSON-LD, unparsed. */
  dataBlocks: { text: string; line: number }[];
  /** It begins with a tag, unlike a script or a picture that only comes with the type of HTML. */
  isDocument: boolean;
}

/** What stands between a visitor and a site's pages. */
export type Blocker = "bot_check" | "login";

/** The file that a site's own search reads. */
export interface SearchIndexFile {
  generator: "sphinx" | "mkdocs";
  /** The manual's directory, which the file's names of pages are relative to, if the page tells. */
  root?: string;
  /** Sphinx names a page without its ending: `.html`, or a slash. */
  pageEnding?: string;
}

/** What a page says about itself. */
export interface PageSignals {
  /** The page's own name, without the site's. */
  title?: string;
  documentTitle?: string;
  /** The first `h1`. */
  heading?: string;
  /** All the text of its main part, if that is only a few words. */
  onlyWords?: string;
  language?: string;
  canonicals: string[];
  /** What forbids search engines to index it, if anything does. */
  noindexBy?: "meta" | "header";
  isNofollow: boolean;
  alternates: { url: string; hreflang: string; line: number }[];
  feeds: string[];
  sitemaps: string[];
  searchIndex?: SearchIndexFile;
  /** A refresh to another address, by `meta` or by header. */
  refresh?: { url: string; seconds: number };
  /** The target of an immediate refresh, which is how static hosts redirect. */
  redirectsTo?: string;
  /** Roughly, the characters of visible text. */
  textLength: number;
  /** Of those, the ones in whole sentences under its first heading, apart from menus and footers. */
  proseLength: number;
  /** Its main text is missing or still to come, and it has scripts that would bring it. */
  needsScripts: boolean;
  /** It has scripts and only a few words, which may be all that it has to say. */
  mayNeedScripts?: boolean;
  /** It loads more by scrolling, by a button or by itself. Known only where its text is read. */
  hasMore?: boolean;
  /** Its text was found in the data that it carries for its scripts. Known only where its text is read. */
  hasEmbeddedText?: boolean;
  /** A route such as `#/guide` names a page here, and in its links. */
  hasRoutes?: boolean;
  blocker?: Blocker;
  /** The words by which it says that the site is out of service, if it says little else. */
  outageNotice?: string;
}

export interface PageMetadata {
  description?: string;
  author?: string;
  /** In ISO 8601. */
  published?: string;
  modified?: string;
  jsonLd: unknown[];
  /** What is wrong with a block that `jsonLd` lacks, as the end of a sentence. */
  jsonLdFault?: string;
}

export interface PageFacts {
  /** Those of `a`, `area`, frames, `<link rel=next>` and a delayed refresh, with repeats. */
  links: PageLink[];
  /** What it loads, and the addresses that it gives search engines. */
  resources: Resource[];
  markup?: MarkupFacts;
  /** Every `id`, and every `name` of an `a`. */
  anchors: Set<string>;
  signals: PageSignals;
  metadata?: PageMetadata;
  /** The paragraphs outside its main content, such as comments. Only where its text is read for the store. */
  outsideProse?: string[];
}

/** The facts of something that has no markup, such as a PDF, or of a page of which no more is known. */
export function factsWith(signals: Partial<PageSignals> = {}, links: PageLink[] = []): PageFacts {
  const none = { isNofollow: false, textLength: 0, proseLength: 0, needsScripts: false };
  return {
    links,
    resources: [],
    anchors: new Set(),
    signals: { canonicals: [], alternates: [], feeds: [], sitemaps: [], ...none, ...signals },
  };
}
