// Features of what a block says.

import { type Block, type Layout, share } from "../layout.ts";
import { columnsOf, type Features } from "./columns.ts";

const LEGAL =
  /©|\b(?:copyright|rights reserved|cookies?|privacy|terms (?:of|and|&)|affiliate|disclaimer|trademarks?)\b/i;
const POINTER =
  /^(?:read|see|view|show|learn|load|shop|add to|buy|more|related|also|next|previous|back to|get|watch)\b/i;
const DATE = /\b(?:19|20)\d\d\b|\d:\d\d/;
const SENTENCE_END = /[.!?。！？]["'”’)]?$/;
/** What a heading may announce, other than content. */
const HEADING_TOPICS = {
  underRelated:
    /\b(?:related|similar|popular|trending|recommended|latest|recent|also|more (?:from|in|on|stories|like)|(?:may|might) like|read (?:next|more))\b/i,
  underComments: /\b(?:comments?|repl(?:y|ies)|responses?|thoughts on)\b/i,
  underDetails: /\b(?:faqs?|questions|description|details|features|specifications?|overview)\b|\?$/i,
};
/** Patterns are tried on this much of a block. */
const SAMPLE_LENGTH = 240;

interface Wording {
  block: Block;
  sample: string;
  spaces: number;
  capitals: number;
  digits: number;
  stops: number;
  /** Shared by the blocks that start alike. */
  opening: { count: number };
  /** How many of them come before it. */
  repeats: number;
}

const [SPACE, COMMA, STOP, ZERO, NINE, UPPER_A, UPPER_Z] = Buffer.from(" ,.09AZ");

function wordingOf(block: Block, opening: Wording["opening"]): Wording {
  const sample = block.text.slice(0, SAMPLE_LENGTH);
  const wording = { block, sample, spaces: 0, capitals: 0, digits: 0, stops: 0, opening, repeats: opening.count++ };
  for (let index = 0; index < sample.length; index++) {
    const code = sample.charCodeAt(index);
    if (code > UPPER_Z) continue;
    if (code === SPACE) wording.spaces++;
    else if (code >= UPPER_A) wording.capitals++;
    else if (code >= ZERO && code <= NINE) wording.digits++;
    else if (code === STOP || code === COMMA) wording.stops++;
  }
  return wording;
}

/** A quotation or a teaser may repeat only the start of a block. */
function openingOf({ text }: Block): string {
  return text.slice(0, 80);
}

function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{N}]{4,}/gu) ?? [];
}

function headingTopicColumns(blocks: Block[]): Features {
  const features = Object.entries(HEADING_TOPICS).map(([name, pattern]) => {
    let isUnder = false;
    const feature = ({ element, text }: Block): boolean => {
      if (element.isHeading) isUnder = text.length < 60 && pattern.test(text);
      return isUnder;
    };
    return [name, feature];
  });
  return columnsOf(blocks, Object.fromEntries(features));
}

export function wordingColumns({ blocks, title, meta }: Layout): Features {
  const openings = new Map<string, Wording["opening"]>();
  const wordings = blocks.map((block) => wordingOf(block, openings.getOrInsert(openingOf(block), { count: 0 })));
  const subject = new Set(wordsOf(`${title} ${meta.get("description") ?? meta.get("og:description") ?? ""}`));
  const own = columnsOf(wordings, {
    length: ({ block }) => block.length,
    linkShare: ({ block }) => share(block.linked, block.length),
    controlShare: ({ block }) => share(block.inControls, block.length),
    wordLength: ({ sample, spaces }) => sample.length / (spaces + 1),
    capitalsPerWord: ({ capitals, spaces }) => capitals / (spaces + 1),
    digitShare: ({ digits, sample }) => share(digits, sample.length),
    stops: ({ stops }) => stops,
    endsSentence: ({ block }) => SENTENCE_END.test(block.text.slice(-2)),
    endsWithColon: ({ block }) => block.text.endsWith(":"),
    hasDate: ({ sample, digits }) => digits > 2 && DATE.test(sample),
    isLegal: ({ sample }) => LEGAL.test(sample),
    isPointer: ({ sample }) => POINTER.test(sample),
    repeats: ({ repeats }) => repeats,
    copies: ({ opening }) => opening.count,
    onSubject: ({ sample }) => {
      const words = wordsOf(sample);
      return words.filter((word) => subject.has(word)).length / (words.length + 2);
    },
  });
  return { ...own, ...headingTopicColumns(blocks) };
}
