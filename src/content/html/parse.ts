import { loadsMore } from "../facts/more.ts";
import { FactsReader } from "../facts/reader.ts";
import type { Wants } from "../facts/types.ts";
import type { Element } from "../markup/element.ts";
import type { Tag } from "../markup/tag.ts";
import { type Syntax, tokenize } from "../markup/tokenizer.ts";
import { TreeBuilder } from "../markup/tree.ts";

export interface ParsedPage {
  body: Element;
  reader: FactsReader;
  /** The text of its scripts that hold JSON. */
  data: string[];
  /** The text of those that assign JSON to a global name. */
  state: string[];
  /** Its `meta` and `script` elements, if its metadata is wanted. */
  declarations: Tag[];
  blockCount: number;
  isFlattened: boolean;
  hasLoadingPart: boolean;
}

/** One pass over the source gives both its facts and its tree. */
export function parsePage(html: string, url: string, wants: Wants, encoding?: string, syntax?: Syntax): ParsedPage {
  const [reader, builder] = [new FactsReader(html, url, wants, encoding), new TreeBuilder(html)];
  const declarations: Tag[] = [];
  let hasLoadingPart = false;
  tokenize(
    html,
    {
      open(tag): void {
        if (wants.metadata && (tag.name === "meta" || tag.name === "script")) declarations.push(tag);
        hasLoadingPart ||= loadsMore(tag);
        reader.open(tag);
        builder.open(tag);
      },
      text(start, end): void {
        reader.text(start, end);
        builder.text(start, end);
      },
      close(name, isForeign): void {
        reader.close(name);
        builder.close(name, isForeign);
      },
      comment: (start) => builder.comment(start),
    },
    syntax,
  );
  const { data, state, blockCount, isFlattened } = builder;
  return { body: builder.finish(), reader, data, state, declarations, blockCount, isFlattened, hasLoadingPart };
}
