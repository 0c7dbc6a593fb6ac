// Turns the browser's snapshot of a page into HTML. It has shadow roots and frames in their places, and rests on no
// script of the page. https://chromedevtools.github.io/devtools-protocol/tot/DOMSnapshot/

import { escapeAttribute, escapeText } from "entities/escape";
import { nameSet } from "../../content/markup/tag.ts";

/** Every text is an index into `strings`. Nodes come in the order of the page. */
interface SnapshotDocument {
  documentURL: number;
  baseURL: number;
  nodes: {
    parentIndex: number[];
    nodeType: number[];
    nodeName: number[];
    nodeValue: number[];
    attributes: number[][];
    contentDocumentIndex: { index: number[]; value: number[] };
  };
  /** The nodes that have a box, and the `display` of each. */
  layout: { nodeIndex: number[]; styles: number[][] };
}

export interface Snapshot {
  documents: SnapshotDocument[];
  strings: string[];
}

const [ELEMENT, TEXT] = [1, 3];
const NAME = /^[a-z][\w:.-]*$/i;
const VOID = nameSet("area br col embed hr img input link meta source track wbr");
const LEFT_OUT = nameSet("script style noscript template base noembed noframes");
/** What these hold has no box, though a reader can get at it. */
const UNFOLDS = nameSet("head details select svg math");
const OUTER = nameSet("html body frameset");
const FRAMES = nameSet("iframe frame");
/** A hidden box with such a name belongs to another state of the app. It is no folded text, so it is left out. */
const OTHER_STATE = /error|modal|dialog|popup|overlay|fallback|loading|preparing|nopreview|empty/i;
/** In a frame, these lead within the page around it: an anchor, and a link between pages of Storybook. */
const FOR_WHOLE_PAGE = /^(?:#|\?path=\/)/;
const INLINE = nameSet("span a label button b strong small time");

class Writer {
  readonly parts: string[] = [];
  readonly #snapshot: Snapshot;
  readonly #keepsHidden: boolean;

  constructor(snapshot: Snapshot, keepsHidden: boolean) {
    this.#snapshot = snapshot;
    this.#keepsHidden = keepsHidden;
  }

  write(document: SnapshotDocument, isFrame: boolean): void {
    const [{ strings, documents }, { nodes, layout }, { parts }] = [this.#snapshot, document, this];
    const displays = new Map(layout.nodeIndex.map((node, at) => [node, strings[layout.styles[at][0]] ?? ""]));
    const shown = new Set<number>();
    for (let node of layout.nodeIndex)
      for (; node >= 0 && !shown.has(node); node = nodes.parentIndex[node]) shown.add(node);
    const { index, value } = nodes.contentDocumentIndex;
    const frames = new Map(index.map((node, at) => [node, documents[value[at]]]));
    const base = strings[document.baseURL];
    const open = [{ node: 0, end: "", isLeftOut: false, isJudged: false, isRaw: false }];
    for (let node = 1; node < nodes.parentIndex.length; node++) {
      while (open.length > 1 && open.at(-1)?.node !== nodes.parentIndex[node]) parts.push(open.pop()?.end ?? "");
      const parent = open[open.length - 1];
      const entry = { ...parent, node, end: "" };
      open.push(entry);
      if (parent.isLeftOut) continue;
      if (nodes.nodeType[node] === TEXT) {
        const text = strings[nodes.nodeValue[node]] ?? "";
        parts.push(parent.isRaw ? text.replaceAll("<", "\\u003c") : escapeText(text));
        continue;
      }
      const name = strings[nodes.nodeName[node]].toLowerCase();
      const attributes = this.#attributesOf(nodes.attributes[node], isFrame ? base : undefined);
      const isHidden = !parent.isJudged && name !== "head" && !shown.has(node);
      entry.isRaw = name === "script" && attributes.get("type") === "application/ld+json";
      entry.isJudged ||= isHidden || UNFOLDS.has(name);
      entry.isLeftOut =
        nodes.nodeType[node] !== ELEMENT ||
        !NAME.test(name) ||
        (LEFT_OUT.has(name) && !entry.isRaw) ||
        (isFrame && name === "head") ||
        (isHidden && (!this.#keepsHidden || OTHER_STATE.test(`${attributes.get("class")} ${attributes.get("id")}`)));
      if (entry.isLeftOut) continue;
      if (isHidden && !attributes.has("hidden")) attributes.set("hidden", "");
      const frame = FRAMES.has(name) ? frames.get(node) : undefined;
      const isFilled = frame !== undefined && frame.layout.nodeIndex.length > 3;
      const isBlock = /^(?:block|flex|grid)/.test(displays.get(node) ?? "");
      // Only a style sheet makes a custom element a block, or sets two labels apart.
      const isBox = isFilled || (isFrame && OUTER.has(name)) || (isBlock && name.includes("-"));
      const tag = isBox ? "div" : name;
      parts.push(`<${tag}${[...attributes].map(([key, text]) => ` ${key}="${escapeAttribute(text)}"`).join("")}>`);
      if (!VOID.has(tag)) entry.end = `</${tag}>${isBlock && INLINE.has(tag) ? " " : ""}`;
      // A script may have changed the page's address, and so what its links mean.
      if (name === "head") parts.push(`<base href="${escapeAttribute(base)}">`);
      if (isFilled) this.write(frame, true);
      entry.isLeftOut = FRAMES.has(name);
    }
    for (const { end } of open.reverse()) parts.push(end);
  }

  /** With `base`, addresses are made absolute. */
  #attributesOf(indexes: number[], base: string | undefined): Map<string, string> {
    const [{ strings }, attributes] = [this.#snapshot, new Map<string, string>()];
    for (let at = 0; at < indexes.length; at += 2) {
      const [name, text = ""] = [strings[indexes[at]], strings[indexes[at + 1]]];
      const isAddress = base && (name === "href" || name === "src") && !FOR_WHOLE_PAGE.test(text);
      if (NAME.test(name) && name !== "srcdoc")
        attributes.set(name, isAddress ? (URL.parse(text, base)?.href ?? text) : text);
    }
    return attributes;
  }
}

/** It has no scripts. What the browser does not show is marked `hidden`, or with `isShownOnly` is left out. */
export function htmlOf(snapshot: Snapshot, { isShownOnly = false } = {}): string {
  const writer = new Writer(snapshot, !isShownOnly);
  writer.write(snapshot.documents[0], false);
  return `<!doctype html>${writer.parts.join("")}`;
}

/** A page's links alone, as markup that adds no text to another. */
export function linksIn({ documents: [{ nodes, baseURL }], strings }: Snapshot): string {
  const links = nodes.attributes.flatMap((attributes, node) => {
    const at = attributes.findIndex((index, place) => place % 2 === 0 && strings[index] === "href");
    const isLink = at >= 0 && strings[nodes.nodeName[node]] === "A";
    return (isLink && URL.parse(strings[attributes[at + 1]] ?? "", strings[baseURL])?.href) || [];
  });
  return `<nav hidden>${links.map((url) => `<a href="${escapeAttribute(url)}"></a>`).join("")}</nav>`;
}

/** Where the page says that it is now. */
export function addressIn({ documents, strings }: Snapshot): string {
  return strings[documents[0].documentURL];
}
