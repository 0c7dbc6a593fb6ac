import type { PageFacts, Wants } from "./facts/types.ts";

export interface PageSource {
  /** The body, already unpacked. */
  bytes: Uint8Array;
  contentType: string | undefined;
  /** The address after redirects: relative links resolve against it. */
  url: string;
  /** `plain` is Markdown without link addresses and images. */
  form: "markdown" | "plain" | "raw" | "links";
  wants?: Wants & Wanted;
  /** All the text of an HTML page, and not only its main content. */
  isWhole?: boolean;
}

export interface Heading {
  title: string;
  /** 1 to 6, or 7 for a term that has an anchor, such as the entry for a function. */
  level: number;
  start: number;
  anchor?: string;
  /** The content has no line for it, as for a page of a PDF. */
  isUnwritten?: boolean;
}

/** The part of the content that an anchor names. */
export interface PageSection {
  title: string;
  start: number;
  end: number;
}

export interface ContentLink {
  url: string;
  label: string;
  isImage: boolean;
  /** Where the whole link stands in the content. */
  from: number;
  to: number;
  /** Where its address does. */
  start: number;
  end: number;
}

/** Content, and places in it as UTF-16 indexes. */
export interface Structured {
  content: string;
  headings: Heading[];
  /** By anchor. Filled for `wants.sections`. */
  sections: Map<string, PageSection>;
  /** Filled for `wants.links` and `wants.linkPlaces`. */
  links: ContentLink[];
}

export interface Wanted extends Pick<Wants, "links"> {
  sections?: boolean;
  /** The places of the content's links, without their labels and without the page's other links. */
  linkPlaces?: boolean;
  outsideProse?: boolean;
  buttons?: boolean;
}

/** What the reader of one format makes of a body. */
export interface FormatResult extends Partial<Structured> {
  content: string;
  title?: string;
  /** The distinct labels of the main content's buttons, for `wants.buttons`. */
  buttons?: string[];
  warnings: string[];
  /** Of a Markdown page, and of an HTML page unless it is asked for raw. */
  facts?: PageFacts;
}

export type ConvertedPage = FormatResult &
  Structured & {
    /** The media type, sniffed when the header lacks one. */
    contentType: string;
  };
